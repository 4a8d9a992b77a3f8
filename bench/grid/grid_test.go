package grid

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kge/embed"
)

func combinations(t *testing.T, path, text string) (got []string) {
	t.Helper()
	g, err := Parse(path, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range g.cells {
		got = append(got, describe(shown(c.settings)))
	}
	return got
}

func TestCombinations(t *testing.T) {
	for text, want := range map[string][]string{
		"seed = [1, 2]\nmodel = ['transe', 'transh']\ndim = 8": {
			"dim = 8, model = transe, seed = 1", "dim = 8, model = transe, seed = 2",
			"dim = 8, model = transh, seed = 1", "dim = 8, model = transh, seed = 2",
		},
		"dim = [8, 16]\n[[block]]\nnorm = 'l2'\n[[block]]\nmodel = 'complex'\ndim = 4\n[[block]]\nnorm = 'l2'\ndim = 8": {
			"dim = 8, norm = l2", "dim = 16, norm = l2", "dim = 4, model = complex",
		},
		"rules = ['none', 'rdfs', ['rdfs', 'my.dl'], []]": {"rules = none", "rules = rdfs", "rules = rdfs + my.dl"},
		"rules = []\nschema = 'a.ttl'":                    {"rules = none, schema = a.ttl"},
		"\ufeffDim = [8, 8]\r\nlr = 1\r\n":                {"dim = 8, lr = 1"},
	} {
		if got := combinations(t, "g.toml", text); !slices.Equal(got, want) {
			t.Errorf("%s\ngives %q, want %q", text, got, want)
		}
	}
}

func TestConfigAndPathsBesideTheGrid(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "best.toml"), "dim = 8\nepochs = 5\nrules = ['rdfs', 'owl-rl']")
	write(t, filepath.Join(dir, "facts.tsv"), "")
	got := combinations(t, filepath.Join(dir, "g.toml"), "config = 'best.toml'\nepochs = 2\ndata = 'facts.tsv'")
	if want := "data = " + filepath.Join(dir, "facts.tsv") + ", dim = 8, epochs = 2, rules = rdfs + owl-rl"; !slices.Equal(got, []string{want}) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRefusals(t *testing.T) {
	ten := " = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]\n"
	for text, want := range map[string]string{
		"dim = 8\nmodle = 'transe'":                      `g.toml:2: there is no setting "modle"; did you mean "model"?`,
		"[[block]]\ndim = 8\n[[block]]\nbatch_size = 10": `g.toml:4: there is no setting "batch_size"; did you mean "batch-size"?`,
		"dim = 8\n[[blocks]]\nlr = 1":                    `g.toml:2: there is no setting "blocks"; did you mean "block"?`,
		"block = [{dym = 8}]":                            `g.toml:1: there is no setting "dym"`,
		"dim = [8, 'x']":                                 `g.toml:1: dim cannot be "x"; it takes a whole number`,
		"dim = [[8]]":                                    "g.toml:1: dim cannot be [8]",
		"threads = 2":                                    "as --threads",
		"dim = 8\nDIM = 9":                               "g.toml:2: dim is set twice",
		"\nseed = []":                                    "g.toml:2: the list of seed is empty",
		"model = transe":                                 "g.toml:1: ",
		"model = ['transe', 'transx']":                   `there is no model "transx"`,
		"model = ['transe', 'complex']\nnorm = 'l1'":     "with model = complex, norm = l1: ",
		"[[block]]\nsplit = 'valid'":                     "g.toml:2: split belongs to the whole grid",
		"split = 'train'":                                `split is "valid" or "test"`,
		"block = 3":                                      "a block is a line [[block]]",
		"# nothing":                                      "g.toml is empty",
		"seed" + ten + "dim" + ten + "epochs" + ten + "lr" + ten + "margin" + ten + "negatives" + ten: "over 100000 runs",
	} {
		_, err := Parse("g.toml", []byte(text))
		if _, refused := errors.AsType[embed.SettingError](err); !refused || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %s", text, err, want)
		}
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
