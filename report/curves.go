package report

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/kge/run"
)

// onValidation explains why a curve may end well below the final figures.
const onValidation = "Validation is filtered by train and valid only, so it can be lower than the figures on test."

// phase is the learning curve of one of the models that a run trains in turn.
type phase struct {
	model               string
	loss, mrr, accuracy series
}

// readCurve counts epochs on from one model to the next.
func readCurve(folder *run.Folder) (phases []phase, err error) {
	text, err := os.ReadFile(folder.Path(run.CurveFile))
	if err != nil {
		return nil, err
	}
	var (
		header       []string
		offset, last float64
	)
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if header == nil {
			header = fields
			continue
		}
		number := func(column string) (float64, bool) {
			i := slices.Index(header, column)
			if i < 0 || i >= len(fields) {
				return 0, false
			}
			x, err := strconv.ParseFloat(fields[i], 64)
			return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
		}
		epoch, ok := number("epoch")
		if !ok {
			return nil, fmt.Errorf("%s is damaged: a line has no epoch", folder.Path(run.CurveFile))
		}
		if len(phases) == 0 || phases[len(phases)-1].model != fields[0] {
			phases, offset = append(phases, phase{model: fields[0]}), last
		}
		p := &phases[len(phases)-1]
		last = offset + epoch
		for column, s := range map[string]*series{"loss": &p.loss, "valid_mrr": &p.mrr, "valid_accuracy": &p.accuracy} {
			if y, ok := number(column); ok {
				s.add(last, y)
			}
		}
	}
	return phases, nil
}

// curves gathers learning curves for their charts.
type curves struct{ loss, mrr, accuracy []series }

func (c *curves) add(p phase, k key) {
	p.loss.key, p.mrr.key, p.accuracy.key = k, k, k
	c.loss, c.mrr, c.accuracy = append(c.loss, p.loss), append(c.mrr, p.mrr), append(c.accuracy, p.accuracy)
}

func (c *curves) charts() []chart {
	return slices.Concat(
		lineChart("Training loss", "epoch", false, c.loss...),
		lineChart("Validation MRR, filtered", "epoch", false, c.mrr...),
		lineChart("Validation accuracy", "epoch", false, c.accuracy...))
}
