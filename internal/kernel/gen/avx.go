package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

// amd64 returns the assembly for AVX2 and AVX-512.
func amd64(declarations *stubs) (string, error) {
	asm, constants := build.NewContext(), map[pattern]memory{}
	avx2 := machine{avx{asm, constants, false}, "AVX2", 32, 16, declarations}
	avx512 := machine{avx{asm, constants, true}, "AVX512", 64, 32, declarations}
	avx2.emitKernels()
	avx512.emitKernels()
	avx2.emitTranspose()

	asm.Function("pause")
	asm.Attributes(attr.NOSPLIT)
	asm.SignatureExpr("func()")
	asm.PAUSE()
	asm.RET()

	file, err := asm.Result()
	if err != nil {
		return "", err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return "", err
	}
	text, err := printer.NewGoAsm(printer.Config{}).Print(file)
	if err != nil {
		return "", err
	}
	_, body, _ := strings.Cut(string(text), "\n\n")
	upperRegister := regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`)
	for kernel := range strings.SplitSeq(body, "\nTEXT ·") {
		name, _, _ := strings.Cut(kernel, "(")
		if strings.HasSuffix(name, avx2.name) && upperRegister.MatchString(kernel) {
			return "", fmt.Errorf("%s needs more than the 16 registers of AVX2", name)
		}
	}
	return body, nil
}

// avx is the back end for AVX2 or, if wide, for AVX-512.
type avx struct {
	asm       *build.Context
	constants map[pattern]memory
	wide      bool
}

func (x avx) begin(name string) integer {
	x.asm.Function(name)
	x.asm.Attributes(attr.NOSPLIT)
	x.asm.SignatureExpr("func(args *byte)")
	args := virtual.GP64()
	x.asm.Load(x.asm.Param("args"), args)
	return args
}

func (x avx) finish() {
	x.asm.VZEROUPPER()
	x.asm.RET()
}

func (x avx) compute(op integerOp, to integer, source value) {
	switch op {
	case set:
		x.asm.MOVQ(source, to)
	case set32:
		x.asm.MOVL(source, to.As32())
	case plus:
		x.asm.ADDQ(source, to)
	case times:
		x.asm.IMULQ(source, to)
	case shiftLeft:
		x.asm.SHLQ(operand.U8(source.(operand.U32)), to)
	case shiftRight:
		x.asm.SHRQ(operand.U8(source.(operand.U32)), to)
	}
}

func (x avx) zeroInteger() integer {
	r := virtual.GP64()
	x.asm.XORL(r.As32(), r.As32())
	return r
}

func (x avx) atHand(a value) value { return a } // registers are scarce, and memory operands free

func (x avx) replaceUnlessBelow(a integer, limit memory, replacement integer) {
	x.asm.CMPQ(a, limit)
	x.asm.CMOVQCC(replacement, a)
}

func (x avx) label(name string) { x.asm.Label(name) }

func (x avx) jumpIfBelow(a, b value, label string) {
	x.asm.CMPQ(a, b)
	x.asm.JB(operand.LabelRef(label))
}

func (x avx) jumpIfZero(a integer, label string) {
	x.asm.TESTQ(a, a)
	x.asm.JZ(operand.LabelRef(label))
}

func (x avx) prefetch(at memory) { x.asm.PREFETCHT0(at) }

func (x avx) register() vector {
	if x.wide {
		return virtual.ZMM()
	}
	return virtual.YMM()
}

// operand replaces a pattern by the address of a group that holds it.
func (x avx) operand(a value) value {
	p, ok := a.(pattern)
	if !ok {
		return a
	}
	if _, ok := x.constants[p]; !ok {
		x.constants[p] = x.asm.StaticGlobal(p.Asm())
		x.asm.DataAttributes(attr.RODATA | attr.NOPTR)
		for at := 0; at < groupBytes; at += 8 {
			x.asm.AddDatum(at, operand.U64(p.bits()))
		}
	}
	return x.constants[p]
}

var avxInstructions = map[vectorOp]func(*build.Context, ...operand.Op){
	opLoad:        (*build.Context).VMOVUPS,
	opZero:        (*build.Context).VXORPS,
	opBroadcast:   (*build.Context).VBROADCASTSS,
	opBroadcast64: (*build.Context).VPBROADCASTQ,
	opAdd:         (*build.Context).VADDPS,
	opSub:         (*build.Context).VSUBPS,
	opMul:         (*build.Context).VMULPS,
	opDiv:         (*build.Context).VDIVPS,
	opMax:         (*build.Context).VMAXPS,
	opMin:         (*build.Context).VMINPS,
	opAnd:         (*build.Context).VANDPS,
	opXor:         (*build.Context).VXORPS,
	opAddProduct:  (*build.Context).VFMADD231PS,
	opSubProduct:  (*build.Context).VFNMADD231PS,
	opSqrt:        (*build.Context).VSQRTPS,
	opAbs:         (*build.Context).VANDPS,
	opNegate:      (*build.Context).VXORPS,
	opSwapPairs:   (*build.Context).VPERMILPS,
	opEvenTwice:   (*build.Context).VMOVSLDUP,
	opOddTwice:    (*build.Context).VMOVSHDUP,
	opAddIntegers: (*build.Context).VPADDD,
	opToExponent:  (*build.Context).VPSLLD,
	opRound:       (*build.Context).VCVTPS2DQ,
	opToFloat:     (*build.Context).VCVTDQ2PS,
	opZipLow:      (*build.Context).VUNPCKLPS,
	opZipHigh:     (*build.Context).VUNPCKHPS,
	opZipLow64:    (*build.Context).VUNPCKLPD,
	opZipHigh64:   (*build.Context).VUNPCKHPD,
}

// avxLastSources are those that an instruction takes beyond the operation's own.
var avxLastSources = map[vectorOp]value{
	opAbs:        pattern{signBit - 1, signBit - 1},
	opNegate:     pattern{signBit, signBit},
	opSwapPairs:  operand.U8(0xb1),
	opToExponent: operand.U8(23),
}

func (x avx) emit(op vectorOp, to vector, sources ...value) {
	if op == opZero {
		sources = []value{to, to}
	}
	if last, ok := avxLastSources[op]; ok {
		sources = append(sources, last)
	}
	var operands []value
	for _, source := range slices.Backward(sources) {
		operands = append(operands, x.operand(source))
	}
	avxInstructions[op](x.asm, append(operands, to)...)
}

func (x avx) factor(at memory) vector { return apply(x, opBroadcast, at) }

func (x avx) loadQuads(at ...memory) vector {
	result := x.register()
	x.asm.VMOVUPS(at[0], result.AsX())
	x.asm.VINSERTF128(operand.U8(1), at[1], result, result)
	return result
}

func (x avx) store(a vector, to memory) { x.asm.VMOVUPS(a, to) }

func (x avx) storeBytes(a vector, to memory) {
	if x.wide {
		x.asm.VPMOVDB(a, to)
		return
	}
	packed := virtual.XMM()
	x.asm.VEXTRACTI128(operand.U8(1), a, packed)
	x.asm.VPACKUSDW(packed, a.AsX(), packed)
	x.asm.VPACKUSWB(packed, packed, packed)
	x.asm.VMOVQ(packed, to)
}

// compare returns a mask register if wide, and otherwise a vector.
func (x avx) compare(a vector, p predicate, b value) value {
	var mask value = virtual.K()
	if !x.wide {
		mask = x.register()
	}
	x.asm.VCMPPS([]operand.U8{notEqual: 0x04, notLess: 0x15, greater: 0x1e}[p], x.operand(b), a, mask)
	return mask
}

func (x avx) storeMask(group []vector, p predicate, b vector, to memory) {
	if x.wide {
		x.asm.KMOVW(x.compare(group[0], p, b), to)
		return
	}
	for r, a := range group {
		bits := virtual.GP32()
		x.asm.VMOVMSKPS(x.compare(a, p, b), bits)
		x.asm.MOVB(bits.As8(), to.Offset(r))
	}
}

func (x avx) reduce(fold vectorOp, group []vector, to memory) {
	eight, four, moved := virtual.YMM(), virtual.XMM(), virtual.XMM()
	if x.wide {
		x.asm.VEXTRACTF32X8(operand.U8(1), group[0], eight)
		x.emit(fold, eight, group[0].AsY(), eight)
	} else {
		x.emit(fold, eight, group[0], group[1])
	}
	x.asm.VEXTRACTF128(operand.U8(1), eight, four)
	x.emit(fold, four, eight.AsX(), four)
	x.asm.VMOVHLPS(four, four, moved)
	x.emit(fold, four, four, moved)
	x.asm.VMOVSHDUP(four, moved)
	x.emit(fold, four, four, moved)
	x.asm.VMOVSS(four, to)
}

func (x avx) where(a vector, p predicate, b, then value) vector {
	mask := x.compare(a, p, b)
	if !x.wide {
		return apply(x, opAnd, mask, then)
	}
	result := x.register()
	x.asm.VMOVUPS_Z(x.operand(then), mask, result)
	return result
}

func (x avx) absDifference(a vector, b value) vector { return apply(x, opAbs, apply(x, opSub, a, b)) }

func (x avx) horner(sum, by vector, c value) vector {
	x.asm.VFMADD213PS(x.operand(c), by, sum)
	return sum
}

func (x avx) mulAddSub(a, b, c vector) vector {
	x.asm.VFMADDSUB231PS(b, a, c)
	return c
}

func (x avx) roughInverseRoot(a vector) vector {
	root := x.register()
	if x.wide {
		x.asm.VRSQRT14PS(a, root)
	} else {
		x.asm.VRSQRTPS(a, root)
	}
	return root
}

func (x avx) addByteDistances(total, a, b vector) {
	sums := x.register()
	x.asm.VPSADBW(b, a, sums)
	x.emit(opAddIntegers, total, total, sums)
}

func (x avx) mergeByteDistances(even, odd vector) vector {
	shifted := x.register()
	x.asm.VPSLLQ(operand.U8(32), odd, shifted)
	return apply(x, opAddIntegers, even, shifted)
}
