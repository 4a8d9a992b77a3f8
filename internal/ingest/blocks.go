package ingest

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"example.com/kge/internal/grow"
)

// MaxToken is the most bytes that a line or a term may have.
const MaxToken = 128 << 20

// TooLong is the message for input past [MaxToken].
func TooLong(what string) string {
	return fmt.Sprintf("%s is longer than the limit of %d MB", what, MaxToken>>20)
}

// blockSize fits a core's cache, with the terms that come out of it.
const blockSize = 256 << 10

// Block is a run of whole lines.
type Block struct {
	Text []byte
	Line int  // the number of the first
	End  byte // what ends a line: '\n', or '\r' where there is no '\n'

	// Position counts on from the start of the line that it was last asked about.
	counted, linesCounted int
}

// Position returns the line and the column of an offset in the text.
func (b *Block) Position(offset int) (line, column int) {
	if offset < b.counted {
		b.counted, b.linesCounted = 0, 0
	}
	between := b.Text[b.counted:offset]
	b.linesCounted += bytes.Count(between, []byte{b.End})
	b.counted += bytes.LastIndexByte(between, b.End) + 1
	return b.Line + b.linesCounted, utf8.RuneCount(b.Text[b.counted:offset]) + 1
}

// Blocks cuts text into blocks. Where it cuts depends on the text alone.
type Blocks struct {
	in    io.Reader
	lines int    // handed out so far
	rest  []byte // the start of the next block
	err   error  // what the reader ended with
}

// NewBlocks starts at the next byte of in, on line 1.
func NewBlocks(in io.Reader) *Blocks { return &Blocks{in: in} }

// Next puts the next block in b, whose memory it reuses. After the last it returns [io.EOF] and
// leaves b as it is. Text that a read error cuts short is never handed out.
func (s *Blocks) Next(b *Block) error {
	text := append(b.Text[:0], s.rest...)
	cut, end := 0, byte('\n')
	for cut == 0 {
		if len(text) > MaxToken {
			return &SyntaxError{Line: s.lines + 1, Message: TooLong("the line")}
		}
		searched := max(len(text)-1, 0)
		if s.err == nil {
			text, s.err = Fill(s.in, text, blockSize)
		}
		if s.err != nil && (s.err != io.EOF || len(text) == 0) {
			return s.err
		}
		fresh := text[searched:]
		if bytes.IndexByte(fresh, '\n') >= 0 {
			cut = searched + bytes.LastIndexByte(fresh, '\n') + 1
		} else if fresh = fresh[:len(fresh)-1]; bytes.IndexByte(fresh, '\r') >= 0 { // a last '\r' may be half of "\r\n"
			cut, end = searched+bytes.LastIndexByte(fresh, '\r')+1, '\r'
		}
		if s.err == io.EOF {
			cut = len(text)
		}
	}
	s.rest = append(s.rest[:0], text[cut:]...)
	*b = Block{Text: text[:cut], Line: s.lines + 1, End: end}
	s.lines += bytes.Count(b.Text, []byte{end})
	return nil
}

// Fill appends n bytes to text, or fewer with the reader's own error. It is not [io.ReadFull],
// which reports a short last read just as gzip reports a truncated file.
func Fill(in io.Reader, text []byte, n int) (_ []byte, err error) {
	text = grow.By(text, n)
	for want := len(text) + n; len(text) < want && err == nil; {
		n, err = in.Read(text[len(text):want])
		text = text[:len(text)+n]
	}
	return text, err
}

// EachBlock calls visit with each block of a text in turn, in memory that the next one reuses.
func EachBlock(in io.Reader, visit func(*Block) error) error {
	var block Block
	for blocks := NewBlocks(in); ; {
		if err := blocks.Next(&block); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(&block); err != nil {
			return err
		}
	}
}
