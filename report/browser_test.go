package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"example.com/kge/bench/grid"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/run"
)

// hostile is in the labels of an entity, a relation, a row and the title.
const hostile = `</title></svg></script><img src=x onerror=alert(1)>&amp;'`

// smallGrid runs a grid on a ring of entities, with rules and without, and with one run that fails.
func smallGrid(t *testing.T) (*grid.Folder, *grid.Results) {
	const n = 50
	dir, facts := t.TempDir(), ""
	name := func(kind string, i int) string {
		if i == 1 {
			return hostile
		}
		if kind == "plus" && i == 3 {
			return strings.Repeat("/a_long/path", 30)
		}
		return fmt.Sprint(kind, i)
	}
	for i := range 4*n - 30 {
		facts += fmt.Sprintf("%s\t%s\t%s\n", name("e", i%n), name("plus", 1+i/n), name("e", (i+1+i/n)%n))
	}
	for file, text := range map[string]string{"ring.tsv": facts, "back.dl": "minus2(Y, X) :- plus2(X, Y)."} {
		must(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666))
	}
	g, err := grid.Parse(filepath.Join(dir, "g.toml"), fmt.Appendf(nil,
		"title = %q\ndata = 'ring.tsv'\ndim = 8\nepochs = 6\nvalidate-every = 2\nseed = [1, 2]\n"+
			"[[block]]\nrules = 'back.dl'\n[[block]]\nmodel = 'transr'\nlabel = %[1]q\n[[block]]\ndata = 'no/such'", hostile))
	must(t, err)
	folder, err := g.Plan(t.Context(), filepath.Join(dir, "out"), grid.Options{})
	must(t, err)
	must(t, folder.Run(t.Context(), grid.Options{}))
	must(t, folder.Close())
	results, err := folder.Results()
	must(t, err)
	return folder, results
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startChromium(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.WindowSize(1200, 900)}
	for _, flag := range []string{"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

func evaluate[Value any](browser context.Context, t *testing.T, expression string) Value {
	t.Helper()
	value, err := chromedp.Run(browser, chromedp.Evaluate[Value](expression))
	must(t, err)
	return value
}

func texts(browser context.Context, t *testing.T, selector string) []string {
	t.Helper()
	return evaluate[[]string](browser, t, fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent)", selector))
}

func TestInChromium(t *testing.T) {
	browser := startChromium(t)
	folder, results := smallGrid(t)
	var requests sync.Map
	must(t, chromedp.Do(browser))
	must(t, chromedp.Listen(browser, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok && !strings.HasPrefix(sent.Request.URL, "data:") {
			requests.Store(sent.Request.URL, true)
		}
	}))
	open := func(t *testing.T, dir string, charts int) {
		page, err := New(t.Context(), dir, Options{})
		must(t, err)
		path := filepath.Join(t.TempDir(), "page.html")
		must(t, atomicfile.Write(path, page.Write))
		address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
		must(t, chromedp.Do(browser, chromedp.Navigate(address)))
		_, seen := requests.LoadAndDelete(address)
		for other := range requests.Range {
			t.Errorf("the page asks for %s", other)
		}
		if !seen || len(texts(browser, t, "img")) > 0 || len(texts(browser, t, "script")) != 1 {
			t.Error("requests go unseen, or a label became markup")
		}
		if drawn := evaluate[int](browser, t, `[...document.querySelectorAll(".charts svg")].filter(c => c.querySelector(".line, .bar").getBBox().width > 0).length`); drawn != charts {
			t.Errorf("%d charts are drawn, want %d", drawn, charts)
		}
		if evaluate[bool](browser, t, `[document.documentElement, ...document.querySelectorAll("#s2 .scroll")].some(e => e.scrollWidth > e.clientWidth) || /NaN|ZgotmplZ/.test(document.body.innerHTML.split("<script>")[0])`) {
			t.Error("the page is too wide, or has a value that is none")
		}
		must(t, chromedp.Do(browser, chromedp.SendKeys(chromedp.CSS(".map input"), "ONERROR")))
		if found := texts(browser, t, ".map .found"); !slices.Equal(found, []string{hostile}) || len(texts(browser, t, ".map circle")) != 50 {
			t.Errorf("the map finds %q", found)
		}
	}

	t.Run("run", func(t *testing.T) {
		r := results.Graphs[0].Rows[0].Runs[0]
		open(t, folder.RunDir(r.Run), 4)
		if got, want := texts(browser, t, "dd")[2], fmt.Sprintf("%.3f", r.Report.Filtered.MRR); got != want {
			t.Errorf("the MRR is %s, want %s", got, want)
		}
		const relations = "#s2 .scroll:last-of-type"
		mrr := func() []string { return texts(browser, t, relations+" td:nth-child(5)") }
		want := slices.Sorted(slices.Values(mrr()))
		for range 2 {
			slices.Reverse(want)
			must(t, chromedp.Do(browser, chromedp.Click(chromedp.CSS(relations+" th:nth-child(5) button"))))
			if got := mrr(); !slices.Equal(got, want) || len(got) < 3 {
				t.Errorf("sorted by MRR, the relations have %q, want %q", got, want)
			}
		}
		if !slices.Contains(texts(browser, t, relations+" td"), hostile) {
			t.Error("a relation's label is changed")
		}
		data, err := (&run.Folder{Dir: folder.RunDir(r.Run)}).ReadData()
		must(t, err)
		added := 0
		for _, triple := range data.Train {
			if data.Relation(triple.Relation) == "plus2" {
				added++
			}
		}
		if got, want := texts(browser, t, "#s3 td"), []string{"minus2", "0", fmt.Sprint(added)}; !slices.Equal(got, want) {
			t.Errorf("the rules added %q, want %q", got, want)
		}
	})
	t.Run("grid", func(t *testing.T) {
		open(t, folder.Dir, 4)
		if title := evaluate[string](browser, t, "document.title"); title != hostile {
			t.Errorf("the title is %q", title)
		}
		cells := texts(browser, t, "#s0 td")
		mrr := results.Graphs[0].Rows[1].Metrics[grid.MRR]
		for _, want := range []string{hostile, "2 failed", fmt.Sprintf("%.3f ±%.3f", mrr.Mean, mrr.SD)} {
			if !slices.Contains(cells, want) {
				t.Errorf("the results lack %q", want)
			}
		}
		if lines := texts(browser, t, ".charts:first-of-type figure:first-child .line"); len(lines) != 6 {
			t.Errorf("the loss has curves for %q, want 2 seeds of 3 models", lines)
		}
	})
}

func TestGridWithoutItsRunFolders(t *testing.T) {
	folder, _ := smallGrid(t)
	must(t, os.RemoveAll(filepath.Join(folder.Dir, "runs")))
	page, err := New(t.Context(), folder.Dir, Options{})
	must(t, err)
	var html strings.Builder
	must(t, page.Write(&html))
	if !strings.Contains(html.String(), "Filtered Hits@k") || strings.Contains(html.String(), "Training loss") {
		t.Error("the page should have ranks, and no curves")
	}
}
