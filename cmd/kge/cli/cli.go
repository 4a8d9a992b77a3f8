// Package cli is the kge command line: flags in, text out, one file a command.
//
// It is a package of its own so that a program can register a model and then call [Main].
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/kge/embed"
	"example.com/kge/pipeline"
)

// commands is filled by each command's file. A command is a struct of kong flags with a method
// Run(context.Context, *console) error.
var commands []kong.Option

// globals are the flags of every command.
type globals struct {
	JSON    bool             `help:"Print the result as JSON."`
	Quiet   bool             `short:"q" help:"Print no progress and no notes."`
	Threads int              `placeholder:"N" help:"Threads to use (default: all cores). Results do not depend on it."`
	Version kong.VersionFlag `help:"Print the version."`
}

// usageError marks an error in how a command was called, which exits with status 2.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errCheckFailed exits with status 1 and no message, for a command that has printed its findings.
var errCheckFailed = errors.New("check failed")

// Main runs the command line of this process and exits.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	err := execute(ctx, os.Args[1:])
	switch {
	case err == nil:
		os.Exit(0)
	case err == context.Canceled:
		fmt.Fprintln(os.Stderr, "kge: interrupted")
	case !errors.Is(err, errCheckFailed):
		fmt.Fprintln(os.Stderr, "kge:", err)
	}
	_, wrongUsage := errors.AsType[usageError](err)
	if _, wrongSetting := errors.AsType[embed.SettingError](err); wrongUsage || wrongSetting {
		os.Exit(2)
	}
	os.Exit(1)
}

func newParser(ctx context.Context, flags *globals) (*kong.Kong, error) {
	return kong.New(flags, append([]kong.Option{
		kong.Name("kge"),
		kong.Description("Knowledge-graph embeddings and reasoning."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, FlagsLast: true}),
		kong.Vars{"models": strings.Join(pipeline.ModelNames(), ", "), "version": version()},
		kong.BindTo(ctx, (*context.Context)(nil)),
	}, commands...)...)
}

func execute(ctx context.Context, args []string) error {
	var flags globals
	parser, err := newParser(ctx, &flags)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return usagef("%w (see --help)", err)
	}
	if flags.Threads < 0 {
		return usagef("--threads must be at least 1")
	}
	if flags.Threads == 0 {
		flags.Threads = runtime.GOMAXPROCS(0)
	}
	out := newConsole(flags)
	err = parsed.Run(out)
	if flushErr := out.close(); flushErr != nil && (err == nil || errors.Is(err, errCheckFailed)) {
		err = flushErr
	}
	// kong joins the command's error with those of hooks, of which there are none.
	if joined, ok := err.(interface{ Unwrap() []error }); ok && len(joined.Unwrap()) == 1 {
		return joined.Unwrap()[0]
	}
	return err
}
