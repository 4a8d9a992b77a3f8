package predict

import (
	"example.com/kge/graph"
	"example.com/kge/run"
)

// known finds triples in the lists of a run. One question costs a pass over them, which is far less
// than an index; so those are built only once there have been many.
type known struct {
	lists    []statusList // in order of precedence
	same     graph.Aliases
	entities int
	passes   int
	// selfLinked marks the relations that link some entity to itself.
	selfLinked []bool
}

type statusList struct {
	status  Status
	triples []graph.Triple
	index   *graph.Index
}

func newKnown(d *run.Data, labels run.Labels) *known {
	var denied []graph.Triple
	for _, t := range d.Denied {
		head, hasHead := labels.Entities.Row(t.Head)
		relation, hasRelation := labels.Relations.Row(t.Relation)
		if tail, hasTail := labels.Entities.Row(t.Tail); hasHead && hasRelation && hasTail {
			denied = append(denied, graph.Triple{Head: head, Relation: relation, Tail: tail})
		}
	}
	k := &known{same: d.Same, entities: len(d.Entities), selfLinked: make([]bool, len(d.Relations))}
	add := func(status Status, lists ...[]graph.Triple) {
		for _, list := range lists {
			if len(list) > 0 {
				k.lists = append(k.lists, statusList{status: status, triples: list})
			}
			for _, t := range list {
				if t.Head == t.Tail && status != False {
					k.selfLinked[t.Relation] = true
				}
			}
		}
	}
	add(InValid, d.Valid)
	add(InTest, d.Test)
	add(InTrain, d.Train, d.SchemaFacts)
	add(False, d.ValidFalse, d.TestFalse, denied)
	add(Entailed, d.Closure)
	return k
}

// around returns [known.status] for the triples that have an anchor.
func (k *known) around(side graph.Side, anchor graph.ID) func(graph.Triple) Status {
	const passesPerIndex = 16
	if k.passes++; k.passes > passesPerIndex {
		return k.indexed()
	}
	found, anchor := map[graph.Triple]Status{}, k.same.Entity(anchor)
	for _, list := range k.lists {
		for _, t := range list.triples {
			if end, _ := side.Ends(t); k.same.Entity(end) == anchor && found[k.same.Triple(t)] == "" {
				found[k.same.Triple(t)] = list.status
			}
		}
	}
	return func(t graph.Triple) Status { return found[k.same.Triple(t)] }
}

// among returns [known.status] for some triples.
func (k *known) among(triples []graph.Triple) func(graph.Triple) Status {
	found, heads := make(map[graph.Triple]Status, len(triples)), make([]bool, k.entities)
	for _, t := range triples {
		found[k.same.Triple(t)], heads[k.same.Entity(t.Head)] = "", true
	}
	for _, list := range k.lists {
		for _, t := range list.triples {
			if t = k.same.Triple(t); heads[t.Head] {
				if status, asked := found[t]; asked && status == "" {
					found[t] = list.status
				}
			}
		}
	}
	return func(t graph.Triple) Status { return found[k.same.Triple(t)] }
}

// indexed returns [known.status] for any triple, and any number of goroutines.
func (k *known) indexed() func(graph.Triple) Status {
	for i := range k.lists {
		list := &k.lists[i]
		if list.index != nil {
			continue
		}
		triples := list.triples
		if k.same != nil {
			triples = make([]graph.Triple, len(triples))
			for at, t := range list.triples {
				triples[at] = k.same.Triple(t)
			}
		}
		list.index = graph.NewIndex(graph.TailSide, k.entities, triples)
	}
	return k.status
}

// status returns that of the first list that has a triple, or "".
func (k *known) status(t graph.Triple) Status {
	t = k.same.Triple(t)
	for _, list := range k.lists {
		if list.index.Has(t.Head, t.Relation, t.Tail) {
			return list.status
		}
	}
	return ""
}

// offers reports whether a triple may be proposed. To a model of distances, nothing is as near to an
// entity as itself, so a link to itself is proposed only for a relation that has such links.
func (k *known) offers(t graph.Triple) bool {
	return k.same.Entity(t.Head) != k.same.Entity(t.Tail) || k.selfLinked[t.Relation]
}

// trainedOn reports whether a training fact names an entity.
func (k *known) trainedOn(entity graph.ID) bool {
	entity = k.same.Entity(entity)
	for _, list := range k.lists {
		if list.status != InTrain && list.status != Entailed {
			continue
		}
		for _, t := range list.triples {
			if t = k.same.Triple(t); t.Head == entity || t.Tail == entity {
				return true
			}
		}
	}
	return false
}
