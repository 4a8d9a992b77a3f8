package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/kge/graph"
	"example.com/kge/pipeline"
	"example.com/kge/predict/hops"
)

func init() {
	commands = append(commands, kong.DynamicCommand("hops", "Draw multi-hop queries from a split, and measure a run on them.", "", &hopsCommand{}))
}

type hopsCommand struct {
	Folder  string         `arg:"" name:"run" help:"A run folder."`
	Split   pipeline.Split `enum:"valid,test" default:"test" help:"The split whose links the answers need: ${enum}."`
	Shapes  []hops.Shape   `placeholder:"S" help:"Some of 1p, 2p, 3p, 2i, 3i, pi, ip, 2u, up, 2in, 3in, inp, pin and pni (default: all)."`
	Queries int            `default:"1000" placeholder:"N" help:"Queries of each shape (default: ${default})."`
	Seed    uint64         `default:"1" placeholder:"N" help:"Decides which queries are drawn (default: ${default})."`
	Beam    int            `placeholder:"N" help:"As in kge query."`
	List    bool           `help:"Print each query's shape, goal and hard answers, instead of measuring. --json adds the easy answers."`
}

func (*hopsCommand) Help() string {
	return `Gives the filtered metrics of kge query --with, on the answers that need a held-out link.

Example:

	kge train --epochs 20 --out my-run
	kge hops my-run --shapes 2p,2i --queries 200`
}

func (c *hopsCommand) Run(ctx context.Context, out *console) error {
	trained, err := pipeline.Open(c.Folder)
	if err != nil {
		return err
	}
	protocol := pipeline.HopsProtocol{Split: c.Split, Shapes: c.Shapes, Queries: c.Queries, Seed: c.Seed, Beam: c.Beam, Threads: out.Threads}
	if c.List {
		return listQueries(ctx, trained, protocol, out)
	}
	protocol.Progress = out.progress("shapes")
	report, err := trained.EvaluateHops(ctx, protocol)
	out.endBar()
	if err != nil {
		return err
	}
	if report.FittedOn {
		out.notef("the blend's weights were chosen on this split, so these figures are not held out")
	}
	if out.JSON {
		return out.printJSON(map[pipeline.Split]*pipeline.HopsReport{c.Split: report})
	}
	rows := [][]string{{"shape", "queries", "MRR", "Hits@1", "Hits@3", "Hits@10", "ms"}}
	add := func(name string, r *hops.Result) {
		if r != nil {
			numbers := fmt.Sprintf("%.4f %.4f %.4f %.4f %.1f", r.MRR, r.Hits1, r.Hits3, r.Hits10, 1000*r.Seconds)
			rows = append(rows, append([]string{name, strconv.Itoa(r.Queries)}, strings.Fields(numbers)...))
		}
	}
	for _, s := range report.Shapes {
		add(string(s.Shape), &s.Result)
	}
	add("mean without negation", report.Positive)
	add("mean with negation", report.Negative)
	out.printTable(1, rows)
	return nil
}

type listedQuery struct {
	Shape hops.Shape `json:"shape"`
	Goal  string     `json:"goal"`
	Easy  []string   `json:"easy"`
	Hard  []string   `json:"hard"`
}

func listQueries(ctx context.Context, trained *pipeline.Run, protocol pipeline.HopsProtocol, out *console) error {
	splits, listed := &trained.Data.Splits, []listedQuery{}
	labels := func(entities []graph.ID) []string {
		texts := make([]string, len(entities))
		for i, entity := range entities {
			texts[i] = splits.Entity(entity)
		}
		return texts
	}
	err := trained.HopsQueries(ctx, protocol, func(shape hops.Shape, queries []hops.Query) error {
		for _, q := range queries {
			var bodies []string
			for _, body := range hops.Labels(splits).Goal(q.Goal) {
				bodies = append(bodies, strings.Join(formatAll(nil, body), ", "))
			}
			goal := strings.Join(bodies, "; ")
			if out.JSON {
				listed = append(listed, listedQuery{shape, goal, labels(q.Easy), labels(q.Hard)})
				continue
			}
			out.printf("%s\t%s", shape, goal)
			for _, label := range labels(q.Hard) {
				out.printf("\t%s", fieldEscapes.Replace(label))
			}
			out.printf("\n")
		}
		return nil
	})
	if err != nil || !out.JSON {
		return err
	}
	return out.printJSON(listed)
}
