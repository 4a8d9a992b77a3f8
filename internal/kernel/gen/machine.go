package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Every kernel works on groups of 16 floats, which are one register of AVX-512, two of AVX2 and
// four of NEON, so all add in the same order.
const groupBytes = 64

// All back ends take avo's operands. Registers are virtual until a function is complete.
type (
	vector  = reg.VecVirtual
	integer = reg.GPVirtual
	memory  = operand.Mem
	value   = operand.Op // a register, memory, an immediate or a pattern
)

// backend is what an instruction set provides. Results that are returned are in new registers.
type backend interface {
	// begin starts a function, and returns its one argument, a pointer. It ends at each finish.
	begin(name string) integer
	finish()

	compute(op integerOp, to integer, source value)
	zeroInteger() integer
	// atHand returns what a loop should read instead of a value that does not change.
	atHand(a value) value
	replaceUnlessBelow(a integer, limit memory, replacement integer)
	label(name string)
	jumpIfBelow(a, b value, label string)
	jumpIfZero(a integer, label string)
	prefetch(at memory)

	register() vector
	// emit does op. The first of two sources is a vector.
	emit(op vectorOp, to vector, sources ...value)
	// factor is a broadcast that serves only as the first source of opAddProduct.
	factor(at memory) vector
	// loadQuads fills a register with four floats from each of the first addresses.
	loadQuads(at ...memory) vector
	store(a vector, to memory)
	// storeBytes stores a byte for each lane, which holds an integer from 0 to 255.
	storeBytes(a vector, to memory)
	// storeMask stores a bit for each lane of a group.
	storeMask(group []vector, p predicate, b vector, to memory)
	// reduce folds the 16 lanes of a group in halves, and stores the one float that is left.
	reduce(fold vectorOp, group []vector, to memory)

	// where returns then in the lanes where the predicate holds of a and b, and 0 in the others.
	where(a vector, p predicate, b, then value) vector
	absDifference(a vector, b value) vector
	// horner returns sum*x + c, and may overwrite sum.
	horner(sum, x vector, c value) vector
	// mulAddSub returns a*b - c in even lanes and a*b + c in odd ones, and may overwrite c.
	mulAddSub(a, b, c vector) vector
	// roughInverseRoot is good to 11 bits, which is enough for a gradient and faster than exact.
	roughInverseRoot(x vector) vector
	// addByteDistances adds the absolute differences of each eight bytes to the same eight of total.
	addByteDistances(total, a, b vector)
	// mergeByteDistances turns two such totals into 32-bit integers, from each in turn.
	mergeByteDistances(even, odd vector) vector
}

type integerOp int

const (
	set integerOp = iota
	set32
	plus
	times
	shiftLeft
	shiftRight
)

type vectorOp int

const (
	opLoad vectorOp = iota
	opZero
	opBroadcast
	opBroadcast64
	opAdd
	opSub
	opMul
	opDiv
	opMax // gives NaN if its second source is NaN, and may if its first is
	opMin // likewise
	opAnd
	opXor
	opAddProduct // adds to what the destination holds, and rounds once
	opSubProduct
	opSqrt
	opAbs
	opNegate
	opSwapPairs
	opEvenTwice
	opOddTwice
	opAddIntegers
	opToExponent // shifts integers to where floats have their exponent
	opRound
	opToFloat
	// These take turns between two sources, within each four floats.
	opZipLow
	opZipHigh
	opZipLow64
	opZipHigh64
)

type predicate int

const (
	notEqual predicate = iota // also true of NaN
	notLess                   // also true of NaN
	greater
)

// pattern is a constant vector, by the bits of its even and odd lanes.
type pattern struct{ even, odd uint32 }

func (p pattern) bits() uint64 { return uint64(p.odd)<<32 | uint64(p.even) }

// Asm makes a pattern a value.
func (p pattern) Asm() string { return fmt.Sprintf("lanes%08x%08x", p.even, p.odd) }

