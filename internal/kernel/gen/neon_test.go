package main

import (
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// TestEncodings has GNU's disassembler confirm that each WORD is the instruction that its comment names.
func TestEncodings(t *testing.T) {
	objdump, err := exec.LookPath("aarch64-linux-gnu-objdump")
	if err != nil {
		t.Skip(err)
	}
	assembly, err := arm64(new(stubs))
	if err != nil {
		t.Fatal(err)
	}
	words := regexp.MustCompile(`WORD \$0x(\w+) // (.*)`).FindAllStringSubmatch(assembly, -1)
	var code []byte
	for _, word := range words {
		bits, _ := strconv.ParseUint(word[1], 16, 32)
		code = binary.LittleEndian.AppendUint32(code, uint32(bits))
	}
	path := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(path, code, 0o666); err != nil {
		t.Fatal(err)
	}
	listing, err := exec.Command(objdump, "-D", "-b", "binary", "-m", "aarch64", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	lines := regexp.MustCompile(`:\t\w{8} \t(.*)`).FindAllStringSubmatch(string(listing), -1)
	if len(lines) != len(words) || len(words) == 0 {
		t.Fatalf("%d words, and %d instructions", len(words), len(lines))
	}
	for i, word := range words {
		if got := strings.Join(strings.Fields(lines[i][1]), " "); got != word[2] {
			t.Fatalf("%s is %s, not %s", word[1], got, word[2])
		}
	}
}
