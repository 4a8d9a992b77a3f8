package sparql

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

type tokenKind int

// The kinds of tokens, in the order of their groups in the pattern.
const (
	endToken tokenKind = iota
	spaceToken
	iriToken
	stringToken
	variableToken
	numberToken
	prefixedToken // blank node labels too
	wordToken
	languageToken
	signToken
)

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		letter = `\pL\pM\pN_`
		inName = `(?:[` + letter + `:-]|%[0-9A-Fa-f]{2}|\\[_~.!$&'()*+,;=/?#@%-])`
	)
	return regexp.MustCompile(`^(?:(` + strings.Join([]string{
		`\s+|#[^\r\n]*`,
		"<[^<>\"{}|^`\\\\\\x00- ]*>",
		`"""(?:"{0,2}(?:[^"\\]|\\.))*"""|'''(?:'{0,2}(?:[^'\\]|\\.))*'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`,
		`[?$][` + letter + `]+`,
		`[+-]?(?:\d+\.?\d*[eE][+-]?\d+|\d*\.\d+(?:[eE][+-]?\d+)?|\d+)`,
		`(?:[\pL_](?:[` + letter + `.-]*[` + letter + `-])?)?:(?:\.*` + inName + `)*`,
		`[\pL][` + letter + `]*`,
		`@[A-Za-z]+(?:-[A-Za-z0-9]+)*`,
		`&&|\|\||[<>!]=|\^\^|(?s:.)`,
	}, ")|(") + `))`)
})

type token struct {
	kind tokenKind
	text string
	line int
}

// failure is what the parser panics with; [Parse] recovers it.
type failure struct {
	line    int
	message string
}

func (t token) failf(format string, args ...any) {
	panic(failure{t.line, fmt.Sprintf(format, args...)})
}

// is reports whether the token is this sign, or this keyword in any case.
func (t token) is(text string) bool {
	return (t.kind == wordToken || t.kind == signToken) && strings.EqualFold(t.text, text)
}

func tokenize(text string) []token {
	var tokens []token
	line := 1
	for text != "" {
		match := tokenPattern().FindStringSubmatchIndex(text)
		kind := spaceToken
		for match[2*kind] < 0 {
			kind++
		}
		if kind != spaceToken {
			tokens = append(tokens, token{kind, text[:match[1]], line})
		}
		line += strings.Count(text[:match[1]], "\n")
		text = text[match[1]:]
	}
	if len(tokens) > 0 {
		line = tokens[len(tokens)-1].line
	}
	return append(tokens, token{line: line})
}

// unquote returns the content of a string token.
func (t token) unquote() string {
	marks := 1
	if len(t.text) >= 6 && t.text[1] == t.text[0] {
		marks = 3
	}
	var content strings.Builder
	for rest := t.text[marks : len(t.text)-marks]; rest != ""; {
		if strings.HasPrefix(rest, `\"`) || strings.HasPrefix(rest, `\'`) {
			rest = rest[1:]
		}
		r, _, tail, err := strconv.UnquoteChar(rest, 0)
		if err != nil {
			t.failf("unknown escape in a string")
		}
		content.WriteRune(r)
		rest = tail
	}
	return content.String()
}
