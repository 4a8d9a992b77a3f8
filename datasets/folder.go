package datasets

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.com/kge/internal/ingest"
	"example.com/kge/rdf"
)

// folder is the list of files in a folder of splits.
type folder struct {
	path  string
	files []string
}

func listFolder(path string) (folder, error) {
	entries, err := os.ReadDir(path)
	dir := folder{path: path}
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			dir.files = append(dir.files, entry.Name())
		}
	}
	return dir, err
}

// dataSuffixes lists the extensions of splits, in order of preference.
var dataSuffixes = []string{".tsv", ".txt", ".csv", ".del", ".tab", "", ".nt", ".ttl", ".nq", ".trig", ".n3", ".rdf", ".owl", ".xml"}

// stems lists what the file of each split may be called.
var stems = [splits][]string{{"train", "training"}, {"valid", "validation", "val", "dev"}, {"test", "testing"}}

func stemOf(name string) string {
	name = strings.ToLower(ingest.UncompressedName(name))
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// named returns the path of a file of this name, compressed or not, or "".
func (f folder) named(name string) string {
	if i := slices.IndexFunc(f.files, func(file string) bool { return ingest.UncompressedName(file) == name }); i >= 0 {
		return filepath.Join(f.path, f.files[i])
	}
	return ""
}

// matching returns the data files with one of these stems, the preferred one first.
func (f folder) matching(stems ...string) (names []string) {
	rank := func(name string) int { return slices.Index(dataSuffixes, extension(name)) }
	for _, name := range f.files {
		if rank(name) >= 0 && slices.Contains(stems, stemOf(name)) {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return names
}

// resembling returns a file that has the word for a split somewhere in its name, or "".
func (f folder) resembling(s split) string {
	for _, name := range f.files {
		words := strings.FieldsFunc(stemOf(name), func(r rune) bool { return !unicode.IsLetter(r) })
		if slices.Contains(dataSuffixes, extension(name)) && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(stems[s], word) }) {
			return name
		}
	}
	return ""
}

// prefix returns what stands before "train" in the name of the training file, as in wordnet-mlj12-train.txt.
func (f folder) prefix() (string, error) {
	var prefixes []string
	for _, name := range f.files {
		prefix, ok := strings.CutSuffix(stemOf(name), "train")
		if ok && strings.TrimRight(prefix, "-_. ") != prefix && len(f.matching(prefix+"train")) > 0 && !slices.Contains(prefixes, prefix) {
			prefixes = append(prefixes, prefix)
		}
	}
	switch {
	case len(f.matching(stems[train]...)) > 0:
		return "", nil
	case len(prefixes) == 0:
		return "", fmt.Errorf("%s has no train file, such as train.tsv or train.nt.gz; add one, or name a single file to have it split", f.path)
	case len(prefixes) > 1:
		return "", fmt.Errorf("%s has several train files (%strain, %strain); give each graph a folder of its own", f.path, prefixes[0], prefixes[1])
	}
	return prefixes[0], nil
}

// readFolder reads a folder of splits, in any of the layouts that it may have.
func (l *loader) readFolder(ctx context.Context, path string) error {
	dir, err := listFolder(path)
	if err != nil {
		return err
	}
	l.source = path
	for _, layout := range layouts {
		if layout.fits(dir) {
			return l.readLayout(ctx, dir, layout)
		}
	}
	prefix, err := dir.prefix()
	if err != nil {
		return err
	}
	// The splits are parts of one graph, so they share their blank nodes and their base.
	f := file{ReadOptions: l.options.ReadOptions, blanks: new(rdf.Blanks)}
	f.Base = cmp.Or(f.Base, "file:///graph")
	var chosen, passedOver []string
	read := func(into *part, suffix string, stems ...string) (path string, err error) {
		var wanted []string
		for _, stem := range stems {
			wanted = append(wanted, prefix+stem+suffix)
		}
		names := dir.matching(wanted...)
		if len(names) == 0 {
			return "", nil
		}
		chosen, passedOver = append(chosen, names[0]), append(passedOver, names[1:]...)
		f.path = filepath.Join(dir.path, names[0])
		return f.path, l.read(ctx, into, f)
	}
	for s := range splits {
		if l.origins[s], err = read(&l.parts[s], "", stems[s]...); err != nil {
			return err
		}
		if name := dir.resembling(s); l.origins[s] == "" && name != "" {
			return fmt.Errorf("%s has no %s file, but has %s; call it %s, or move it away so that kge takes the split from train",
				path, s, name, prefix+s.String()+extension(l.origins[train]))
		}
		var more part
		if s == train {
			_, err = read(&l.parts[train], "", "facts") // the background of rule learners
		} else if l.origins[s] != "" {
			_, err = read(&more, "_negatives", stems[s]...)
		}
		if err != nil {
			return err
		}
		l.parts[s].falses = slices.Concat(l.parts[s].falses, more.triples, more.falses)
	}
	if len(passedOver) > 0 {
		l.notef("%s: read %s, and not %s", path, strings.Join(chosen, ", "), strings.Join(passedOver, ", "))
	} else if len(dir.matching(prefix+"facts")) > 0 {
		l.notef("%s: the facts file counts as part of train", path)
	}
	return nil
}
