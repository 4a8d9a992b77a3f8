package datasets

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

var toyFiles = []string{"toy/toy-1-train.txt", "a\tr\tb\r\nb\tr\tc\r\n", "toy/toy-1-valid.txt", "a\tr\tc\r\n", "toy/toy-1-test.txt", "c\tr\ta\r\n", "toy/README", "?"}

// toy is a benchmark whose addresses have no host, so that only a mirror can serve it.
func toy(t *testing.T) Benchmark {
	d := mustLoad(t, writeFiles(t, "train", toyFiles[1], "valid", toyFiles[3], "test", toyFiles[5]), Options{})
	return Benchmark{Name: "toy", Train: 2, Valid: 1, Test: 1, digest: splitsDigest(&d.Splits), downloads: [][]string{{"/toy.tar.gz"}, {"/toy.zip"}}}
}

func tarred(files ...string) string {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for file := range slices.Chunk(files, 2) {
		w.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1]))})
		w.Write([]byte(file[1]))
	}
	w.Close()
	return gzipped(archive.String())
}

func zipped(files ...string) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for file := range slices.Chunk(files, 2) {
		member, _ := w.Create(file[0])
		member.Write([]byte(file[1]))
	}
	w.Close()
	return archive.String()
}

// mirror points downloads at a local server and at an empty cache, which it returns.
func mirror(t *testing.T, handler http.HandlerFunc) (cache string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	cache = filepath.Join(t.TempDir(), "cache")
	t.Setenv(MirrorVariable, server.URL)
	t.Setenv(CacheVariable, cache)
	return cache
}

func serve(path, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != path {
			http.NotFound(w, r)
			return
		}
		w.Write([]byte(content))
	}
}

func TestDownload(t *testing.T) {
	for path, content := range map[string]string{"/toy/toy.tar.gz": tarred(toyFiles...), "/toy/toy.zip": zipped(toyFiles...)} {
		cache := mirror(t, serve(path, content))
		var last [2]int64
		folder, err := toy(t).Get(t.Context(), func(_ string, done, total int64) { last = [2]int64{done, total} })
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, "folder", folder, filepath.Join(cache, "toy"))
		wantEqual(t, "progress", last, [2]int64{int64(len(content)), int64(len(content))})
		t.Setenv(MirrorVariable, "off")
		if _, err := toy(t).Get(t.Context(), nil); err != nil {
			t.Errorf("the cache is not used: %v", err)
		}
	}
}

func TestFailedDownloadLeavesNothing(t *testing.T) {
	whole := tarred(toyFiles...)
	for want, handler := range map[string]http.HandlerFunc{
		"404": http.NotFound,
		"broke off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(whole)))
			w.Write([]byte(whole[:len(whole)/2]))
		},
		"unexpected EOF":            serve("/toy/toy.tar.gz", whole[:len(whole)/2]),
		"its digest is":             serve("/toy/toy.tar.gz", tarred(append(toyFiles[:5:5], "c\tr\tb\n")...)),
		`"../train.txt", which`:     serve("/toy/toy.tar.gz", tarred(append(slices.Clone(toyFiles), "../train.txt", "x")...)),
		`"../../escaped.txt", whic`: serve("/toy/toy.zip", zipped(append(slices.Clone(toyFiles), "../../escaped.txt", "x")...)),
	} {
		cache := mirror(t, handler)
		_, err := toy(t).Get(t.Context(), nil)
		wantError(t, err, want, "Put its train, valid and test files", filepath.Join(cache, "toy"))
		inside, _ := filepath.Glob(filepath.Join(cache, "*"))
		beside, _ := filepath.Glob(filepath.Join(cache, "..", "*"))
		if len(inside) != 1 || !strings.HasSuffix(inside[0], ".lock") || len(beside) != 1 {
			t.Errorf("%s: left %v and %v", want, inside, beside)
		}
	}
}

func TestInterruptedDownload(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	mirror(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	_, err := toy(t).Get(ctx, nil)
	wantEqual(t, "error", err, context.Canceled)
}

func TestTwoProcessesDownloadOnce(t *testing.T) {
	if address := os.Getenv("TOY_MIRROR"); address != "" { // this is one of the two
		t.Setenv(MirrorVariable, address)
		folder, err := toy(t).Get(t.Context(), nil)
		if err != nil || toy(t).verify(t.Context(), folder) != nil {
			t.Fatalf("got %s, %v", folder, err)
		}
		return
	}
	var requests atomic.Int32
	mirror(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		time.Sleep(200 * time.Millisecond) // for the other to arrive
		w.Write([]byte(tarred(toyFiles...)))
	})
	t.Setenv("TOY_MIRROR", os.Getenv(MirrorVariable))
	failures := make(chan error)
	for range 2 {
		go func() { failures <- exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$").Run() }()
	}
	for range 2 {
		wantEqual(t, "error", <-failures, nil)
	}
	wantEqual(t, "requests", requests.Load(), 1)
}

func TestWhereANameIsLookedUp(t *testing.T) {
	own, cache := t.TempDir(), t.TempDir()
	for _, folder := range []string{filepath.Join(own, "FB15k237"), filepath.Join(cache, "fb15k-237")} {
		if err := os.Rename(writeFiles(t, "train", toyFiles[1], "valid", toyFiles[3], "test", toyFiles[5]), folder); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv(CacheVariable, cache)
	_, err := Load(t.Context(), "fb15k-237", Options{})
	wantError(t, err, "does not hold the published fb15k-237")
	_, err = Load(t.Context(), "wn18", Options{})
	wantError(t, err, "forbids downloads", filepath.Join(cache, "wn18"), DataVariable)

	t.Setenv(DataVariable, "missing"+string(filepath.ListSeparator)+own)
	wantNote(t, mustLoad(t, "fb15k-237", Options{}).Notes, "FB15k237 differs from the published")
}
