// Package safetensors streams arrays to and from files in the safetensors format: the length of a
// JSON header, the header, and the arrays' little-endian bytes. The header's metadata holds a
// CRC-32C of each array and of a note, so a damaged file is never taken for a whole one.
package safetensors

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"
	"unsafe"

	"example.com/kge/internal/atomicfile"
)

// Type is the type of an array's elements.
type Type string

// The types that kge stores.
const (
	Float32 Type = "F32"
	Uint32  Type = "U32"
	Uint8   Type = "U8"
)

// Array is memory to be written, or to be read into.
type Array struct {
	Name  string
	Type  Type
	Shape []int
	// Pieces yields that memory in order.
	Pieces iter.Seq[[]byte]
}

// Bytes views a slice of numbers, or of structs of them, as memory.
func Bytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

// Whole is [Array.Pieces] for one slice.
func Whole[T any](values []T) iter.Seq[[]byte] { return slices.Values([][]byte{Bytes(values)}) }

type entry struct {
	Type    Type     `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

const metadataKey, noteKey, sumPrefix = "__metadata__", "note", "crc32c."

func checksum(pieces iter.Seq[[]byte]) (text string, size int64) {
	table, sum := crc32.MakeTable(crc32.Castagnoli), uint32(0)
	for piece := range pieces {
		sum, size = crc32.Update(sum, table, piece), size+int64(len(piece))
	}
	return strconv.FormatUint(uint64(sum), 16), size
}

// Write saves arrays, and a note of any text, as a file that appears whole or not at all.
func Write(path, note string, arrays ...Array) error {
	metadata := map[string]string{noteKey: note}
	metadata[noteKey+".crc32c"], _ = checksum(Whole([]byte(note)))
	header, offset := map[string]any{metadataKey: metadata}, int64(0)
	for _, a := range arrays {
		sum, size := checksum(a.Pieces)
		metadata[sumPrefix+a.Name], header[a.Name] = sum, entry{a.Type, a.Shape, [2]int64{offset, offset + size}}
		offset += size
	}
	text, err := json.Marshal(header)
	if err != nil {
		return err
	}
	text = append(text, bytes.Repeat([]byte(" "), -len(text)&7)...)
	return atomicfile.Write(path, func(w io.Writer) error {
		w.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(text))))
		w.Write(text)
		for _, a := range arrays {
			for piece := range a.Pieces {
				w.Write(piece)
			}
		}
		return nil
	})
}

// File is open for reading.
type File struct {
	// Note is the text that [Write] was given.
	Note string

	file     *os.File
	start    int64 // of the arrays
	entries  map[string]entry
	metadata map[string]string
}

// Open reads a file's header.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{file: file}
	if err := f.readHeader(); err != nil {
		file.Close()
		return nil, f.damaged("%v", err)
	}
	return f, nil
}

func (f *File) readHeader() error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	var length uint64
	if err := binary.Read(f.file, binary.LittleEndian, &length); err != nil || length > uint64(info.Size()-8) {
		return fmt.Errorf("its header is cut short")
	}
	var header map[string]json.RawMessage
	decoder := json.NewDecoder(io.LimitReader(f.file, int64(length)))
	if err := decoder.Decode(&header); err != nil {
		return err
	}
	altered := errors.New("its header has been altered")
	if _, err := decoder.Token(); err != io.EOF {
		return altered
	}
	if err := json.Unmarshal(header[metadataKey], &f.metadata); err != nil {
		return err
	}
	delete(header, metadataKey)
	f.Note, f.start, f.entries = f.metadata[noteKey], 8+int64(length), map[string]entry{}
	if sum, _ := checksum(Whole([]byte(f.Note))); sum != f.metadata[noteKey+".crc32c"] {
		return altered
	}
	end := f.start
	for name, text := range header {
		var e entry
		if err := json.Unmarshal(text, &e); err != nil {
			return err
		}
		if plain, _ := json.Marshal(e); !bytes.Equal(plain, text) || f.metadata[sumPrefix+name] == "" {
			return altered
		}
		if e.Offsets[0] < 0 || e.Offsets[0] > e.Offsets[1] || e.Offsets[1] > info.Size()-f.start {
			return fmt.Errorf("%s is cut short", name)
		}
		f.entries[name], end = e, end+e.Offsets[1]-e.Offsets[0]
	}
	if _, noted := f.metadata[noteKey]; !noted || end != info.Size() {
		return errors.New("its header does not fit its length")
	}
	return nil
}

func (f *File) damaged(format string, args ...any) error {
	return fmt.Errorf("%s is damaged: %s", f.file.Name(), fmt.Sprintf(format, args...))
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }

// Size returns the bytes of an array, which the file is known to hold, or 0 if there is none.
func (f *File) Size(name string) int {
	return int(f.entries[name].Offsets[1] - f.entries[name].Offsets[0])
}

// Read fills an array's memory. The file must hold it with the same type and shape.
func (f *File) Read(a Array) error {
	e, ok := f.entries[a.Name]
	if !ok || e.Type != a.Type || !slices.Equal(e.Shape, a.Shape) {
		return fmt.Errorf("%s holds %s as %s %v, where the run's settings and data need %s %v", f.file.Name(), a.Name, e.Type, e.Shape, a.Type, a.Shape)
	}
	hash := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	section := io.NewSectionReader(f.file, f.start+e.Offsets[0], e.Offsets[1]-e.Offsets[0])
	reader := bufio.NewReaderSize(io.TeeReader(section, hash), 1<<16)
	for piece := range a.Pieces {
		if _, err := io.ReadFull(reader, piece); err != nil {
			return f.damaged("%s: %v", a.Name, err)
		}
	}
	if strconv.FormatUint(uint64(hash.Sum32()), 16) != f.metadata[sumPrefix+a.Name] {
		return f.damaged("the checksum of %s is wrong", a.Name)
	}
	return nil
}
