// Package datasets turns what users have into a graph that is ready for link prediction: RDF and
// tables, one file or a folder of splits, the layouts of other tools, benchmarks by name, or the
// built-in synthetic graph.
//
// [Read] appends files to a plain graph. [Load] also sifts out what is not embedded, splits, and
// numbers entities and relations.
package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/kge/graph"
	"example.com/kge/internal/ingest"
)

// Options says how to load a data set.
type Options struct {
	// ReadOptions apply to the data. Schema files go by their names and content, and share only
	// Base, Encoding and SkipBadLines.
	ReadOptions
	// Schema lists files of axioms. Their facts count as training facts.
	Schema []string
	// Seed decides how a graph without splits is split.
	Seed uint64
	// ValidShare and TestShare are the parts of such a graph that are held out. 0 means
	// [DefaultShare], up to [DefaultMostInPart] facts.
	ValidShare, TestShare float64
	// Resplit joins the splits that the source has, and splits it anew.
	Resplit bool
	// Earlier, if set, keeps the facts of a former state of the graph on their sides of the split.
	Earlier *Earlier
	// Names asks for the names file beside the data.
	Names bool
	// Progress, if not nil, is told how a download goes, first with none done.
	// The total is -1 where it is not known.
	Progress func(address string, done, total int64)
}

// Check reports an option that has no meaning.
func (o Options) Check() error {
	if !(o.ValidShare >= 0 && o.TestShare >= 0 && cmp.Or(o.ValidShare, DefaultShare)+cmp.Or(o.TestShare, DefaultShare) < 1) {
		return fmt.Errorf("--valid-share and --test-share must be fractions, such as 0.1, that add up to less than 1")
	}
	return o.ReadOptions.Check()
}

// Dataset is a graph's splits, and what loading them found.
type Dataset struct {
	graph.Splits
	// Name is that of the benchmark, folder or file.
	Name string
	// Names are those of the names file, if [Options.Names] asked for it.
	Names Names
	// Notes are sentences for the user.
	Notes []string
	// LeftOut counts the distinct triples of each kind that are not embedded. Those of train and
	// the schema are in Background; those of valid and test are nowhere.
	LeftOut map[Kind]int
	// SplitBySeed says whether the seed drew valid or test.
	SplitBySeed bool
	// HasAxioms says whether Background gives rules anything to work from.
	HasAxioms bool
	// Withheld lists the facts of train and the schema that are also in valid or test, and so were
	// taken out of Train and SchemaFacts. It is numbered like them.
	Withheld []graph.Triple
	// ValidInTrain and TestInTrain count the triples of each split that are in Withheld.
	ValidInTrain, TestInTrain int
	// TrainRepeats counts the triples that train stated more than once, beyond the first time.
	TrainRepeats int
}

// Load reads a data set. The source is a folder of splits, one file ("-" for standard input), which
// is split by the seed, the name of one of the [Benchmarks], or "" for the built-in synthetic graph.
// None of the three splits of the result is empty.
func Load(ctx context.Context, source string, o Options) (*Dataset, error) {
	return LoadAll(ctx, []string{source}, o)
}

// LoadAll is [Load] for any number of sources. Several must all be files, and make one graph.
func LoadAll(ctx context.Context, sources []string, o Options) (*Dataset, error) {
	return load(ctx, sources, o, true)
}

// LoadWhole is [LoadAll] without splitting: what comes without splits is all in Train, and any
// split may be empty.
func LoadWhole(ctx context.Context, sources []string, o Options) (*Dataset, error) {
	return load(ctx, sources, o, false)
}

func load(ctx context.Context, sources []string, o Options, complete bool) (*Dataset, error) {
	l := &loader{reader: reader{terms: graph.NewDict()}, options: o}
	err := o.Check()
	switch {
	case err != nil:
	case len(sources) > 1:
		l.name = count(len(sources), "file")
		l.origins[train] = "the graph of the " + l.name
		err = l.readEach(ctx, &l.parts[train], sources, o.ReadOptions)
	default:
		err = l.readSource(ctx, cmp.Or(sources...))
	}
	if err != nil {
		return nil, err
	}
	if o.Resplit {
		l.join()
	}
	return l.finish(ctx, complete)
}

