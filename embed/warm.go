package embed

import (
	"context"
	"math"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// Kinship gives, for each entity and relation, its row in an earlier embedding, or any larger number
// for a new one.
type Kinship struct{ Entities, Relations []graph.ID }

// StartFrom gives an initialized embedding the parameters of an earlier one with the same tables.
//
// A new entity is placed at the mean of what its triples suggest: for each, the known entities that
// are linked to the same neighbour in the same way, or if there are none, the neighbour itself.
// Such a mean would pass for an answer to many questions, so the new rows are then trained on their
// own triples, while the known ones are held in place. It returns how many entities it has placed;
// no chain of triples joins the other new ones to a known one.
func (e *Embedding) StartFrom(ctx context.Context, earlier *Embedding, kin Kinship, data Data, threads int) (placed int, err error) {
	if err := data.check(e); err != nil {
		return 0, err
	}
	e.copyKnown(earlier, kin)
	isNew := func(entity graph.ID) bool { return int64(kin.Entities[entity]) >= int64(earlier.Entities) }
	placed = e.placeNew(isNew, data.Triples)

	all := data.Triples
	data.Triples, data.AlsoTrue = nil, slices.Clip(data.AlsoTrue)
	for _, t := range all {
		if isNew(t.Head) || isNew(t.Tail) || int64(kin.Relations[t.Relation]) >= int64(earlier.Relations) {
			data.Triples = append(data.Triples, t)
		} else {
			data.AlsoTrue = append(data.AlsoTrue, t)
		}
	}
	const mostPasses, mostWholeEpochs = 20, 5
	if len(data.Triples) == 0 || e.Config.Epochs == 0 {
		return placed, nil
	}
	brief := *e // with the same tables
	brief.Config.Epochs, brief.Config.Schedule = min(e.Config.Epochs, mostPasses, mostWholeEpochs*len(all)/len(data.Triples)), Linear
	trainer, err := NewTrainer(&brief, data, threads)
	if err != nil {
		return 0, err
	}
	defer trainer.Close()
	for range brief.Config.Epochs {
		if _, err := trainer.Epoch(ctx, nil); err != nil {
			return 0, err
		}
		e.copyKnown(earlier, kin)
	}
	return placed, nil
}

func (e *Embedding) copyKnown(earlier *Embedding, kin Kinship) {
	for i, to := range e.Tables {
		from, rows, known := earlier.Tables[i].Rows, kin.Entities, earlier.Entities
		if to.Domain == PerRelation {
			rows, known = kin.Relations, earlier.Relations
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
}

func (e *Embedding) placeNew(isNew func(graph.ID) bool, triples []graph.Triple) (placed int) {
	p := placement{indexes: graph.NewIndexes(e.Entities, triples), waves: make([]int32, e.Entities), unconstrained: e.Config.Unconstrained}
	var wave []graph.ID
	for id := range graph.ID(e.Entities) {
		if p.waves[id] = unplaced; !isNew(id) {
			p.waves[id], wave = 0, append(wave, id)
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
	peers   []graph.ID

	unconstrained bool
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

func (p *placement) place(t *Table, id graph.ID) {
	const mostPeers = 16
	row, triples := t.Rows.Slice(int(id), int(id)+1), 0
	clear(row.Row(0))
	for side, index := range p.indexes {
		relations, neighbours := index.Edges(id)
		for i, n := range neighbours {
			if p.waves[n] >= p.waves[id] {
				continue
			}
			others := p.indexes[1-side].Answers(n, relations[i])
			p.peers = p.peers[:0]
			for at := 0; at < len(others); at += 1 + len(others)/mostPeers {
				if p.waves[others[at]] < p.waves[id] {
					p.peers = append(p.peers, others[at])
				}
			}
			if len(p.peers) == 0 {
				p.peers = append(p.peers, n)
			}
			for _, peer := range p.peers {
				kernel.Accumulate(row, t.Rows.Slice(int(peer), int(peer)+1), []float32{1 / float32(len(p.peers))})
			}
			triples++
		}
	}
	if kernel.Scale(row, row, []float32{1 / float32(triples)}); !p.unconstrained {
		t.enforceLimit(row)
	}
}
