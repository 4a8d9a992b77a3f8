package grid

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Comparison is a pair of two-sided paired t-tests of filtered MRR between two rows of a graph, over
// the seeds that both have.
type Comparison struct {
	// Better and Worse are the rows' names, and Difference is that of their MRR.
	Better     string  `json:"better"`
	Worse      string  `json:"worse"`
	Difference float64 `json:"difference"`
	// P pairs the rows by triple, with each triple's reciprocal rank averaged over its ends and the
	// seeds. Holm is P adjusted for all the comparisons on the graph.
	Triples int     `json:"triples"`
	P       float64 `json:"p"`
	Holm    float64 `json:"p_holm"`
	// SeedP pairs them by seed, which takes two seeds.
	Seeds int      `json:"seeds"`
	SeedP *float64 `json:"p_seeds,omitempty"`
}

// allPairsUpTo is the most rows that are all compared with each other. Of more, each is compared
// with the best.
const allPairsUpTo = 6

func (f *Folder) compare(g *Graph) error {
	rows := slices.DeleteFunc(slices.Clone(g.Rows), func(row *Row) bool { return len(row.Ranked()) == 0 })
	slices.SortStableFunc(rows, func(a, b *Row) int { return cmp.Compare(b.Metrics[MRR].Mean, a.Metrics[MRR].Mean) })
	g.Comparisons = []Comparison{}
	for i, better := range rows {
		if i > 0 && len(rows) > allPairsUpTo {
			break
		}
		for _, worse := range rows[i+1:] {
			byTriple, bySeed, err := f.differences(better, worse)
			if err != nil {
				return err
			}
			if len(byTriple) < 2 {
				continue
			}
			c := Comparison{
				Better: better.Name(), Worse: worse.Name(), Difference: stat.Mean(bySeed, nil),
				Triples: len(byTriple), P: pairedT(byTriple), Seeds: len(bySeed),
			}
			if len(bySeed) > 1 {
				c.SeedP = new(pairedT(bySeed))
			}
			g.Comparisons = append(g.Comparisons, c)
		}
	}
	adjustByHolm(g.Comparisons)
	return nil
}

// differences returns by how much a's reciprocal ranks exceed b's. Where each seed draws its own
// split, byTriple has the triples of each split in turn.
func (f *Folder) differences(a, b *Row) (byTriple, bySeed []float64, err error) {
	sums, seeds, others := map[string][]float64{}, map[string]float64{}, b.Ranked()
	for _, ours := range a.Ranked() {
		i := slices.IndexFunc(others, func(r Result) bool { return r.Seed == ours.Seed && r.Ranked == ours.Ranked })
		if i < 0 {
			continue
		}
		ourRanks, err := f.Ranks(ours.Run)
		theirRanks, theirErr := f.Ranks(others[i].Run)
		if err := cmp.Or(err, theirErr); err != nil {
			return nil, nil, err
		}
		if ends := 2 * ours.Report.Triples; len(ourRanks) != ends || len(theirRanks) != ends {
			return nil, nil, fmt.Errorf("the ranks of %s or %s are damaged; delete their files in %s", ours.Name, others[i].Name, recordsDir)
		}
		if seeds[ours.Ranked]++; sums[ours.Ranked] == nil {
			sums[ours.Ranked] = make([]float64, ours.Report.Triples)
		}
		sum := sums[ours.Ranked]
		for end := range ourRanks {
			sum[end/2] += (1/float64(ourRanks[end]) - 1/float64(theirRanks[end])) / 2
		}
		bySeed = append(bySeed, ours.Report.Filtered.MRR-others[i].Report.Filtered.MRR)
	}
	for _, split := range slices.Sorted(maps.Keys(sums)) {
		for _, sum := range sums[split] {
			byTriple = append(byTriple, sum/seeds[split])
		}
	}
	return byTriple, bySeed, nil
}

// pairedT returns the two-sided p-value for a mean difference of 0.
func pairedT(differences []float64) float64 {
	mean, sd := stat.MeanStdDev(differences, nil)
	if mean == 0 {
		return 1
	}
	n := float64(len(differences))
	return 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.CDF(-math.Abs(mean)/stat.StdErr(sd, n))
}

func adjustByHolm(comparisons []Comparison) {
	ascending := make([]*Comparison, len(comparisons))
	for i := range comparisons {
		ascending[i] = &comparisons[i]
	}
	slices.SortFunc(ascending, func(a, b *Comparison) int { return cmp.Compare(a.P, b.P) })
	least := 0.0
	for i, c := range ascending {
		least = max(least, min(1, c.P*float64(len(ascending)-i)))
		c.Holm = least
	}
}
