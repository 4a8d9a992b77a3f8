package rdf

import (
	"strings"
	"unicode/utf8"

	"example.com/kge/internal/xmlname"
)

// Classes of ASCII bytes. Other bytes are in none, so that scanning loops stop to decode them.
const (
	letter = 1 << iota
	digit
	inIRI
	inString // needs no look in a quoted string
	inName   // PN_CHARS in Turtle's grammar
)

var classes = func() (table [256]uint8) {
	for c := range byte(utf8.RuneSelf) {
		switch {
		case 'a' <= c|0x20 && c|0x20 <= 'z':
			table[c] = letter | inName
		case '0' <= c && c <= '9':
			table[c] = digit | inName
		case c == '_' || c == '-':
			table[c] = inName
		}
		if c > ' ' && strings.IndexByte("<>\"{}|^`\\", c) < 0 {
			table[c] |= inIRI
		}
		if strings.IndexByte("\"'\\\n\r", c) < 0 {
			table[c] |= inString
		}
	}
	return table
}()

// skipClass returns the offset of the first byte from i on that is not in the class.
func skipClass(text []byte, i int, class uint8) int {
	for ; i+8 <= len(text); i += 8 {
		b := text[i : i+8 : i+8]
		if classes[b[0]]&classes[b[1]]&classes[b[2]]&classes[b[3]]&classes[b[4]]&classes[b[5]]&classes[b[6]]&classes[b[7]]&class == 0 {
			break
		}
	}
	for i < len(text) && classes[text[i]]&class != 0 {
		i++
	}
	return i
}

// startsLabel reports whether a blank node's label, or a local name, may start with r.
func startsLabel(r rune) bool { return xmlname.IsLetter(r) || r == '_' || '0' <= r && r <= '9' }

// languageLength returns the length of the language tag that text starts with, or 0.
func languageLength(text []byte) int {
	n := skipClass(text, 0, letter)
	for n > 0 && n+1 < len(text) && text[n] == '-' && classes[text[n+1]]&(letter|digit) != 0 {
		for n++; n < len(text) && classes[text[n]]&(letter|digit) != 0; {
			n++
		}
	}
	return n
}
