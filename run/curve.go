package run

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"example.com/kge/eval"
	"example.com/kge/internal/atomicfile"
)

// Point is one epoch of the learning curve.
type Point struct {
	// Model differs from the run's while a simpler one is trained first.
	Model string `json:"model"`
	// Epoch is 0 for the state before any training, which has no loss.
	Epoch int     `json:"epoch"`
	LR    float64 `json:"lr"`
	Loss  float64 `json:"loss"`
	// Valid holds filtered metrics on the validation split, or a sample of it, if they were taken.
	Valid *eval.Metrics `json:"valid,omitempty"`
	// Accuracy is that of triple classification on the validation split, if training stops on it.
	Accuracy float64 `json:"accuracy,omitempty"`
}

// Phase is what validation chose for one of the models that a run trains in turn.
type Phase struct {
	Epochs int `json:"epochs"`
	// HalvedAfter lists the epochs after which the learning rate was halved.
	HalvedAfter []int `json:"halved_after,omitempty"`
}

// WriteCurve saves the learning curve as a table. What was not measured is an empty field.
func (f *Folder) WriteCurve(curve []Point) error {
	return atomicfile.Write(f.Path(CurveFile), func(w io.Writer) error {
		fmt.Fprintln(w, "model\tepoch\tlr\tloss\tvalid_mr\tvalid_mrr\tvalid_hits@10\tvalid_accuracy")
		for _, p := range curve {
			training, ranking, accuracy := "\t", "\t\t", ""
			if p.Epoch > 0 {
				training = fmt.Sprintf("%.6g\t%.6g", p.LR, p.Loss)
			}
			if p.Valid != nil {
				ranking = fmt.Sprintf("%.2f\t%.5f\t%.5f", p.Valid.MR, p.Valid.MRR, p.Valid.Hits10)
			}
			if p.Accuracy > 0 {
				accuracy = fmt.Sprintf("%.5f", p.Accuracy)
			}
			fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\n", p.Model, p.Epoch, training, ranking, accuracy)
		}
		return nil
	})
}

// ReadCurve undoes [Folder.WriteCurve], to the digits and the metrics that it keeps.
func (f *Folder) ReadCurve() (curve []Point, err error) {
	text, err := os.ReadFile(f.Path(CurveFile))
	if err != nil {
		return nil, err
	}
	_, rows, _ := strings.Cut(string(text), "\n")
	for line := range strings.Lines(rows) {
		var numbers [8]float64
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		damaged := len(fields) != len(numbers) || fields[1] == ""
		for i := 1; i < len(numbers) && !damaged; i++ {
			numbers[i], err = strconv.ParseFloat(fields[i], 64)
			damaged = err != nil && fields[i] != ""
		}
		if damaged {
			return nil, fmt.Errorf("%s is damaged at line %d", f.Path(CurveFile), len(curve)+2)
		}
		p := Point{Model: fields[0], Epoch: int(numbers[1]), LR: numbers[2], Loss: numbers[3], Accuracy: numbers[7]}
		if fields[4] != "" {
			p.Valid = &eval.Metrics{MR: numbers[4], MRR: numbers[5], Hits10: numbers[6]}
		}
		curve = append(curve, p)
	}
	return curve, nil
}
