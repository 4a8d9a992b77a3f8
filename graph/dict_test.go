package graph

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kge/internal/testenv"
)

// TestInterningAgreesWithAMap holds both ways into a dictionary to a plain twin.
func TestInterningAgreesWithAMap(t *testing.T) {
	type term struct {
		kind Kind
		text string
	}
	terms := rapid.Custom(func(t *rapid.T) term {
		return term{rapid.SampledFrom([]Kind{Name, Blank, Literal}).Draw(t, "kind"), rapid.StringMatching(`[a-f]{0,3}`).Draw(t, "text")}
	})
	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		direct, batched, plain := NewDict(), NewDict(), map[term]ID{}
		var pending Pending
		for _, batch := range rapid.SliceOfN(rapid.SliceOfN(terms, 0, 300), 1, 4).Draw(t, "batches") {
			pending.Truncate(0)
			var positions []uint32
			for _, x := range batch {
				kept := pending.Len()
				pending.Add(x.kind, []byte(x.text+"dropped"))
				pending.Truncate(kept)
				positions = append(positions, pending.Add(x.kind, []byte(x.text)))
			}
			ids := batched.InternPending(nil, &pending, func(label string) ID { return batched.Intern(Blank, label) })
			for i, x := range batch {
				want, known := plain[x]
				if id, ok := direct.Lookup(x.kind, x.text); ok != known || ok && id != want {
					t.Fatalf("Lookup(%v) = %d, %v", x, id, ok)
				}
				if !known {
					want = ID(len(plain))
					plain[x] = want
				}
				if got := []ID{direct.Intern(x.kind, x.text), ids[positions[i]]}; !slices.Equal(got, []ID{want, want}) || batched.Text(want) != x.text || batched.Kind(want) != x.kind {
					t.Fatalf("%v has the ids %v, want %d", x, got, want)
				}
			}
			direct = direct.Flat().Dict() // storing it changes nothing
		}
	})
}

func TestUnsoundArraysMakeNoDictionary(t *testing.T) {
	for fault, flat := range map[string]FlatDict{
		"a repeat":       {[]uint32{1, 1}, []Kind{Name, Name}, []byte("aa")},
		"a lacking kind": {[]uint32{1, 1}, []Kind{Name}, []byte("ab")},
		"short text":     {[]uint32{1, 2}, []Kind{Name, Name}, []byte("ab")},
	} {
		if flat.Dict() != nil {
			t.Errorf("%s passes", fault)
		}
	}
}
