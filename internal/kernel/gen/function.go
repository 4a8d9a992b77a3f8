package main

import (
	"fmt"
	"strings"
)

// stubs collects the Go declarations of one architecture's kernels.
type stubs struct{ strings.Builder }

// function starts a kernel that takes one pointer to a struct of arguments.
func (m machine) function(name, argumentType string) arguments {
	fmt.Fprintf(m.stubs, "//go:noescape\nfunc %s(args *%s)\n\n", name+m.name, argumentType)
	return arguments{m, m.begin(name + m.name)}
}

// dispatcher declares a function that calls one of the kernels by its op constant. Direct calls,
// unlike a table of functions, let the arguments stay on the caller's stack.
func (m machine) dispatcher(name, opType, argumentType string, kernels []string) {
	fmt.Fprintf(m.stubs, "func %s%s(op %s, args *%s) {\nswitch op {\n", name, m.name, opType, argumentType)
	for _, kernel := range kernels {
		fmt.Fprintf(m.stubs, "case %sOp:\n%s%s(args)\n", kernel, kernel, m.name)
	}
	m.stubs.WriteString("}\n}\n\n")
}

// arguments gives access to the fields of a kernel's struct of arguments, which are all 8 bytes.
type arguments struct {
	machine machine
	base    integer
}

func (a arguments) field(i int) memory { return memory{Base: a.base, Disp: 8 * i} }

func (a arguments) load(i int) integer { return a.machine.copyOf(a.field(i)) }

func (m machine) copyOf(source value) integer {
	r := virtual.GP64()
	m.compute(set, r, source)
	return r
}

var labels int

func newLabel() string {
	labels++
	return fmt.Sprint("l", labels)
}

// loop emits body for counter = 0, step, … below limit, which must be positive.
func (m machine) loop(step int, limit value, body func(counter integer)) {
	counter, end, top := m.zeroInteger(), m.atHand(limit), newLabel()
	m.label(top)
	body(counter)
	m.compute(plus, counter, immediate(step))
	m.jumpIfBelow(counter, end, top)
}

// unlessZero emits body to run only when r is not zero.
func (m machine) unlessZero(r integer, body func()) {
	skip := newLabel()
	m.jumpIfZero(r, skip)
	body()
	m.label(skip)
}
