package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/internal/ingest"
)

// dataWriteFlags are shared by split and convert.
type dataWriteFlags struct {
	Sources    []string `arg:"" optional:"" name:"data" help:"Files, with - for standard input; a folder of splits; or a benchmark (default: the built-in graph)."`
	Data       string   `hidden:""`
	To         string   `placeholder:"F" aliases:"format" help:"tsv, ntriples or turtle; or the layout openke, kb2e, libkge or dglke."`
	Seed       uint64   `default:"1" placeholder:"N" help:"Seed of the split (default: 1)."`
	ValidShare float64  `placeholder:"X" help:"Share of the facts for valid (default: 0.1, up to 50,000 facts)."`
	TestShare  float64  `placeholder:"X" help:"Share of the facts for test (default: the same)."`
	datasets.ReadOptions
}

func (f *dataWriteFlags) options(out *console) (datasets.Options, error) {
	f.Sources, f.Threads = sourcesOf(f.Sources, f.Data), out.Threads
	o := datasets.Options{ReadOptions: f.ReadOptions, Seed: f.Seed, ValidShare: f.ValidShare, TestShare: f.TestShare, Progress: out.showDownload}
	if formats := datasets.FolderFormats(); f.To != "" && !slices.Contains(formats, f.To) {
		return o, usagef("--to %s is unknown; choose from %s", f.To, strings.Join(formats, ", "))
	}
	if err := o.Check(); err != nil {
		return o, usageError{err}
	}
	return o, nil
}

func (f *dataWriteFlags) writeFolder(ctx context.Context, out *console, path string, o datasets.Options) error {
	if err := datasets.CheckNewFolder(path); err != nil {
		return err
	}
	d, err := datasets.LoadAll(ctx, f.Sources, o)
	if out.endBar(); err != nil {
		return err
	}
	notes, err := datasets.WriteFolder(path, &d.Splits, f.To)
	if out.noteAll(append(d.Notes, notes...)); err != nil {
		return err
	}
	if out.JSON {
		return out.printJSON(map[string]int{"train": len(d.Train), "valid": len(d.Valid), "test": len(d.Test)})
	}
	out.printf("%s: %d train, %d valid and %d test facts\n", path, len(d.Train), len(d.Valid), len(d.Test))
	return nil
}

type dataSplitCommand struct {
	Out string `required:"" placeholder:"DIR" help:"A new or empty folder."`
	dataWriteFlags
}

func (*dataSplitCommand) Help() string {
	return "Every entity and relation of valid and test stays in train, with all axioms and literals. " +
		"The split is the one that kge train makes of the same graph, seed and shares. " +
		"A graph that has splits is joined and split anew.\n\nExample:\n\n\tkge data split --seed 1 --out splits"
}

func (c *dataSplitCommand) Run(ctx context.Context, out *console) error {
	o, err := c.options(out)
	if err != nil {
		return err
	}
	o.Resplit = true
	return c.writeFolder(ctx, out, c.Out, o)
}

type dataConvertCommand struct {
	Out   string `placeholder:"PATH" help:"A file (default: standard output), or a new folder for splits."`
	Force bool   `help:"Replace the file if it exists."`
	dataWriteFlags
}

func (*dataConvertCommand) Help() string {
	return "Files become one file. A folder or a benchmark becomes a folder with the same splits. " +
		"For a layout, files are split first.\n\nExample:\n\n\tkge data convert --to openke --out synthetic-openke"
}

func (c *dataConvertCommand) Run(ctx context.Context, out *console) error {
	o, err := c.options(out)
	if err != nil {
		return err
	}
	if err := refuseCompressedName(c.Out); err != nil {
		return err
	}
	if c.To = cmp.Or(c.To, datasets.FormatOfOutput(c.Out)); c.To == "" {
		return usagef("say what to write with --to: %s", strings.Join(datasets.FolderFormats(), ", "))
	}
	if !slices.Contains(datasets.FileFormats(), c.To) || !areFiles(c.Sources) {
		if c.Out == "" || datasets.FormatOfOutput(c.Out) != "" {
			return usagef("this writes a folder of splits; name one with --out")
		}
		return c.writeFolder(ctx, out, c.Out, o)
	}
	if c.Out == "-" {
		c.Out = ""
	}
	if err := refuseOverwrite(c.Out, c.Force); err != nil {
		return err
	}
	g := graph.New()
	notes, err := datasets.Read(ctx, g, c.Sources, o.ReadOptions)
	if out.noteAll(notes); err != nil {
		return err
	}
	write := func(w io.Writer) error {
		notes, err := datasets.WriteGraph(w, g, c.To)
		out.noteAll(notes)
		return err
	}
	if c.Out == "" {
		return write(out.stdout)
	}
	return atomicfile.Write(c.Out, write)
}

// refuseCompressedName keeps plain text out of a file that is named as a compressed one.
func refuseCompressedName(path string) error {
	if ingest.UncompressedName(path) != filepath.Base(path) {
		return usagef("kge does not compress; leave out --out, and pipe the output into a compressor")
	}
	return nil
}

// areFiles reports whether the sources are files, though perhaps missing ones, and no data set with splits.
func areFiles(sources []string) bool {
	if len(sources) != 1 {
		return len(sources) > 1
	}
	if info, err := os.Stat(sources[0]); err == nil {
		return !info.IsDir()
	}
	return sources[0] == "-" || strings.Contains(sources[0], ".")
}
