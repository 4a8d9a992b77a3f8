package run

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"

	"example.com/kge/internal/atomicfile"
)

// Kind says what sort of model a run holds.
type Kind string

// The kinds of run, which kge train, kge mine and kge blend write.
const (
	Embedding Kind = "embedding"
	Rules     Kind = "rules"
	Blend     Kind = "blend"
)

var kinds = []Kind{Embedding, Rules, Blend}

// Manifest says what a folder holds.
type Manifest struct {
	Format int     `json:"format"`
	Kind   Kind    `json:"kind"`
	Data   Summary `json:"data"`
	// Ranks names the split that training ends by ranking, if it is not test.
	Ranks string `json:"ranks,omitempty"`
	// From is the digest of the data of the run whose vectors this one started from, if any.
	From string `json:"from,omitempty"`
	// FirstHalvings says how often such a run's learning rate is halved before its first step.
	FirstHalvings int `json:"first_halvings,omitempty"`
	// Refit says that the run was trained on all three splits, and so holds no triples out. In place
	// of validation, it follows Course.
	Refit  bool    `json:"refit,omitempty"`
	Course []Phase `json:"course,omitempty"`
	// Notes are what the user was told while the run was prepared.
	Notes []string `json:"notes,omitempty"`
	// Checksum covers this file and the settings. A run without one is taken on trust.
	Checksum string `json:"crc32c,omitempty"`
}

// Manifest reads the manifest, and refuses a run that this version cannot read.
func (f *Folder) Manifest() (m Manifest, err error) {
	if !f.Has(ManifestFile) {
		return m, f.noManifest()
	}
	if err := f.ReadJSON(ManifestFile, &m); err != nil {
		return m, err
	}
	if m.Format != Format || !slices.Contains(kinds, m.Kind) {
		return m, fmt.Errorf("%s is a run of kind %q in format %d, and this kge reads %q in format %d; use a newer kge", f.Dir, m.Kind, m.Format, kinds, Format)
	}
	return m, nil
}

// WriteManifest saves the manifest, with a checksum of it and of the settings that the folder holds.
func (f *Folder) WriteManifest(m Manifest) error {
	m.Checksum = blankChecksum
	text, err := asJSON(m)
	if err != nil {
		return err
	}
	if m.Checksum, err = f.checksum(m.Kind, text); err != nil {
		return err
	}
	return atomicfile.WriteBytes(f.Path(ManifestFile), replaceChecksum(text, blankChecksum, m.Checksum))
}

// Verify refuses a folder whose manifest or settings have changed since m was written.
func (f *Folder) Verify(m Manifest) error {
	if m.Checksum == "" {
		return nil
	}
	text, err := os.ReadFile(f.Path(ManifestFile))
	if err != nil {
		return err
	}
	sum, err := f.checksum(m.Kind, replaceChecksum(text, m.Checksum, blankChecksum))
	if err != nil || sum == m.Checksum {
		return err
	}
	suspects := []string{f.Path(ManifestFile)}
	for _, file := range m.Kind.settingsFiles() {
		suspects = append(suspects, f.Path(file))
	}
	return fmt.Errorf("%s has been altered, and no longer describes the run; undo that, or make the run again", strings.Join(suspects, " or "))
}

const blankChecksum = "00000000"

func replaceChecksum(manifest []byte, old, new string) []byte {
	const key = `"crc32c": "`
	return bytes.Replace(manifest, []byte(key+old), []byte(key+new), 1)
}

func (k Kind) settingsFiles() []File {
	if k == Blend {
		return []File{SettingsFile, BlendFile}
	}
	return []File{SettingsFile}
}

func (f *Folder) checksum(kind Kind, manifest []byte) (string, error) {
	text := slices.Clone(manifest)
	for _, file := range kind.settingsFiles() {
		settings, err := os.ReadFile(f.Path(file))
		if err != nil {
			return "", err
		}
		text = append(text, settings...)
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) // a checkout may change the ends of lines
	return fmt.Sprintf("%08x", crc32.Checksum(text, crc32.MakeTable(crc32.Castagnoli))), nil
}
