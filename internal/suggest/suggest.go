// Package suggest finds what a user probably meant by a mistyped name.
package suggest

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns up to three of the known names that are close to typed, the closest first.
func Nearest(typed string, known iter.Seq[string]) []string {
	type match struct {
		name     string
		distance int
	}
	typed = strings.ToLower(typed)
	limit := min(1+len(typed)/4, 4)
	var matches []match
	for name := range known {
		if len(name) > len(typed)+limit || len(name) < len(typed)-limit {
			continue
		}
		if d := levenshtein.ComputeDistance(typed, strings.ToLower(name)); d <= limit {
			matches = append(matches, match{name, d})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	matches = slices.Compact(matches)
	var names []string
	for _, m := range matches[:min(3, len(matches))] {
		names = append(names, m.name)
	}
	return names
}

// Hint returns `; did you mean "x"?` for the end of an error message, or "" if nothing is close.
func Hint(typed string, known iter.Seq[string]) string {
	names := Nearest(typed, known)
	if len(names) == 0 {
		return ""
	}
	for i, name := range names {
		names[i] = strconv.Quote(name)
	}
	return "; did you mean " + strings.Join(names, " or ") + "?"
}
