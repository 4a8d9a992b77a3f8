package slurm_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/kge/bench/grid"
	"example.com/kge/bench/tune"
	"example.com/kge/cmd/kge/cli"
	"example.com/kge/embed"
	"example.com/kge/embed/transe"
	"example.com/kge/pipeline"
	"example.com/kge/run"
)

// The test binary doubles as a user's kge, with models of the user's own.
const asKGE = "KGE_TEST_AS_KGE"

// gated is TransE, except that a task which has saved a checkpoint waits until the file "go" exists.
// That lets a test kill it in mid-run on a machine of any speed.
type gated struct{ transe.Model }

func (gated) Name() string { return "gated" }

func (gated) Constrain(*embed.Embedding, []uint32) {
	if os.Getenv("SLURM_JOB_ID") == "" {
		return
	}
	saved := exists(filepath.Join("*", "runs", os.Args[len(os.Args)-1], string(run.CheckpointFile)))
	if !saved && exists("go") {
		panic("the run has started over")
	}
	for saved && !exists("go") {
		time.Sleep(20 * time.Millisecond)
	}
}

// fatal ends its process.
type fatal struct{ transe.Model }

func (fatal) Name() string { return "fatal" }

func (fatal) Constrain(*embed.Embedding, []uint32) {
	if os.Getenv("SLURM_JOB_ID") != "" {
		os.Exit(3)
	}
}

func exists(pattern string) bool {
	matches, _ := filepath.Glob(pattern)
	return len(matches) > 0
}

func TestMain(m *testing.M) {
	if os.Getenv(asKGE) != "" {
		pipeline.Register(gated{})
		pipeline.Register(fatal{})
		cli.Main()
	}
	m.Run()
}

// user runs commands in a folder of their own, beside the test cluster.
type user struct {
	*testing.T
	dir string
}

func newUser(t *testing.T, grid string) user {
	if os.Getenv("KGE_TEST_SLURM_CONF") == "" {
		t.Skip("KGE_TEST_SLURM_CONF names no cluster; .ci/slurm starts one")
	}
	t.Parallel()
	u := user{t, t.TempDir()}
	u.write("grid.toml", grid)
	return u
}

func (u user) write(name, text string) {
	if err := os.WriteFile(filepath.Join(u.dir, name), []byte(text), 0o666); err != nil {
		u.Fatal(err)
	}
}

type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (u user) start(name string, args ...string) *process {
	if name == "kge" {
		name, _ = os.Executable()
	}
	p := &process{Cmd: exec.CommandContext(u.Context(), name, args...)}
	p.Dir, p.Stdout, p.Stderr = u.dir, &p.stdout, &p.stderr
	p.Env = append(os.Environ(), asKGE+"=1", "SLURM_CONF="+os.Getenv("KGE_TEST_SLURM_CONF"))
	if err := p.Start(); err != nil {
		u.Fatal(err)
	}
	return p
}

func (u user) finish(p *process) string {
	u.Helper()
	if err := p.Wait(); err != nil {
		u.Fatalf("%q: %v\n%s", p.Args, err, &p.stderr)
	}
	return p.stdout.String()
}

func decode[Value any](u user, text string) (value Value) {
	u.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		u.Fatalf("%v in %s", err, text)
	}
	return value
}

// jobsAtGate waits until some gated tasks have saved a checkpoint, and returns their jobs.
func (u user) jobsAtGate(out string, count int) (jobs []string) {
	u.Helper()
	for start := time.Now(); len(jobs) < count; time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > 3*time.Minute {
			u.Fatal("the tasks did not start")
		}
		var attempts map[string]struct{ Job string }
		text, _ := os.ReadFile(filepath.Join(u.dir, out, "slurm", "jobs.json"))
		jobs, _ = nil, json.Unmarshal(text, &attempts)
		for task, attempt := range attempts {
			if _, err := os.Stat(filepath.Join(u.dir, out, "runs", task, string(run.CheckpointFile))); err == nil && strings.Contains(task, "gated") {
				jobs = append(jobs, attempt.Job)
			}
		}
	}
	return jobs
}

