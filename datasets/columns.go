package datasets

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// role is what a column of a table holds.
type role uint8

const (
	headRole role = iota
	relationRole
	tailRole
	labelRole // whether the triple is true
	ignoredRole
)

func (r role) String() string { return [...]string{"head", "relation", "tail", "label", "-"}[r] }

// columns gives the role of each column.
type columns []role

func (c columns) String() string {
	var names []string
	for _, r := range c {
		names = append(names, r.String())
	}
	return strings.Join(names, ",")
}

func (c columns) count(r role) (n int) {
	for _, other := range c {
		if other == r {
			n++
		}
	}
	return n
}

// complete reports whether the columns make a triple.
func (c columns) complete() bool {
	return c.count(headRole) == 1 && c.count(relationRole) == 1 && c.count(tailRole) == 1 && c.count(labelRole) <= 1
}

// parseColumns reads the option --columns, which may be empty.
func parseColumns(list string) (c columns, err error) {
	names := strings.Split(list, ",")
	if len(names) == 1 {
		names = strings.Split(list, "")
	}
	for _, name := range names {
		r := roleOfName(name)
		if r == ignoredRole && name != "-" {
			return nil, fmt.Errorf("--columns %s: %q is none of head, relation, tail, label and -", list, name)
		}
		c = append(c, r)
	}
	if c != nil && !c.complete() {
		return nil, fmt.Errorf("--columns %s must name head, relation and tail once each", list)
	}
	return c, nil
}

// roleOfName returns what a column of this name holds, however the name is spelled.
func roleOfName(name string) role {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	for _, suffix := range []string{"", "id", "label", "name", "entity", "node", "iri", "uri", "type"} {
		stem, _ := strings.CutSuffix(name, suffix)
		if len(stem) < 3 && stem != name && stem != "to" {
			continue
		}
		switch stem {
		case "h", "s", "head", "subject", "subj", "source", "src", "from", "start", "node1", "entity1", "lhs":
			if suffix != "type" {
				return headRole
			}
		case "r", "p", "relation", "rel", "predicate", "pred", "property", "relationship", "edge":
			return relationRole
		case "t", "o", "tail", "object", "obj", "target", "dst", "destination", "to", "end", "node2", "entity2", "rhs":
			if suffix != "type" {
				return tailRole
			}
		case "l", "label", "truth", "istrue":
			return labelRole
		}
	}
	return ignoredRole
}

// columnsOfHeader returns the roles that a row would give as a header, and whether it looks like
// one. The roles are incomplete where the names do not settle them.
func columnsOfHeader(row []string) (c columns, plausible bool) {
	var named []int // columns with any name
	for i, name := range row {
		c = append(c, roleOfName(name))
		if name != "" {
			named = append(named, i)
		}
	}
	known := 0
	for r := range labelRole {
		known += min(c.count(r), 1)
	}
	if len(named) < 3 {
		return c, false
	}
	switch {
	case known == 2 && c.count(relationRole) == 0 && len(named) > 3:
		// Edge lists call the relation its type or label.
		if i := slices.IndexFunc(row, isEdgeType); i >= 0 {
			c[i] = relationRole
		}
	case known == 2 && len(named) == 3:
		missing := headRole
		for c.count(missing) > 0 {
			missing++
		}
		for _, i := range named {
			if c[i] == ignoredRole && !isMeasure(row[i]) || c[i] == labelRole && missing == relationRole {
				c[i] = missing
			}
		}
	case known == 1 && len(named) == 3 && isRelationWord(row[named[1]]):
		c[named[0]], c[named[2]] = headRole, tailRole
		return c, true
	case known == 1 && len(named) == 3 && slices.ContainsFunc(row, isRelationWord):
		return c, true
	}
	return c, known >= 2
}

func isRelationWord(name string) bool {
	return slices.Contains([]string{"relation", "rel", "predicate", "relationship"}, strings.ToLower(name))
}

// isMeasure reports whether a column of this name says how strong or how recent an edge is, and so holds no part of a triple.
func isMeasure(name string) bool {
	return slices.Contains([]string{"weight", "score", "confidence", "probability", "count", "distance", "cost", "time", "timestamp", "date", "year"}, strings.ToLower(name))
}

func isEdgeType(name string) bool {
	name = strings.ToLower(strings.TrimPrefix(name, ":"))
	return name == "type" || name == "label"
}

// parseTruth reads a field of the label column.
func parseTruth(field string) (truth, ok bool) {
	switch strings.ToLower(field) {
	case "1", "true", "yes":
		return true, true
	case "-1", "0", "false", "no":
		return false, true
	}
	number, err := strconv.ParseFloat(field, 64)
	return number == 1, err == nil && (number == 1 || number == 0 || number == -1)
}
