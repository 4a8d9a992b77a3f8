package embed

import (
	"math"

	"example.com/kge/internal/kernel"
)

// TableMemory returns the bytes of the tables that [Check] gave for some settings.
func TableMemory(specs []TableSpec, c Config, size GraphSize) float64 {
	shape := Embedding{Config: c, Entities: size.Entities, Relations: size.Relations}
	return rowMemory(specs, [2]float64{PerEntity: float64(size.Entities), PerRelation: float64(shape.count(PerRelation))})
}

// rowMemory returns the bytes of so many rows of each table, by domain.
func rowMemory(specs []TableSpec, rows [2]float64) (bytes float64) {
	for _, spec := range specs {
		bytes += 4 * rows[spec.Domain] * float64(max(spec.Height, 1)) * float64(kernel.Pad(spec.Width))
	}
	return bytes
}

// MemoryNeeded estimates the bytes that the tables and a trainer of them take at most. The settings
// must have passed [Check], which gave specs.
func MemoryNeeded(model Model, specs []TableSpec, c Config, size GraphSize, threads int) float64 {
	tables := TableMemory(specs, c, size) * float64(1+momentsEach[c.Optimizer])
	perTriple, perEntity := 22.0, 8.0 // the shuffled copy, an index and the sieve; the index and the crowding
	if c.indexesBothSides() {
		perTriple, perEntity = perTriple+8, perEntity+4
	}
	return tables + perTriple*float64(size.Triples) + perEntity*float64(size.Entities) + batchMemory(model, specs, c, size, threads)
}

// batchMemory estimates the bytes of a batch's scores and gradients.
func batchMemory(model Model, specs []TableSpec, c Config, size GraphSize, threads int) float64 {
	batch, block, negatives := float64(min(c.BatchSize, size.Triples)), float64(blockSize(c)), float64(c.negativesEach(size))
	blocks := math.Ceil(batch / block)
	workers := min(float64(max(threads, 1)), blocks)
	logged := [2]float64{PerEntity: batch * (4 + negatives), PerRelation: batch}
	if c.NegativeMode != OwnNegatives {
		logged[PerEntity] = 4*batch + blocks*negatives
	}
	if c.hasLoops() {
		logged[PerEntity] += 3 * batch
	}
	if projects(model) {
		logged[PerRelation] = blocks
	}
	columns := negatives
	if c.RelationWeight > 0 {
		relations := float64((&Embedding{Config: c, Relations: size.Relations}).count(PerRelation))
		logged[PerEntity], logged[PerRelation] = logged[PerEntity]+2*batch, blocks*relations
		columns += relations
	}
	// A log grows by copying, and a worker that is ahead takes more than its share of the blocks.
	rows := [2]float64{PerEntity: 2 * logged[PerEntity], PerRelation: 2 * logged[PerRelation]}
	if c.Optimizer != SGD { // each row's sum
		rows[PerEntity] += 1.5 * min(logged[PerEntity], float64(size.Entities))
	}
	if projects(model) { // a block's projections, and their gradients
		rows[PerEntity] += 2 * workers * logged[PerEntity] / blocks
	}
	return rowMemory(specs, rows) + 2*4*workers*block*columns // the scores, and a copy
}
