package testenv

import (
	"archive/tar"
	"compress/gzip"
	"io"
	"os"
	"path"
	"testing"
)

// Untar returns the members of a .tar.gz under the folder of data sets, by name.
func Untar(t testing.TB, elements ...string) map[string][]byte {
	t.Helper()
	file, err := os.Open(Path(t, elements...))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for members := tar.NewReader(unzipped); ; {
		header, err := members.Next()
		if err == io.EOF {
			return files
		} else if err != nil {
			t.Fatal(err)
		}
		if files[path.Clean(header.Name)], err = io.ReadAll(members); err != nil {
			t.Fatal(err)
		}
	}
}
