package grid

import (
	"example.com/kge/eval"
	"example.com/kge/graph"
	"example.com/kge/pipeline"
)

// Metric names a figure of a run. Hits and accuracy are fractions.
type Metric string

// The metrics. Those of ranks are filtered unless they say otherwise.
const (
	MR        Metric = "mr"
	MRR       Metric = "mrr"
	Hits1     Metric = "hits@1"
	Hits3     Metric = "hits@3"
	Hits10    Metric = "hits@10"
	RawMR     Metric = "raw_mr"
	RawMRR    Metric = "raw_mrr"
	RawHits1  Metric = "raw_hits@1"
	RawHits3  Metric = "raw_hits@3"
	RawHits10 Metric = "raw_hits@10"
	// HeadHits10 and TailHits10 are those of the queries for one end.
	HeadHits10 Metric = "head_hits@10"
	TailHits10 Metric = "tail_hits@10"
	// Accuracy is that of triple classification.
	Accuracy Metric = "accuracy"
	Triples  Metric = "triples"
	Seconds  Metric = "seconds"
)

// Part names some of the ranked triples: a [graph.Category], or one of these.
type Part string

// The parts that are no categories.
const (
	Entailed     Part = "entailed"
	NotEntailed  Part = "not_entailed"
	WithoutTypes Part = "without_types"
)

// figures are the metrics of one run.
type figures map[Metric]float64

func figuresOf(s eval.Summary) figures {
	return figures{
		MR: s.Filtered.MR, MRR: s.Filtered.MRR, Hits1: s.Filtered.Hits1, Hits3: s.Filtered.Hits3, Hits10: s.Filtered.Hits10,
		RawMR: s.Raw.MR, RawMRR: s.Raw.MRR, RawHits1: s.Raw.Hits1, RawHits3: s.Raw.Hits3, RawHits10: s.Raw.Hits10,
		HeadHits10: s.Head.Filtered.Hits10, TailHits10: s.Tail.Filtered.Hits10, Triples: float64(s.Triples),
	}
}

func (r Record) figures() figures {
	all := figures{}
	if r.Report != nil {
		all = figuresOf(r.Report.Summary)
		if r.Report.Classification != nil {
			all[Accuracy] = r.Report.Classification.Accuracy
		}
	}
	all[Seconds] = r.Seconds
	return all
}

func partsOf(report *pipeline.Report) map[Part]figures {
	parts := map[Part]figures{}
	if report == nil {
		return parts
	}
	for _, category := range graph.Categories {
		if summary, ok := report.Categories[category]; ok {
			parts[Part(category)] = figuresOf(summary)
		}
	}
	for part, summary := range map[Part]*eval.Summary{Entailed: report.Entailed, NotEntailed: report.NotEntailed, WithoutTypes: report.WithoutTypes} {
		if summary != nil {
			parts[part] = figuresOf(*summary)
		}
	}
	return parts
}