func TestKilledAndRequeuedTasksGiveTheLocalMetrics(t *testing.T) {
	u := newUser(t, "model = ['gated', 'transh']\nseed = [1, 2]\ndim = 8\nepochs = 2\nbatch-size = 5000")
	const out = "it's $(a) %j \"b\""
	bench := u.start("kge", "bench", "grid.toml", "--json", "--out", out, "--checkpoint-every", "1ns",
		"--slurm", "--partition", "other", "--time-limit", "7", "--mem", "123M", "--cpus-per-task", "2", "--sbatch", "comment=a b")
	jobs := u.jobsAtGate(out, 2)
	if got := u.finish(u.start("squeue", "--noheader", "--format=%P %l %m %c %k", "--job", jobs[0])); got != "other 7:00 123M 2 a b\n" {
		t.Errorf("the job's options are %q", got)
	}
	u.finish(u.start("scancel", "--signal=KILL", "--full", jobs[0]))
	// This is what pre-emption does, and then Slurm would make the job wait for two minutes.
	u.finish(u.start("scontrol", "requeue", jobs[1]))
	u.write("go", "")
	for u.finish(u.start("squeue", "--noheader", "--format=%T", "--job", jobs[1])) != "PENDING\n" {
		time.Sleep(100 * time.Millisecond)
	}
	u.finish(u.start("scontrol", "update", "job="+jobs[1], "StartTime=now+2"))
	there := decode[grid.Results](u, u.finish(bench))
	here := decode[grid.Results](u, u.finish(u.start("kge", "bench", "grid.toml", "--json", "--out", "local")))
	for i, row := range there.Graphs[0].Rows {
		for j, r := range row.Runs {
			if want := here.Graphs[0].Rows[i].Runs[j].Report; want == nil || !reflect.DeepEqual(r.Report, want) {
				t.Errorf("%s has %+v on Slurm, and %+v here", r.Name, r.Report, want)
			}
			if want := map[string]int{"gated": 2, "transh": 1}[r.Model]; r.Starts != want || r.Threads != 2 {
				t.Errorf("%s started %d times on %d threads, want %d times on 2\n%s", r.Name, r.Starts, r.Threads, want, &bench.stderr)
			}
		}
	}
}

func TestJobsOutliveTheCommand(t *testing.T) {
	u := newUser(t, "model = 'gated'\ndim = 8\nepochs = 2\nbatch-size = 5000")
	args := []string{"bench", "grid.toml", "--out", "out", "--checkpoint-every", "1ns", "--slurm"}
	first := u.start("kge", args...)
	array, _, _ := strings.Cut(u.jobsAtGate("out", 1)[0], "_")
	if err := first.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	local := func() *process { return u.start("kge", args[:len(args)-1]...) }
	for _, start := range []func() *process{func() *process { return first }, local} {
		if p := start(); p.Wait() == nil || !strings.Contains(p.stderr.String(), "scancel "+array) {
			t.Errorf("%q says %s", p.Args, &p.stderr)
		}
	}
	second := u.start("kge", args...)
	u.write("go", "")
	if table := u.finish(second); !strings.Contains(table, "gated") || strings.Contains(second.stderr.String(), "submitted") {
		t.Errorf("the second command says %s%s", &second.stderr, table)
	}
}

func TestTaskThatAlwaysDiesFails(t *testing.T) {
	u := newUser(t, "model = ['fatal', 'transe']\ndim = 8\nepochs = 1")
	p := u.start("kge", "bench", "grid.toml", "--json", "--out", "out", "--slurm")
	err := p.Wait()
	rows := decode[grid.Results](u, p.stdout.String()).Graphs[0].Rows
	if dead := rows[0].Runs[0]; err == nil || dead.Starts != 3 || !strings.Contains(dead.Error, "as FAILED") || rows[1].Runs[0].State != grid.Done {
		t.Errorf("got %v, %+v\n%s", err, dead.Record, &p.stderr)
	}
	p = u.start("kge", "bench", "grid.toml", "--out", "out", "--slurm", "--partition", "nowhere")
	if p.Wait() == nil || !strings.Contains(strings.ToLower(p.stderr.String()), "invalid partition") {
		t.Errorf("an unknown partition gives %s", &p.stderr)
	}
}

func TestSearch(t *testing.T) {
	u := newUser(t, "")
	type search struct{ Trials []tune.Trial }
	args := []string{"tune", "--json", "--model", "gated", "--dim", "8", "--epochs", "2", "--validate-every", "0", "--trials", "5"}
	p := u.start("kge", append(args, "--out", "there", "--slurm", "--jobs", "3")...)
	there := decode[search](u, u.finish(p)).Trials
	here := decode[search](u, u.finish(u.start("kge", append(args, "--out", "here")...))).Trials
	if len(there) != 5 || strings.Count(p.stderr.String(), "submitted") != 2 {
		t.Fatalf("got %+v\n%s", there, &p.stderr)
	}
	for i, trial := range there { // no trial of a first generation depends on another
		if got, want := fmt.Sprint(trial.Searched, *trial.Merit), fmt.Sprint(here[i].Searched, *here[i].Merit); got != want {
			t.Errorf("got %s on Slurm, and %s here", got, want)
		}
	}
}

func TestSearchEndsItsJobsWithItsBudget(t *testing.T) {
	u := newUser(t, "")
	p := u.start("kge", "tune", "--epochs", "1", "--time", "1s", "--out", "out", "--slurm", "--jobs", "2", "--sbatch", "hold", "--sbatch", "job-name=held")
	if p.Wait() == nil || !strings.Contains(p.stderr.String(), "no trial was done") {
		t.Errorf("the search says %s", &p.stderr)
	}
	if left := u.finish(u.start("squeue", "--noheader", "--name=held")); left != "" {
		t.Errorf("the queue still has %s", left)
	}
}
