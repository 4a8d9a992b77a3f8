package run

import (
	"fmt"

	"example.com/kge/blend"
	"example.com/kge/internal/safetensors"
	"example.com/kge/learn/paths"
)

func ruleLists(rules *paths.Set) []list {
	return []list{listOf("paths", &rules.Paths), listOf("constants", &rules.Constants)}
}

// WriteRules saves mined rules, which are in the numbering of the data with this digest.
func (f *Folder) WriteRules(rules *paths.Set, digest string) error {
	return f.writeLists(RulesFile, digest, ruleLists(rules))
}

// ReadRules undoes [Folder.WriteRules].
func (f *Folder) ReadRules(digest string) (*paths.Set, error) {
	var rules paths.Set
	return &rules, f.readLists(RulesFile, digest, ruleLists(&rules))
}

// WriteWeights saves the weights of a blend of the data with this digest.
func (f *Folder) WriteWeights(weights []blend.Vector, digest string) error {
	return f.writeLists(WeightsFile, digest, []list{listOf("weights", &weights)})
}

// ReadWeights undoes [Folder.WriteWeights].
func (f *Folder) ReadWeights(digest string) (weights []blend.Vector, err error) {
	err = f.readLists(WeightsFile, digest, []list{listOf("weights", &weights)})
	return weights, err
}

func (f *Folder) readLists(name File, digest string, lists []list) error {
	file, err := safetensors.Open(f.Path(name))
	if err != nil {
		return err
	}
	defer file.Close()
	if file.Note != digest {
		return fmt.Errorf("%s does not belong to the data of %s: it was made for a graph with the digest %s, and not %s", f.Path(name), f.Dir, file.Note, digest)
	}
	return fill(file, lists)
}
