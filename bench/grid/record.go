package grid

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"example.com/kge/bench/internal/workdir"
	"example.com/kge/graph"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/pipeline"
)

// State says how far a run has come.
type State string

// The states of a run. One that was killed stays [Started].
const (
	Waiting State = "waiting"
	Started State = "started"
	Done    State = "done"
	Failed  State = "failed"
)

// Record is what a grid knows of a run. It has the timings, which a run folder must not hold.
type Record struct {
	State State  `json:"state"`
	Error string `json:"error,omitempty"`
	// Seconds is the time to train, validate, save and rank, summed over Starts.
	Seconds float64 `json:"seconds"`
	Starts  int     `json:"starts"`
	// Progress is the share of the present model's epochs that are done.
	Progress float64 `json:"progress,omitempty"`
	Threads  int     `json:"threads,omitempty"`
	Machine  Machine `json:"machine,omitzero"`

	Training pipeline.Training `json:"training,omitzero"`
	// Report is without relations, which the run's folder has. It is nil under no-eval.
	Report *pipeline.Report `json:"report,omitempty"`
	// Ranked is a digest of the ranked triples in their order. Runs that share it can be paired.
	Ranked string `json:"ranked,omitempty"`
	// RanksDigest is that of the file of ranks. A record without one takes the file on trust.
	RanksDigest string `json:"ranks_digest,omitempty"`
}

func (f *Folder) recordPath(r Run, extension string) string {
	return filepath.Join(f.Dir, recordsDir, r.Name+extension)
}

// Record reads the record of a run.
func (f *Folder) Record(r Run) (record Record, err error) {
	if r.Unusable != "" {
		return Record{State: Failed, Error: r.Unusable}, nil
	}
	if err = workdir.ReadJSON(f.recordPath(r, ".json"), &record); errors.Is(err, fs.ErrNotExist) {
		return Record{State: Waiting}, nil
	}
	return record, err
}

func (f *Folder) writeRecord(r Run, record Record) error {
	return workdir.WriteJSON(f.recordPath(r, ".json"), record)
}

// Missing returns the runs that can start and are not done. A run that failed is tried again.
func (f *Folder) Missing() (missing []Run, err error) {
	for _, r := range f.distinct() {
		record, err := f.Record(r)
		if err != nil {
			return nil, err
		}
		if record.State != Done && r.Unusable == "" {
			missing = append(missing, r)
		}
	}
	return missing, nil
}

// Ranks returns the filtered ranks of a run that is done: those of each triple's two ends in turn.
func (f *Folder) Ranks(r Run) ([]float32, error) {
	record, err := f.Record(r)
	if err != nil {
		return nil, err
	}
	stored, err := os.ReadFile(f.recordPath(r, ".ranks"))
	if err == nil && record.RanksDigest != "" && record.RanksDigest != digestOf(stored) {
		err = fmt.Errorf("%s is damaged", f.recordPath(r, ".ranks"))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; delete %s, and the grid ranks that run again", err, f.recordPath(r, ".json"))
	}
	ranks := make([]float32, len(stored)/4)
	_, err = binary.Decode(stored, binary.LittleEndian, ranks)
	return ranks, err
}

func (f *Folder) writeRanks(r Run, report *pipeline.Report) (digest string, err error) {
	stored, err := binary.Append(nil, binary.LittleEndian, FilteredRanks(report))
	if err != nil {
		return "", err
	}
	return digestOf(stored), atomicfile.WriteBytes(f.recordPath(r, ".ranks"), stored)
}

func digestOf(content []byte) string { return fmt.Sprintf("%016x", xxhash.Sum64(content)) }

// FilteredRanks lists a report's ranks as [Folder.Ranks] does.
func FilteredRanks(report *pipeline.Report) []float32 {
	ranks := make([]float32, 0, 2*len(report.Ranks))
	for _, ends := range report.Ranks {
		for _, end := range ends {
			ranks = append(ranks, float32(end.Filtered.Rank(report.Ties)))
		}
	}
	return ranks
}

func orderedDigest(s *graph.Splits, triples []graph.Triple) string {
	hash := xxhash.New()
	for _, t := range triples {
		for _, label := range [...]string{s.Entity(t.Head), s.Relation(t.Relation), s.Entity(t.Tail)} {
			_, _ = hash.WriteString(label) // a hash takes any bytes
			_, _ = hash.WriteString("\x00")
		}
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}
