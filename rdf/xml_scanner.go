package rdf

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"example.com/kge/internal/ingest"
)

// xmlScanner cuts XML into pieces: a run of text, or one tag, comment or declaration. Package
// encoding/xml is several times slower, knows no limits or DOCTYPE, and leaves line breaks in attributes.
type xmlScanner struct {
	in      io.Reader
	buffer  []byte
	at, end int   // the present piece
	ended   error // what the reader ended with
	// What was dropped from the buffer: bytes, lines, and characters of the last line.
	dropped, lines, columns int
}

var declaredEncoding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*<\?xml\s[^>]*encoding\s*=\s*["']([^"']*)`)
})

// decodeXML returns a document as UTF-8, if it declares another encoding.
func decodeXML(in *bufio.Reader) (io.Reader, error) {
	start, err := ingest.Peek(in, 256)
	match := declaredEncoding().FindSubmatch(start)
	// A declaration of UTF-16 could not have been read if that had not been decoded already.
	if match == nil || strings.HasPrefix(strings.ToLower(string(match[1])), "utf") {
		return in, err
	}
	encoding, err := htmlindex.Get(string(match[1]))
	if err != nil {
		return nil, &SyntaxError{Line: 1, Message: "the encoding " + ingest.Excerpt(match[1]) + " is unknown; save the file as UTF-8"}
	}
	return encoding.NewDecoder().Reader(in), nil
}

// located gives a fault the place of the present piece.
func (s *xmlScanner) located(fault *SyntaxError) error {
	if fault == nil {
		return nil
	}
	piece := s.buffer[s.at:s.end]
	lines, columns := s.position(s.end - len(bytes.TrimLeft(piece, xmlSpace)))
	fault.Line, fault.Column = lines+1, columns+1
	return fault
}

func (s *xmlScanner) faultf(format string, args ...any) error {
	return s.located(ingest.Faultf(format, args...))
}

// position counts the lines and the characters of the last line that stand before an offset.
func (s *xmlScanner) position(offset int) (lines, columns int) {
	before := s.buffer[:offset]
	if lines = bytes.Count(before, []byte("\n")); lines == 0 {
		return s.lines, s.columns + utf8.RuneCount(before)
	}
	return s.lines + lines, utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
}

// piece returns the next piece, which lasts until the next call, or [io.EOF].
func (s *xmlScanner) piece() ([]byte, error) {
	for s.at = s.end; ; s.fill() {
		rest := s.buffer[s.at:]
		length := pieceLength(rest)
		if length < 0 && s.ended == io.EOF && len(rest) > 0 {
			if length = len(rest); rest[0] == '<' {
				return nil, s.faultf("the file ends inside %s; is it cut short?", ingest.Excerpt(rest))
			}
		}
		switch {
		case length >= 0:
			if s.end = s.at + length; !utf8.Valid(rest[:length]) {
				return nil, s.faultf(`this is not UTF-8; declare the encoding, as in <?xml version="1.0" encoding="ISO-8859-1"?>`)
			}
			return rest[:length], nil
		case s.ended != nil:
			return nil, s.ended
		case len(rest) > MaxToken:
			return nil, s.faultf("%s", ingest.TooLong("a tag or text"))
		}
	}
}

// fill drops what is done with, and at least doubles the rest, so that a long piece is scanned few times.
func (s *xmlScanner) fill() {
	s.lines, s.columns = s.position(s.at)
	s.dropped += s.at
	s.buffer = s.buffer[:copy(s.buffer, s.buffer[s.at:])]
	s.at, s.end = 0, 0
	more := min(max(len(s.buffer), 64<<10), MaxToken+1-len(s.buffer))
	s.buffer, s.ended = ingest.Fill(s.in, s.buffer, more)
}

// pieceLength returns the length of the piece that text starts with, or -1 if more must be read.
func pieceLength(text []byte) int {
	switch {
	case len(text) < 2:
		return -1
	case text[0] != '<':
		return bytes.IndexByte(text, '<')
	case text[1] == '?':
		return after(text, 2, "?>")
	case text[1] != '!':
		return tagLength(text)
	case bytes.HasPrefix(text, []byte("<!--")):
		return after(text, 4, "-->")
	case bytes.HasPrefix(text, []byte("<![CDATA[")):
		return after(text, 9, "]]>")
	}
	return doctypeLength(text)
}

// after returns the offset after the first mark from an offset on, or -1.
func after(text []byte, from int, mark string) int {
	if i := bytes.Index(text[from:], []byte(mark)); i >= 0 {
		return from + i + len(mark)
	}
	return -1
}

func tagLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch c := text[i]; c {
		case '>':
			return i + 1
		case '"', '\'':
			n := bytes.IndexByte(text[i+1:], c)
			if n < 0 {
				return -1
			}
			i += n + 1
		}
	}
	return -1
}

// doctypeLength is tagLength for a tag that may hold declarations and comments.
func doctypeLength(text []byte) int {
	for i, open := 1, 1; 0 < i && i < len(text); {
		switch c := text[i]; {
		case c == '"' || c == '\'':
			i = after(text, i+1, string(c))
		case bytes.HasPrefix(text[i:], []byte("<!--")):
			i = after(text, i+4, "-->")
		case c == '>' && open == 1:
			return i + 1
		default:
			if i++; c == '<' {
				open++
			} else if c == '>' {
				open--
			}
		}
	}
	return -1
}
