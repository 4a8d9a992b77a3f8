package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/kge/internal/atomicfile"
	"example.com/kge/proof/classify"
	"example.com/kge/proof/patterns"
)

type proofClassifyCommand struct {
	proofInputs
	proofMining
	Folds      int    `default:"10" help:"Folds of the cross-validation."`
	Seed       int64  `default:"1" help:"Chooses the folds, as it does in Weka."`
	Oversample *bool  `negatable:"" help:"Repeat the smaller class within each training fold (default: for proofs, not for an ARFF table)."`
	ARFF       string `placeholder:"FILE" help:"Write the feature table for Weka."`
	CSV        string `placeholder:"FILE" help:"Write the feature table as CSV."`
	NoChanges  bool   `help:"Leave the added-and-dropped patterns out altogether, also from the feature table."`
	Force      bool   `help:"Replace existing files."`
}

func (*proofClassifyCommand) Help() string {
	return `Runs a C4.5 tree (J48), naive Bayes, a support vector machine (SMO) and the nearest neighbour (IBk) on the patterns of proofs.
The added-and-dropped patterns nearly spell out the class, so results are given with and without them.
The input may also be one .arff file of nominal attributes and two classes.

Example:

	kge proof simulate --proofs 200 --out class
	kge proof classify class --arff features.arff --csv features.csv`
}

// classification is the result of the command.
type classification struct {
	Rows       int              `json:"rows"`
	Classes    []string         `json:"classes"` // precision and recall are those of the second
	Folds      int              `json:"folds"`
	Oversample bool             `json:"oversample"`
	Baseline   float64          `json:"baseline"`
	Results    []featureSetting `json:"results"`
}

type featureSetting struct {
	Features    string            `json:"features"`
	Columns     int               `json:"columns"`
	Classifiers []classifierScore `json:"classifiers"`
	Tree        string            `json:"tree"`
}

type classifierScore struct {
	Name      string             `json:"name"`
	Accuracy  float64            `json:"accuracy"`
	Precision float64            `json:"precision"`
	Recall    float64            `json:"recall"`
	Confusion classify.Confusion `json:"confusion"`
}

func (c *classification) add(features string, table *classify.Table, scores []classify.Score) {
	c.Rows, c.Classes, c.Baseline = len(table.Rows), table.Class.Values, table.Baseline().Accuracy()
	tree := classify.TrainTree(table.Attributes, classify.Examples(table, nil, c.Oversample))
	setting := featureSetting{Features: features, Columns: len(table.Attributes), Tree: tree.Format(table)}
	for _, s := range scores {
		m := s.Confusion
		setting.Classifiers = append(setting.Classifiers,
			classifierScore{s.Classifier, m.Accuracy(), m.Precision(patterns.IncorrectClass), m.Recall(patterns.IncorrectClass), m})
	}
	c.Results = append(c.Results, setting)
}

func (c *proofClassifyCommand) Run(ctx context.Context, out *console) error {
	if c.Folds < 2 {
		return usagef("--folds must be at least 2")
	}
	if err := cmp.Or(refuseOverwrite(c.ARFF, c.Force), refuseOverwrite(c.CSV, c.Force)); err != nil {
		return err
	}
	isTable := len(c.Files) == 1 && strings.EqualFold(filepath.Ext(c.Files[0]), ".arff")
	options := classify.Options{Folds: c.Folds, Seed: c.Seed, Oversample: !isTable, Threads: out.Threads}
	if c.Oversample != nil {
		options.Oversample = *c.Oversample
	}
	result := classification{Folds: c.Folds, Oversample: options.Oversample}
	run := c.classifyProofs
	if isTable {
		run = c.classifyTable
	}
	table, err := run(ctx, out, options, &result)
	if err == nil && c.ARFF != "" {
		err = atomicfile.Write(c.ARFF, func(w io.Writer) error { return table.WriteARFF(w, "proofs") })
	}
	if err == nil && c.CSV != "" {
		err = atomicfile.Write(c.CSV, table.WriteCSV)
	}
	if err != nil {
		return err
	}
	if out.JSON {
		return out.printJSON(result)
	}
	result.print(out)
	return nil
}

func (c *proofClassifyCommand) classifyTable(ctx context.Context, _ *console, options classify.Options, result *classification) (*classify.Table, error) {
	file, err := os.Open(c.Files[0])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	table, err := classify.ReadARFF(file, c.Files[0])
	if err != nil {
		return nil, err
	}
	scores, err := classify.CrossValidate(ctx, table, options)
	if err == nil {
		result.add(c.Files[0], table, scores)
	}
	return table, err
}

// classifyProofs returns the fullest of the tables that it has tried.
func (c *proofClassifyCommand) classifyProofs(ctx context.Context, out *console, options classify.Options, result *classification) (*classify.Table, error) {
	reports, err := c.check(ctx, out)
	if err != nil {
		return nil, err
	}
	selection, err := c.preprocess(out, reports)
	if err != nil {
		return nil, err
	}
	mining := c.options(out)
	mining.Kinds = append(mining.Kinds, patterns.Change)
	study, err := patterns.NewStudy(ctx, selection.Kept, mining, c.support(len(selection.Kept)), options)
	if err != nil {
		return nil, err
	}
	name := "generalized steps"
	if c.Subtrees != "" {
		name = c.Subtrees + " subtrees"
	}
	try := func(features string, study *patterns.Study) (*classify.Table, error) {
		scores, err := study.CrossValidate(ctx)
		if err != nil {
			return nil, err
		}
		table := study.Table()
		result.add(features, table, scores)
		return table, nil
	}
	table, err := try(name+" without added-and-dropped patterns", study.Without(patterns.Change))
	if err != nil || c.NoChanges {
		return table, err
	}
	return try(name+" with added-and-dropped patterns", study)
}

func (c *classification) print(out *console) {
	sampling := "without oversampling"
	if c.Oversample {
		sampling = "oversampled within each training fold"
	}
	negative, positive := printable(c.Classes[0]), printable(c.Classes[1])
	out.printf("%d rows, stratified %d-fold cross-validation, %s\n", c.Rows, c.Folds, sampling)
	out.printf("Majority baseline: %.2f%%. Precision and recall are for the class %q.\n", 100*c.Baseline, positive)
	percent := func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }
	for _, setting := range c.Results {
		out.printf("\nFeatures: %s (%d columns)\n", setting.Features, setting.Columns)
		rows := [][]string{
			{"", "", "", "", negative, negative, positive, positive},
			{"", "accuracy", "precision", "recall", "→ " + negative, "→ " + positive, "→ " + negative, "→ " + positive},
		}
		for _, s := range setting.Classifiers {
			row := []string{s.Name, percent(s.Accuracy), percent(s.Precision), percent(s.Recall)}
			for _, count := range append(s.Confusion[0][:], s.Confusion[1][:]...) {
				row = append(row, strconv.Itoa(count))
			}
			rows = append(rows, row)
		}
		out.printTable(1, rows)
	}
	for _, setting := range c.Results {
		out.printf("\nDecision tree on all rows, from %s:\n", setting.Features)
		for line := range strings.Lines(setting.Tree) {
			out.printf("%s\n", strings.TrimSpace(printable(line)))
		}
	}
}
