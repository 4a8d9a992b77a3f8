package kernel

import "unsafe"

// InstructionSet names one version of the kernels.
type InstructionSet string

// The versions, for each architecture from the slowest to the fastest.
const (
	Plain   InstructionSet = "plain Go"
	AVX2    InstructionSet = "AVX2"
	AVX512  InstructionSet = "AVX-512"
	NEON    InstructionSet = "NEON"
	NEONDot InstructionSet = "NEON with dot products"
)

// active is the fastest version that the processor has. It changes only in tests.
var active = supported()[len(supported())-1]

// Active returns the version of the kernels that is in use.
func Active() InstructionSet { return active }

type rowOp int

const (
	copyOp rowOp = iota
	scaleOp
	addScaledOp
	accumulateOp
	addProductOp
	addComplexProductOp
	unitModuliOp
	dotOp
	l1Op
	squaredL2Op
	modulusOp
	translatedL1Op
	translatedSquaredL2Op
	dotSlopeOp
	l1SlopeOp
	squaredL2SlopeOp
	modulusSlopeOp
	cubeSlopeOp
	complexCubeSlopeOp
	negatedRootOp
	throughRootOp
	maxOp
	hingeOp
	expOp
	softplusOp
	adagradOp
	adamOp
	extendOp
	quantizeOp
)

// rowArgs is what the assembly of a row kernel reads. Its layout is mirrored in gen/rowloop.go.
type rowArgs struct {
	operands [4]struct {
		data        *float32
		index       *uint32
		strideBytes int
	}
	in          *float32
	inStepBytes int
	out         *float32
	rows, bytes int
	lookahead   int // rows between the one that is prefetched and the one that is worked on
}

// scalars are the numbers that a kernel takes for each row: each for every row in turn, or just
// each if all rows share them.
type scalars struct {
	values []float32
	each   int
}

func (s scalars) step() int {
	if len(s.values) == s.each {
		return 0
	}
	return s.each
}

func (s scalars) of(row int) []float32 { return s.values[row*s.step():] }

// assembly runs a row kernel over the shape of its operand like, and reports whether it could.
func assembly(op rowOp, like *Rows, in scalars, out []float32, operands ...*Rows) bool {
	if !vectorized() || like.Width%Lanes != 0 {
		return false
	}
	if like.Len == 0 || like.Width == 0 {
		return like.Len == 0
	}
	const prefetchFloats = 768
	args := rowArgs{
		in: unsafe.SliceData(in.values), inStepBytes: 4 * in.step(), out: unsafe.SliceData(out),
		rows: like.Len, bytes: 4 * like.Width, lookahead: int(1 + prefetchFloats/uint32(like.Width)),
	}
	for i, rows := range operands {
		if rows.Len != like.Len {
			panic("kernel: operands differ in length")
		}
		operand := &args.operands[i]
		operand.data, operand.index = unsafe.SliceData(rows.Data), unsafe.SliceData(rows.Index)
		operand.strideBytes = 4 * rows.Stride
	}
	runRows(op, &args)
	return true
}
