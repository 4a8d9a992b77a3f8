package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"

	"example.com/kge/pipeline"
	"example.com/kge/run"
)

// observer shows a pipeline's progress: bars on a terminal, and elsewhere a line a validation.
func (c *console) observer() pipeline.Observer {
	o := pipeline.Observer{Note: func(note string) { c.notef("%s", note) }, Download: c.showDownload}
	if c.Quiet || !isTerminal(os.Stderr) {
		o.Validated = func(p run.Point, _ bool) {
			if p.Epoch == 0 {
				c.notef("%s starts at %s", p.Model, validation(p))
			} else {
				c.notef("%s epoch %d: loss %.4g, %s", p.Model, p.Epoch, p.Loss, validation(p))
			}
		}
		return o
	}
	bars := &trainingBars{console: c}
	o.Training, o.Phase = bars.train, bars.phase
	o.Ranking = func(done, total int) { bars.phase("ranking", done, total) }
	o.Validated = func(p run.Point, best bool) {
		if best {
			bars.best = ", " + validation(p)
		}
	}
	return o
}

func validation(p run.Point) string {
	if p.Valid == nil {
		return fmt.Sprintf("valid accuracy %.3f", p.Accuracy)
	}
	return fmt.Sprintf("valid MRR %.3f", p.Valid.MRR)
}

// trainingBars draws one bar for each model that is trained, and one for each other phase.
// A bar that cannot be drawn harms no result, so its errors are dropped.
type trainingBars struct {
	*console
	showing, best    string
	started, updated time.Time
	first            int64 // triples that were done before the bar started
}

func (b *trainingBars) train(s pipeline.Status) {
	if b.showing == s.Model && time.Since(b.updated) < 100*time.Millisecond {
		return
	}
	// The bar runs to the soonest end, which each validation that gains moves on.
	done, end := int64(s.Epoch)*int64(s.Triples)+int64(s.Done), int64(s.Soonest)*int64(s.Triples)
	if b.updated = time.Now(); b.showing != s.Model {
		b.showing, b.started, b.first = s.Model, b.updated, done
		b.startBar(end-done+1, progressbar.OptionSetWidth(10), progressbar.OptionThrottle(0))
		return
	}
	rate := float64(done-b.first) / time.Since(b.started).Seconds()
	orMore := map[bool]string{true: "+"}[s.Soonest < s.Epochs]
	b.bar.ChangeMax64(end - b.first + 1)
	b.bar.Describe(fmt.Sprintf("%s %d/%d%s loss %.3g%s, %s/s", s.Model, s.Epoch+1, s.Soonest, orMore, s.Loss, b.best, shortNumber(rate)))
	_ = b.bar.Set64(done - b.first)
}

func (b *trainingBars) phase(name string, done, total int) {
	if b.showing != name {
		b.showing = name
		b.startBar(int64(total), progressbar.OptionSetDescription(b.showing))
	}
	_ = b.bar.Set(done)
}

// progress returns a callback that draws a bar for work of one phase.
func (c *console) progress(name string) func(done, total int) {
	bars := &trainingBars{console: c}
	return func(done, total int) { bars.phase(name, done, total) }
}

// shortNumber writes 1234567 as 1.2M.
func shortNumber(x float64) string {
	switch {
	case x >= 1e6:
		return fmt.Sprintf("%.1fM", x/1e6)
	case x >= 1e3:
		return fmt.Sprintf("%.0fk", x/1e3)
	}
	return fmt.Sprintf("%.0f", x)
}
