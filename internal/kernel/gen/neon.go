package main

import (
	"fmt"
	"maps"
	"strings"
)

// arm64 returns the assembly for NEON. The dot-product extension serves only the distances of codes.
func arm64(declarations *stubs) (string, error) {
	n := new(neon)
	m := machine{n, "NEON", 16, 32, declarations}
	m.emitKernels()
	m.emitTranspose()
	n.dotProducts, m.name = true, "NEONDot"
	m.emitCodeDistances()

	var out strings.Builder
	out.WriteString("#include \"textflag.h\"\n")
	for _, f := range n.routines {
		if err := f.print(&out); err != nil {
			return "", err
		}
	}
	out.WriteString("\n// ISB, because YIELD does not wait on cores that run one thread.\n")
	out.WriteString("TEXT ·pause(SB), NOSPLIT, $0-0\n\tISB $15\n\tRET\n")
	return out.String(), nil
}

// neon is the back end for arm64.
type neon struct {
	dotProducts bool
	routines    []*routine

	// Of the present routine:
	constants map[pattern]vector
	factors   map[value]bool     // vectors that hold a float in lane 0 alone
	sums      map[memory]integer // of a base and an index, while they hold
}

func (n *neon) routine() *routine { return n.routines[len(n.routines)-1] }

func (n *neon) put(in instruction) { n.routine().body = append(n.routine().body, in) }

func (n *neon) begin(name string) integer {
	n.routines = append(n.routines, &routine{name: name})
	n.constants, n.factors, n.sums = map[pattern]vector{}, map[value]bool{}, map[memory]integer{}
	args := virtual.GP64()
	n.put(plain("MOVD args+0(FP), R%d", args))
	return args
}

func (n *neon) finish() { n.put(plain("RET")) }

// access emits a load or a store of register r. Its format has %s for the address and %d for r.
func (n *neon) access(format string, at memory, r ...value) {
	address, registers := fmt.Sprint(at.Disp, "(R%d)"), []value{at.Base}
	switch {
	case at.Index == nil:
	case at.Scale == 4 && at.Disp == 0:
		address, registers = "(R%d)(R%d<<2)", append(registers, at.Index)
	default:
		registers[0] = n.sum(at)
	}
	if strings.Index(format, "%d") < strings.Index(format, "%s") {
		registers = append(r, registers...)
	} else {
		registers = append(registers, r...)
	}
	n.put(plain(strings.Replace(format, "%s", address, 1), registers...))
}

// sum adds an address's base and index, since arm64 takes an index or a displacement but not both.
func (n *neon) sum(at memory) integer {
	at.Disp = 0
	if n.sums[at] == nil {
		n.sums[at] = virtual.GP64()
		n.put(plain("ADD R%d, R%d, R%d", at.Index, at.Base, n.sums[at]))
	}
	return n.sums[at]
}

func (n *neon) compute(op integerOp, to integer, source value) {
	name := []string{set: "MOVD", set32: "MOVWU", plus: "ADD", times: "MUL", shiftLeft: "LSL", shiftRight: "LSR"}[op]
	at, inMemory := source.(memory)
	_, inRegister := source.(integer)
	switch {
	case inMemory && (op == set || op == set32):
		n.access(name+" %s, R%d", at, to)
	case inMemory || inRegister:
		n.put(plain(name+" R%d, R%d", n.atHand(source), to))
	default:
		n.put(plain(name+" "+source.Asm()+", R%d", to))
	}
	maps.DeleteFunc(n.sums, func(at memory, _ integer) bool { return at.Base == to || at.Index == to })
}

func (n *neon) zeroInteger() integer {
	r := virtual.GP64()
	n.compute(set, r, immediate(0))
	return r
}

func (n *neon) atHand(a value) value {
	if _, ok := a.(integer); ok {
		return a
	}
	r := virtual.GP64()
	n.compute(set, r, a)
	return r
}

func (n *neon) replaceUnlessBelow(a integer, limit memory, replacement integer) {
	n.put(plain("CMP R%d, R%d", n.atHand(limit), a))
	n.put(plain("CSEL LO, R%d, R%d, R%d", a, replacement, a))
	clear(n.sums)
}

func (n *neon) label(name string) {
	n.put(instruction{label: name})
	clear(n.sums)
}

func (n *neon) jump(in instruction, label string) {
	in.target = label
	n.put(in)
}

func (n *neon) jumpIfBelow(a, b value, label string) {
	n.put(plain("CMP R%d, R%d", n.atHand(b), n.atHand(a)))
	n.jump(plain("BLO "+label), label)
}

func (n *neon) jumpIfZero(a integer, label string) { n.jump(plain("CBZ R%d, "+label, a), label) }

func (n *neon) prefetch(at memory) { n.access("PRFM %s, PLDL1KEEP", at) }

func (n *neon) register() vector { return virtual.XMM() }

