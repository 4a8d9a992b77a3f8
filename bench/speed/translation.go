package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/pipeline"
)

// These suites time the three translation models beside Fast-TransX (github.com/thunlp/Fast-TransX),
// whose programs transE, transH, transR and test_transE they look for on PATH.
func init() {
	suites["training"] = (*bench).timeTraining
	suites["ranking"] = (*bench).timeRanking
}

var translationGraphs = []string{"wn18", "fb15k-237"}

// Both programs train with L1, SGD and one uniform negative, at this margin and learning rate.
const margin, learningRate = "3", "0.002"

type translationRow struct {
	model       string
	dim, epochs int
}

func (r translationRow) name(graph string) string { return fmt.Sprint(r.model, " ", r.dim, " ", graph) }

func (b *bench) trainCommand(graph string, r translationRow) []string {
	return []string{
		b.kge, "train", "--data", filepath.Join(b.data, "graphs", graph), "--model", r.model,
		"--dim", fmt.Sprint(r.dim), "--epochs", fmt.Sprint(r.epochs), "--pretrain-epochs", "0", "--no-eval",
		"--norm", "l1", "--negatives", "1", "--sampling", "unif", "--margin", margin, "--lr", learningRate,
		"--schedule", "constant", "--batch-size", "2048", "--threads", fmt.Sprint(b.threads),
		"--out", filepath.Join(b.scratch, "run"), "--force", "--json",
	}
}

