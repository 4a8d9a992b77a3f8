package kernel

import (
	"math/bits"
	"unsafe"
)

// compareArgs is mirrored in gen/screen.go.
type compareArgs struct {
	values          *float32
	bounds          *[2]float32
	above, notBelow *uint64
	maskBytes       int
}

// Band counts the values above high, and appends to within the places of those that are neither
// above high nor below low. NaN is among these.
func Band(within []uint32, values []float32, low, high float32) (_ []uint32, above int) {
	done := 0
	if vectorized() {
		var aboveMasks, notBelowMasks [64]uint64
		args := compareArgs{bounds: &[2]float32{low, high}, above: &aboveMasks[0], notBelow: &notBelowMasks[0]}
		for len(values)-done >= 64 {
			words := min(len(aboveMasks), (len(values)-done)/64)
			args.values, args.maskBytes = unsafe.SliceData(values[done:]), 8*words
			runCompare(&args)
			for w, mask := range aboveMasks[:words] {
				above += bits.OnesCount64(mask)
				for rest := notBelowMasks[w] &^ mask; rest != 0; rest &= rest - 1 {
					within = append(within, uint32(done+bits.TrailingZeros64(rest)))
				}
				done += 64
			}
		}
	}
	for ; done < len(values); done++ {
		if value := values[done]; value > high {
			above++
		} else if !(value < low) {
			within = append(within, uint32(done))
		}
	}
	return within, above
}