// vector brings a value into a register.
func (n *neon) vector(a value) vector {
	switch a := a.(type) {
	case memory:
		return apply(n, opLoad, a)
	case pattern:
		if n.constants[a] == nil {
			n.constants[a] = n.register()
			f := n.routine()
			f.setup = append(f.setup, plain(fmt.Sprintf("VMOVQ $%#x, $%#[1]x, V%%d", a.bits()), n.constants[a]))
		}
		return n.constants[a]
	}
	return a.(vector)
}

// three and two make the encodings of instructions whose registers are all cut into the same lanes.
func three(bits uint32, name, lanes string) encoding {
	return encoding{bits, fmt.Sprintf("%s v%%d.%s, v%%d.%[2]s, v%%d.%[2]s", name, lanes)}
}

func two(bits uint32, name, lanes string) encoding {
	return encoding{bits, fmt.Sprintf("%s v%%d.%s, v%%d.%[2]s", name, lanes)}
}

var neonInstructions = map[vectorOp]encoding{
	opZero:        {0x4f000400, "movi v%d.4s, #0x0"},
	opAdd:         three(0x4e20d400, "fadd", "4s"),
	opSub:         three(0x4ea0d400, "fsub", "4s"),
	opMul:         three(0x6e20dc00, "fmul", "4s"),
	opDiv:         three(0x6e20fc00, "fdiv", "4s"),
	opMax:         three(0x4e20f400, "fmax", "4s"),
	opMin:         three(0x4ea0f400, "fmin", "4s"),
	opAnd:         three(0x4e201c00, "and", "16b"),
	opXor:         three(0x6e201c00, "eor", "16b"),
	opAddProduct:  three(0x4e20cc00, "fmla", "4s"),
	opSubProduct:  three(0x4ea0cc00, "fmls", "4s"),
	opSqrt:        two(0x6ea1f800, "fsqrt", "4s"),
	opAbs:         two(0x4ea0f800, "fabs", "4s"),
	opNegate:      two(0x6ea0f800, "fneg", "4s"),
	opSwapPairs:   two(0x4ea00800, "rev64", "4s"),
	opEvenTwice:   trn1,
	opOddTwice:    trn2,
	opAddIntegers: three(0x4ea08400, "add", "4s"),
	opToExponent:  {0x4f375400, "shl v%d.4s, v%d.4s, #23"},
	opRound:       two(0x4e21a800, "fcvtns", "4s"),
	opToFloat:     two(0x4e21d800, "scvtf", "4s"),
	opZipLow:      three(0x4e803800, "zip1", "4s"),
	opZipHigh:     three(0x4e807800, "zip2", "4s"),
	opZipLow64:    three(0x4ec03800, "zip1", "2d"),
	opZipHigh64:   three(0x4ec07800, "zip2", "2d"),
}

var (
	trn1        = three(0x4e802800, "trn1", "4s")
	trn2        = three(0x4e806800, "trn2", "4s")
	fabd        = three(0x6ea0d400, "fabd", "4s")
	fcmeq       = three(0x4e20e400, "fcmeq", "4s")
	fcmgt       = three(0x6ea0e400, "fcmgt", "4s")
	bic         = three(0x4e601c00, "bic", "16b")
	frsqrte     = two(0x6ea1d800, "frsqrte", "4s")
	frsqrts     = three(0x4ea0fc00, "frsqrts", "4s")
	uzp1Halves  = three(0x4e401800, "uzp1", "8h")
	uzp1Bytes   = three(0x4e001800, "uzp1", "16b")
	addpBytes   = three(0x4e20bc00, "addp", "16b")
	uabd        = three(0x6e207400, "uabd", "16b")
	uaddlp      = encoding{0x6e202800, "uaddlp v%d.8h, v%d.16b"}
	uadalp      = encoding{0x6e606800, "uadalp v%d.4s, v%d.8h"}
	udot        = encoding{0x6e809400, "udot v%d.4s, v%d.16b, v%d.16b"}
	fmlaByLane0 = encoding{0x4f801000, "fmla v%d.4s, v%d.4s, v%d.s[0]"}
)

// into emits an instruction on values, and do does so with a new register for the result.
func (n *neon) into(to vector, e encoding, sources ...value) {
	registers := []value{to}
	for _, source := range sources {
		registers = append(registers, n.vector(source))
	}
	n.put(e.on(registers...))
}

func (n *neon) do(e encoding, sources ...value) vector {
	result := n.register()
	n.into(result, e, sources...)
	return result
}

