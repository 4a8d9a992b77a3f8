package graph

// Fan describes how a relation branches.
type Fan struct {
	Triples, Heads, Tails int // each counts distinct ones
}

// Fans returns the fan of each relation, given the two indexes of the same triples.
func Fans(relations int, tails, heads *Index) []Fan {
	fans := make([]Fan, relations)
	for _, r := range tails.relations {
		fans[r].Triples++
	}
	tails.eachQuestion(func(r ID) { fans[r].Heads++ })
	heads.eachQuestion(func(r ID) { fans[r].Tails++ })
	return fans
}

// eachQuestion visits the relation of each distinct pair of anchor and relation.
func (x *Index) eachQuestion(visit func(relation ID)) {
	for anchor := range len(x.starts) - 1 {
		relations, _ := x.Edges(ID(anchor))
		for i, r := range relations {
			if i == 0 || r != relations[i-1] {
				visit(r)
			}
		}
	}
}

// TailsPerHead is the mean number of tails of a head, "tph" in the papers.
func (f Fan) TailsPerHead() float64 { return float64(f.Triples) / float64(max(f.Heads, 1)) }

// HeadsPerTail is the mean number of heads of a tail, "hpt" in the papers.
func (f Fan) HeadsPerTail() float64 { return float64(f.Triples) / float64(max(f.Tails, 1)) }

// Category is the class of a relation by its fan.
type Category string

// The four categories of Bordes et al. 2013.
const (
	OneToOne   Category = "1-1"
	OneToMany  Category = "1-N"
	ManyToOne  Category = "N-1"
	ManyToMany Category = "N-N"
)

// Categories lists the categories in the order in which tables show them.
var Categories = []Category{OneToOne, OneToMany, ManyToOne, ManyToMany}

// Category counts a side as "many" from a mean of 1.5.
func (f Fan) Category() Category {
	manyHeads, manyTails := f.HeadsPerTail() >= 1.5, f.TailsPerHead() >= 1.5
	switch {
	case manyHeads && manyTails:
		return ManyToMany
	case manyHeads:
		return ManyToOne
	case manyTails:
		return OneToMany
	}
	return OneToOne
}
