// Package textfile opens the files that users name.
package textfile

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"

	"example.com/kge/internal/ingest"
)

// Read calls use with a file's text, decompressed and in UTF-8, and makes any error name the file.
func Read(path string, use func(*bufio.Reader) error) (err error) {
	defer func() { err = ingest.InFile(path, err) }()
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("this is a folder; name the files in it")
	case info.Mode().IsRegular() && info.Size() < 4 && ingest.UncompressedName(path) != filepath.Base(path):
		return errors.New("the file is cut short; copy or download it again")
	}
	text, err := ingest.Decode(file)
	if err != nil {
		return err
	}
	return use(text)
}

// SizeHint returns the size of a file as it is stored, or 0 if that is not known.
func SizeHint(path string) int {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return int(info.Size())
}
