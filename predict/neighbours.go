package predict

import (
	"errors"
	"math"
	"slices"

	"example.com/kge/embed"
	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
	"example.com/kge/internal/top"
)

// Neighbour is an entity, with the cosine between its vector and another's.
type Neighbour struct {
	Entity graph.ID
	Cosine float32
}

// Neighbours returns up to most entities whose vectors point most nearly as an entity's does. It
// leaves out the entity, under any of its names. The embedding is that of the predictor's run.
func (p *Predictor) Neighbours(e *embed.Embedding, entity graph.ID, most int) ([]Neighbour, error) {
	table := slices.IndexFunc(e.Tables, func(t *embed.Table) bool { return t.Domain == embed.PerEntity })
	if table < 0 || e.Entities != len(p.data.Entities) {
		return nil, errors.New("the model has no vectors for these entities")
	} else if int(entity) >= e.Entities {
		return nil, errNoRow
	}
	p.warnIfUntrained(entity)
	rows, cosines := e.Tables[table].Rows, make([]float32, e.Entities)
	own := rows.Row(int(entity))
	var (
		square  [1]float32
		squares [256]float32 // of so few rows that they are still in the cache
	)
	kernel.Dot.Pairs(square[:], kernel.Repeat(own, 1), kernel.Repeat(own, 1))
	for from := 0; from < rows.Len; from += len(squares) {
		part := rows.Slice(from, min(from+len(squares), rows.Len))
		kernel.Dot.Pairs(cosines[from:], kernel.Repeat(own, part.Len), part)
		kernel.Dot.Pairs(squares[:], part, part)
		for i, other := range squares[:part.Len] {
			cosines[from+i] /= float32(math.Sqrt(float64(other) * float64(square[0]))) // no number, and so never listed, for a vector of zeros
		}
	}
	var nearest []Neighbour
	for other := range top.BestFirst(cosines, -infinity) {
		if len(nearest) >= most {
			break
		} else if same := p.data.Same; same.Entity(other) == other && other != same.Entity(entity) {
			nearest = append(nearest, Neighbour{other, cosines[other]})
		}
	}
	return nearest, nil
}
