package focltest

import (
	"slices"
	"strconv"
	"strings"
)

// arithmetic defines relations on numbers as functions of all arguments but the last, which
// return -1 where they have no value, or as tests of all arguments.
var arithmetic = map[string]struct {
	arity int
	keys  string
	value func(a, b int) int
	test  func(a, b int) bool
}{
	"succ":     {arity: 2, value: func(a, _ int) int { return a + 1 }},
	"double":   {arity: 2, keys: "#-", value: func(a, _ int) int { return 2 * a }},
	"half":     {arity: 2, keys: "#-", value: func(a, _ int) int { return a / 2 }},
	"square":   {arity: 2, keys: "#-", value: func(a, _ int) int { return a * a }},
	"triangle": {arity: 2, keys: "#-", value: func(a, _ int) int { return a * (a + 1) / 2 }},
	"exp2":     {arity: 2, keys: "#-", value: func(a, _ int) int { return product(a, func(int) int { return 2 }) }},
	"fact":     {arity: 2, keys: "#-", value: func(a, _ int) int { return product(a, func(i int) int { return i }) }},
	"fib":      {arity: 2, keys: "#-", value: func(a, _ int) int { return fibonacci(a) }},
	"plus":     {arity: 3, keys: "##-/#-#/-##", value: func(a, b int) int { return a + b }},
	"minus":    {arity: 3, keys: "##-", value: func(a, b int) int { return a - b }},
	"times":    {arity: 3, keys: "##-", value: func(a, b int) int { return a * b }},
	"power":    {arity: 3, keys: "##-", value: func(a, b int) int { return product(b, func(int) int { return a }) }},
	"greatest": {arity: 3, keys: "##-", value: func(a, b int) int { return max(a, b) }},
	"least":    {arity: 3, keys: "##-", value: func(a, b int) int { return min(a, b) }},
	"rem":      {arity: 3, keys: "##-", value: remainder},
	"gcd":      {arity: 3, keys: "##-", value: gcd},
	"ack":      {arity: 3, keys: "##-", value: ackermann},
	"even":     {arity: 1, test: func(a, _ int) bool { return a%2 == 0 }},
	"odd":      {arity: 1, test: func(a, _ int) bool { return a%2 == 1 }},
	"lt":       {arity: 2, keys: "##", test: func(a, b int) bool { return a < b }},
	"leq":      {arity: 2, keys: "##", test: func(a, b int) bool { return a <= b }},
	"divides":  {arity: 2, keys: "##", test: func(a, b int) bool { return b == 0 || remainder(b, a) == 0 }},
}

// tooLarge is beyond any task's numbers; functions stop growing there.
const tooLarge = 1 << 30

func product(n int, factor func(i int) int) int {
	p := 1
	for i := 1; i <= n; i++ {
		p = min(p*factor(i), tooLarge)
	}
	return p
}

func fibonacci(n int) int {
	a, b := 0, 1
	for range n {
		a, b = b, min(a+b, tooLarge)
	}
	return a
}

func remainder(a, b int) int {
	if b == 0 {
		return -1
	}
	return a % b
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func ackermann(m, n int) int {
	switch {
	case m <= 2:
		return []int{n + 1, n + 2, 2*n + 3}[m]
	case m == 3:
		return product(n+3, func(int) int { return 2 }) - 3
	case m == 4 && n == 0:
		return 13
	}
	return tooLarge
}

// Numbers returns a task on the numbers from low to high, of which 0 and 1 are nameable. The names
// are those of its relations, separated by spaces, the target first: "times plus succ".
func Numbers(names string, low, high int) Task {
	task := Task{Types: []Type{numbers("N", low, high)}}
	for name := range strings.FieldsSeq(names) {
		task.Relations = append(task.Relations, numberRelation(name, "N", low, high))
	}
	return task
}

func numbers(name string, low, high int) Type {
	typ := Type{Name: name, Nameable: max(0, 2-low)}
	for n := low; n <= high; n++ {
		typ.Constants = append(typ.Constants, strconv.Itoa(n))
	}
	return typ
}

func numberRelation(name, typ string, low, high int) Relation {
	f, known := arithmetic[name]
	if !known {
		panic("focltest: no relation " + name)
	}
	r := Relation{Name: name, Types: strings.Join(slices.Repeat([]string{typ}, f.arity), ","), Keys: f.keys}
	inputs := f.arity
	if f.value != nil {
		inputs--
	}
	for a := low; a <= high; a++ {
		for b := low; b <= high && (inputs == 2 || b == low); b++ {
			tuple := []string{strconv.Itoa(a), strconv.Itoa(b)}[:inputs]
			if f.value == nil && f.test(a, b) {
				r.Tuples = append(r.Tuples, tuple)
			} else if f.value != nil && low <= f.value(a, b) && f.value(a, b) <= high {
				r.Tuples = append(r.Tuples, append(tuple, strconv.Itoa(f.value(a, b))))
			}
		}
	}
	return r
}
