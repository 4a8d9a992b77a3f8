package embed

import (
	"example.com/kge/graph"
	"example.com/kge/internal/grow"
)

// crowdFactors returns, by domain, what each row's gradient is multiplied by under
// [Config.CrowdLimit], or nil where that is 1 for all.
//
// A batch sums its gradients, all taken at the same point. For a row that most triples share, such
// as the commonest relation, that sum overshoots at any rate that suits the other rows.
func crowdFactors(e *Embedding, triples []graph.Triple) (factors [2][]float32) {
	c := e.Config
	if c.CrowdLimit == 0 {
		return factors
	}
	counts := [2][]int32{PerEntity: make([]int32, e.Entities), PerRelation: make([]int32, e.Relations)}
	for _, t := range triples {
		counts[PerEntity][t.Head]++
		counts[PerEntity][t.Tail]++
		counts[PerRelation][t.Relation]++
	}
	share := min(1, float64(c.BatchSize)/float64(len(triples)))
	for domain, counts := range counts {
		all, crowded := grow.Make[float32](e.count(Domain(domain))), false
		for row := range all {
			count := float64(counts[row%len(counts)])
			inBatch := count * share
			if Domain(domain) == PerRelation && projects(e.Model) { // it comes a block at a time
				inBatch = max(inBatch, min(count, float64(blockSize(c))))
			}
			all[row] = float32(min(1, c.CrowdLimit/inBatch))
			crowded = crowded || all[row] < 1
		}
		if crowded {
			factors[domain] = all
		}
	}
	return factors
}
