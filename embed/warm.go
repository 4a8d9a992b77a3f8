package embed

import (
	"math"

	"example.com/kge/graph"
)

// StartFrom gives an initialized embedding the parameters of an earlier one with the same tables.
// entities and relations give the earlier row of each of its own, or any larger number for a new one.
//
// A new entity starts at the mean of what its triples suggest: for each, the known entities that are
// linked to the same neighbour in the same way, or if there are none, the neighbour itself. New
// relations, and entities that no chain of triples joins to a known one, stay as they are.
// It returns how many entities it has placed so.
func (e *Embedding) StartFrom(earlier *Embedding, entities, relations []graph.ID, triples []graph.Triple) (placed int) {
	for i, to := range e.Tables {
		from, rows, known := earlier.Tables[i].Rows, entities, earlier.Entities
		if to.Domain == PerRelation {
			rows, known = relations, earlier.Relations
		}
		for id, row := range rows {
			if int64(row) >= int64(known) {
				continue
			}
			copy(to.Rows.Row(id), from.Row(int(row)))
			if to.Domain == PerRelation && e.Config.Reciprocal {
				copy(to.Rows.Row(e.Relations+id), from.Row(known+int(row)))
			}
		}
	}
	p := placement{indexes: graph.NewIndexes(e.Entities, triples), waves: make([]int32, e.Entities)}
	var wave []graph.ID
	for id, row := range entities {
		if p.waves[id] = unplaced; int64(row) < int64(earlier.Entities) {
			p.waves[id], wave = 0, append(wave, graph.ID(id))
		}
	}
	for wave = p.after(wave); len(wave) > 0; wave = p.after(wave) {
		for _, id := range wave {
			for _, t := range e.Tables {
				if t.Domain == PerEntity {
					p.place(t, id)
				}
			}
		}
		placed += len(wave)
	}
	return placed
}

const unplaced = math.MaxInt32

// placement goes outward from the known entities. An entity is placed by those of earlier waves only.
type placement struct {
	indexes [2]*graph.Index
	waves   []int32 // by entity
	sum     []float64
}

// after returns the entities that a wave reaches first.
func (p *placement) after(wave []graph.ID) (next []graph.ID) {
	for _, id := range wave {
		for _, index := range p.indexes {
			_, neighbours := index.Edges(id)
			for _, n := range neighbours {
				if p.waves[n] == unplaced {
					p.waves[n], next = p.waves[id]+1, append(next, n)
				}
			}
		}
	}
	return next
}

// place sets a row to the mean of its examples, at their mean length, since averaging shortens.
func (p *placement) place(t *Table, id graph.ID) {
	const mostPeers = 16
	row := t.Rows.Row(int(id))
	p.sum = resize(p.sum, len(row))
	clear(p.sum)
	var (
		lengths, triples float64
		peers            []graph.ID
	)
	for side, index := range p.indexes {
		relations, neighbours := index.Edges(id)
		for i, n := range neighbours {
			if p.waves[n] >= p.waves[id] {
				continue
			}
			others := p.indexes[1-side].Answers(n, relations[i])
			peers = peers[:0]
			for at := 0; at < len(others); at += 1 + len(others)/mostPeers {
				if p.waves[others[at]] < p.waves[id] {
					peers = append(peers, others[at])
				}
			}
			if len(peers) == 0 {
				peers = append(peers, n)
			}
			for _, peer := range peers {
				weight, square := 1/float64(len(peers)), 0.0
				for k, x := range t.Rows.Row(int(peer)) {
					p.sum[k] += weight * float64(x)
					square += float64(x) * float64(x)
				}
				lengths += weight * math.Sqrt(square)
			}
			triples++
		}
	}
	square := 0.0
	for _, x := range p.sum {
		square += x * x
	}
	for k := 0; k < len(row) && square > 0; k++ {
		row[k] = float32(p.sum[k] * lengths / triples / math.Sqrt(square))
	}
}
