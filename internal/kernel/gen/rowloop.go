package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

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
	rows   []reg.GPVirtual
	offset reg.GPVirtual // of the group, in bytes
	within int           // of the register in the group, in bytes
	in     []vector
	out    []vector
}

func (l lanes) at(i int) memory {
	return memory{Base: l.rows[i], Index: l.offset, Scale: 1, Disp: l.within}
}

func (l lanes) get(i int) vector         { return l.load(l.at(i)) }
func (l lanes) set(i int, v vector)      { asm.VMOVUPS(v, l.at(i)) }
func (l lanes) sum(i int, v vector)      { asm.VADDPS(v, l.out[i], l.out[i]) }
func (l lanes) increase(i int, v vector) { l.set(i, l.add(v, l.at(i))) }

// secondHalf addresses an operand whose rows are twice as wide as those of the others.
func (l lanes) secondHalf(i int) memory {
	base := copyOf(l.rows[i])
	asm.ADDQ(l.args.field(rowBytes), base)
	return memory{Base: base, Index: l.offset, Scale: 1, Disp: l.within}
}

// setBytes stores integers from 0 to 255 to an operand whose rows hold a byte a lane.
func (l lanes) setBytes(i int, integers vector) {
	offset := copyOf(l.offset)
	asm.SHRQ(operand.U8(2), offset)
	to := memory{Base: l.rows[i], Index: offset, Scale: 1, Disp: l.within / 4}
	if l.machine == avx512 {
		asm.VPMOVDB(integers, to)
		return
	}
	packed := asm.XMM()
	asm.VEXTRACTI128(operand.U8(1), integers, packed)
	asm.VPACKUSDW(packed, integers.AsX(), packed)
	asm.VPACKUSWB(packed, packed, packed)
	asm.VMOVQ(packed, to)
}

// rowAddress returns the address of one row of an operand.
func rowAddress(args arguments, which int, row reg.GPVirtual) reg.GPVirtual {
	address, index := copyOf(row), args.load(3*which+operandIndex)
	unlessZero(index, func() { asm.MOVL(memory{Base: index, Index: row, Scale: 4}, address.As32()) })
	asm.IMULQ(args.field(3*which+operandStride), address)
	asm.ADDQ(args.field(3*which+operandData), address)
	return address
}

func (m machine) emitRowKernels() {
	var names []string
	for _, k := range rowKernels {
		m.emitRowKernel(k)
		names = append(names, k.name)
	}
	dispatcher("rows", "rowOp", "rowArgs", m, names)
}

func (m machine) emitRowKernel(k rowKernel) {
	function(k.name+m.name, "rowArgs")
	args := loadArguments()
	var in, out reg.GPVirtual
	if k.ins > 0 {
		in = args.load(rowIn)
	}
	if k.outs > 0 {
		out = args.load(rowOut)
	}
	loop(1, args.field(rowCount), func(row reg.GPVirtual) {
		l := lanes{machine: m, args: args}
		upcoming := upcomingRows(args, k.prefetch, row)
		for i := range k.operands {
			l.rows = append(l.rows, rowAddress(args, i, row))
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
		loop(groupBytes, args.field(rowBytes), func(offset reg.GPVirtual) {
			for _, address := range upcoming {
				asm.PREFETCHT0(memory{Base: address, Index: offset, Scale: 1})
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
			fold := asm.VADDPS
			if k.maximum {
				fold = asm.VMAXPS
			}
			m.reduce(fold, group, memory{Base: out, Disp: 4 * i})
		}
		if k.ins > 0 {
			asm.ADDQ(args.field(rowInStep), in)
		}
		if k.outs > 0 {
			asm.ADDQ(operand.U32(4*k.outs), out)
		}
	})
	finish()
}

func (m machine) emptyTotal(maximum bool) vector {
	if maximum {
		return m.load(constant(-math.MaxFloat32))
	}
	return m.zero()
}

// upcomingRows returns the addresses of the rows to prefetch while row is worked on.
func upcomingRows(args arguments, operands []int, row reg.GPVirtual) (addresses []reg.GPVirtual) {
	if len(operands) == 0 {
		return nil
	}
	ahead := args.load(rowLookahead)
	asm.ADDQ(row, ahead)
	asm.CMPQ(ahead, args.field(rowCount))
	asm.CMOVQCC(row, ahead)
	for _, i := range operands {
		addresses = append(addresses, rowAddress(args, i, ahead))
	}
	return addresses
}
