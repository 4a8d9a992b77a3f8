package rdf

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"example.com/kge/internal/ingest"
)

// entities decodes text by the entities of XML and those of a document's DOCTYPE.
type entities struct {
	declared map[string][]byte // as they are written
	external map[string]bool
	expanded int // bytes that references have cost so far
	depth    int
}

// declaration matches an entity's name and its value, which an external one lacks. It also matches
// comments and other quoted text, so that nothing in them is taken for a declaration.
var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)<!ENTITY\s+([^\s%]\S*)\s+("[^"]*"|'[^']*')?|<!--.*?-->|"[^"]*"|'[^']*'`)
})

func (e *entities) declare(doctype []byte) {
	e.declared, e.external = map[string][]byte{}, map[string]bool{}
	for _, match := range declaration().FindAllSubmatch(doctype, -1) {
		name, quoted := string(match[1]), match[2]
		switch _, known := e.declared[name]; {
		case name == "" || known || e.external[name]: // the first declaration holds
		case quoted == nil:
			e.external[name] = true
		default:
			e.declared[name] = bytes.Clone(quoted[1 : len(quoted)-1])
		}
	}
}

// appendDecoded appends text with its references replaced and its line ends made '\n', or in an
// attribute spaces. Read is the number of the document's bytes so far.
func (e *entities) appendDecoded(to, text []byte, inAttribute bool, read int) ([]byte, *SyntaxError) {
	for {
		plain := 0
		for plain < len(text) && text[plain] != '&' && (text[plain] >= ' ' || !inAttribute && text[plain] != '\r') {
			plain++
		}
		if to = append(to, text[:plain]...); plain == len(text) {
			return to, nil
		}
		c := text[plain]
		switch text = text[plain+1:]; {
		case c == '&':
			name, rest, closed := bytes.Cut(text, []byte(";"))
			if !closed {
				return to, ingest.Faultf("'&' starts no entity; write it as &amp;")
			}
			var fault *SyntaxError
			if to, fault = e.appendEntity(to, name, inAttribute, read); fault != nil {
				return to, fault
			}
			text = rest
		case c == '\r' && bytes.HasPrefix(text, []byte("\n")):
		case inAttribute:
			to = append(to, ' ')
		default:
			to = append(to, '\n')
		}
	}
}

func (e *entities) appendEntity(to, name []byte, inAttribute bool, read int) ([]byte, *SyntaxError) {
	if r, ok := character(string(name)); ok {
		return utf8.AppendRune(to, r), nil
	}
	value, ok := e.declared[string(name)]
	if e.expanded += len(value); e.expanded > 1<<20+MaxExpansion*read || len(to) > MaxToken {
		return to, ingest.Faultf("entities expand the document past the limit of %d times its size, or a text past %d MB", MaxExpansion, MaxToken>>20)
	}
	var problem string
	switch {
	case !ok && e.external[string(name)]:
		problem = "is external, and kge opens no such thing; put its text in the document"
	case !ok:
		problem = "is not declared; write a plain '&' as &amp;"
	case e.depth >= 100:
		problem = "refers to itself, or through more than the limit of 100 others"
	case bytes.IndexByte(value, '<') >= 0:
		problem = "holds markup, which is not supported; expand it with xmllint --noent"
	default:
		e.depth++
		defer func() { e.depth-- }()
		return e.appendDecoded(to, value, inAttribute, read)
	}
	return to, ingest.Faultf("the entity %s %s", ingest.Excerpt(name), problem)
}

// character returns what a predefined entity or a character reference stands for.
func character(name string) (rune, bool) {
	switch name {
	case "amp":
		return '&', true
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	digits, isNumber := strings.CutPrefix(name, "#")
	if !isNumber {
		return 0, false
	}
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 31)
	return rune(code), err == nil && code != 0 && utf8.ValidRune(rune(code))
}
