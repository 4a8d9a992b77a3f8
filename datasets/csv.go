package datasets

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"

	"example.com/kge/internal/ingest"
)

// parseCSV reads a table whose fields may be in quotes, and so may span lines.
func (s *shape) parseCSV(feed *ingest.Feed, in io.Reader, skipBad bool) error {
	text := &csvText{blocks: ingest.NewBlocks(in), skip: s.preamble}
	records := s.csvReader(text)
	var fields [][]byte
	for {
		text.recordSize = 0
		record, err := records.Read()
		mark := feed.Mark()
		fields = asFields(fields[:0], record)
		var fault *ingest.SyntaxError
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			fault = ingest.Faultf(`a quote is out of place; a field that holds one must be in quotes, with its own doubled, as in "5"" disk"`)
			if fault.Line = s.preamble + bad.StartLine; bad.Line > bad.StartLine {
				fault.Message = "a quote that opens in this row is not closed in it"
				return fault // skipping it would lose the rows that it swallowed
			}
		} else if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		} else if fault = s.addRow(feed.Batch, fields); fault != nil {
			line, _ := records.FieldPos(0)
			fault.Line = s.preamble + line
		}
		if fault != nil {
			if !skipBad {
				return fault
			}
			feed.Skip(mark, fault)
		}
		if err := feed.Pause(); err != nil {
			return err
		}
	}
}

// csvText is what encoding/csv reads: lines that end in '\n', without the preamble, and within the limit.
type csvText struct {
	blocks     *ingest.Blocks
	block      ingest.Block
	unread     []byte
	skip       int // lines
	recordSize int
}

func (t *csvText) Read(p []byte) (int, error) {
	for len(t.unread) == 0 {
		if err := t.blocks.Next(&t.block); err != nil {
			return 0, err
		}
		if t.unread = t.block.Text; t.block.End == '\r' {
			t.unread = bytes.ReplaceAll(t.unread, []byte("\r"), []byte("\n"))
		}
		for ; t.skip > 0 && len(t.unread) > 0; t.skip-- {
			_, t.unread, _ = bytes.Cut(t.unread, []byte("\n"))
		}
	}
	n := copy(p, t.unread)
	t.unread = t.unread[n:]
	if t.recordSize += n; t.recordSize > ingest.MaxToken {
		return 0, &ingest.SyntaxError{Line: t.block.Line, Message: ingest.TooLong("a quoted field that reaches this line")}
	}
	return n, nil
}
