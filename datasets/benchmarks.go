package datasets

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/suggest"
)

// Benchmark is a published graph that kge knows by its name and by its content.
type Benchmark struct {
	Name      string `json:"name"`
	Entities  int    `json:"entities"`
	Relations int    `json:"relations"`
	// Train, Valid and Test count the true triples that [Load] gives.
	Train    int    `json:"train"`
	Valid    int    `json:"valid"`
	Test     int    `json:"test"`
	Citation string `json:"citation"`
	Licence  string `json:"licence"`
	// Source is the repository that publishes the graph.
	Source string `json:"source"`

	digest string // of the three splits
	// downloads lists alternatives. Each is an archive, or the addresses of plain files.
	downloads [][]string
}

// Downloadable reports whether kge knows an address for the graph.
func (b Benchmark) Downloadable() bool { return len(b.downloads) > 0 }

const (
	convE    = "https://github.com/TimDettmers/ConvE/raw/master/"
	mannheim = "https://web.informatik.uni-mannheim.de/pi1/kge-datasets/"
	dgl      = "https://data.dgl.ai/dataset/"
	codex    = "https://raw.githubusercontent.com/tsafavi/codex/master/data/triples/codex-s/"

	wordNet  = "WordNet 3.0 licence"
	unstated = "not stated"
	inMIT    = "not stated (its repository is MIT)"
	bouchard = "Bouchard et al. 2015; Nickel et al. 2016"
	kgSaF    = "Diliso, Barile, d'Amato and Fanizzi 2025"
)

