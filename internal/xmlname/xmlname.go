// Package xmlname holds the characters of names in XML 1.0, which Turtle's grammar and XML Schema's datatypes share.
package xmlname

import "strings"

// IsLetter reports whether r may start a name, and is neither an underscore nor a colon: PN_CHARS_BASE in Turtle.
func IsLetter(r rune) bool {
	if r < 0xC0 {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return r <= 0x2FF && r != 0xD7 && r != 0xF7 || 0x370 <= r && r <= 0x1FFF && r != 0x37E ||
		r == 0x200C || r == 0x200D || 0x2070 <= r && r <= 0x218F || 0x2C00 <= r && r <= 0x2FEF ||
		0x3001 <= r && r <= 0xD7FF || 0xF900 <= r && r <= 0xFDCF || 0xFDF0 <= r && r <= 0xFFFD ||
		0x10000 <= r && r <= 0xEFFFF
}

// Continues reports whether r may stand inside a name, and is neither a full stop nor a colon: PN_CHARS in Turtle.
func Continues(r rune) bool {
	return IsLetter(r) || '0' <= r && r <= '9' || r == '_' || r == '-' ||
		r == 0xB7 || 0x300 <= r && r <= 0x36F || r == 0x203F || r == 0x2040
}

// IsLocal reports whether text is a name without a colon: an NCName.
func IsLocal(text string) bool {
	for i, r := range text {
		if !IsLetter(r) && r != '_' && (i == 0 || !Continues(r) && r != '.') {
			return false
		}
	}
	return text != ""
}

// IsName reports whether text is a name.
func IsName(text string) bool { return IsLocal(strings.ReplaceAll(text, ":", "_")) }

// IsToken reports whether text could be the end of a name: an Nmtoken.
func IsToken(text string) bool { return text != "" && IsName("_"+text) }
