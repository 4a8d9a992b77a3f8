package pipeline

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"example.com/kge/embed"
)

// MemoryLimit returns the bytes that this process may use: the least of the machine's memory, the
// limit of its control group, and GOMEMLIMIT. It is infinite if none of them is known.
func MemoryLimit() float64 {
	limit, _ := memoryLimit()
	return limit
}

func memoryLimit() (limit float64, source string) {
	limit = math.Inf(1)
	lower := func(bytes uint64, name string) {
		if bytes > 0 && bytes < math.MaxInt64 && float64(bytes) < limit {
			limit, source = float64(bytes), name
		}
	}
	machine, _ := memlimit.FromSystem() // 0 if it is not known
	group, _ := memlimit.FromCgroup()
	lower(machine, "this machine has")
	lower(group, "this container or job is limited to")
	lower(uint64(debug.SetMemoryLimit(-1)), "GOMEMLIMIT allows")
	return limit, source
}

// programMemory covers the program itself, and the buffers of reading, writing and ranking.
const programMemory = 50e6

// MemoryNeeded estimates the most bytes that training and ranking a prepared run take at a time,
// its graph included. With 0 threads, that is on all cores.
func (r *Run) MemoryNeeded(threads int) (float64, error) {
	model, err := findModel(r.Settings.Model)
	if err != nil {
		return 0, err
	}
	specs, err := embed.Check(model, r.Settings.Config)
	if err != nil {
		return 0, err
	}
	training := embed.MemoryNeeded(model, specs, r.Settings.Config, r.size(), cmp.Or(threads, runtime.GOMAXPROCS(0)))
	return programMemory + float64(r.Data.Size()) + training, nil // ranking takes less than the trainer gives back
}

// checkMemory refuses to train what cannot fit.
func (r *Run) checkMemory(threads int) error {
	needed, err := r.MemoryNeeded(threads)
	if err != nil {
		return err
	}
	if lack := lackOfMemory(needed); lack != "" {
		return embed.Refuse("these settings need %s; lower dim, batch-size or negatives", lack)
	}
	return nil
}

// checkMemoryToOpen refuses to load a model that cannot fit beside its graph.
func (r *Run) checkMemoryToOpen(model embed.Model) error {
	specs, err := embed.Check(model, r.Settings.Config)
	if err != nil {
		return err
	}
	if lack := lackOfMemory(programMemory + float64(r.Data.Size()) + embed.TableMemory(specs, r.Settings.Config, r.size())); lack != "" {
		return fmt.Errorf("opening %s needs %s", r.Folder.Dir, lack)
	}
	return nil
}

// lackOfMemory compares a need with the limit in words, or returns "" if it fits.
func lackOfMemory(needed float64) string {
	if limit, source := memoryLimit(); needed > limit {
		return fmt.Sprintf("about %.2f GB of memory, and %s %.2f GB", needed/1e9, source, limit/1e9)
	}
	return ""
}

// freeGarbage is called between the steps of a large run. Left alone, Go would let garbage pile up
// until it equals the tables. With few pointers to follow, collecting it takes a millisecond.
func (r *Run) freeGarbage() {
	const largeGraph = 32 << 20
	if r.Data.Size() > largeGraph {
		debug.FreeOSMemory()
	}
}