// Benchmarks lists the graphs that [Load] takes by name.
var Benchmarks = []Benchmark{
	{
		Name: "wn18", Entities: 40943, Relations: 18, Train: 141442, Valid: 5000, Test: 5000, digest: "59d360a52ecfec03b02a8c1f0277ddf8",
		Citation: "Bordes et al. 2013", Licence: wordNet, Source: "github.com/ttrouill/complex",
		downloads: [][]string{{mannheim + "wn18.tar.gz"}, {dgl + "wn18.zip"}},
	},
	{
		Name: "wn18rr", Entities: 40943, Relations: 11, Train: 86835, Valid: 3034, Test: 3134, digest: "e428409ecfd3a75d3592430b1ef378a4",
		Citation: "Dettmers et al. 2018", Licence: wordNet, Source: "github.com/TimDettmers/ConvE",
		downloads: [][]string{{convE + "WN18RR.tar.gz"}},
	},
	{
		Name: "fb15k", Entities: 14951, Relations: 1345, Train: 483142, Valid: 50000, Test: 59071, digest: "20e16f89e2d8b6b6cd1fb88f19fc8b77",
		Citation: "Bordes et al. 2013", Licence: "CC BY 2.5", Source: "github.com/idirlab/kgcompletion",
		downloads: [][]string{{mannheim + "fb15k.tar.gz"}, {dgl + "FB15k.zip"}},
	},
	{
		Name: "fb15k-237", Entities: 14541, Relations: 237, Train: 272115, Valid: 17535, Test: 20466, digest: "986329317dbd09f87d8559e4259fdbd8",
		Citation: "Toutanova and Chen 2015", Licence: "Microsoft Research data licence; Freebase is CC BY 2.5", Source: "github.com/TimDettmers/ConvE",
		downloads: [][]string{{convE + "FB15k-237.tar.gz"}},
	},
	{
		Name: "codex-s", Entities: 2034, Relations: 42, Train: 32888, Valid: 1827, Test: 1828, digest: "d59a7ae4f16eb0b96a768809f0d21f86",
		Citation: "Safavi and Koutra 2020", Licence: "MIT", Source: "github.com/tsafavi/codex",
		downloads: [][]string{{codex + "train.txt", codex + "valid.txt", codex + "test.txt", codex + "valid_negatives.txt", codex + "test_negatives.txt"}},
	},
	{
		Name: "umls", Entities: 135, Relations: 46, Train: 5216, Valid: 652, Test: 661, digest: "0e1983d6f9bcb65245102c38748658fb",
		Citation: "McCray 2003", Licence: inMIT, Source: "github.com/TimDettmers/ConvE",
		downloads: [][]string{{convE + "umls.tar.gz"}},
	},
	{
		Name: "kinships", Entities: 104, Relations: 25, Train: 8544, Valid: 1068, Test: 1074, digest: "1825beb50ab06dceead7ae1690c89d34",
		Citation: "Denham 1973; Kemp et al. 2006", Licence: inMIT, Source: "github.com/TimDettmers/ConvE",
		downloads: [][]string{{convE + "kinship.tar.gz"}},
	},
	{
		Name: "nations", Entities: 14, Relations: 55, Train: 1592, Valid: 199, Test: 201, digest: "e9c95692643a00438ad8a7ca40a2c0cc",
		Citation: "Rummel; Kemp et al. 2006", Licence: inMIT, Source: "github.com/TimDettmers/ConvE",
		downloads: [][]string{{convE + "nations.tar.gz"}},
	},
	{
		Name: "countries-s1", Entities: 271, Relations: 2, Train: 1110, Valid: 24, Test: 24, digest: "deb9db6a565a99a3720495c2d4e18a33",
		Citation: bouchard, Licence: inMIT, Source: "github.com/TimDettmers/ConvE",
	},
	{
		Name: "countries-s2", Entities: 271, Relations: 2, Train: 1062, Valid: 24, Test: 24, digest: "42bede965c299a1485334affbd42f364",
		Citation: bouchard, Licence: inMIT, Source: "github.com/TimDettmers/ConvE",
	},
	{
		Name: "countries-s3", Entities: 271, Relations: 2, Train: 984, Valid: 24, Test: 24, digest: "0927e7f809c5326e90598eeb6f992def",
		Citation: bouchard, Licence: inMIT, Source: "github.com/TimDettmers/ConvE",
	},
	{
		Name: "wn11", Entities: 38588, Relations: 11, Train: 110353, Valid: 2609, Test: 10542, digest: "1080cfd47cd1481057461a31abc219a6",
		Citation: "Socher et al. 2013", Licence: unstated, Source: "github.com/yao8839836/kg-bert",
	},
	{
		Name: "fb13", Entities: 75043, Relations: 13, Train: 316182, Valid: 5906, Test: 23718, digest: "679c421fff2018e813923ac210570dba",
		Citation: "Socher et al. 2013", Licence: unstated, Source: "github.com/yao8839836/kg-bert",
	},
	{
		Name: "family", Entities: 3007, Relations: 12, Train: 23483, Valid: 2038, Test: 2835, digest: "fa9300a2d15310c337f6413768481031",
		Citation: "Yang et al. 2017", Licence: inMIT, Source: "github.com/fanyangxyz/Neural-LP",
	},
	{
		Name: "arco25-20", Entities: 15690, Relations: 53, Train: 67088, Valid: 9584, Test: 19168, digest: "96337a080992ba5ecb318345be5870b8",
		Citation: kgSaF, Licence: inMIT, Source: "github.com/ivandiliso/kg-saf",
	},
	{
		Name: "dbpedia25-50k-c", Entities: 22268, Relations: 275, Train: 22820, Valid: 1426, Test: 4279, digest: "32e8d0969b885f97f575a39a12c9ae39",
		Citation: kgSaF, Licence: inMIT, Source: "github.com/ivandiliso/kg-saf",
	},
}

// FindBenchmark returns the benchmark of a name, in any case and with or without its hyphens.
func FindBenchmark(name string) (Benchmark, error) {
	var names []string
	for _, b := range Benchmarks {
		if sameName(b.Name, name) {
			return b, nil
		}
		names = append(names, b.Name)
	}
	return Benchmark{}, fmt.Errorf("no benchmark is called %q%s", name, cmp.Or(suggest.Hint(name, slices.Values(names)), "; see kge data list"))
}

func sameName(a, b string) bool {
	bare := func(name string) string { return strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), "_", "") }
	return strings.EqualFold(bare(a), bare(b))
}

// Identify returns the name of the benchmark whose three splits s holds, wherever they came from.
// A schema and false triples make no difference.
func Identify(s *graph.Splits) (name string, ok bool) {
	for _, b := range Benchmarks {
		if b.matches(s) {
			return b.Name, true
		}
	}
	return "", false
}

func (b Benchmark) matches(s *graph.Splits) bool {
	return len(s.Train) == b.Train && len(s.Valid) == b.Valid && len(s.Test) == b.Test && splitsDigest(s) == b.digest
}
