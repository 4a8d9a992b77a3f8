package cli

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/schollz/progressbar/v3"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/rdf"
	"example.com/kge/rules"
	"example.com/kge/rules/syntax"
)

// reasoningInput is the flags that materialize, query, explain and abduce share.
type reasoningInput struct {
	Files    []string `arg:"" optional:"" name:"file" help:"RDF files, tables of triples, or .dl files."`
	Facts    []string `placeholder:"DIR" sep:"none" help:"Folder with a file PREDICATE.tsv or PREDICATE.csv for each predicate."`
	Rules    []string `placeholder:"R" sep:"none" help:"rdfs, rdfs-full, owl-rl or a .dl file. Repeat it to combine them."`
	Prefix   []string `placeholder:"NAME=IRI" sep:"none" help:"Prefix for goals and messages, besides those of the rules."`
	MaxFacts int      `default:"100000000" placeholder:"N" help:"Stop once rules have derived so many facts, or computed a fiftieth as many numbers (default: ${default})."`
	datasets.ReadOptions
}

// knowledge is what a reasoning command has read.
type knowledge struct {
	program  *rules.Program
	prefixes syntax.Prefixes
	graph    *graph.Graph
	options  rules.Options
}

// loadRules reads the rules alone, so that mistakes in them or in a goal show before any data is read.
func (in *reasoningInput) loadRules() (*knowledge, error) {
	if len(in.Files)+len(in.Facts)+len(in.Rules) == 0 {
		return nil, usagef("there is no input; give files, --facts or --rules")
	}
	return in.readRules()
}

// readRules is loadRules for a command that may have no input.
func (in *reasoningInput) readRules() (*knowledge, error) {
	if in.MaxFacts < 1 {
		return nil, usagef("--max-facts must be at least 1")
	}
	if err := in.ReadOptions.Check(); err != nil {
		return nil, usageError{err}
	}
	var data []string
	for _, path := range in.Files {
		if strings.HasSuffix(strings.ToLower(path), ".dl") {
			in.Rules = append(in.Rules, path)
		} else {
			data = append(data, path)
		}
	}
	in.Files = data
	program, err := rules.Load(in.Rules...)
	if err != nil {
		return nil, err
	}
	declared := syntax.Prefixes{}
	for _, flag := range in.Prefix {
		name, iri, _ := strings.Cut(flag, "=")
		if iri = strings.Trim(iri, "<>"); !rdf.IsIRI(iri) {
			return nil, usagef("--prefix takes NAME=IRI, such as ex=http://example.org/, but got %q", flag)
		}
		declared[strings.TrimSuffix(name, ":")] = iri
	}
	k := &knowledge{program: program, prefixes: program.Prefixes(), graph: graph.New()}
	maps.Copy(k.prefixes, declared)
	return k, nil
}

// loadData reads the files and the facts, and starts a progress bar for the rules.
func (in *reasoningInput) loadData(ctx context.Context, k *knowledge, out *console) error {
	if in.Threads = out.Threads; len(in.Files) > 0 {
		notes, err := datasets.Read(ctx, k.graph, in.Files, in.ReadOptions)
		if err != nil {
			return err
		}
		out.noteAll(notes)
	}
	k.options = rules.Options{Threads: out.Threads, MaxFacts: in.MaxFacts, Prefixes: k.prefixes}
	for _, dir := range in.Facts {
		facts, notes, err := rules.FactsOptions{Header: in.Header}.Read(dir, k.graph.Terms)
		if err != nil {
			return err
		}
		out.noteAll(notes)
		k.options.Facts = append(k.options.Facts, facts...)
	}
	var bar *progressbar.ProgressBar
	k.options.Progress = func(facts int) {
		if bar == nil {
			bar = out.startBar(-1, progressbar.OptionSetDescription("deriving facts"), progressbar.OptionShowCount(),
				progressbar.OptionSetSpinnerChangeInterval(0))
		}
		_ = bar.Set(facts) // a bar that cannot be drawn harms no result
	}
	return nil
}

// fieldWriter writes terms as the fields of tab-separated lines: names and numbers bare, other literals as in N-Triples.
type fieldWriter struct {
	terms *graph.Dict
	line  []byte
}

var fieldEscapes = strings.NewReplacer("\t", `\t`, "\n", `\n`, "\r", `\r`)

func (w *fieldWriter) appendField(to []byte, id graph.ID) []byte {
	if id == rules.Unbound {
		return to
	}
	text := w.terms.Text(id)
	if w.terms.Kind(id) != graph.Literal {
		return append(to, fieldEscapes.Replace(text)...)
	}
	if number, ok := syntax.Numeral(text); ok {
		return append(to, number...)
	}
	return rdf.AppendTerm(to, w.terms, id)
}

// format returns a line that is valid until the next call.
func (w *fieldWriter) format(ids ...graph.ID) []byte {
	w.line = w.line[:0]
	for i, id := range ids {
		if i > 0 {
			w.line = append(w.line, '\t')
		}
		w.line = w.appendField(w.line, id)
	}
	w.line = append(w.line, '\n')
	return w.line
}

func formatAll[N syntax.Node](prefixes syntax.Prefixes, nodes []N) []string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = prefixes.Format(n)
	}
	return texts
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprint(n, " times")
}
