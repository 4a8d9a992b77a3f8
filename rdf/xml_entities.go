package rdf

import (
	"html"
	"regexp"
	"strings"
	"sync"

	"example.com/kge/internal/ingest"
)

// entityDeclaration matches the name and then the value, which an external entity lacks.
var entityDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<!ENTITY\s+([^\s%]\S*)\s+("[^"]*"|'[^']*')?`)
})

// parseEntities returns the expanded text of the entities that a DOCTYPE declares.
func parseEntities(doctype string) (map[string]string, *SyntaxError) {
	x := entityExpander{declared: map[string]string{}, expanded: map[string]string{}, room: 1<<20 + MaxExpansion*len(doctype)}
	var names []string
	for _, match := range entityDeclaration().FindAllStringSubmatch(doctype, -1) {
		name, quoted := match[1], match[2]
		if quoted == "" {
			return nil, ingest.Faultf("the entity %s is external, and kge opens no such thing; put its text in the document", ingest.Excerpt(name))
		}
		if _, ok := x.declared[name]; !ok { // the first declaration holds
			x.declared[name] = quoted[1 : len(quoted)-1]
			names = append(names, name)
		}
	}
	for _, name := range names {
		if _, fault := x.expand(name, 0); fault != nil {
			return nil, fault
		}
	}
	return x.expanded, nil
}

type entityExpander struct {
	declared, expanded map[string]string
	room               int // bytes that all entities may still take
}

func (x *entityExpander) expand(name string, depth int) (string, *SyntaxError) {
	if text, ok := x.expanded[name]; ok {
		return text, nil
	}
	if name == "amp" || name == "lt" || name == "gt" || name == "quot" || name == "apos" || strings.HasPrefix(name, "#") {
		return html.UnescapeString("&" + name + ";"), nil
	}
	rest, ok := x.declared[name]
	what := "the entity " + ingest.Excerpt(name)
	switch {
	case !ok:
		return "", ingest.Faultf("%s is not declared", what)
	case depth > 100:
		return "", ingest.Faultf("%s refers to itself, or through more than the limit of 100 others", what)
	case strings.Contains(rest, "<"):
		return "", ingest.Faultf("%s holds markup, which is not supported; expand it with xmllint --noent", what)
	}
	var text strings.Builder
	for rest != "" {
		plain, after, found := strings.Cut(rest, "&")
		text.WriteString(plain)
		reference, after, _ := strings.Cut(after, ";")
		if rest = after; found {
			inner, fault := x.expand(reference, depth+1)
			if fault != nil {
				return "", fault
			}
			text.WriteString(inner)
		}
		if fault := checkAbbreviation(what, text.String()); fault != nil {
			return "", fault
		}
	}
	if x.room -= text.Len(); x.room < 0 {
		return "", ingest.Faultf("entities expand the document past the limit of %d times its size", MaxExpansion)
	}
	x.expanded[name] = text.String()
	return text.String(), nil
}
