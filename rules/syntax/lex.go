package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/kge/rdf"
)

type tokenKind uint8

const (
	endToken      tokenKind = iota
	wordToken               // a name, a variable or a keyword
	prefixedToken           // ex:knows
	nameToken               // 'quoted' or <IRI>, without the marks
	stringToken
	numberToken
	atToken // @prefix or a language tag, without the @
	signToken
)

type token struct {
	kind         tokenKind
	text         string
	line, column int
	start, end   int // offsets in the source
}

// lexer is a value, so that the parser can look ahead on a copy.
type lexer struct {
	source          string
	at              int
	line, lineStart int
	token
}

// syntaxError is what the lexer and the parser panic with; [parse] recovers it.
type syntaxError struct {
	line, column int
	message      string
}

func (l *lexer) failf(format string, args ...any) {
	panic(syntaxError{l.token.line, l.column, fmt.Sprintf(format, args...)})
}

// signs lists each spelling before its own prefixes, with the sign that it stands for.
var signs = [...][2]string{
	{"(", "("}, {")", ")"}, {",", ","}, {".", "."}, {":-", ":-"}, {"?-", "?-"}, {"←", ":-"}, {"&", ","}, {"∧", ","},
	{"!=", "!="}, {"<>", "!="}, {`\==`, "!="}, {`\=`, "!="}, {`=\=`, "!="}, {"≠", "!="},
	{"<=", "<="}, {"=<", "<="}, {"≤", "<="}, {">=", ">="}, {"≥", ">="}, {"==", "="}, {"=", "="}, {"<", "<"}, {">", ">"},
	{`\+`, "not"}, {"!", "not"}, {"¬", "not"}, {"^^", "^^"}, {"+", "+"}, {"-", "-"}, {"*", "*"}, {"/", "/"},
	{"{", "{"}, {"}", "}"}, {"[", "["}, {":", ":"}, {";", ";"},
}

// next moves to the next token.
func (l *lexer) next() {
	l.skipSpace()
	rest := l.source[l.at:]
	l.token = token{line: l.line, column: l.at - l.lineStart + 1, start: l.at}
	n := 0
	switch word := scanWord(rest); {
	case rest == "":
	case strings.HasPrefix(rest[word:], ":") && scanLocal(rest[word+1:]) > 0:
		l.kind, n = prefixedToken, word+1+scanLocal(rest[word+1:])
	case word > 0:
		l.kind, n = wordToken, word
	case rest[0] == '?' && scanWord(rest[1:]) > 0:
		l.kind, n = wordToken, 1+scanWord(rest[1:])
	case isDigit(rest[0]):
		l.kind = numberToken
		if n, _ = scanNumber(rest); scanWord(rest[n:]) > 0 {
			l.failf("a name that starts with a digit needs quotes: '%s'", rest[:scanLocal(rest)])
		} else if date := scanDate(rest); date > 0 {
			l.failf(`%s would be computed; write it as '%[1]s' or, in RDF, as "YYYY-MM-DD"^^xsd:date`, rest[:date])
		} else if hasLeadingZero(rest) {
			l.kind = nameToken
		}
	case rest[0] == '"' || rest[0] == '\'':
		l.quoted(rest)
		return
	case rest[0] == '@' && scanLocal(rest[1:]) > 0:
		l.text, _, _ = strings.Cut(rest[1:1+scanLocal(rest[1:])], ".")
		l.kind, n = atToken, 1+len(l.text)
	case scanIRI(rest) > 0:
		n = scanIRI(rest)
		l.kind, l.text = nameToken, rest[1:n-1]
	default:
		for _, sign := range signs {
			if strings.HasPrefix(rest, sign[0]) {
				l.kind, l.text, n = signToken, sign[1], len(sign[0])
				break
			}
		}
		if n == 0 {
			r, _ := utf8.DecodeRuneInString(rest)
			l.failf("unexpected %q; a name with such characters needs 'single quotes'", r)
		}
	}
	if l.text == "" {
		l.text = rest[:n]
	}
	l.at += n
	l.end = l.at
}

