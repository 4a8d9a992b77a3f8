package run

import (
	"encoding/json"
	"fmt"
	"iter"

	"example.com/kge/embed"
	"example.com/kge/internal/safetensors"
)

// pieces yields a table's memory without its padding.
func pieces(t *embed.Table) iter.Seq[[]byte] {
	lines := t.Lines()
	if lines.Width == lines.Stride {
		return safetensors.Whole(lines.Data)
	}
	return func(yield func([]byte) bool) {
		for i := 0; i < lines.Len && yield(safetensors.Bytes(lines.Row(i))); i++ {
		}
	}
}

func asArray(t *embed.Table) safetensors.Array {
	return safetensors.Array{Name: t.Name, Type: safetensors.Float32, Shape: t.Shape(), Pieces: pieces(t)}
}

// WriteTables saves tables, and with them a note as JSON.
func (f *Folder) WriteTables(file File, tables []*embed.Table, note any) error {
	text, err := json.Marshal(note)
	if err != nil {
		return err
	}
	var arrays []safetensors.Array
	for _, t := range tables {
		arrays = append(arrays, asArray(t))
	}
	return safetensors.Write(f.Path(file), string(text), arrays...)
}

// ReadTables fills the given tables, which may be none, and the note unless it is nil.
func (f *Folder) ReadTables(file File, tables []*embed.Table, note any) error {
	stored, err := safetensors.Open(f.Path(file))
	if err != nil {
		return err
	}
	defer stored.Close()
	for _, t := range tables {
		if err := stored.Read(asArray(t)); err != nil {
			return err
		}
	}
	if note != nil {
		if err := json.Unmarshal([]byte(stored.Note), note); err != nil {
			return fmt.Errorf("%s is damaged: %w", f.Path(file), err)
		}
	}
	return nil
}
