package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"example.com/kge/bench/grid"
	"example.com/kge/bench/slurm"
	"example.com/kge/bench/tune"
)

func init() {
	commands = append(commands, kong.DynamicCommand("slurm-task", "Make one run of a grid or a search.", "", &slurmTaskCommand{}, `hidden:""`))
}

// eachRunFlags are those of kge train that are no settings, and that bench and tune hand on.
type eachRunFlags struct {
	MaxFacts        int           `placeholder:"N" help:"Stop rules that derive more facts than this."`
	CheckpointEvery time.Duration `placeholder:"TIME" help:"Time between checkpoints (default: 30s)."`
}

// manyRunsFlags say where the runs of bench and tune are made.
type manyRunsFlags struct {
	Jobs int `placeholder:"N" help:"Runs at a time, which share the threads (default: one a thread). With 1, times are those of kge train."`
	eachRunFlags

	Slurm     bool     `group:"Slurm" help:"Submit the runs as job arrays, and wait for them. The nodes must see --out and the data."`
	Partition string   `group:"Slurm" placeholder:"NAME" help:"The partition to run in."`
	TimeLimit string   `group:"Slurm" placeholder:"H:MM:SS" help:"Slurm's time limit for a task. A run that needs longer goes on in another."`
	Mem       string   `group:"Slurm" placeholder:"SIZE" help:"Memory for a task, such as 4G."`
	CPUs      int      `group:"Slurm" name:"cpus-per-task" placeholder:"N" help:"Cores, and threads, for a task (default: 1)."`
	Sbatch    []string `group:"Slurm" placeholder:"OPTION" sep:"none" help:"Any other option of sbatch, as in --sbatch account=lab; may be repeated."`
}

func (f manyRunsFlags) check() error {
	switch {
	case f.Jobs < 0 || f.CPUs < 0:
		return usagef("--jobs and --cpus-per-task must be at least 1")
	case f.Slurm:
		return slurm.Check()
	case len(f.sbatchOptions()) > 0:
		return usagef("the options for sbatch need --slurm")
	}
	return nil
}

func (f manyRunsFlags) sbatchOptions() (options []string) {
	for _, option := range [][2]string{{"partition", f.Partition}, {"time", f.TimeLimit}, {"mem", f.Mem}} {
		if option[1] != "" {
			options = append(options, "--"+option[0]+"="+option[1])
		}
	}
	if f.CPUs > 0 {
		options = append(options, fmt.Sprint("--cpus-per-task=", f.CPUs))
	}
	for _, option := range f.Sbatch {
		if !strings.HasPrefix(option, "-") {
			option = "--" + option
		}
		options = append(options, option)
	}
	return options
}

// cluster submits tasks that run [slurmTaskCommand].
func (f manyRunsFlags) cluster(out *console, kind, dir string, further ...string) slurm.Cluster {
	args := append([]string{"slurm-task", fmt.Sprint("--max-facts=", f.MaxFacts), fmt.Sprint("--checkpoint-every=", f.CheckpointEvery)}, further...)
	return slurm.Cluster{
		Args: append(args, "--", kind, dir), Sbatch: f.sbatchOptions(), Jobs: f.Jobs,
		Note: func(note string) { out.notef("%s", note) },
	}
}

// refuseBesideQueue keeps local runs out of a folder that Slurm is still at work on.
func (f manyRunsFlags) refuseBesideQueue(ctx context.Context, dir string) error {
	if f.Slurm {
		return nil
	}
	if arrays, _ := slurm.Queued(ctx, dir); len(arrays) > 0 { // a cluster out of reach holds nothing up
		return fmt.Errorf("%s still has jobs in Slurm; follow them with --slurm, or end them with: scancel %s", dir, strings.Join(arrays, " "))
	}
	return nil
}

func interruption(dir string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if arrays, _ := slurm.Queued(ctx, dir); len(arrays) > 0 {
		return fmt.Errorf("interrupted, while the jobs go on; follow them with the same command, or end them with: scancel %s", strings.Join(arrays, " "))
	}
	return errors.New("interrupted; the same command goes on from here")
}

type slurmTaskCommand struct {
	Kind string `arg:"" enum:"grid,search"`
	Dir  string `arg:""`
	Task string `arg:""`
	eachRunFlags
	CPUs      int `name:"cpus" env:"SLURM_CPUS_PER_TASK" default:"1"`
	Time      time.Duration
	Trials    int
	TrialTime time.Duration
}

func (c *slurmTaskCommand) Run(ctx context.Context, out *console) error {
	if c.Kind == "grid" {
		folder, err := grid.Open(c.Dir)
		if err != nil {
			return err
		}
		record, err := folder.RunTask(ctx, c.Task, grid.Options{Threads: c.CPUs, MaxFacts: c.MaxFacts, CheckpointEvery: c.CheckpointEvery})
		out.notef("%s %s", record.State, record.Error)
		return err
	}
	folder, err := tune.Open(c.Dir)
	number, numberErr := strconv.Atoi(c.Task)
	if err := errors.Join(err, numberErr); err != nil {
		return err
	}
	trial, err := folder.RunTrial(ctx, number, tune.Options{
		Time: c.Time, Trials: c.Trials, TrialTime: c.TrialTime, Threads: c.CPUs, MaxFacts: c.MaxFacts, CheckpointEvery: c.CheckpointEvery,
	})
	out.notef("%s %s", trial.State, trial.Error)
	return err
}
