package safetensors

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestNoFlippedBitPasses(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	arrays := func() []Array {
		return []Array{{"none", Uint8, []int{0}, Whole([]byte{})}, {"some", Float32, []int{1, 2}, Whole([]float32{1, 2})}}
	}
	read := func() error {
		f, err := Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		for _, a := range arrays() {
			if err := f.Read(a); err != nil {
				return err
			}
		}
		return nil
	}
	if err := Write(path, "a note", arrays()...); err != nil || read() != nil {
		t.Fatal(err, read())
	}
	whole, _ := os.ReadFile(path)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for bit := range 8 * len(whole) {
		damaged := slices.Clone(whole)
		damaged[bit/8] ^= 1 << (bit % 8)
		if _, err := file.WriteAt(damaged, 0); err != nil {
			t.Fatal(err)
		}
		if err := read(); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("with bit %d of byte %d flipped, got %v", bit%8, bit/8, err)
		}
	}
}
