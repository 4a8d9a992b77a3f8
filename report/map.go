package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/kge/embed"
	"example.com/kge/graph"
	"example.com/kge/pipeline"
)

const (
	mapWidth, mapHeight, mapMargin = 800, 560, 36
	// mostOnMap keeps the layout within a second, and the page small.
	mostOnMap = 1200
	mostNames = 36
)

// entityMap is laid out in the coordinates of its SVG.
type entityMap struct {
	Title, Caption string
	Dots, Names    []dot
	Legend         []key
}

// role is an end of a relation.
type role struct {
	relation graph.ID
	side     graph.Side
}

// mapOf returns nil for a model that has no vectors of entities.
func mapOf(ctx context.Context, r *pipeline.Run) (*entityMap, error) {
	if r.Embedding == nil {
		return nil, nil
	}
	first := slices.IndexFunc(r.Embedding.Tables, func(t *embed.Table) bool { return t.Domain == embed.PerEntity && t.Height == 0 })
	if first < 0 {
		return nil, nil
	}
	entities, degrees := bestConnected(&r.Data.Splits)
	vectors := make([][]float32, len(entities))
	for i, id := range entities {
		vectors[i] = r.Embedding.Tables[first].Vector(id)
	}
	points, err := layOut(ctx, vectors)
	if err != nil {
		return nil, err
	}
	which := "All " + thousands(len(entities)) + " entities"
	if len(entities) < r.Data.Candidates {
		which = fmt.Sprintf("The %s of the %s entities that have the most training triples", thousands(len(entities)), thousands(r.Data.Candidates))
	}
	m := &entityMap{Caption: which + ", placed by t-SNE: near dots have near vectors, and larger distances mean little. " +
		"A dot's size shows its number of triples, and its colour the place that it most often has in them."}
	colourOf := m.colourByRole(&r.Data.Splits, entities)
	x, y := spanning(points, func(p point) float32 { return p.x }, mapWidth), spanning(points, func(p point) float32 { return p.y }, mapHeight)
	smallest := min(5, max(2.2, 60/math.Sqrt(float64(len(entities)))))
	for i, id := range entities {
		size := math.Sqrt(float64(degrees[id]) / float64(max(degrees[entities[0]], 1)))
		d := dot{key{r.Data.Entity(id), colourOf[id]}, x.at(float64(points[i].x)), y.at(float64(points[i].y)), tenths(smallest + 5*size)}
		m.Dots = append(m.Dots, d)
		m.name(d)
	}
	return m, nil
}

func spanning(points []point, coordinate func(point) float32, size float64) axis {
	a := axis{low: math.Inf(1), high: math.Inf(-1), from: mapMargin, to: size - mapMargin}
	for _, p := range points {
		a.low, a.high = min(a.low, float64(coordinate(p))-1e-6), max(a.high, float64(coordinate(p))+1e-6)
	}
	return a
}

// bestConnected returns the entities to show, the one with the most training triples first.
func bestConnected(s *graph.Splits) (entities []graph.ID, degrees []int) {
	degrees = make([]int, len(s.Entities))
	for _, t := range s.Train {
		degrees[t.Head]++
		degrees[t.Tail]++
	}
	for id := range graph.ID(s.Candidates) {
		entities = append(entities, id)
	}
	slices.SortStableFunc(entities, func(a, b graph.ID) int { return cmp.Compare(degrees[b], degrees[a]) })
	return entities[:min(len(entities), mostOnMap)], degrees
}

// colourByRole gives the commonest roles a colour each, and fills in the legend.
func (m *entityMap) colourByRole(s *graph.Splits, entities []graph.ID) map[graph.ID]int {
	played := map[graph.ID]map[role]int{}
	for _, id := range entities {
		played[id] = map[role]int{}
	}
	for _, t := range s.Train {
		for _, side := range []graph.Side{graph.HeadSide, graph.TailSide} {
			if _, id := side.Ends(t); played[id] != nil {
				played[id][role{t.Relation, side}]++
			}
		}
	}
	usual, players := map[graph.ID]role{}, map[role]int{}
	for id, counts := range played {
		if len(counts) > 0 {
			usual[id] = commonestFirst(counts)[0]
			players[usual[id]]++
		}
	}
	roles := commonestFirst(players)
	roles = roles[:min(len(roles), colours)]
	for colour, r := range roles {
		end := map[graph.Side]string{graph.HeadSide: "head", graph.TailSide: "tail"}[r.side]
		m.Legend = append(m.Legend, key{end + " of " + shortLabel(s.Relation(r.relation), 28), colour})
	}
	colourOf, others := map[graph.ID]int{}, false
	for _, id := range entities {
		r, ok := usual[id]
		if colourOf[id] = slices.Index(roles, r); !ok || colourOf[id] < 0 {
			colourOf[id], others = colours, true
		}
	}
	if others {
		m.Legend = append(m.Legend, key{"others", colours})
	}
	return colourOf
}

func commonestFirst(counts map[role]int) []role {
	return slices.SortedFunc(maps.Keys(counts), func(a, b role) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a.relation, b.relation), cmp.Compare(a.side, b.side))
	})
}

// name writes a dot's label above it, if there is room.
func (m *entityMap) name(d dot) {
	halfWidth := func(d dot) float64 { return 3*float64(len([]rune(d.Name))) + 6 }
	d.Name, d.Y = shortLabel(d.Name, 28), tenths(d.Y-d.Radius-3)
	d.X = min(max(d.X, halfWidth(d)), mapWidth-halfWidth(d))
	crowded := slices.ContainsFunc(m.Names, func(other dot) bool {
		return math.Abs(d.X-other.X) < halfWidth(d)+halfWidth(other) && math.Abs(d.Y-other.Y) < 26
	})
	if !crowded && len(m.Names) < mostNames {
		m.Names = append(m.Names, d)
	}
}

// shortLabel keeps the last part of an IRI, the end of a long path, and both ends of other long text.
func shortLabel(label string, most int) string {
	if strings.Contains(label, "://") {
		label = cmp.Or(label[strings.LastIndexAny(label, "/#")+1:], label)
	}
	for len(label) > most && strings.Count(label, "/") > 1 {
		_, rest, _ := strings.Cut(strings.TrimPrefix(label, "…/"), "/")
		label = "…/" + rest
	}
	if runes := []rune(label); len(runes) > most {
		return string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2+1:])
	}
	return label
}
