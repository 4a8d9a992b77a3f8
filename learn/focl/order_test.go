package focl

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kge/internal/testenv"
)

// leafOf lists its constants in no useful order.
const leafOf = `T: 3, a, 0, d, 2, b, 1, c.

leaf_of(T, T)
a,0
a,1
a,2
a,3
b,0
b,1
c,0
c,2
d,0
d,2
d,3
.
*subtree(T, T, T)
0,1,2
1,a,b
2,c,3
3,d,a
.
`

func TestDiscoveredOrder(t *testing.T) {
	task := readTask(t, leafOf)
	d := task.domains[0]
	task.discoverOrder(d)
	// All four pairs agree: a tree, then its left part, then its right part; and a tree before its leaves.
	if got, want := strings.Join(task.texts(d.members), " "), "0 1 2 c 3 d a b"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCountPrecedingAgreesWithClosure(t *testing.T) {
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(2, 150).Draw(t, "size")
		names := rapid.Permutation(spread(size, size)).Draw(t, "names")
		precede := make([]map[int]bool, size)
		var edges []edge
		want := make([]int, size)
		for to := 1; to < size; to++ {
			precede[to] = map[int]bool{}
			for _, from := range rapid.SliceOfN(rapid.IntRange(0, to-1), 0, 2).Draw(t, "from") {
				edges, precede[to][from] = append(edges, edge{names[from], names[to]}), true
				for earlier := range precede[from] {
					precede[to][earlier] = true
				}
			}
			want[names[to]] = len(precede[to])
		}
		slices.Reverse(edges)
		if got := countPreceding(size, edges); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// The plain twin tries every sequence of arguments, each in either direction.
func hasOrderByTrial(calls []call, unused []int) bool {
	for i, argument := range unused {
		for _, direction := range []cell{smaller, larger} {
			rest := slices.DeleteFunc(slices.Clone(calls), func(c call) bool { return c[argument] == direction })
			if !slices.ContainsFunc(rest, func(c call) bool { return c[argument] != same }) &&
				hasOrderByTrial(rest, slices.Concat(unused[:i], unused[i+1:])) {
				return true
			}
		}
	}
	return len(calls) == 0
}

func TestOrderOnCallsAgreesWithTrial(t *testing.T) {
	row := rapid.Custom(func(t *rapid.T) call {
		return rapid.SliceOfN(rapid.SampledFrom([]cell{smaller, same, same, larger, unknown}), 3, 3).Draw(t, "row")
	})
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		calls := rapid.SliceOfN(row, 0, 4).Draw(t, "calls")
		if _, got := lexicographicOrder(calls); got != hasOrderByTrial(calls, []int{0, 1, 2}) {
			t.Fatalf("order found: %v", got)
		}
	})
}
