package top_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/kge/graph"
	"example.com/kge/internal/top"
)

func TestPlacesAreThoseOfSortingAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		scores := make([]float32, random.IntN(3000))
		skip, all := make([]bool, len(scores)), []graph.ID{}
		for at := range scores {
			if scores[at], skip[at] = float32(random.IntN(50)-10), random.IntN(4) == 0; scores[at] > 0 {
				all = append(all, graph.ID(at))
			}
		}
		slices.SortStableFunc(all, func(a, b graph.ID) int { return cmp.Compare(scores[b], scores[a]) })
		if got := slices.Collect(top.BestFirst(scores, 0)); !slices.Equal(got, all) {
			t.Fatalf("got %v, want %v", got, all)
		}
		all = slices.DeleteFunc(all, func(at graph.ID) bool { return skip[at] })
		most := random.IntN(200)
		if got, want := top.Places(scores, 0, most, skip), all[:min(most, len(all))]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
