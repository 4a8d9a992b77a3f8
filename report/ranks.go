package report

import (
	"math"
	"slices"
	"sort"
	"strconv"
)

// rankSample holds the filtered ranks that one series shows, sorted.
type rankSample struct {
	key
	ranks []float32
}

func newRankSample(k key, ranks []float32) rankSample {
	slices.Sort(ranks)
	return rankSample{k, ranks}
}

// hits returns the percentage of ranks that are at most k.
func (s rankSample) hits(k float64) float64 {
	return 100 * float64(sort.Search(len(s.ranks), func(i int) bool { return float64(s.ranks[i]) > k })) / float64(len(s.ranks))
}

// rankCharts draws a histogram of ranks, and Hits@k for every k.
func rankCharts(candidates int, samples ...rankSample) []chart {
	if len(samples) == 0 {
		return nil
	}
	var (
		labels     = []string{"1"}
		edges      = []float64{0, 1}
		bars, hits []series
	)
	short := func(n int) string {
		if n >= 1000 {
			return strconv.Itoa(n/1000) + "k"
		}
		return strconv.Itoa(n)
	}
	limits := []int{3, 10, 30, 100, 300}
	if candidates > 1000 { // the bins stay few, and equally wide on a logarithmic scale
		limits = []int{10, 100, 1000, 10_000, 100_000}
	}
	for _, edge := range limits {
		if edge < candidates {
			label := short(int(edges[len(edges)-1])+1) + "–" + short(edge)
			labels, edges = append(labels, label), append(edges, float64(edge))
		}
	}
	labels, edges = append(labels, ">"+short(int(edges[len(edges)-1]))), append(edges, math.Inf(1))
	for _, s := range samples {
		bar, line := series{key: s.key}, series{key: s.key}
		for i := range labels {
			bar.y = append(bar.y, s.hits(edges[i+1])-s.hits(edges[i]))
		}
		for k := 1; k < candidates; k += 1 + k/12 {
			line.add(float64(k), s.hits(float64(k)))
		}
		line.add(float64(candidates), s.hits(float64(candidates)))
		bars, hits = append(bars, bar), append(hits, line)
	}
	return slices.Concat(
		barChart("Queries by filtered rank, in percent", "rank", labels, bars...),
		lineChart("Filtered Hits@k, in percent", "k", true, hits...))
}
