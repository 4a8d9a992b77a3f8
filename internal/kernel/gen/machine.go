package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// machine emits vector arithmetic for one instruction set. Every kernel works on groups of 16
// floats, which are one register of AVX-512 and two of AVX2, so both add in the same order.
type machine struct {
	name  string
	bytes int // in a register
}

var (
	avx2   = machine{"AVX2", 32}
	avx512 = machine{"AVX512", 64}
)

const groupBytes = 64

type (
	vector = reg.VecVirtual
	value  = operand.Op // a vector or its address
	memory = operand.Mem
)

func (m machine) registersInGroup() int { return groupBytes / m.bytes }

func (m machine) register() vector {
	if m == avx512 {
		return asm.ZMM()
	}
	return asm.YMM()
}

var constants = map[[2]uint32]memory{}

// pattern returns the address of a group whose even and odd lanes hold the given bits.
func pattern(even, odd uint32) memory {
	key := [2]uint32{even, odd}
	if _, ok := constants[key]; !ok {
		constants[key] = asm.StaticGlobal(fmt.Sprintf("lanes%08x%08x", even, odd))
		asm.DataAttributes(attr.RODATA | attr.NOPTR)
		for at := 0; at < groupBytes; at += 8 {
			asm.AddDatum(at, operand.U64(uint64(odd)<<32|uint64(even)))
		}
	}
	return constants[key]
}

func constant(x float32) memory { return pattern(math.Float32bits(x), math.Float32bits(x)) }

const signBit = 1 << 31

// apply emits an instruction whose result goes to a new register.
func (m machine) apply(instruction func(...operand.Op), sources ...value) vector {
	result := m.register()
	instruction(append(sources, result)...)
	return result
}

func (m machine) load(a value) vector           { return m.apply(asm.VMOVUPS, a) }
func (m machine) broadcast(a memory) vector     { return m.apply(asm.VBROADCASTSS, a) }
func (m machine) add(a vector, b value) vector  { return m.apply(asm.VADDPS, b, a) }
func (m machine) sub(a vector, b value) vector  { return m.apply(asm.VSUBPS, b, a) }
func (m machine) mul(a vector, b value) vector  { return m.apply(asm.VMULPS, b, a) }
func (m machine) div(a vector, b value) vector  { return m.apply(asm.VDIVPS, b, a) }
func (m machine) and(a vector, b value) vector  { return m.apply(asm.VANDPS, b, a) }
func (m machine) xor(a vector, b value) vector  { return m.apply(asm.VXORPS, b, a) }
func (m machine) sqrt(a vector) vector          { return m.apply(asm.VSQRTPS, a) }
func (m machine) abs(a vector) vector           { return m.and(a, pattern(signBit-1, signBit-1)) }
func (m machine) negate(a vector) vector        { return m.xor(a, pattern(signBit, signBit)) }
func (m machine) swapPairs(a vector) vector     { return m.apply(asm.VPERMILPS, operand.U8(0xb1), a) }
func (m machine) squaredModuli(a vector) vector { x := m.mul(a, a); return m.add(x, m.swapPairs(x)) }

// max and min return b where either is NaN.
func (m machine) max(a vector, b value) vector { return m.apply(asm.VMAXPS, b, a) }
func (m machine) min(a vector, b value) vector { return m.apply(asm.VMINPS, b, a) }

func (m machine) zero() vector {
	z := m.register()
	asm.VXORPS(z, z, z)
	return z
}

// mulAdd returns a*b + c, rounded once.
func (m machine) mulAdd(a vector, b, c value) vector {
	sum := m.load(c)
	asm.VFMADD231PS(b, a, sum)
	return sum
}

// predicate is the immediate of VCMPPS.
type predicate = operand.U8

const (
	notEqual predicate = 0x04 // also true of NaN
	notLess  predicate = 0x15 // also true of NaN
	greater  predicate = 0x1e
)