// timeTraining gives triples a second, without either program's start-up.
func (b *bench) timeTraining() error {
	printHeader("Model, dimensions, graph", "Epochs", "kge, M triples/s", "Fast-TransX", "Speed-up")
	for _, name := range translationGraphs {
		splits, err := b.writePeerData(name)
		if err != nil {
			return err
		}
		for _, row := range []translationRow{
			{"transe", 100, 50}, {"transe", 20, 50}, {"transe", 50, 50}, {"transe", 200, 50}, {"transe", 1000, 10},
			{"transh", 100, 20}, {"transh", 20, 20}, {"transh", 50, 20}, {"transh", 200, 10}, {"transh", 1000, 3},
			{"transr", 100, 2}, {"transr", 20, 5}, {"transr", 50, 2},
		} {
			if !b.wants(row.name(name)) {
				continue
			}
			peer := "trans" + strings.ToUpper(row.model[len("trans"):])
			havePeer := onPath(peer) && onPath("stdbuf")
			ours, theirs := make([]float64, b.repeats), make([]float64, b.repeats)
			for i := range b.repeats {
				if ours[i], err = reportedRate(b.trainCommand(name, row)); err != nil {
					return err
				}
				if havePeer {
					if theirs[i], err = b.peerRate(peer, row, len(splits.Train)); err != nil {
						return err
					}
				}
			}
			printRates(row.name(name), fmt.Sprint(row.epochs), median(ours), median(theirs))
		}
	}
	return nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// printRates prints a row of triples a second, in millions. Without a peer, its rate is 0.
func printRates(name, detail string, ours, theirs float64) {
	if theirs == 0 {
		printRow(name, detail, fmt.Sprintf("%.3g", ours/1e6), "–", "–")
	} else {
		printRow(name, detail, fmt.Sprintf("%.3g", ours/1e6), fmt.Sprintf("%.3g", theirs/1e6), speedup(1/ours, 1/theirs))
	}
}

// reportedRate runs kge train --json, and returns the rate of its epochs.
func reportedRate(command []string) (float64, error) {
	t, err := timeCommand(command)
	if err != nil {
		return 0, err
	}
	var result struct{ Phases []pipeline.PhaseTime }
	if err := json.Unmarshal([]byte(t.stdout), &result); err != nil || len(result.Phases) != 1 {
		return 0, fmt.Errorf("kge train printed no rate: %s", t.stdout)
	}
	return result.Phases[0].TriplesPerSecond, nil
}

// peerRate times the lines that the peer prints after each epoch, so its first epoch is left out.
// It is then killed, because some compilers make it train on for ever.
func (b *bench) peerRate(peer string, row translationRow, triples int) (float64, error) {
	process := exec.Command("stdbuf", "-oL", peer, "-input", b.scratch+"/", "-size", fmt.Sprint(row.dim), "-sizeR", fmt.Sprint(row.dim),
		"-thread", fmt.Sprint(b.threads), "-epochs", fmt.Sprint(row.epochs), "-margin", margin, "-alpha", learningRate)
	output, err := process.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := process.Start(); err != nil {
		return 0, err
	}
	defer process.Wait()
	defer process.Process.Kill()
	var ends []time.Time
	for lines := bufio.NewScanner(output); len(ends) < row.epochs && lines.Scan(); {
		ends = append(ends, time.Now())
	}
	if len(ends) < row.epochs {
		return 0, fmt.Errorf("%s stopped after %d epochs", peer, len(ends))
	}
	return float64(triples*(row.epochs-1)) / ends[row.epochs-1].Sub(ends[0]).Seconds(), nil
}

// timeRanking times whole commands. The peer ranks kge's own TransE, so their results can be compared.
func (b *bench) timeRanking() error {
	printHeader("Model, dimensions, graph", "kge eval, s", "Fast-TransX", "Speed-up", "Filtered MR, kge", "Fast-TransX")
	for _, name := range translationGraphs {
		if _, err := b.writePeerData(name); err != nil {
			return err
		}
		for _, row := range []translationRow{
			{"transe", 100, 100}, {"transe", 20, 100}, {"transe", 50, 100}, {"transe", 200, 100}, {"transe", 1000, 20},
			{"transh", 100, 100}, {"transr", 100, 30},
		} {
			if b.wants(row.name(name)) {
				if err := b.rankRow(name, row); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (b *bench) rankRow(name string, row translationRow) error {
	if _, err := timeCommand(b.trainCommand(name, row)); err != nil {
		return err
	}
	folder, threads := filepath.Join(b.scratch, "run"), fmt.Sprint(b.threads)
	var peer []string
	if row.model == "transe" && onPath("test_transE") {
		peer = []string{"test_transE", "-input", b.scratch + "/", "-init", b.scratch + "/", "-binary", "1", "-size", fmt.Sprint(row.dim), "-sizeR", fmt.Sprint(row.dim), "-thread", threads}
		if err := b.writePeerModel(folder); err != nil {
			return err
		}
	}
	times, err := b.race([]string{b.kge, "eval", folder, "--json", "--threads", threads}, peer)
	if err != nil {
		return err
	}
	var results pipeline.Results
	if err := json.Unmarshal([]byte(times[0].stdout), &results); err != nil {
		return err
	}
	peerSeconds, peerRank := "–", "–"
	if peer != nil {
		var skip, heads, tails float64
		if _, err := fmt.Sscanf(times[1].stdout, "left %g %g\nleft(filter) %g %g\nright %g %g\nright(filter) %g", &skip, &skip, &heads, &skip, &skip, &skip, &tails); err != nil {
			return fmt.Errorf("reading the peer's ranks: %w", err)
		}
		rank := 1 + (heads+tails)/2 // it counts from 0
		if math.Abs(rank/results.Test.Filtered.MR-1) > 1e-3 {
			return fmt.Errorf("%s: the peer's mean rank is %g, and kge's %g", row.name(name), rank, results.Test.Filtered.MR)
		}
		peerSeconds, peerRank = fmt.Sprintf("%.2f", times[1].seconds), fmt.Sprintf("%.2f", rank)
	}
	printRow(row.name(name), fmt.Sprintf("%.3f", times[0].seconds), peerSeconds, speedup(times[0].seconds, times[1].seconds),
		fmt.Sprintf("%.2f", results.Test.Filtered.MR), peerRank)
	return nil
}

// writePeerData writes a graph as the peer reads it, with the ids that kge gives it.
func (b *bench) writePeerData(name string) (*graph.Splits, error) {
	d, err := datasets.Load(context.Background(), filepath.Join(b.data, "graphs", name), datasets.Options{})
	if err != nil {
		return nil, err
	}
	list := func(triples []graph.Triple, prefix string) []byte {
		text := fmt.Appendln(nil, len(triples))
		for _, t := range triples {
			text = fmt.Appendf(text, "%s%d %d %d\n", prefix, t.Head, t.Tail, t.Relation)
		}
		return text
	}
	constraints := fmt.Appendln(nil, len(d.Relations)) // none, which is the least work for the peer
	for r := range d.Relations {
		constraints = fmt.Appendf(constraints, "%d 0\n%d 0\n", r, r)
	}
	for file, text := range map[string][]byte{
		"entity2id.txt": fmt.Appendln(nil, len(d.Entities)), "relation2id.txt": fmt.Appendln(nil, len(d.Relations)),
		"train2id.txt": list(d.Train, ""), "valid2id.txt": list(d.Valid, ""), "test2id_all.txt": list(d.Test, "0 "),
		"type_constrain.txt": constraints,
	} {
		if err := atomicfile.WriteBytes(filepath.Join(b.scratch, file), text); err != nil {
			return nil, err
		}
	}
	return &d.Splits, nil
}

func (b *bench) writePeerModel(folder string) error {
	trained, err := pipeline.Open(folder)
	if err != nil {
		return err
	}
	for table, file := range map[string]string{"entities": "entity2vec.bin", "relations": "relation2vec.bin"} {
		lines := trained.Embedding.Table(table).Lines()
		err := atomicfile.Write(filepath.Join(b.scratch, file), func(w io.Writer) (err error) {
			for i := 0; i < lines.Len && err == nil; i++ {
				err = binary.Write(w, binary.LittleEndian, lines.Row(i))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