// split numbers the parts of a data set.
type split int

const (
	train split = iota
	valid
	test
	splits
)

func (s split) String() string { return [...]string{"train", "valid", "test"}[s] }

// loader holds a data set while its triples are still in the ids of terms.
type loader struct {
	reader
	options Options
	name    string
	source  string // the one file or folder that was read, if any
	parts   [splits]part
	// origins names the file of each split that has one.
	origins [splits]string
	schema  part
	// benchmark, if not nil, is what the user asked for by name, and folder is where it was found.
	benchmark *Benchmark
	folder    string
}

// join moves valid and test into train.
func (l *loader) join() {
	for s := valid; s < splits; s++ {
		all := &l.parts[train]
		all.triples, all.falses = append(all.triples, l.parts[s].triples...), append(all.falses, l.parts[s].falses...)
		l.parts[s], l.origins[s] = part{}, ""
	}
	l.benchmark = nil
}

func (l *loader) readSource(ctx context.Context, source string) error {
	if source == "" {
		l.name, l.origins[train] = "synthetic", "the built-in graph"
		l.parts[train].triples = synthesize(l.terms)
		return nil
	}
	switch info, err := os.Stat(source); {
	case source == "-":
		l.name = "standard input"
	case errors.Is(err, fs.ErrNotExist):
		return l.readNamed(ctx, source)
	case err == nil && info.IsDir():
		absolute, _ := filepath.Abs(source) // so that "." has a name
		l.name = filepath.Base(absolute)
		return l.readFolder(ctx, source)
	default:
		name := ingest.UncompressedName(source)
		l.name, l.source = strings.TrimSuffix(name, filepath.Ext(name)), source
	}
	f := file{ReadOptions: l.options.ReadOptions, path: source}
	l.origins[train] = f.name()
	return l.read(ctx, &l.parts[train], f)
}

// readNamed reads a benchmark, or another folder under KGE_DATA.
func (l *loader) readNamed(ctx context.Context, name string) error {
	b, err := FindBenchmark(name)
	if err != nil {
		if folder, ok := inDataPath(name); ok {
			return l.readSource(ctx, folder)
		}
		if strings.ContainsAny(name, `./\`) {
			return fmt.Errorf("%s: no such file or folder", name)
		}
		return fmt.Errorf("%s: no such file or folder, and %w", name, err)
	}
	if l.folder, err = b.Get(ctx, l.options.Progress); err != nil {
		return err
	}
	l.name, l.benchmark = b.Name, &b
	return l.readFolder(ctx, l.folder)
}

// finish reads the schema and makes the data set.
func (l *loader) finish(ctx context.Context, complete bool) (*Dataset, error) {
	o := l.options.ReadOptions
	o.Format, o.Columns, o.Header = "", "", ""
	if err := l.readEach(ctx, &l.schema, l.options.Schema, o); err != nil {
		return nil, err
	}
	d := &Dataset{Splits: graph.Splits{Terms: l.terms}, Name: l.name, LeftOut: map[Kind]int{}}
	l.sift(d)
	l.dropFalses(d)
	if complete {
		if err := l.holdOut(d); err != nil {
			return nil, err
		}
	}
	l.withhold(d)
	if complete && len(l.parts[train].triples) == 0 {
		return nil, fmt.Errorf("%s: every training triple is also in valid or test; give train triples of its own", l.origins[train])
	}
	l.number(d)
	if l.benchmark != nil && !l.benchmark.matches(&d.Splits) {
		if _, own := inDataPath(l.name); !own {
			return nil, fmt.Errorf("%s does not hold the published %s; remove that folder to get it afresh", l.folder, l.name)
		}
		l.notef("%s differs from the published %s, in its triples or only in its labels", l.folder, l.name)
	}
	if l.options.Names {
		l.readNames(d)
	}
	d.Notes = l.notes
	return d, ctx.Err()
}
