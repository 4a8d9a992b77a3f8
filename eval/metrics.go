package eval

import "example.com/kge/graph"

// Ties says which rank an answer takes among candidates of equal score.
type Ties string

const (
	// MeanTies takes the mean of the best and the worst, so that a constant model scores as chance.
	// The zero value means the same.
	MeanTies Ties = "mean"
	// BestTies puts the answer first, which flatters a model.
	BestTies Ties = "best"
	// WorstTies puts the answer last.
	WorstTies Ties = "worst"
)

// Rank returns the rank, counted from 1.
func (s Standing) Rank(ties Ties) float64 {
	best := 1 + float64(s.Above)
	switch ties {
	case BestTies:
		return best
	case WorstTies:
		return best + float64(s.Tied)
	}
	return best + float64(s.Tied)/2
}

// Metrics are means over queries. Hits are fractions.
type Metrics struct {
	MR     float64 `json:"mr"`
	MRR    float64 `json:"mrr"`
	Hits1  float64 `json:"hits@1"`
	Hits3  float64 `json:"hits@3"`
	Hits10 float64 `json:"hits@10"`
}

func (m *Metrics) add(rank float64) {
	m.MR += rank
	m.MRR += 1 / rank
	if rank <= 1 {
		m.Hits1++
	}
	if rank <= 3 {
		m.Hits3++
	}
	if rank <= 10 {
		m.Hits10++
	}
}

func (m Metrics) plus(o Metrics) Metrics {
	return Metrics{m.MR + o.MR, m.MRR + o.MRR, m.Hits1 + o.Hits1, m.Hits3 + o.Hits3, m.Hits10 + o.Hits10}
}

func (m Metrics) over(count int) Metrics {
	n := float64(max(count, 1))
	return Metrics{m.MR / n, m.MRR / n, m.Hits1 / n, m.Hits3 / n, m.Hits10 / n}
}

// Protocols holds the same metrics with all candidates, and without the other known answers.
type Protocols struct {
	Raw      Metrics `json:"raw"`
	Filtered Metrics `json:"filtered"`
}

// Summary gives the metrics of some triples: for both ends together, and for each.
type Summary struct {
	Triples int `json:"triples"`
	Protocols
	Head Protocols `json:"head"`
	Tail Protocols `json:"tail"`
}

// Summarize returns the metrics of all the ranks.
func Summarize(ranks []TripleRanks, ties Ties) Summary {
	return SummarizeBy(ranks, ties, 1, func(int) int { return 0 })[0]
}

// SummarizeBy returns the metrics of each of several groups. groupOf tells the group of the triple
// at an index.
func SummarizeBy(ranks []TripleRanks, ties Ties, groups int, groupOf func(triple int) int) []Summary {
	summaries := make([]Summary, groups)
	for i, rank := range ranks {
		s := &summaries[groupOf(i)]
		s.Triples++
		for side, sums := range [...]*Protocols{graph.TailSide: &s.Tail, graph.HeadSide: &s.Head} {
			sums.Raw.add(rank[side].Raw.Rank(ties))
			sums.Filtered.add(rank[side].Filtered.Rank(ties))
		}
	}
	for i := range summaries {
		s := &summaries[i]
		s.Raw, s.Filtered = s.Head.Raw.plus(s.Tail.Raw).over(2*s.Triples), s.Head.Filtered.plus(s.Tail.Filtered).over(2*s.Triples)
		for _, side := range []*Protocols{&s.Head, &s.Tail} {
			side.Raw, side.Filtered = side.Raw.over(s.Triples), side.Filtered.over(s.Triples)
		}
	}
	return summaries
}
