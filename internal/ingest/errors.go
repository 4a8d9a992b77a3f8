package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
)

// SyntaxError is a fault at one place in a file.
type SyntaxError struct {
	File         string
	Line, Column int // from 1; Column is 0 where it is not known
	Message      string
}

func (e *SyntaxError) Error() string {
	switch {
	case e.File == "" && e.Column == 0:
		return fmt.Sprintf("line %d: %s", e.Line, e.Message)
	case e.File == "":
		return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
	case e.Column == 0:
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Faultf returns a syntax error whose place the caller fills in.
func Faultf(format string, args ...any) *SyntaxError {
	return &SyntaxError{Message: fmt.Sprintf(format, args...)}
}

// InFile makes an error name the file that it came from.
func InFile(name string, err error) error {
	if fault, ok := errors.AsType[*SyntaxError](err); ok {
		fault.File = name
		return err
	}
	if err == nil || name == "" || err == context.Canceled {
		return err
	}
	if cause, ok := err.(*fs.PathError); ok {
		err = cause.Err
	}
	if err == io.ErrUnexpectedEOF {
		return fmt.Errorf("%s is cut short; copy or download it again (%w)", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Skipped records the bad lines that a reader passed over.
type Skipped struct {
	Count int
	First []*SyntaxError // up to ten
}

func (s *Skipped) add(count int, faults ...*SyntaxError) {
	s.Count += count
	s.First = append(s.First, faults[:min(len(faults), 10-len(s.First))]...)
}

// Note returns a sentence on what was skipped, which must be something.
func (s Skipped) Note() string {
	if s.Count == 1 {
		return "skipped 1 bad line: " + s.First[0].Error()
	}
	var lines []string
	for _, fault := range s.First {
		lines = append(lines, strconv.Itoa(fault.Line))
	}
	if s.Count > len(lines) {
		lines = append(lines, "…")
	}
	return fmt.Sprintf("skipped %d bad lines (%s); the first is %v", s.Count, strings.Join(lines, ", "), s.First[0])
}

// Excerpt quotes the start of some text for a message.
func Excerpt[T string | []byte](text T) string {
	const most = 60
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(string(text[:most]), "") + "…")
	}
	return strconv.Quote(string(text))
}
