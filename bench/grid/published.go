package grid

import "example.com/kge/pipeline"

// Published holds figures from the literature, on a benchmark's test split.
type Published struct {
	Source  string             `json:"source"`
	Metrics map[Metric]float64 `json:"metrics"`
}

// publishedFor returns what others measured for a model on a benchmark.
func publishedFor(benchmark, model string, split pipeline.Split) []Published {
	if split != pipeline.Test {
		return nil
	}
	const (
		bordes, wang, lin = "Bordes et al. 2013", "Wang et al. 2014", "Lin et al. 2015"
		libKGE, openKE    = "LibKGE", "OpenKE"
		codex             = "Safavi and Koutra 2020"
	)
	paper := func(source string, rawMR, mr, rawHits10, hits10 float64) Published {
		return Published{source, figures{RawMR: rawMR, MR: mr, RawHits10: rawHits10, Hits10: hits10}}
	}
	tuned := func(mrr, hits10 float64) Published { return Published{libKGE, figures{MRR: mrr, Hits10: hits10}} }
	only := func(source string, metric Metric, value float64) Published {
		return Published{source, figures{metric: value}}
	}
	return map[[2]string][]Published{
		{"wn18", "transe"}:  {paper(bordes, 263, 251, .754, .892)},
		{"wn18", "transh"}:  {paper(wang+", unif", 318, 303, .754, .867), paper(wang+", bern", 401, 388, .730, .823)},
		{"wn18", "transr"}:  {paper(lin+", unif", 232, 219, .783, .917), paper(lin+", bern", 238, 225, .798, .920)},
		{"fb15k", "transe"}: {paper(bordes, 243, 125, .349, .471)},
		{"fb15k", "transh"}: {paper(wang+", bern", 212, 87, .457, .644)},
		{"fb15k", "transr"}: {paper(lin+", bern", 198, 77, .482, .687)},

		{"wn11", "transe"}: {only(wang+", bern", Accuracy, .759)},
		{"wn11", "transh"}: {only(wang+", bern", Accuracy, .788)},
		{"wn11", "transr"}: {only(lin+", bern", Accuracy, .859)},
		{"fb13", "transe"}: {only(wang+", bern", Accuracy, .815)},
		{"fb13", "transh"}: {only(wang+", bern", Accuracy, .833)},
		{"fb13", "transr"}: {only(lin+", bern", Accuracy, .825)},

		{"fb15k-237", "transe"}:   {tuned(.313, .497)},
		{"fb15k-237", "transh"}:   {only(openKE, Hits10, .490)},
		{"fb15k-237", "transr"}:   {only(openKE, Hits10, .511)},
		{"fb15k-237", "distmult"}: {tuned(.343, .531)},
		{"fb15k-237", "complex"}:  {tuned(.348, .536)},
		{"fb15k-237", "rotate"}:   {tuned(.333, .522)},
		{"wn18rr", "transe"}:      {tuned(.228, .520)},
		{"wn18rr", "transh"}:      {only(openKE, Hits10, .507)},
		{"wn18rr", "transr"}:      {only(openKE, Hits10, .519)},
		{"wn18rr", "distmult"}:    {tuned(.452, .530)},
		{"wn18rr", "complex"}:     {tuned(.475, .547)},
		{"wn18rr", "rotate"}:      {tuned(.478, .553)},

		{"codex-s", "transe"}:  {{codex, figures{MRR: .354, Accuracy: .829}}},
		{"codex-s", "complex"}: {{codex, figures{MRR: .465, Accuracy: .836}}},
	}[[2]string{benchmark, model}]
}
