package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

func init() {
	suites["subtrees"] = timeSubtrees
	suites["classifiers"] = timeClassifiers
	suites["proofs"] = timeLongProofs
}

// timeSubtrees counts frequent subtrees beside Zaki's SLEUTH, and holds kge to its counts.
func timeSubtrees(b *bench) error {
	withSLEUTH := onPath("sleuth")
	printHeader("Trees", "Subtrees", "Support", "Patterns", "kge, s", "SLEUTH, s", "Speed-up")
	for _, row := range []struct{ data, kind, support string }{
		{"us1930", "induced", "35"}, {"us1930", "embedded", "140"}, {"us1930", "embedded", "35"},
		{"us1930", "embedded", "28"}, {"us304", "induced", "12"}, {"us304", "embedded", "20"},
	} {
		if !b.wants(row.data + " " + row.kind) {
			continue
		}
		trees, err := b.treesWithoutClass(row.data)
		if err != nil {
			return err
		}
		var sleuth []string
		if withSLEUTH {
			if sleuth = []string{"sleuth", "-i", trees, "-S", row.support}; row.kind == "induced" {
				sleuth = append(sleuth, "-I")
			}
		}
		times, err := b.race([]string{b.kge, "proof", "patterns", trees, "--subtrees", row.kind, "--min-support", row.support,
			"--count", "--threads", strconv.Itoa(b.threads)}, sleuth)
		if err != nil {
			return err
		}
		count := strings.TrimSpace(times[0].stdout)
		if withSLEUTH && !regexp.MustCompile(`SUM \d+ `+count+` `).MatchString(times[1].stdout) {
			return fmt.Errorf("%v: kge counts %s patterns, and SLEUTH another number", row, count)
		}
		printRow(row.data, row.kind, row.support, count, fmt.Sprintf("%.3f", times[0].seconds), fmt.Sprintf("%.3f", times[1].seconds),
			speedup(times[0].seconds, times[1].seconds))
	}
	return nil
}

// treesWithoutClass writes a data set as SLEUTH reads it.
func (b *bench) treesWithoutClass(name string) (string, error) {
	packed, err := os.ReadFile(filepath.Join(b.data, "proofs", "trees", name+".asc.gz"))
	if err != nil {
		return "", err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(unpacked)
	if err != nil {
		return "", err
	}
	path := filepath.Join(b.scratch, name+".asc")
	return path, os.WriteFile(path, regexp.MustCompile(`(?m)^\d+ `).ReplaceAll(text, nil), 0o666)
}

// timeClassifiers cross-validates the four classifiers beside Weka, on the synthetic class's table.
func timeClassifiers(b *bench) error {
	class, table := filepath.Join(b.scratch, "class"), filepath.Join(b.scratch, "class.arff")
	for _, command := range [][]string{{b.kge, "proof", "simulate", "--out", class}, {b.kge, "proof", "classify", class, "--arff", table}} {
		if _, err := timeCommand(command); err != nil {
			return err
		}
	}
	commands := [][]string{{b.kge, "proof", "classify", table, "--json", "--threads", strconv.Itoa(b.threads)}, nil, nil, nil, nil}
	if onPath("weka") {
		for i, name := range []string{"trees.J48", "bayes.NaiveBayes", "functions.SMO", "lazy.IBk"} {
			commands[i+1] = []string{"weka", "-c", "weka.classifiers." + name, "--", "-t", table, "-v", "-o"}
		}
	}
	times, err := b.race(commands...)
	if err != nil {
		return err
	}
	var result struct {
		Results [1]struct {
			Classifiers [4]struct {
				Name     string
				Accuracy float64
			}
		}
	}
	if err := json.Unmarshal([]byte(times[0].stdout), &result); err != nil {
		return err
	}
	printHeader("Classifier", "kge", "Weka")
	wekaSeconds := 0.0
	for i, c := range result.Results[0].Classifiers {
		weka := "–"
		if found := regexp.MustCompile(`Correctly Classified Instances +\d+ +([\d.]+)`).FindStringSubmatch(times[i+1].stdout); found != nil {
			accuracy, _ := strconv.ParseFloat(found[1], 64)
			weka = fmt.Sprintf("%.2f%%", accuracy)
		}
		wekaSeconds += times[i+1].seconds
		printRow(c.Name, fmt.Sprintf("%.2f%%", 100*c.Accuracy), weka)
	}
	printRow("all four, seconds", fmt.Sprintf("%.2f", times[0].seconds), fmt.Sprintf("%.2f", wekaSeconds))
	return nil
}

// timeLongProofs shows how checking and exporting grow with a proof that is one line of steps.
func timeLongProofs(b *bench) error {
	printHeader("Steps", "check, s", "export, s")
	for _, steps := range []int{10_000, 100_000, 1_000_000} {
		if !b.wants(strconv.Itoa(steps)) {
			continue
		}
		trace := []byte("1 1 0 0\n")
		for i := 1; i < steps; i++ {
			trace = fmt.Appendf(trace, "%d -%d %d 0 0\n%d %[3]d 0 %[5]d %[1]d 0\n", 2*i, i, i+1, 2*i+1, 2*i-1)
		}
		trace = fmt.Appendf(trace, "%d -%d 0 0\n%d 0 %d %[1]d 0\n", 2*steps, steps, 2*steps+1, 2*steps-1)
		path := filepath.Join(b.scratch, "line.trace")
		if err := os.WriteFile(path, trace, 0o666); err != nil {
			return err
		}
		times, err := b.race([]string{b.kge, "proof", "check", path}, []string{b.kge, "proof", "export", path, "--out", os.DevNull})
		if err != nil {
			return err
		}
		printRow(strconv.Itoa(steps), fmt.Sprintf("%.2f", times[0].seconds), fmt.Sprintf("%.2f", times[1].seconds))
	}
	return nil
}
