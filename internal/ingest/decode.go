// Package ingest is what the readers of RDF and of tables share: it turns bytes into blocks of
// lines, runs a parser over them on several threads, and interns what it finds in the order of the file.
package ingest

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

// SampleSize is how far a reader from [Decode] can peek.
const SampleSize = 64 << 10

// Decode returns r as text: decompressed, without a byte-order mark, and as UTF-8 if it was UTF-16.
func Decode(r io.Reader) (*bufio.Reader, error) {
	in := bufio.NewReaderSize(r, SampleSize)
	start, err := Peek(in, 10)
	if err != nil {
		return nil, err
	}
	if r, err = decompress(in, start); err != nil {
		return nil, err
	}
	in = bufio.NewReaderSize(r, SampleSize)
	start, err = Peek(in, 3)
	switch {
	case err != nil:
		return nil, err
	case hasPrefix(start, "\xef\xbb\xbf"):
		_, err = in.Discard(3)
	case hasPrefix(start, "\xff\xfe"), hasPrefix(start, "\xfe\xff"):
		utf16 := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
		in = bufio.NewReaderSize(utf16.NewDecoder().Reader(in), SampleSize)
	}
	return in, err
}

func decompress(in *bufio.Reader, start []byte) (io.Reader, error) {
	switch {
	case hasPrefix(start, "\x1f\x8b"):
		return gzip.NewReader(in)
	case hasPrefix(start, "\x28\xb5\x2f\xfd"), hasPrefix(start, "\x50\x2a\x4d\x18"):
		// With a concurrency of 1, the decoder starts no goroutine and needs no closing.
		return zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
	case hasPrefix(start, "BZh") && len(start) == 10 && (hasPrefix(start[4:], "1AY&SY") || start[4] == 0x17):
		return bzip2.NewReader(in), nil
	}
	return in, nil
}

func hasPrefix(b []byte, prefix string) bool { return bytes.HasPrefix(b, []byte(prefix)) }

// Peek returns the next n bytes, or all that are left.
func Peek(in *bufio.Reader, n int) ([]byte, error) {
	start, err := in.Peek(n)
	if err == io.EOF {
		err = nil
	}
	return start, err
}

// UncompressedName returns the name of a file without its folder and any suffix of compression.
func UncompressedName(path string) string {
	name := filepath.Base(path)
	switch suffix := filepath.Ext(name); strings.ToLower(suffix) {
	case ".gz", ".zst", ".zstd", ".bz2":
		return strings.TrimSuffix(name, suffix)
	}
	return name
}
