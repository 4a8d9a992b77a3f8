package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// console is where a command writes: results to standard output, all else to standard error.
type console struct {
	globals
	// stdout remembers its first error, which ends the command with status 1.
	stdout *bufio.Writer
	bar    *progressbar.ProgressBar // the one on screen, if any
}

func newConsole(flags globals) *console {
	return &console{globals: flags, stdout: bufio.NewWriterSize(newStandardOutput(), 1<<16)}
}

func (c *console) close() error {
	c.endBar()
	return c.stdout.Flush()
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// printf writes part of the result.
func (c *console) printf(format string, args ...any) { fmt.Fprintf(c.stdout, format, args...) }

// printJSON writes the result as JSON.
func (c *console) printJSON(result any) error {
	encoder := json.NewEncoder(c.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// printTable prints rows as [alignTable] lays them out.
func (c *console) printTable(textColumns int, rows [][]string) {
	for _, line := range alignTable(textColumns, rows) {
		c.printf("%s\n", line)
	}
}

// alignTable aligns rows in columns: the first textColumns to the left, numbers to the right.
func alignTable(textColumns int, rows [][]string) (lines []string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			if i < textColumns {
				fmt.Fprintf(&line, "%-*s  ", widths[i], cell)
			} else {
				fmt.Fprintf(&line, "%*s  ", widths[i], cell)
			}
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return lines
}

// notef writes one line that is no part of the result.
func (c *console) notef(format string, args ...any) {
	if c.Quiet {
		return
	}
	if c.bar != nil {
		_ = c.bar.Clear() // its next update draws it again
	}
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}

// startBar replaces the progress bar, which only a terminal shows. A total of -1 means unknown.
func (c *console) startBar(total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	c.endBar()
	var screen io.Writer = os.Stderr
	if c.Quiet || !isTerminal(os.Stderr) {
		screen = io.Discard
	}
	c.bar = progressbar.NewOptions64(total, append([]progressbar.Option{
		progressbar.OptionSetWriter(screen),
		progressbar.OptionSetWidth(16),
		progressbar.OptionThrottle(100 * time.Millisecond),
		progressbar.OptionClearOnFinish(),
	}, options...)...)
	return c.bar
}

func (c *console) endBar() {
	if c.bar != nil {
		_ = errors.Join(c.bar.Clear(), c.bar.Exit()) // a bar that cannot be drawn harms no result
		c.bar = nil
	}
}
