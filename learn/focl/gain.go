package focl

import (
	"cmp"
	"math"
	"slices"
)

// bitsPerCost is the gain that a candidate must bring for each unit of its cost to break even.
const bitsPerCost = 2.5

// tally counts the rows that a literal keeps, and the bindings that they become.
type tally struct{ kept, bindings int }

func (f *frame) gain(pos tally, negatives int) float64 {
	return float64(pos.kept) * (f.information - information(float64(pos.bindings), f.weight*float64(negatives)))
}

// discount is the share of its gain that counts for a candidate of this cost. It keeps the noise
// of a large sample from deciding between a short candidate and a long one.
func discount(cost float64) float64 { return 1 / (1 + 0.02*cost) }

// gainNeeded is what a candidate of this cost must exceed to be among the best.
func (f *frame) gainNeeded(cost float64) float64 {
	const rounding = 1e-6
	if len(f.best) < f.keep {
		return rounding
	}
	return max(0, (f.best[f.keep-1].score+bitsPerCost*cost)/discount(cost)) + rounding
}

// shareNeeded is the least share of the positives that a candidate of this cost must keep.
func (f *frame) shareNeeded(cost float64) float64 {
	const (
		slack        = 0.8 // for sampling, and for what pruning may take off the cost
		closingShare = 0.2 // is enough without the gain, if no negative is left
	)
	forGain := f.gainNeeded(cost) / (float64(f.positives) * f.information)
	return max(min(forGain, closingShare), min(f.rival.share, slack*f.rival.worth*f.price(f.cost+cost)))
}

// negativesAllowed is the most negative bindings with which a candidate still has the gain needed.
func (f *frame) negativesAllowed(pos tally, needed float64) int {
	if float64(pos.kept)*f.information <= needed {
		return 0
	}
	odds := math.Exp2(f.information-needed/float64(pos.kept)) - 1
	return int(min(odds*float64(pos.bindings+1)/f.weight, math.MaxInt32))
}

// probeHitsNeeded is the fewest hits in the probe that make it worth counting in full a literal
// that must keep this share of the positives: two standard deviations below the mean.
func (f *frame) probeHitsNeeded(share float64) int {
	if share > 1 {
		return probeRows + 1
	}
	mean := share * float64(len(f.probe))
	unseen := 1 - float64(len(f.probe))/float64(f.positives)
	return max(1, int(math.Ceil(mean-2*math.Sqrt(mean*(1-share)*unseen)-1e-9)))
}

// consider keeps a candidate if it is among the best, or closes the clause better than the rival.
// Its operands are copied.
func (f *frame) consider(c candidate, cost float64, pos tally, negatives int) (kept bool) {
	if float64(pos.kept) <= f.shareNeeded(cost)*float64(f.positives) {
		return kept
	}
	c.gain = f.gain(pos, negatives)
	share := float64(pos.kept) / float64(f.positives)
	if worth := share / f.price(f.cost+cost); negatives == 0 && (share > f.rival.share || worth > f.rival.worth) {
		c.operands = slices.Clone(c.operands)
		f.closing, kept = append(f.closing, c), true
		f.rival.share, f.rival.worth = max(f.rival.share, share), max(f.rival.worth, worth)
	}
	if c.gain <= f.gainNeeded(cost) {
		return kept
	}
	c.score = c.gain*discount(cost) - bitsPerCost*cost
	at, tied := slices.BinarySearchFunc(f.best, c.score, func(b candidate, score float64) int { return cmp.Compare(score, b.score) })
	if tied && len(f.best) > f.keep/2 {
		return kept // most likely the same condition in other words
	}
	for at < len(f.best) && f.best[at].score == c.score {
		at++
	}
	c.operands = slices.Clone(c.operands)
	f.best = slices.Insert(f.best, at, c)
	f.best = f.best[:min(len(f.best), f.keep)]
	return true
}