// where returns then in the lanes where the predicate holds of a and b, and 0 in the others.
func (m machine) where(a vector, p predicate, b, then value) vector {
	if m == avx2 {
		return m.and(m.apply(asm.VCMPPS, p, b, a), then)
	}
	mask, result := asm.K(), m.register()
	asm.VCMPPS(p, b, a, mask)
	asm.VMOVUPS_Z(then, mask, result)
	return result
}

// polynomial evaluates coefficients, the highest power first, at x.
func (m machine) polynomial(x vector, coefficients ...float32) vector {
	sum := m.load(constant(coefficients[0]))
	for _, c := range coefficients[1:] {
		asm.VFMADD213PS(constant(c), x, sum)
	}
	return sum
}

// exp returns e to the x for x <= 0. Below the parent package's expFloor it returns 0.
func (m machine) exp(x vector) vector {
	const expFloor, roundingBias = -30, 3 << 22
	biased := m.mulAdd(x, constant(math.Log2E), constant(roundingBias)) // its low bits hold the exponent
	rest := m.mulAdd(m.sub(biased, constant(roundingBias)), constant(-math.Ln2), x)
	power := m.polynomial(rest, 1./720, 1./120, 1./24, 1./6, 1./2, 1, 1)
	scaled := m.apply(asm.VPADDD, m.apply(asm.VPSLLD, operand.U8(23), biased), power)
	return m.where(x, notLess, constant(expFloor), scaled)
}

// log1p returns log(1+x) for x from 0 to 1, by the series of 2 atanh(x/(2+x)).
func (m machine) log1p(x vector) vector {
	z := m.div(x, m.add(x, constant(2)))
	return m.mul(z, m.polynomial(m.mul(z, z), 2./11, 2./9, 2./7, 2./5, 2./3, 2))
}

// reduce folds the 16 lanes of a group in halves, and stores the one float that is left.
func (m machine) reduce(fold func(...operand.Op), group []vector, to memory) {
	eight, four, moved := asm.YMM(), asm.XMM(), asm.XMM()
	if m == avx512 {
		asm.VEXTRACTF32X8(operand.U8(1), group[0], eight)
		fold(eight, group[0].AsY(), eight)
	} else {
		fold(group[1], group[0], eight)
	}
	asm.VEXTRACTF128(operand.U8(1), eight, four)
	fold(four, eight.AsX(), four)
	asm.VMOVHLPS(four, four, moved)
	fold(moved, four, four)
	asm.VMOVSHDUP(four, moved)
	fold(moved, four, four)
	asm.VMOVSS(four, to)
}

// arguments gives access to the fields of a kernel's struct of arguments, which are all 8 bytes.
type arguments struct{ base reg.GPVirtual }

func loadArguments() arguments {
	base := asm.GP64()
	asm.Load(asm.Param("args"), base)
	return arguments{base}
}

func (a arguments) field(i int) memory { return memory{Base: a.base, Disp: 8 * i} }

func (a arguments) load(i int) reg.GPVirtual { return copyOf(a.field(i)) }

func copyOf(source operand.Op) reg.GPVirtual {
	r := asm.GP64()
	asm.MOVQ(source, r)
	return r
}

var labels int

func newLabel() operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprint("l", labels))
}

// loop emits body for counter = 0, step, … below limit, which must be positive.
func loop(step int, limit operand.Op, body func(counter reg.GPVirtual)) {
	counter, top := asm.GP64(), newLabel()
	asm.XORL(counter.As32(), counter.As32())
	asm.Label(string(top))
	body(counter)
	asm.ADDQ(operand.U32(step), counter)
	asm.CMPQ(counter, limit)
	asm.JB(top)
}

// unlessZero emits body to run only when r is not zero.
func unlessZero(r reg.GPVirtual, body func()) {
	skip := newLabel()
	asm.TESTQ(r, r)
	asm.JZ(skip)
	body()
	asm.Label(string(skip))
}

func finish() {
	asm.VZEROUPPER()
	asm.RET()
}
