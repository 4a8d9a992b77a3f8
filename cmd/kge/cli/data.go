package cli

import (
	"context"
	"fmt"
	"path"
	"strconv"

	"github.com/alecthomas/kong"
	"github.com/schollz/progressbar/v3"

	"example.com/kge/datasets"
)

func init() {
	commands = append(commands, kong.DynamicCommand("data", "List, get, inspect, split and convert graphs.", "", &dataCommand{}))
}

type dataCommand struct {
	List    dataListCommand    `cmd:"" help:"List the benchmarks that --data takes by name."`
	Get     dataGetCommand     `cmd:"" help:"Download benchmarks, and print their folders."`
	Stats   dataStatsCommand   `cmd:"" help:"Count what a graph holds, and what would make results on it misleading."`
	Split   dataSplitCommand   `cmd:"" help:"Split a graph into train, valid and test by a seed."`
	Convert dataConvertCommand `cmd:"" help:"Write a graph in another format, or in the layout of another tool."`
}

func (*dataCommand) Help() string { return "Example:\n\n\tkge data list" }

// showDownload draws a bar for each file that is downloaded. It fits [datasets.Options.Progress].
func (c *console) showDownload(address string, done, total int64) {
	if done == 0 {
		c.notef("downloading %s", address)
		c.startBar(total, progressbar.OptionSetDescription(path.Base(address)), progressbar.OptionShowBytes(true))
	}
	_ = c.bar.Set64(done) // a bar that cannot be drawn harms no result
}

// noteAll writes the notes of a library call.
func (c *console) noteAll(notes []string) {
	for _, note := range notes {
		c.notef("%s", note)
	}
}

type dataListCommand struct{}

func (*dataListCommand) Help() string {
	return "A name is looked up under KGE_DATA, then in the cache, and is then downloaded.\n\nExample:\n\n\tkge data list"
}

func (*dataListCommand) Run(out *console) error {
	type entry struct {
		datasets.Benchmark
		Folder       string `json:"folder,omitempty"`
		Downloadable bool   `json:"downloadable"`
	}
	var entries []entry
	sizes := [][]string{{"name", "where", "entities", "relations", "train", "valid", "test"}}
	credits := [][]string{{"name", "cite", "licence"}}
	for _, b := range datasets.Benchmarks {
		folder, local := b.Local()
		where := "by hand"
		if local {
			where = "here"
		} else if b.Downloadable() {
			where = "download"
		}
		entries = append(entries, entry{b, folder, b.Downloadable()})
		sizes = append(sizes, append([]string{b.Name, where}, numerals(b.Entities, b.Relations, b.Train, b.Valid, b.Test)...))
		credits = append(credits, []string{b.Name, b.Citation, b.Licence})
	}
	if out.JSON {
		return out.printJSON(entries)
	}
	out.printTable(2, sizes)
	out.printf("\n")
	out.printTable(3, credits)
	return nil
}

func numerals(numbers ...int) (cells []string) {
	for _, n := range numbers {
		cells = append(cells, strconv.Itoa(n))
	}
	return cells
}

type dataGetCommand struct {
	Names []string `arg:"" name:"benchmark" help:"Benchmarks, as kge data list names them."`
}

func (*dataGetCommand) Help() string {
	return `Downloads go to KGE_CACHE, or else to the user's cache, and are checked against a digest.

Example:

	kge data get umls`
}

func (c *dataGetCommand) Run(ctx context.Context, out *console) error {
	folders := map[string]string{}
	for _, name := range c.Names {
		b, err := datasets.FindBenchmark(name)
		if err != nil {
			return usageError{err}
		}
		folder, err := b.Get(ctx, out.showDownload)
		if out.endBar(); err != nil {
			return err
		}
		if folders[b.Name] = folder; !out.JSON {
			fmt.Fprintln(out.stdout, folder)
		}
	}
	if out.JSON {
		return out.printJSON(folders)
	}
	return nil
}
