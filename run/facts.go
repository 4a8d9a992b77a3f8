package run

import "example.com/kge/graph"

// TrainedOn returns the lists of the facts that the model has seen. The caller must not change them.
func (d *Data) TrainedOn() [][]graph.Triple {
	if d.Closure != nil {
		return [][]graph.Triple{d.Closure}
	}
	return [][]graph.Triple{d.Train, d.SchemaFacts}
}

// Stated returns the lists of the facts that the data states, in any split. The caller must not change them.
func (d *Data) Stated() [][]graph.Triple {
	return [][]graph.Triple{d.Train, d.SchemaFacts, d.Valid, d.Test}
}