func (l *lexer) skipSpace() {
	for l.at < len(l.source) {
		rest := l.source[l.at:]
		r, n := utf8.DecodeRuneInString(rest)
		switch {
		case r == '\n' || r == '\r' && !strings.HasPrefix(rest, "\r\n"):
			l.line, l.lineStart = l.line+1, l.at+1
		case unicode.IsSpace(r) || r == '\ufeff':
		case r == '%':
			if n = strings.IndexAny(rest, "\r\n"); n < 0 {
				n = len(rest)
			}
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			n = strings.Index(rest[2:], "*/") + 4
			l.line += strings.Count(rest[:n], "\n")
		default:
			return
		}
		l.at += n
	}
}

func (l *lexer) quoted(source string) {
	quote, rest := source[0], source[1:]
	var text strings.Builder
	for {
		n := strings.IndexAny(rest, string(quote)+"\\\n")
		if n < 0 || rest[n] == '\n' {
			l.failf("the quote %c is not closed on its line", quote)
		}
		text.WriteString(rest[:n])
		if rest = rest[n:]; rest[0] == quote {
			break
		}
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			l.failf(`unknown escape in quotes; write a backslash as \\`)
		}
		text.WriteRune(r)
		rest = tail
	}
	if l.kind, l.text = nameToken, text.String(); quote == '"' {
		l.kind = stringToken
	}
	l.at += len(source) - len(rest) + 1
	l.end = l.at
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func startsVariable(r rune) bool { return r == '_' || r == '?' || unicode.IsUpper(r) }

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isKeyword(word string) bool {
	switch word {
	case "not", "NOT", "AND", "mod", "div", "is", "PREFIX":
		return true
	}
	return false
}

// The scan functions return the length of what they find at the start of s, or 0.

func scanWord(s string) int {
	for i, r := range s {
		if !inWord(r) || i == 0 && isDigit(s[0]) {
			return i
		}
	}
	return len(s)
}

// scanLocal finds what follows a prefix: a word that may start with a digit, and have hyphens and single full stops inside.
func scanLocal(s string) (n int) {
	for i, r := range s {
		if inWord(r) {
			n = i + utf8.RuneLen(r)
		} else if r != '-' && (r != '.' || i > n) || i == 0 {
			break
		}
	}
	return n
}

// scanDate finds three runs of digits that are joined by hyphens or by slashes, with a year at one end.
func scanDate(s string) int {
	s = s[:min(len(s), len("2000-01-01"))]
	date := s[:len(s)-len(strings.TrimLeft(s, "0123456789-/"))]
	for _, joint := range []string{"-", "/"} {
		if strings.Count(date, joint) != 2 {
			continue
		}
		if parts := strings.Split(date, joint); !slices.Contains(parts, "") && len(parts[1]) <= 2 && (len(parts[0]) == 4 || len(parts[2]) == 4) {
			return len(date)
		}
	}
	return 0
}

func scanIRI(s string) int {
	if s[0] != '<' {
		return 0
	}
	end := 1 + strings.IndexAny(s[1:], "<> \n")
	if s[end] != '>' || !rdf.IsIRI(s[1:end]) {
		return 0
	}
	return end + 1
}

func scanNumber(s string) (n int, datatype string) {
	digits := func(from int) int {
		for from < len(s) && isDigit(s[from]) {
			from++
		}
		return from
	}
	if n = digits(0); n == 0 {
		return 0, ""
	}
	datatype = rdf.XSD + "integer"
	if n < len(s) && s[n] == '.' && digits(n+1) > n+1 {
		n, datatype = digits(n+1), rdf.XSD+"decimal"
	}
	if n+1 < len(s) && s[n]|0x20 == 'e' {
		from := n + 1
		if s[from] == '+' || s[from] == '-' {
			from++
		}
		if digits(from) > from {
			n, datatype = digits(from), rdf.XSD+"double"
		}
	}
	return n, datatype
}
