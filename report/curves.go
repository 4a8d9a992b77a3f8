package report

import (
	"slices"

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
	curve, err := folder.ReadCurve()
	var offset, last float64
	for _, point := range curve {
		if len(phases) == 0 || phases[len(phases)-1].model != point.Model {
			phases, offset = append(phases, phase{model: point.Model}), last
		}
		p := &phases[len(phases)-1]
		if last = offset + float64(point.Epoch); point.Epoch > 0 {
			p.loss.add(last, point.Loss)
		}
		if point.Valid != nil {
			p.mrr.add(last, point.Valid.MRR)
		}
		if point.Accuracy > 0 {
			p.accuracy.add(last, point.Accuracy)
		}
	}
	return phases, err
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