func constant(x float32) pattern { return pattern{math.Float32bits(x), math.Float32bits(x)} }

func immediate(n int) value { return operand.U32(n) }

const signBit = 1 << 31

// machine is what kernels are described on.
type machine struct {
	backend
	name      string
	bytes     int // in a register
	registers int
	stubs     *stubs
}

func (m machine) registersInGroup() int { return groupBytes / m.bytes }

// apply does an operation whose result goes to a new register.
func apply(b backend, op vectorOp, sources ...value) vector {
	result := b.register()
	b.emit(op, result, sources...)
	return result
}

func (m machine) zero() vector                  { return apply(m, opZero) }
func (m machine) load(a value) vector           { return apply(m, opLoad, a) }
func (m machine) broadcast(a memory) vector     { return apply(m, opBroadcast, a) }
func (m machine) add(a vector, b value) vector  { return apply(m, opAdd, a, b) }
func (m machine) sub(a vector, b value) vector  { return apply(m, opSub, a, b) }
func (m machine) mul(a vector, b value) vector  { return apply(m, opMul, a, b) }
func (m machine) div(a vector, b value) vector  { return apply(m, opDiv, a, b) }
func (m machine) max(a vector, b value) vector  { return apply(m, opMax, a, b) }
func (m machine) min(a vector, b value) vector  { return apply(m, opMin, a, b) }
func (m machine) and(a vector, b value) vector  { return apply(m, opAnd, a, b) }
func (m machine) xor(a vector, b value) vector  { return apply(m, opXor, a, b) }
func (m machine) sqrt(a vector) vector          { return apply(m, opSqrt, a) }
func (m machine) abs(a vector) vector           { return apply(m, opAbs, a) }
func (m machine) negate(a vector) vector        { return apply(m, opNegate, a) }
func (m machine) swapPairs(a vector) vector     { return apply(m, opSwapPairs, a) }
func (m machine) squaredModuli(a vector) vector { x := m.mul(a, a); return m.add(x, m.swapPairs(x)) }

// mulAdd returns a*b + c, rounded once.
func (m machine) mulAdd(a vector, b, c value) vector {
	sum := m.load(c)
	m.emit(opAddProduct, sum, a, b)
	return sum
}

// takeL1 and takeSquaredL2 subtract the lanes' part of a distance from total.
func (m machine) takeL1(total, a vector, b value) { m.emit(opSub, total, total, m.absDifference(a, b)) }

func (m machine) takeSquaredL2(total, a vector, b value) {
	d := m.sub(a, b)
	m.emit(opSubProduct, total, d, d)
}

// polynomial evaluates coefficients, the highest power first, at x.
func (m machine) polynomial(x vector, coefficients ...float32) vector {
	sum := m.load(constant(coefficients[0]))
	for _, c := range coefficients[1:] {
		sum = m.horner(sum, x, constant(c))
	}
	return sum
}

// exp returns e to the x for x <= 0. Below the parent package's expFloor it returns 0.
func (m machine) exp(x vector) vector {
	const expFloor, roundingBias = -30, 3 << 22
	biased := m.mulAdd(x, constant(math.Log2E), constant(roundingBias)) // its low bits hold the exponent
	rest := m.mulAdd(m.sub(biased, constant(roundingBias)), constant(-math.Ln2), x)
	power := m.polynomial(rest, 1./720, 1./120, 1./24, 1./6, 1./2, 1, 1)
	scaled := apply(m, opAddIntegers, power, apply(m, opToExponent, biased))
	return m.where(x, notLess, constant(expFloor), scaled)
}

// log1p returns log(1+x) for x from 0 to 1, by the series of 2 atanh(x/(2+x)).
func (m machine) log1p(x vector) vector {
	z := m.div(x, m.add(x, constant(2)))
	return m.mul(z, m.polynomial(m.mul(z, z), 2./11, 2./9, 2./7, 2./5, 2./3, 2))
}
