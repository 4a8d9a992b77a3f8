package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile is tileRows rows by up to panelGroups groups of results, which all stay in registers.
const tileRows, panelGroups = 6, 4

// The fields of the parent package's tileArgs.
const (
	tileLeft, tileResult = 0, tileRows

	tileLeftStep, tilePanel, tileDepth, tileGroups, tileKeep = 12, 13, 14, 15, 16
)

// tileKernel describes how one step along the shared dimension adds to a result.
type tileKernel struct {
	name  string
	steps int // floats of that dimension that combine takes at once
	// combine gets steps values of each side.
	combine func(m machine, total vector, left []vector, right []value)
}

var tileKernels = []tileKernel{
	{"dotTile", 1, func(m machine, total vector, left []vector, right []value) {
		asm.VFMADD231PS(right[0], left[0], total)
	}},
	{"l1Tile", 1, func(m machine, total vector, left []vector, right []value) {
		asm.VSUBPS(m.abs(m.sub(left[0], right[0])), total, total)
	}},
	{"squaredL2Tile", 1, func(m machine, total vector, left []vector, right []value) {
		d := m.sub(left[0], right[0])
		asm.VFNMADD231PS(d, d, total)
	}},
	{"modulusTile", 2, func(m machine, total vector, left []vector, right []value) {
		re := m.sub(left[0], right[0])
		asm.VMULPS(re, re, re)
		im := m.sub(left[1], right[1])
		asm.VFMADD231PS(im, im, re)
		asm.VSUBPS(m.sqrt(re), total, total)
	}},
}

func (m machine) emitTileKernels() {
	var names []string
	for _, k := range tileKernels {
		names = append(names, k.name)
		function(k.name+m.name, "tileArgs")
		args := loadArguments()
		if m == avx2 { // registers for one group only, so the groups take turns
			width := args.load(tileGroups)
			asm.SHLQ(operand.U8(6), width)
			loop(groupBytes, width, func(column reg.GPVirtual) { m.emitTile(k, args, 1, column) })
			finish()
			continue
		}
		column := copyOf(operand.U32(0))
		for groups := panelGroups; groups >= 1; groups-- {
			fewer := fmt.Sprint("below", groups)
			if groups > 1 {
				asm.CMPQ(args.field(tileGroups), operand.U8(groups))
				asm.JB(operand.LabelRef(fewer))
			}
			m.emitTile(k, args, groups, column)
			finish()
			if groups > 1 {
				asm.Label(fewer)
			}
		}
	}
	dispatcher("tile", "tileOp", "tileArgs", m, names)
}

// totals is a tile in registers.
type totals [tileRows][]vector

func (m machine) zeroTotals(registers int) (t totals) {
	for row := range t {
		for range registers {
			t[row] = append(t[row], m.zero())
		}
	}
	return t
}

func (m machine) emitTile(k tileKernel, args arguments, groups int, column reg.GPVirtual) {
	registers := groups * m.registersInGroup()
	tile := m.zeroTotals(registers)
	eachResult := func(move func(total vector, result memory)) {
		for row := range tile {
			result := args.load(tileResult + row)
			for r, total := range tile[row] {
				move(total, memory{Base: result, Index: column, Scale: 1, Disp: r * m.bytes})
			}
		}
	}
	unlessZero(args.load(tileKeep), func() {
		eachResult(func(total vector, result memory) { asm.VMOVUPS(result, total) })
	})

	var left [tileRows]reg.GPVirtual
	for row := range left {
		left[row] = args.load(tileLeft + row)
	}
	panel, leftOffset := args.load(tilePanel), copyOf(operand.U32(0))
	asm.ADDQ(column, panel)
	const panelBytes = panelGroups * groupBytes
	loop(k.steps, args.field(tileDepth), func(reg.GPVirtual) {
		right := make([][]value, registers)
		for r := range right {
			for step := range k.steps {
				var v value = memory{Base: panel, Disp: step*panelBytes + r*m.bytes}
				if k.steps == 1 { // more would not fit the registers
					v = m.load(v)
				}
				right[r] = append(right[r], v)
			}
		}
		for row := range tile {
			var scalars []vector
			for step := range k.steps {
				scalars = append(scalars, m.broadcast(memory{Base: left[row], Index: leftOffset, Scale: 1, Disp: 4 * step}))
			}
			for r, total := range tile[row] {
				k.combine(m, total, scalars, right[r])
			}
		}
		for range k.steps {
			asm.ADDQ(args.field(tileLeftStep), leftOffset)
		}
		asm.ADDQ(operand.U32(k.steps*panelBytes), panel)
	})
	eachResult(func(total vector, result memory) { asm.VMOVUPS(total, result) })
}

// emitTranspose turns eight rows into eight columns of a panel. See the parent's transposeArgs.
func emitTranspose() {
	const rowsField, panelField, bytesField, panelBytes = 0, 8, 9, panelGroups * groupBytes
	m := avx2
	function("transpose"+m.name, "transposeArgs")
	args := loadArguments()
	var rows [8]reg.GPVirtual
	for i := range rows {
		rows[i] = args.load(rowsField + i)
	}
	panel := args.load(panelField)
	loop(16, args.field(bytesField), func(offset reg.GPVirtual) {
		var quad [4]vector // four floats of row i, then four of row i+4
		for i := range quad {
			quad[i] = m.register()
			asm.VMOVUPS(memory{Base: rows[i], Index: offset, Scale: 1}, quad[i].AsX())
			asm.VINSERTF128(operand.U8(1), memory{Base: rows[i+4], Index: offset, Scale: 1}, quad[i], quad[i])
		}
		for half, unpack := range []func(...operand.Op){asm.VUNPCKLPS, asm.VUNPCKHPS} {
			a, b := m.apply(unpack, quad[1], quad[0]), m.apply(unpack, quad[3], quad[2])
			asm.VMOVUPS(m.apply(asm.VUNPCKLPD, b, a), memory{Base: panel, Disp: 2 * half * panelBytes})
			asm.VMOVUPS(m.apply(asm.VUNPCKHPD, b, a), memory{Base: panel, Disp: (2*half + 1) * panelBytes})
		}
		asm.ADDQ(operand.U32(4*panelBytes), panel)
	})
	finish()
}