func (n *neon) emit(op vectorOp, to vector, sources ...value) {
	switch {
	case op == opLoad:
		n.move(to, sources[0])
	case op == opBroadcast:
		n.put(plain("VLD1R (R%d), [V%d.S4]", n.address(sources[0].(memory)), to))
	case op == opBroadcast64:
		n.put(plain("VLD1R (R%d), [V%d.D2]", n.address(sources[0].(memory)), to))
	case op == opEvenTwice || op == opOddTwice:
		n.into(to, neonInstructions[op], sources[0], sources[0])
	case op == opAddProduct && n.factors[sources[0]]:
		n.into(to, fmlaByLane0, sources[1], sources[0])
	default:
		n.into(to, neonInstructions[op], sources...)
	}
}

func (n *neon) move(to vector, source value) {
	if at, ok := source.(memory); ok {
		n.access("FMOVQ %s, F%d", at, to)
		return
	}
	n.put(instruction{registers: []value{n.vector(source), to}, text: func(numbers []int) string {
		if numbers[0] == numbers[1] {
			return ""
		}
		return fill("VMOV V%d.B16, V%d.B16", numbers)
	}})
}

// address brings a whole address into a register.
func (n *neon) address(at memory) value {
	var base value = at.Base
	if at.Index != nil {
		base = n.sum(at)
	}
	if at.Disp == 0 {
		return base
	}
	r := virtual.GP64()
	n.put(plain(fmt.Sprintf("ADD $%d, R%%d, R%%d", at.Disp), base, r))
	return r
}

func (n *neon) factor(at memory) vector {
	result := n.register()
	n.factors[result] = true
	if at.Index != nil && at.Disp == 0 {
		n.put(plain("FMOVS (R%d)(R%d), F%d", at.Base, at.Index, result))
	} else {
		n.access("FMOVS %s, F%d", at, result)
	}
	return result
}

func (n *neon) loadQuads(at ...memory) vector { return n.vector(at[0]) }

func (n *neon) store(a vector, to memory) { n.access("FMOVQ F%d, %s", to, a) }

func (n *neon) storeBytes(a vector, to memory) {
	halves := n.do(uzp1Halves, a, a)
	n.access("FMOVS F%d, %s", to, n.do(uzp1Bytes, halves, halves))
}

// compare returns a mask, and the instruction that keeps a value where the predicate holds. Those
// that are true of NaN are negations of what NEON has.
func (n *neon) compare(a vector, p predicate, b value) (mask vector, keep encoding) {
	switch p {
	case notEqual:
		return n.do(fcmeq, a, b), bic
	case notLess:
		return n.do(fcmgt, b, a), bic
	}
	return n.do(fcmgt, a, b), neonInstructions[opAnd]
}

func (n *neon) storeMask(group []vector, p predicate, b vector, to memory) {
	var masks [4]vector
	var keep encoding
	for r, a := range group {
		masks[r], keep = n.compare(a, p, b)
	}
	bytes := n.do(uzp1Bytes, n.do(uzp1Halves, masks[0], masks[1]), n.do(uzp1Halves, masks[2], masks[3]))
	bits := n.do(keep, pattern{0x08040201, 0x80402010}, bytes)
	for range 3 {
		bits = n.do(addpBytes, bits, bits)
	}
	n.put(plain("VST1 V%d.H[0], (R%d)", bits, n.address(to)))
}

func (n *neon) reduce(fold vectorOp, group []vector, to memory) {
	four := apply(n, fold, apply(n, fold, group[0], group[2]), apply(n, fold, group[1], group[3]))
	two := apply(n, fold, four, apply(n, opZipHigh64, four, four))
	n.access("FMOVS F%d, %s", to, apply(n, fold, two, apply(n, opSwapPairs, two)))
}

func (n *neon) where(a vector, p predicate, b, then value) vector {
	mask, keep := n.compare(a, p, b)
	return n.do(keep, then, mask)
}

func (n *neon) absDifference(a vector, b value) vector { return n.do(fabd, a, b) }

func (n *neon) horner(sum, x vector, c value) vector {
	next := apply(n, opLoad, c)
	n.emit(opAddProduct, next, sum, x)
	return next
}

func (n *neon) mulAddSub(a, b, c vector) vector {
	sum := apply(n, opXor, c, pattern{signBit, 0})
	n.emit(opAddProduct, sum, a, b)
	return sum
}

func (n *neon) roughInverseRoot(x vector) vector {
	estimate := n.do(frsqrte, x) // of 8 bits, which one step of Newton's method doubles
	return apply(n, opMul, estimate, n.do(frsqrts, apply(n, opMul, estimate, estimate), x))
}

func (n *neon) addByteDistances(total, a, b vector) {
	distances := n.do(uabd, a, b)
	if n.dotProducts {
		n.into(total, udot, distances, pattern{0x01010101, 0x01010101})
	} else {
		n.into(total, uadalp, n.do(uaddlp, distances))
	}
}

func (n *neon) mergeByteDistances(even, odd vector) vector {
	return apply(n, opAddIntegers, n.do(trn1, even, odd), n.do(trn2, even, odd))
}
