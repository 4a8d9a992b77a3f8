package embed

import "example.com/kge/internal/kernel"

// MemoryNeeded estimates the bytes that the tables and a trainer of them take at most. The settings
// must have passed [Check], which gave specs.
func MemoryNeeded(model Model, specs []TableSpec, c Config, size GraphSize, threads int) float64 {
	batch, block, negatives := float64(min(c.BatchSize, size.Triples)), float64(blockSize(c)), float64(c.Negatives)
	blocks := batch/block + 1
	if c.NegativeMode == AllEntities {
		negatives = float64(size.Entities)
	}
	logged := map[Domain]float64{PerEntity: batch * (4 + negatives), PerRelation: batch}
	if c.NegativeMode != OwnNegatives {
		logged[PerEntity] = 4*batch + blocks*negatives
	}
	if c.NegativeMode == WeightedNegatives {
		logged[PerEntity] += 3 * batch
	}
	if projects(model) {
		logged[PerRelation] = blocks
	}
	shape := Embedding{Config: c, Entities: size.Entities, Relations: size.Relations}
	floats := 2 * float64(max(threads, 1)) * block * negatives // the scores
	if c.RelationWeight > 0 {
		relations := float64(shape.count(PerRelation))
		logged[PerEntity], logged[PerRelation] = logged[PerEntity]+2*batch, blocks*relations
		floats += 2 * float64(max(threads, 1)) * block * relations
	}
	for _, spec := range specs {
		rows := float64(shape.count(spec.Domain)*(1+momentsEach[c.Optimizer])) + logged[spec.Domain]
		floats += rows * float64(max(spec.Height, 1)) * float64(kernel.Pad(spec.Width))
	}
	const bytesPerTriple = 30 // the shuffled copy, two indexes and the sieve
	return 4*floats + bytesPerTriple*float64(size.Triples)
}
