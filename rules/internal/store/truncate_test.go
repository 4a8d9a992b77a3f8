package store

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/kge/graph"
)

func TestTruncatedRelationIsAsIfNeverLonger(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for arity := 1; arity <= 3; arity++ {
		for _, ids := range []int{40, 3000, 1 << 30} {
			r := NewRelation(arity)
			for _, size := range []int{3, 500, 30_000, 20} {
				rows := r.Len()
				for range size {
					r.Add([]graph.ID{graph.ID(random.IntN(ids)), graph.ID(random.IntN(ids)), graph.ID(random.IntN(3))}[:arity])
				}
				index := r.Index([]int{0})
				index.Update()
				var all [][]graph.ID
				for row := range r.Rows(0, r.Len()) {
					all = append(all, slices.Clone(row))
				}
				rows += (r.Len() - rows) / 3
				r.Truncate(rows)
				byFirst := map[graph.ID][]uint32{}
				for number, row := range all[:rows] {
					byFirst[row[0]] = append(byFirst[row[0]], uint32(number))
				}
				for number, row := range all {
					held := number < rows
					if r.Contains(row) != held || arity == 1 && r.ContainsID(row[0]) != held || held && !slices.Equal(r.Row(number), row) ||
						!slices.Equal(index.FindID(row[0]), byFirst[row[0]]) {
						t.Fatalf("arity %d, %d ids: row %d is wrong after cutting %d rows to %d", arity, ids, number, len(all), rows)
					}
				}
			}
		}
	}
}
