package main

import "math"

// The fields of the parent package's rowArgs. Operand i starts at field 3*i.
const (
	operandData, operandIndex, operandStride = 0, 1, 2

	rowIn, rowInStep, rowOut, rowCount, rowBytes, rowLookahead = 12, 13, 14, 15, 16, 17
)

// rowKernel describes a loop over the rows of up to four operands, and within a row over lanes.
type rowKernel struct {
	name     string
	operands int
	prefetch []int // the operands that are usually scattered over a large table
	ins      int   // scalars that each row takes
	outs     int   // sums that each row gives
	maximum  bool  // the outs are maxima instead
	body     func(l lanes)
}

// lanes is one register's worth of a row.
type lanes struct {
	machine
	args   arguments
	rows   []integer
	offset integer // of the group, in bytes
	within int     // of the register in the group, in bytes
	in     []vector
	out    []vector
}

func (l lanes) at(i int) memory {
	return memory{Base: l.rows[i], Index: l.offset, Scale: 1, Disp: l.within}
}

func (l lanes) get(i int) vector         { return l.load(l.at(i)) }
func (l lanes) set(i int, v vector)      { l.store(v, l.at(i)) }
func (l lanes) sum(i int, v vector)      { l.emit(opAdd, l.out[i], l.out[i], v) }
func (l lanes) increase(i int, v vector) { l.set(i, l.add(v, l.at(i))) }

// secondHalf addresses an operand whose rows are twice as wide as those of the others.
func (l lanes) secondHalf(i int) memory {
	base := l.copyOf(l.rows[i])
	l.compute(plus, base, l.args.field(rowBytes))
	return memory{Base: base, Index: l.offset, Scale: 1, Disp: l.within}
}

// setBytes stores integers from 0 to 255 to an operand whose rows hold a byte a lane.
func (l lanes) setBytes(i int, integers vector) {
	offset := l.copyOf(l.offset)
	l.compute(shiftRight, offset, immediate(2))
	l.storeBytes(integers, memory{Base: l.rows[i], Index: offset, Scale: 1, Disp: l.within / 4})
}

// rowAddress returns the address of one row of an operand.
func (m machine) rowAddress(args arguments, which int, row integer) integer {
	address, index := m.copyOf(row), args.load(3*which+operandIndex)
	m.unlessZero(index, func() { m.compute(set32, address, memory{Base: index, Index: row, Scale: 4}) })
	m.compute(times, address, args.field(3*which+operandStride))
	m.compute(plus, address, args.field(3*which+operandData))
	return address
}

func (m machine) emitRowKernels() {
	var names []string
	for _, k := range rowKernels {
		m.emitRowKernel(k)
		names = append(names, k.name)
	}
	m.dispatcher("rows", "rowOp", "rowArgs", names)
}

func (m machine) emitRowKernel(k rowKernel) {
	args := m.function(k.name, "rowArgs")
	var in, out integer
	if k.ins > 0 {
		in = args.load(rowIn)
	}
	if k.outs > 0 {
		out = args.load(rowOut)
	}
	m.loop(1, args.field(rowCount), func(row integer) {
		l := lanes{machine: m, args: args}
		upcoming := m.upcomingRows(args, k.prefetch, row)
		for i := range k.operands {
			l.rows = append(l.rows, m.rowAddress(args, i, row))
		}
		for i := range k.ins {
			l.in = append(l.in, m.broadcast(memory{Base: in, Disp: 4 * i}))
		}
		totals := make([][]vector, m.registersInGroup())
		for r := range totals {
			for range k.outs {
				totals[r] = append(totals[r], m.emptyTotal(k.maximum))
			}
		}
		m.loop(groupBytes, args.field(rowBytes), func(offset integer) {
			for _, address := range upcoming {
				m.prefetch(memory{Base: address, Index: offset, Scale: 1})
			}
			for r := range totals {
				l.offset, l.within, l.out = offset, r*m.bytes, totals[r]
				k.body(l)
			}
		})
		for i := range k.outs {
			var group []vector
			for r := range totals {
				group = append(group, totals[r][i])
			}
			fold := opAdd
			if k.maximum {
				fold = opMax
			}
			m.reduce(fold, group, memory{Base: out, Disp: 4 * i})
		}
		if k.ins > 0 {
			m.compute(plus, in, args.field(rowInStep))
		}
		if k.outs > 0 {
			m.compute(plus, out, immediate(4*k.outs))
		}
	})
	m.finish()
}

func (m machine) emptyTotal(maximum bool) vector {
	if maximum {
		return m.load(constant(-math.MaxFloat32))
	}
	return m.zero()
}

// upcomingRows returns the addresses of the rows to prefetch while row is worked on.
func (m machine) upcomingRows(args arguments, operands []int, row integer) (addresses []integer) {
	if len(operands) == 0 {
		return nil
	}
	ahead := args.load(rowLookahead)
	m.compute(plus, ahead, row)
	m.replaceUnlessBelow(ahead, args.field(rowCount), row)
	for _, i := range operands {
		addresses = append(addresses, m.rowAddress(args, i, ahead))
	}
	return addresses
}
