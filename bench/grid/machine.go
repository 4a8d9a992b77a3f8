package grid

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/pbnjay/memory"
)

// Machine says what made a run.
type Machine struct {
	// Version is that of the program, which for a build from a checkout names the commit.
	Version   string `json:"version"`
	Go        string `json:"go"`
	System    string `json:"system"`
	Processor string `json:"processor"`
	// Cores counts those that the process could use.
	Cores    int `json:"cores"`
	MemoryGB int `json:"memory_gb"`
}

func (m Machine) String() string {
	return fmt.Sprintf("kge %s (%s, %s) on %s, %d cores, %d GB", m.Version, m.Go, m.System, m.Processor, m.Cores, m.MemoryGB)
}

func thisMachine() Machine {
	m := Machine{
		Version: "(unknown)", Go: runtime.Version(), System: runtime.GOOS + "/" + runtime.GOARCH,
		Processor: processorName(), Cores: runtime.NumCPU(), MemoryGB: int((memory.TotalMemory() + 1<<29) >> 30),
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		m.Version = cmp.Or(build.Main.Version, m.Version)
	}
	return m
}

func processorName() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	for line := range strings.Lines(string(info)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(name)
		}
	}
	return cmp.Or(os.Getenv("PROCESSOR_IDENTIFIER"), "an "+runtime.GOARCH+" processor")
}
