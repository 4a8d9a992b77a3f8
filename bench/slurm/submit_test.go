package slurm

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestScriptKeepsText(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	const hostile = "it's $(touch x) `touch x` \"$HOME\" %j \\ *\n#SBATCH --hold"
	dir := filepath.Join(t.TempDir(), hostile)
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", script(dir, dir, []string{"printf", "<%s>", hostile}, []string{"first", "second"}))
	cmd.Env = append(os.Environ(), "SLURM_ARRAY_TASK_ID=1")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if log, err := os.ReadFile(filepath.Join(dir, "second.log")); !strings.HasSuffix(string(log), "<"+hostile+"><second>") {
		t.Errorf("the log is %q, %v", log, err)
	}
}
