package classify

import (
	"context"
	"fmt"
	"math"

	"golang.org/x/sync/errgroup"
)

// Classifier predicts a row's class.
type Classifier interface{ Classify(*Row) int }

type constant int

func (c constant) Classify(*Row) int { return int(c) }

// learners are named as in Weka.
var learners = [...]struct {
	name  string
	train func([]Attribute, []Example) Classifier
}{
	{"J48", func(a []Attribute, e []Example) Classifier { return TrainTree(a, e) }},
	{"NaiveBayes", trainBayes},
	{"SMO", trainSVM},
	{"IBk", trainNeighbours},
}

// Options sets up a cross-validation.
type Options struct {
	Folds int
	Seed  int64
	// Oversample repeats the rows of the smaller class, within each training fold, until the
	// classes are about level.
	Oversample bool
	Threads    int
	// Features, if set, makes a fold's table from its training rows, so that the choice of
	// attributes cannot depend on held-out rows. The table has the same rows as the whole one.
	Features func(training []int) *Table
}

// Confusion counts rows by their actual class and then by their predicted class.
type Confusion [2][2]int

// Accuracy is the share of rows that were classified rightly.
func (c Confusion) Accuracy() float64 {
	return share(c[0][0]+c[1][1], c[0][0]+c[0][1]+c[1][0]+c[1][1])
}

// Precision is the share, of the rows put in a class, that belong there; 0 if none were.
func (c Confusion) Precision(class int) float64 {
	return share(c[class][class], c[0][class]+c[1][class])
}

// Recall is the share of a class's rows that were found.
func (c Confusion) Recall(class int) float64 {
	return share(c[class][class], c[class][0]+c[class][1])
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// Score is how one classifier did on the held-out folds together.
type Score struct {
	Classifier string
	Confusion  Confusion
}

// Baseline is the confusion of always guessing the larger class.
func (t *Table) Baseline() (c Confusion) {
	majority := classWeights(Examples(t, nil, false)).majority()
	for _, row := range t.Rows {
		c[row.Class][majority]++
	}
	return c
}

// Examples returns some rows of a table, or all for nil, ready for training.
func Examples(t *Table, rows []int, oversample bool) []Example {
	var examples []Example
	for _, i := range rows {
		examples = append(examples, Example{&t.Rows[i], 1})
	}
	if rows == nil {
		for i := range t.Rows {
			examples = append(examples, Example{&t.Rows[i], 1})
		}
	}
	if classes := classWeights(examples); oversample && classes.errors() > 0 {
		minority := 1 - classes.majority()
		for i := range examples {
			if examples[i].Class == minority {
				examples[i].Weight = math.Round(classes[1-minority] / classes[minority])
			}
		}
	}
	return examples
}

// CrossValidate scores the four classifiers under stratified cross-validation.
func CrossValidate(ctx context.Context, table *Table, options Options) ([]Score, error) {
	if options.Folds < 2 || options.Folds > len(table.Rows) {
		return nil, fmt.Errorf("cannot make %d folds of %d rows; there must be at least 2 folds, and a row for each", options.Folds, len(table.Rows))
	}
	if classes := classWeights(Examples(table, nil, false)); classes.errors() == 0 {
		return nil, fmt.Errorf("every row is of the class %q, so there is nothing to learn", table.Class.Values[classes.majority()])
	}
	folds := Folds(table.Rows, options.Folds, options.Seed)
	predictions := make([][len(learners)]int, len(table.Rows))
	var group errgroup.Group
	group.SetLimit(max(options.Threads, 1))
	for k, heldOut := range folds {
		group.Go(func() error {
			t, training := table, Training(folds, k)
			if options.Features != nil {
				t = options.Features(training)
			}
			examples := Examples(t, training, options.Oversample)
			for l, learner := range learners {
				if ctx.Err() != nil {
					return ctx.Err()
				}
				classifier := learner.train(t.Attributes, examples)
				for _, row := range heldOut {
					predictions[row][l] = classifier.Classify(&t.Rows[row])
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	scores := make([]Score, len(learners))
	for l, learner := range learners {
		scores[l].Classifier = learner.name
		for i, row := range table.Rows {
			scores[l].Confusion[row.Class][predictions[i][l]]++
		}
	}
	return scores, nil
}
