package store

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/kge/graph"
)

// TestRelationAgreesWithMaps grows relations past every change of layout: pages, shards, bitmaps and arrays by id.
func TestRelationAgreesWithMaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for arity := 1; arity <= 3; arity++ {
		r, seen, byFirst := NewRelation(arity), map[[3]graph.ID]bool{}, map[graph.ID][]uint32{}
		var rows [][]graph.ID
		for _, phase := range []struct{ tuples, ids int }{{5, 1000}, {3000, 300}, {60_000, 20_000}, {60_000, 1 << 30}, {40_000, 400}} {
			batches := make([][]graph.ID, 3)
			for i := range phase.tuples {
				var tuple [3]graph.ID
				for column := range arity {
					tuple[column] = graph.ID(random.IntN(phase.ids))
				}
				if r.Contains(tuple[:arity]) && !seen[tuple] {
					t.Fatalf("holds %v, which was never added", tuple)
				}
				if batches[3*i/phase.tuples] = append(batches[3*i/phase.tuples], tuple[:arity]...); !seen[tuple] {
					byFirst[tuple[0]] = append(byFirst[tuple[0]], uint32(len(rows)))
					seen[tuple], rows = true, append(rows, tuple[:arity])
				}
			}
			r.AddAll(batches, 3)
			if !slices.EqualFunc(slices.Collect(r.Rows(0, r.Len())), rows, slices.Equal) {
				t.Fatalf("arity %d, %+v: the rows differ", arity, phase)
			}
			first, all := r.Index([]int{0}), r.Index([]int{0, 1, 2}[:arity])
			first.Update()
			all.Update()
			for number, row := range rows {
				if !r.Contains(row) || !slices.Equal(all.Find(row), []uint32{uint32(number)}) {
					t.Fatalf("arity %d, %+v: row %v is not found", arity, phase, row)
				}
				for _, id := range []graph.ID{row[0], row[0] + 1} {
					if !slices.Equal(first.FindID(id), byFirst[id]) || arity == 1 && r.ContainsID(id) != seen[[3]graph.ID{id}] {
						t.Fatalf("arity %d, %+v: wrong rows for %d", arity, phase, id)
					}
				}
			}
		}
	}
}

func TestIndexBuiltAtOnceGoesOnGrowing(t *testing.T) {
	random, r, want := rand.New(rand.NewPCG(1, 2)), NewRelation(2), make([][]uint32, PageRows)
	for range 2 {
		for range 2 * PageRows {
			key := graph.ID(random.IntN(PageRows))
			want[key] = append(want[key], uint32(r.Len()))
			r.Add([]graph.ID{graph.ID(r.Len()), key})
		}
		x := r.Index([]int{1})
		x.Update()
		for key, numbers := range want {
			if got := x.FindID(graph.ID(key)); !slices.Equal(got, numbers) {
				t.Fatalf("the rows of %d are %v, want %v", key, got, numbers)
			}
		}
	}
}

func TestFanoutSeesHubs(t *testing.T) {
	r := NewRelation(2)
	for i := range graph.ID(100_000) {
		r.Add([]graph.ID{i, i % 2 * i}) // half of the rows have 0
	}
	if key, hub := r.Fanout([]int{0}), r.Fanout([]int{1}); key != 1 || hub < 20_000 || hub > 30_000 {
		t.Errorf("fanouts are %g and %g, want 1 and about 25000", key, hub)
	}
}
