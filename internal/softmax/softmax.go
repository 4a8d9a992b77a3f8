// Package softmax turns one row of candidates' scores into shares.
package softmax

import (
	"math"

	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// Nothing returns the score that gets no share.
func Nothing() float32 { return float32(math.Inf(-1)) }

// Row copies scores into a buffer, and pads them to whole lanes with [Nothing].
func Row(buffer *kernel.Buffer, scores []float32) kernel.Rows {
	row := buffer.Rows(1, kernel.Pad(len(scores)))
	for at := copy(row.Data, scores); at < row.Width; at++ {
		row.Data[at] = Nothing()
	}
	return row
}

// LeaveOut gives some candidates the score [Nothing], as far as the row reaches.
func LeaveOut(row kernel.Rows, candidates ...graph.ID) {
	for _, candidate := range candidates {
		if int(candidate) < row.Width {
			row.Data[candidate] = Nothing()
		}
	}
}

// Exponentiate sets dst to exp(sharpness × (score - highest)), and returns their sum and the highest score.
func Exponentiate(dst, row kernel.Rows, sharpness float32) (sum, highest float32) {
	parameters, sums := [2]float32{1: sharpness}, [1]float32{}
	kernel.Max(parameters[:1], row)
	kernel.Exp(sums[:], dst, row, parameters[:])
	return sums[0], parameters[0]
}
