package main

import (
	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// emitCodeDistances sums absolute differences of bytes. See the parent's codeArgs and Codes.
func (m machine) emitCodeDistances() {
	const (
		queryField, resultField                                     = 0, tileRows
		codesField, queryBytesField, resultBytesField, weightsField = 12, 13, 14, 15

		stepBytes = 32 * 8 // eight bytes of each candidate of a pack
	)
	function("codeDistances"+m.name, "codeArgs")
	args := loadArguments()
	var queries [tileRows]reg.GPVirtual
	for row := range queries {
		queries[row] = args.load(queryField + row)
	}
	pack := args.load(codesField)
	// pass works on the candidates whose even members start at the given bytes of each step.
	pass := func(column reg.GPVirtual, starts ...int) {
		tile, codes := m.zeroTotals(2*len(starts)), copyOf(pack)
		loop(8, args.field(queryBytesField), func(offset reg.GPVirtual) {
			var candidates []vector
			for _, start := range starts {
				even := memory{Base: codes, Disp: start}
				candidates = append(candidates, m.load(even), m.load(even.Offset(groupBytes)))
			}
			for row := range tile {
				query := m.apply(asm.VPBROADCASTQ, memory{Base: queries[row], Index: offset, Scale: 1})
				for r, total := range tile[row] {
					sums := m.register()
					asm.VPSADBW(candidates[r], query, sums)
					asm.VPADDD(sums, total, total)
				}
			}
			asm.ADDQ(operand.U32(stepBytes), codes)
		})
		weights := memory{Base: args.load(weightsField)}
		scale := m.broadcast(weights)
		for row := range tile {
			bias, result := m.broadcast(weights.Offset(4+4*row)), args.load(resultField+row)
			for i, start := range starts {
				odd := m.apply(asm.VPSLLQ, operand.U8(32), tile[row][2*i+1])
				sums := m.apply(asm.VCVTDQ2PS, m.apply(asm.VPADDD, odd, tile[row][2*i]))
				asm.VFMADD213PS(bias, scale, sums)
				at := start/(2*groupBytes)*groupBytes + start%groupBytes
				asm.VMOVUPS(sums, memory{Base: result, Index: column, Scale: 1, Disp: at})
			}
		}
	}
	loop(32*4, args.field(resultBytesField), func(column reg.GPVirtual) {
		if m == avx512 {
			pass(column, 0, 128)
		} else {
			for _, start := range []int{0, 32, 128, 160} {
				pass(column, start)
			}
		}
		size := args.load(queryBytesField)
		asm.SHLQ(operand.U8(5), size)
		asm.ADDQ(size, pack)
	})
	finish()
}

// emitCompare writes two bits for each float. See the parent's compareArgs.
func (m machine) emitCompare() {
	const valuesField, boundsField, aboveField, notBelowField, maskBytesField = 0, 1, 2, 3, 4
	function("compare"+m.name, "compareArgs")
	args := loadArguments()
	values, bounds := args.load(valuesField), memory{Base: args.load(boundsField)}
	low, high := m.broadcast(bounds), m.broadcast(bounds.Offset(4))
	above, notBelow := args.load(aboveField), args.load(notBelowField)
	loop(2, args.field(maskBytesField), func(offset reg.GPVirtual) {
		for r := range m.registersInGroup() {
			x := m.load(memory{Base: values, Disp: r * m.bytes})
			m.storeMask(x, greater, high, memory{Base: above, Index: offset, Scale: 1, Disp: r})
			m.storeMask(x, notLess, low, memory{Base: notBelow, Index: offset, Scale: 1, Disp: r})
		}
		asm.ADDQ(operand.U32(groupBytes), values)
	})
	finish()
}

func (m machine) storeMask(a vector, p predicate, b vector, to memory) {
	if m == avx512 {
		mask := asm.K()
		asm.VCMPPS(p, b, a, mask)
		asm.KMOVW(mask, to)
		return
	}
	mask := asm.GP32()
	asm.VMOVMSKPS(m.apply(asm.VCMPPS, p, b, a), mask)
	asm.MOVB(mask.As8(), to)
}

func emitPause() {
	asm.Function("pause")
	asm.Attributes(attr.NOSPLIT)
	asm.SignatureExpr("func()")
	stubs.WriteString("func pause()\n")
	asm.PAUSE()
	asm.RET()
}
