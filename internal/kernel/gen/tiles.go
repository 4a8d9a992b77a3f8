package main

import "fmt"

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
	load  func(m machine, left memory) vector
	// combine gets steps values of each side.
	combine func(m machine, total vector, left []vector, right []value)
}

var tileKernels = []tileKernel{
	{"dotTile", 1, machine.factor, func(m machine, total vector, left []vector, right []value) {
		m.emit(opAddProduct, total, left[0], right[0])
	}},
	{"l1Tile", 1, machine.broadcast, func(m machine, total vector, left []vector, right []value) {
		m.takeL1(total, left[0], right[0])
	}},
	{"squaredL2Tile", 1, machine.broadcast, func(m machine, total vector, left []vector, right []value) {
		m.takeSquaredL2(total, left[0], right[0])
	}},
	{"modulusTile", 2, machine.broadcast, func(m machine, total vector, left []vector, right []value) {
		re := m.sub(left[0], right[0])
		m.emit(opMul, re, re, re)
		im := m.sub(left[1], right[1])
		m.emit(opAddProduct, re, im, im)
		m.emit(opSub, total, total, m.sqrt(re))
	}},
}

func (m machine) emitTileKernels() {
	var names []string
	for _, k := range tileKernels {
		names = append(names, k.name)
		args := m.function(k.name, "tileArgs")
		if m.tileRegisters() == m.registersInGroup() { // registers for one group only, so the groups take turns
			width := args.load(tileGroups)
			m.compute(shiftLeft, width, immediate(6))
			m.loop(groupBytes, width, func(column integer) { m.emitTile(k, args, 1, column) })
			m.finish()
			continue
		}
		column := m.copyOf(immediate(0))
		for groups := panelGroups; groups >= 1; groups-- {
			fewer := fmt.Sprint("below", groups)
			if groups > 1 {
				m.jumpIfBelow(args.field(tileGroups), immediate(groups), fewer)
			}
			m.emitTile(k, args, groups, column)
			m.finish()
			if groups > 1 {
				m.label(fewer)
			}
		}
	}
	m.dispatcher("tile", "tileOp", "tileArgs", names)
}

// tileRegisters is the width of a tile. Three quarters of all registers hold its results.
func (m machine) tileRegisters() int { return m.registers * 3 / 4 / tileRows }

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

func (m machine) emitTile(k tileKernel, args arguments, groups int, column integer) {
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
	m.unlessZero(args.load(tileKeep), func() {
		eachResult(func(total vector, result memory) { m.emit(opLoad, total, result) })
	})

	var left [tileRows]integer
	for row := range left {
		left[row] = args.load(tileLeft + row)
	}
	panel, leftOffset := args.load(tilePanel), m.copyOf(immediate(0))
	m.compute(plus, panel, column)
	const panelBytes = panelGroups * groupBytes
	m.loop(k.steps, args.field(tileDepth), func(integer) {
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
				scalars = append(scalars, k.load(m, memory{Base: left[row], Index: leftOffset, Scale: 1, Disp: 4 * step}))
			}
			for r, total := range tile[row] {
				k.combine(m, total, scalars, right[r])
			}
		}
		for range k.steps {
			m.compute(plus, leftOffset, args.field(tileLeftStep))
		}
		m.compute(plus, panel, immediate(k.steps*panelBytes))
	})
	eachResult(m.store)
}

// emitTranspose turns eight rows into eight columns of a panel. See the parent's transposeArgs.
func (m machine) emitTranspose() {
	const rowsField, panelField, bytesField, panelBytes = 0, 8, 9, panelGroups * groupBytes
	args := m.function("transpose", "transposeArgs")
	var rows [8]integer
	for i := range rows {
		rows[i] = args.load(rowsField + i)
	}
	panel := args.load(panelField)
	m.loop(16, args.field(bytesField), func(offset integer) {
		at := func(row int) memory { return memory{Base: rows[row%len(rows)], Index: offset, Scale: 1} }
		for first := 0; first < len(rows); first += m.bytes / 4 {
			var quad [4]vector // four floats of row i, then, if there is room, four of row i+4
			for i := range quad {
				quad[i] = m.loadQuads(at(first+i), at(first+i+4))
			}
			for half, zip := range []vectorOp{opZipLow, opZipHigh} {
				a, b := apply(m, zip, quad[0], quad[1]), apply(m, zip, quad[2], quad[3])
				to := memory{Base: panel, Disp: 2*half*panelBytes + 4*first}
				m.store(apply(m, opZipLow64, a, b), to)
				m.store(apply(m, opZipHigh64, a, b), to.Offset(panelBytes))
			}
		}
		m.compute(plus, panel, immediate(4*panelBytes))
	})
	m.finish()
}
