package main

import (
	_ "embed"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// This suite times training with shared negatives beside the same step in PyTorch, for which it
// needs a python3 on PATH that has torch.
func init() { suites["negatives"] = (*bench).timeNegatives }

//go:embed negatives.py
var torchStep string

func (b *bench) timeNegatives() error {
	const graph, negatives, batchSize = "fb15k-237", 256, 1024
	splits, err := b.writePeerData(graph)
	if err != nil {
		return err
	}
	haveTorch := exec.Command("python3", "-c", "import torch").Run() == nil
	if !haveTorch {
		log.Print("no python3 with torch is on PATH, so it is left out")
	}
	printHeader("Model, dimensions", "GFLOP/s", "kge, M triples/s", "PyTorch", "Speed-up")
	for _, row := range []struct {
		model, norm string
		dim, floats int
		// products says that the scores and both their gradients are matrix products, and the main work.
		products bool
	}{
		{"distmult", "", 256, 256, true}, {"complex", "", 128, 256, true}, {"rotate", "", 128, 256, false},
		{"transe", "l2", 256, 256, true}, {"transe", "l1", 256, 256, false},
		{"transh", "l2", 256, 256, true}, {"transh", "l1", 256, 256, false},
		{"transr", "l2", 128, 128, false}, {"transr", "l2", 256, 256, false}, {"transr", "l1", 256, 256, false},
	} {
		name := fmt.Sprint(strings.TrimSpace(row.model+" "+row.norm), " ", row.dim)
		if !b.wants(name) {
			continue
		}
		command := []string{
			b.kge, "train", "--data", filepath.Join(b.data, "graphs", graph), "--model", row.model, "--dim", fmt.Sprint(row.dim), "--norm=" + row.norm,
			"--negative-mode", "shared", "--negatives", fmt.Sprint(negatives), "--batch-size", fmt.Sprint(batchSize),
			"--loss", "cross-entropy", "--optimizer", "adagrad", "--lr", "0.1", "--unconstrained", "--no-reciprocal", "--n3", "0",
			"--epochs", "3", "--pretrain-epochs", "0", "--no-eval", "--threads", fmt.Sprint(b.threads),
			"--out", filepath.Join(b.scratch, "run"), "--force", "--json",
		}
		ours, theirs := make([]float64, b.repeats), make([]float64, b.repeats)
		for i := range b.repeats {
			if ours[i], err = reportedRate(command); err != nil {
				return err
			}
			if !haveTorch {
				continue
			}
			t, err := timeCommand([]string{"python3", "-c", torchStep, filepath.Join(b.scratch, "train2id.txt"), row.model, row.norm,
				fmt.Sprint(len(splits.Entities)), fmt.Sprint(row.floats), fmt.Sprint(negatives), fmt.Sprint(batchSize), fmt.Sprint(b.threads)})
			if err != nil {
				return err
			}
			if theirs[i], err = strconv.ParseFloat(strings.TrimSpace(t.stdout), 64); err != nil {
				return err
			}
		}
		arithmetic := "–"
		if row.products { // three products of two operations a term; all other work counts for nothing
			arithmetic = fmt.Sprintf("%.0f", median(ours)*6*negatives*float64(row.floats)/1e9)
		}
		printRates(name, arithmetic, median(ours), median(theirs))
	}
	return nil
}
