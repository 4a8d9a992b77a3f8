package main

import "slices"

// emitCodeDistances sums absolute differences of bytes. See the parent's codeArgs and Codes.
func (m machine) emitCodeDistances() {
	const (
		queryField, resultField                                     = 0, tileRows
		codesField, queryBytesField, resultBytesField, weightsField = 12, 13, 14, 15

		stepBytes = 32 * 8 // eight bytes of each candidate of a pack
	)
	args := m.function("codeDistances", "codeArgs")
	var queries [tileRows]integer
	for row := range queries {
		queries[row] = args.load(queryField + row)
	}
	pack := args.load(codesField)
	// pass works on the candidates whose even members start at the given bytes of each step.
	pass := func(column integer, starts ...int) {
		tile, codes := m.zeroTotals(2*len(starts)), m.copyOf(pack)
		m.loop(8, args.field(queryBytesField), func(offset integer) {
			var candidates []vector
			for _, start := range starts {
				even := memory{Base: codes, Disp: start}
				candidates = append(candidates, m.load(even), m.load(even.Offset(groupBytes)))
			}
			for row := range tile {
				query := apply(m, opBroadcast64, memory{Base: queries[row], Index: offset, Scale: 1})
				for r, total := range tile[row] {
					m.addByteDistances(total, query, candidates[r])
				}
			}
			m.compute(plus, codes, immediate(stepBytes))
		})
		weights := memory{Base: args.load(weightsField)}
		scale := m.broadcast(weights)
		for row := range tile {
			bias, result := m.broadcast(weights.Offset(4+4*row)), args.load(resultField+row)
			for i, start := range starts {
				sums := apply(m, opToFloat, m.mergeByteDistances(tile[row][2*i], tile[row][2*i+1]))
				at := start/(2*groupBytes)*groupBytes + start%groupBytes
				m.store(m.horner(sums, scale, bias), memory{Base: result, Index: column, Scale: 1, Disp: at})
			}
		}
	}
	var starts []int
	for _, sixteen := range []int{0, 2 * groupBytes} {
		for r := range m.registersInGroup() {
			starts = append(starts, sixteen+r*m.bytes)
		}
	}
	m.loop(32*4, args.field(resultBytesField), func(column integer) {
		for some := range slices.Chunk(starts, m.tileRegisters()/2) {
			pass(column, some...)
		}
		size := args.load(queryBytesField)
		m.compute(shiftLeft, size, immediate(5))
		m.compute(plus, pack, size)
	})
	m.finish()
}

// emitCompare writes two bits for each float. See the parent's compareArgs.
func (m machine) emitCompare() {
	const valuesField, boundsField, aboveField, notBelowField, maskBytesField = 0, 1, 2, 3, 4
	args := m.function("compare", "compareArgs")
	values, bounds := args.load(valuesField), memory{Base: args.load(boundsField)}
	low, high := m.broadcast(bounds), m.broadcast(bounds.Offset(4))
	above, notBelow := args.load(aboveField), args.load(notBelowField)
	m.loop(2, args.field(maskBytesField), func(offset integer) {
		var group []vector
		for r := range m.registersInGroup() {
			group = append(group, m.load(memory{Base: values, Disp: r * m.bytes}))
		}
		m.storeMask(group, greater, high, memory{Base: above, Index: offset, Scale: 1})
		m.storeMask(group, notLess, low, memory{Base: notBelow, Index: offset, Scale: 1})
		m.compute(plus, values, immediate(groupBytes))
	})
	m.finish()
}
