package kernel

import (
	"math"
	"slices"
	"unsafe"
)

// codeArgs is mirrored in gen/screen.go.
type codeArgs struct {
	queries                 [tileRows]*uint64
	results                 [tileRows]*float32
	codes                   *uint64
	queryBytes, resultBytes int
	weights                 *[1 + tileRows]float32 // the factor of every sum, then each row's offset
}

// packSize is the number of candidates whose codes are interleaved.
const packSize = 2 * Lanes

// Codes holds candidates at one byte a dimension, from which [L1] scores are estimated several
// times faster than they are computed. Its zero value is ready, for one goroutine.
//
// A value x of dimension k has the code round((x - low[k]) / step). By the triangle inequality, the
// distance of two vectors differs from that of their codes by no more than the sum of their own
// distances to their codes. A query may lie outside the candidates' range; what it exceeds the
// range by adds to its distance from every candidate alike.
type Codes struct {
	low        []float32
	step       float32
	words      int     // of eight codes, in a row
	worstError float32 // of any candidate, in steps
	// packed holds packs; a pack holds each word for packSize candidates, in the order of packPlace.
	packed              []uint64
	bounds, bytes, sums Buffer
}

// packPlace puts the even candidates of each 16 before the odd ones, because the assembly sums in
// 64-bit lanes and merges two registers into 32-bit lanes.
func packPlace(candidate int) int { return candidate&16 | candidate&1<<3 | candidate&15>>1 }

// CodedWidth returns how wide a row of estimates for so many candidates must be.
func CodedWidth(candidates int) int { return (candidates + packSize - 1) &^ (packSize - 1) }

// Load encodes at least one candidate. Rows are whole lanes wide, and zero past dimensions.
func (c *Codes) Load(candidates Rows, dimensions int) {
	c.measure(candidates)
	c.words, c.worstError = (dimensions+7)/8, 0
	size := CodedWidth(candidates.Len) * c.words
	c.packed = slices.Grow(c.packed[:0], size)[:size]
	for first := 0; first < candidates.Len; first += packSize {
		codes, errors := c.quantize(candidates.Slice(first, min(first+packSize, candidates.Len)))
		pack := c.packed[first*c.words:]
		for i := range codes.Len {
			c.worstError = max(c.worstError, errors[2*i]+errors[2*i+1])
			place := packPlace(i)
			for w, word := range asWords(codes.Row(i))[:c.words] {
				pack[w*packSize+place] = word
			}
		}
	}
}

// Estimate writes estimates of the L1 scores of each query with every candidate. Apart from float
// rounding in proportion to the score, none is off by more than its query's slack. A slack is NaN
// or infinite if a vector is not finite.
func (c *Codes) Estimate(dst Rows, slacks []float32, queries Rows) {
	codes, errors := c.quantize(queries)
	// quantize rounds each value three times, which moves it by less than 1/16,000 of a step.
	rounding := float32(queries.Width) / 8000
	for i := range queries.Len {
		slacks[i] = c.step * (errors[2*i] + c.worstError + rounding) * 1.001
	}
	weights := [1 + tileRows]float32{-c.step}
	args := codeArgs{codes: &c.packed[0], queryBytes: 8 * c.words, resultBytes: 4 * dst.Width, weights: &weights}
	for first := 0; first < queries.Len; first += tileRows {
		for r := range tileRows {
			row := min(first+r, queries.Len-1)
			weights[1+r] = -c.step * errors[2*row+1]
			args.queries[r], args.results[r] = &asWords(codes.Row(row))[0], &dst.Row(row)[0]
			if !vectorized() && row == first+r {
				c.plainDistances(dst.Row(row), asWords(codes.Row(row)), weights[1+r])
			}
		}
		if vectorized() {
			runCodeDistances(&args)
		}
	}
}

func (c *Codes) plainDistances(dst []float32, query []uint64, offset float32) {
	for j := range dst {
		pack, sum := c.packed[j/packSize*packSize*c.words+packPlace(j%packSize):], uint64(0)
		for w, word := range query[:c.words] {
			sum += byteDistances(word, pack[w*packSize]) + byteDistances(word>>8, pack[w*packSize]>>8)
		}
		dst[j] = offset - c.step*float32(sum)
	}
}

// byteDistances sums the absolute differences of the four even bytes of two words.
func byteDistances(a, b uint64) uint64 {
	const even, ones = 0x00ff00ff00ff00ff, 0x0001000100010001
	biased := a&even + ones<<8 - b&even // 256 + a - b in each 16 bits
	negative := ^biased >> 8 & ones
	return ((biased&even ^ negative*0xff) + negative) * ones >> 48
}

// measure finds the least value of each dimension, and the step that covers the widest one.
func (c *Codes) measure(candidates Rows) {
	bounds := c.bounds.Rows(2, candidates.Width)
	Copy(bounds, Repeat(candidates.Row(0), 2))
	low, high := bounds.Row(0), bounds.Row(1)
	lows, highs := Repeat(low, candidates.Len), Repeat(high, candidates.Len)
	if !assembly(extendOp, &candidates, scalars{}, nil, &lows, &highs, &candidates) {
		for i := range candidates.Len {
			for k, x := range candidates.Row(i) {
				low[k], high[k] = min(low[k], x), max(high[k], x)
			}
		}
	}
	c.low, c.step = low, 1e-12
	for k := range low {
		c.step = max(c.step, (high[k]-low[k])/255)
	}
}

// quantize returns the codes of rows, and two sums in steps for each: how far it is from its
// codes within their range, and how far it exceeds that range.
func (c *Codes) quantize(rows Rows) (codes Rows, errors []float32) {
	codes, errors = c.bytes.Rows(rows.Len, rows.Width/4), c.sums.Floats(2*rows.Len)
	low, inverse := Repeat(c.low, rows.Len), 1/c.step
	if assembly(quantizeOp, &rows, scalars{[]float32{inverse}, 1}, errors, &codes, &rows, &low) {
		return codes, errors
	}
	clear(errors)
	for i := range rows.Len {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&codes.Row(i)[0])), rows.Width)
		for k, x := range rows.Row(i) {
			exact := (x - c.low[k]) * inverse
			clamped := min(max(exact, 0), 255)
			code := float32(math.RoundToEven(float64(clamped)))
			bytes[k] = byte(code)
			errors[2*i] += abs(clamped - code)
			errors[2*i+1] += abs(exact - clamped)
		}
	}
	return codes, errors
}

func asWords(row []float32) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(&row[0])), len(row)/2)
}
