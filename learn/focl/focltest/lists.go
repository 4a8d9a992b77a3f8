package focltest

import (
	"slices"
	"strconv"
	"strings"
)

// listRelations yields, for a list with one letter an element, the tuples in which it is the
// longest list. An argument of type L is yielded without its brackets.
var listRelations = map[string]struct {
	types, keys string
	tuples      func(list string, yield func(...string))
}{
	"components": {"L,E,L", "#--/-##", eachElement(func(l string, i int, yield func(...string)) {
		if i == 0 {
			yield(l, l[:1], l[1:])
		}
	})},
	"member":  {"E,L", "", eachElement(func(l string, i int, yield func(...string)) { yield(l[i:i+1], l) })},
	"last":    {"L,E", "#-", eachElement(func(l string, i int, yield func(...string)) { yield(l, l[len(l)-1:]) })},
	"init":    {"L,L", "#-", eachElement(func(l string, i int, yield func(...string)) { yield(l, l[:len(l)-1]) })},
	"snoc":    {"L,E,L", "##-", eachElement(func(l string, i int, yield func(...string)) { yield(l[:len(l)-1], l[len(l)-1:], l) })},
	"nth":     {"N,L,E", "##-", eachElement(func(l string, i int, yield func(...string)) { yield(strconv.Itoa(i), l, l[i:i+1]) })},
	"select":  {"E,L,L", "", eachElement(func(l string, i int, yield func(...string)) { yield(l[i:i+1], l, l[:i]+l[i+1:]) })},
	"largest": {"L,E", "#-", eachElement(func(l string, i int, yield func(...string)) { yield(l, sorted(l)[len(l)-1:]) })},
	"insert": {"E,L,L", "##-", eachElement(func(l string, i int, yield func(...string)) {
		if (i == 0 || sorted(l[:i])[i-1] < l[i]) && (i == len(l)-1 || l[i] <= l[i+1]) {
			yield(l[i:i+1], l[:i]+l[i+1:], l)
		}
	})},
	"append": {"L,L,L", "##-", eachCut(func(l string, i int, yield func(...string)) { yield(l[:i], l[i:], l) })},
	"prefix": {"L,L", "", eachCut(func(l string, i int, yield func(...string)) { yield(l[:i], l) })},
	"suffix": {"L,L", "", eachCut(func(l string, i int, yield func(...string)) { yield(l[i:], l) })},
	"take":   {"N,L,L", "##-", eachCut(func(l string, i int, yield func(...string)) { yield(strconv.Itoa(i), l, l[:i]) })},
	"drop":   {"N,L,L", "##-", eachCut(func(l string, i int, yield func(...string)) { yield(strconv.Itoa(i), l, l[i:]) })},
	"length": {"L,N", "#-", func(l string, yield func(...string)) { yield(l, strconv.Itoa(len(l))) }},
	"sort":   {"L,L", "#-", func(l string, yield func(...string)) { yield(l, sorted(l)) }},
	"reverse": {"L,L", "#-", func(l string, yield func(...string)) {
		letters := []byte(l)
		slices.Reverse(letters)
		yield(l, string(letters))
	}},
	"ordered": {"L", "", func(l string, yield func(...string)) {
		if l == sorted(l) {
			yield(l)
		}
	}},
	"evenlength": {"L", "", func(l string, yield func(...string)) {
		if len(l)%2 == 0 {
			yield(l)
		}
	}},
	"before": {"E,E", "##", func(l string, yield func(...string)) {
		if len(l) == 2 && l[0] < l[1] {
			yield(l[:1], l[1:])
		}
	}},
}

type atPlace func(list string, i int, yield func(...string))

func eachElement(f atPlace) func(string, func(...string)) {
	return func(list string, yield func(...string)) {
		for i := range len(list) {
			f(list, i, yield)
		}
	}
}

func eachCut(f atPlace) func(string, func(...string)) {
	return func(list string, yield func(...string)) {
		for i := range len(list) + 1 {
			f(list, i, yield)
		}
	}
}

func sorted(list string) string { return string(slices.Sorted(slices.Values([]byte(list)))) }

// Lists returns a task on all lists of up to length elements, drawn from that many letters. The
// names are as for [Numbers]; relations on numbers range from 0 to length.
func Lists(names string, letters, length int) Task {
	elements := strings.Split("abcdefghijklmnopqrstuvwxyz"[:letters], "")
	lists := []string{""}
	for i := 0; len(lists[i]) < length; i++ {
		for _, e := range elements {
			lists = append(lists, lists[i]+e)
		}
	}
	task := Task{Types: []Type{{Name: "L", Nameable: 1}, {Name: "E", Constants: elements}, numbers("N", 0, length)}}
	for _, list := range lists {
		task.Types[0].Constants = append(task.Types[0].Constants, "["+list+"]")
	}
	for name := range strings.FieldsSeq(names) {
		definition, known := listRelations[name]
		if !known {
			task.Relations = append(task.Relations, numberRelation(name, "N", 0, length))
			continue
		}
		r := Relation{Name: name, Types: definition.types, Keys: definition.keys}
		for _, list := range lists {
			definition.tuples(list, func(tuple ...string) {
				for p := range tuple {
					if r.Types[2*p] == 'L' {
						tuple[p] = "[" + tuple[p] + "]"
					}
				}
				r.Tuples = append(r.Tuples, tuple)
			})
		}
		slices.SortFunc(r.Tuples, slices.Compare)
		r.Tuples = slices.CompactFunc(r.Tuples, slices.Equal)
		task.Relations = append(task.Relations, r)
	}
	return task
}
