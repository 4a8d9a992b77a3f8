// Release builds the archives of the commit that is checked out, and their checksums:
//
//	go run ./internal/release [-out dist] [linux/arm64 ...]
//
// It builds from a fresh clone, so that changes which are not committed stay out. The same commit,
// tags and version of Go give the same bytes.
package main

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/kge/internal/atomicfile"
)

var allTargets = []string{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64"}

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "a new folder for the archives")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = allTargets
	}
	if err := release(*out, targets); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(out string, targets []string) error {
	for _, target := range targets {
		if !slices.Contains(allTargets, target) {
			return fmt.Errorf("%s is none of %s", target, strings.Join(allTargets, ", "))
		}
	}
	if earlier, _ := os.ReadDir(out); len(earlier) > 0 {
		return fmt.Errorf("%s is not empty; choose another folder with -out", out)
	}
	scratch, err := os.MkdirTemp("", "kge-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	source, err := clone(scratch)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, target := range targets {
		name, archive, err := source.pack(target, filepath.Join(scratch, "program"))
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := atomicfile.WriteBytes(filepath.Join(out, name), archive); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return atomicfile.WriteBytes(filepath.Join(out, "SHA256SUMS"), sums.Bytes())
}

// checkout is a clean copy of one commit.
type checkout struct {
	dir       string
	committed time.Time
}

func clone(scratch string) (c checkout, err error) {
	root, err := output(".", nil, "git", "rev-parse", "--show-toplevel")
	if err != nil {
		return c, err
	}
	c.dir = filepath.Join(scratch, "source")
	if _, err := output(".", nil, "git", "clone", "--quiet", "--config", "core.autocrlf=false", "--config", "advice.detachedHead=false", root, c.dir); err != nil {
		return c, err
	}
	date, err := output(c.dir, nil, "git", "log", "-1", "--format=%cI")
	if err != nil {
		return c, err
	}
	c.committed, err = time.Parse(time.RFC3339, date)
	return c, err
}

// pack builds one target at the path program, and returns its archive.
func (c checkout) pack(target, program string) (name string, archive []byte, err error) {
	system, architecture, _ := strings.Cut(target, "/")
	env := []string{
		"GOOS=" + system, "GOARCH=" + architecture, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0",
		"GOFLAGS=-trimpath", "GOWORK=off",
	}
	if _, err := output(c.dir, env, "go", "build", "-buildvcs=true", "-ldflags=-s -w", "-o", program, "./cmd/kge"); err != nil {
		return "", nil, err
	}
	build, err := buildinfo.ReadFile(program)
	if err != nil {
		return "", nil, err
	}
	executable, extension, write := "kge", ".tar.gz", writeTarGz
	if system == "windows" {
		executable, extension, write = "kge.exe", ".zip", writeZip
	}
	files, err := c.documents(env)
	if err != nil {
		return "", nil, err
	}
	code, err := os.ReadFile(program)
	if err != nil {
		return "", nil, err
	}
	files = append(files, file{executable, 0o755, code})
	name = fmt.Sprintf("kge-%s-%s-%s", build.Main.Version, system, architecture)
	archive, err = write(name, files, c.committed.UTC())
	return name + extension, archive, err
}

// output runs a program in dir, with env added to the environment, and returns what it prints.
func output(dir string, env []string, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), env...), os.Stderr
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return strings.TrimSpace(string(text)), nil
}
