package source

import (
	"strings"

	"example.com/kge/internal/ingest"
)

// tokens cuts TPTP text into words, quoted names and signs. A copy remembers a place to go back to.
type tokens struct {
	text       string
	token      string // "" at the end
	start, end int    // of the token
	line       int32
}

func newTokens(text string) tokens {
	t := tokens{text: text, line: 1}
	t.advance()
	return t
}

func isWordByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' <= 9 || c == '_' || c == '$' || c >= 0x80
}

// advance moves to the next token and returns the one that it leaves.
func (t *tokens) advance() string {
	left, at := t.token, t.end
	for at < len(t.text) {
		rest := t.text[at:]
		skip := 1
		switch {
		case rest[0] == '%' || rest[0] == '#': // E starts its comments with #
			comment, _, _ := strings.Cut(rest, "\n")
			skip = len(comment)
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest, "*/")
			skip = min(len(comment)+2, len(rest))
		case rest[0] > ' ':
			t.start, t.end = at, at+tokenLength(rest)
			t.token = t.text[t.start:t.end]
			return left
		}
		t.line += int32(strings.Count(rest[:skip], "\n"))
		at += skip
	}
	t.start, t.end, t.token = at, at, ""
	return left
}

func tokenLength(text string) int {
	n := 1
	switch first := text[0]; {
	case first == '\'' || first == '"':
		for ; n < len(text) && text[n] != first && text[n] != '\n'; n++ {
			if text[n] == '\\' {
				n++
			}
		}
		return min(n+1, len(text))
	case isWordByte(first):
		for n < len(text) && isWordByte(text[n]) {
			n++
		}
	case strings.HasPrefix(text, "!="), strings.HasPrefix(text, "=>"), strings.HasPrefix(text, "~|"), strings.HasPrefix(text, "~&"):
		n = 2
	}
	return n
}

// skipLine moves to the first token of a later line.
func (t *tokens) skipLine() {
	rest, _, _ := strings.Cut(t.text[t.start:], "\n")
	t.end = t.start + len(rest)
	t.advance()
}

func (t *tokens) take(token string) bool {
	if t.token != token {
		return false
	}
	t.advance()
	return true
}

// name consumes a word or a quoted name, which is the same name where it needs no quotes.
func (t *tokens) name() (string, bool) {
	if t.token == "" || !isWordByte(t.token[0]) && t.token[0] != '\'' && t.token[0] != '"' {
		return "", false
	}
	name := t.advance()
	if inner := strings.Trim(name, "'"); inner != "" && inner[0]-'a' < 26 && tokenLength(inner) == len(inner) {
		name = inner
	}
	return name, true
}

// skipItem moves to the next comma or closing bracket that is in no brackets opened from here.
func (t *tokens) skipItem() {
	for depth := 0; t.token != ""; t.advance() {
		switch t.token {
		case "(", "[":
			depth++
		case ")", "]":
			if depth--; depth < 0 {
				return
			}
		case ",":
			if depth == 0 {
				return
			}
		}
	}
}

// expect consumes these tokens.
func (t *tokens) expect(wanted ...string) error {
	for _, token := range wanted {
		if !t.take(token) {
			return t.expected(ingest.Excerpt(token))
		}
	}
	return nil
}

func (t *tokens) expected(what string) error {
	fault := ingest.Faultf("expected %s, not %s", what, ingest.Excerpt(t.token))
	if t.token == "" {
		fault = ingest.Faultf("expected %s, but the file ends; is it cut short?", what)
	}
	fault.Line = int(t.line)
	return fault
}
