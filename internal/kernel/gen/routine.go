package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/reg"
)

// instruction is a line of arm64 assembly over virtual registers.
type instruction struct {
	registers []value
	text      func(numbers []int) string // of the real registers; empty if there is nothing to do
	// A label has only its name, and a jump has its target besides its text.
	label, target string
}

// routine is one function. Its constants are set up before its body, and stay in registers.
type routine struct {
	name        string
	setup, body []instruction
}

// usableRegisters leaves out R18, which the system may own, and R27 to R31, which Go does.
func usableRegisters(kind reg.Kind) (numbers []int) {
	for number := range 32 {
		if kind == reg.KindVector || number != 18 && number < 27 {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// lastUses finds the instruction after which each register is free. A register that is made before
// a loop and used in it is needed to the loop's end. Nothing that is made in a loop outlives a round.
func lastUses(code []instruction) map[value]int {
	first, last, labels := map[value]int{}, map[value]int{}, map[string]int{}
	for at, in := range code {
		for _, r := range in.registers {
			if _, seen := first[r]; !seen {
				first[r] = at
			}
			last[r] = at
		}
		if in.label != "" {
			labels[in.label] = at
		}
		if top, backward := labels[in.target]; backward {
			for r := range last {
				if first[r] < top && last[r] > top {
					last[r] = at
				}
			}
		}
	}
	return last
}

// print gives each virtual register a real one, in one scan, and writes the routine.
func (f *routine) print(out *strings.Builder) error {
	code := slices.Concat(f.setup, f.body)
	last, real := lastUses(code), map[value]int{}
	free := map[reg.Kind][]int{reg.KindGP: usableRegisters(reg.KindGP), reg.KindVector: usableRegisters(reg.KindVector)}
	var live []value
	fmt.Fprintf(out, "\nTEXT ·%s(SB), NOSPLIT, $0-8\n", f.name)
	for at, in := range code {
		// A register that is read for the last time is the first choice for the result, which makes copies vanish.
		live = slices.DeleteFunc(live, func(r value) bool {
			if kind := r.(reg.Register).Kind(); last[r] <= at {
				free[kind] = slices.Insert(free[kind], 0, real[r])
			}
			return last[r] <= at
		})
		var numbers []int
		for _, r := range in.registers {
			if _, ok := real[r]; !ok {
				kind := r.(reg.Register).Kind()
				if len(free[kind]) == 0 {
					return fmt.Errorf("%s needs more registers than arm64 has", f.name)
				}
				real[r], free[kind], live = free[kind][0], free[kind][1:], append(live, r)
			}
			numbers = append(numbers, real[r])
		}
		if in.label != "" {
			fmt.Fprintf(out, "\n%s:\n", in.label)
		} else if text := in.text(numbers); text != "" {
			fmt.Fprintf(out, "\t%s\n", text)
		}
	}
	return nil
}

// plain is an instruction that Go's assembler knows. Its format has a %d for each register.
func plain(format string, registers ...value) instruction {
	return instruction{registers: registers, text: func(numbers []int) string { return fill(format, numbers) }}
}

// encoding is an instruction that is written as a number, because Go's assembler lacks most of the
// vector arithmetic. Its registers go to bits 0, 5 and 16. Its syntax, GNU's, becomes a comment.
type encoding struct {
	bits   uint32
	syntax string
}

func (e encoding) on(registers ...value) instruction {
	return instruction{registers: registers, text: func(numbers []int) string {
		bits := e.bits
		for i, number := range numbers {
			bits |= uint32(number) << []int{0, 5, 16}[i]
		}
		return fmt.Sprintf("WORD $0x%08x // %s", bits, fill(e.syntax, numbers))
	}}
}

func fill(format string, numbers []int) string {
	for _, number := range numbers {
		format = strings.Replace(format, "%d", fmt.Sprint(number), 1)
	}
	return format
}
