package run

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

// A swap takes too little time for a kill to find each of its states, so they are laid out here.
func TestClaimCompletesASwap(t *testing.T) {
	const old, fresh = `{"format": 1, "kind": "embedding"}`, `{"format": 1, "kind": "rules"}`
	for _, state := range []map[string]string{
		{"run.json": old, "model.safetensors": old, "settings.toml": old, ".replacement-ready/run.json": fresh, ".replacement-ready/settings.toml": fresh},
		{"model.safetensors": old, ".replacement-ready/run.json": fresh, ".replacement-ready/settings.toml": fresh},
		{".replacement-moving/run.json": fresh, ".replacement-moving/settings.toml": fresh},
		{".replacement-moving/run.json": fresh, "settings.toml": fresh},
	} {
		dir := t.TempDir()
		state[string(lockFile)], state["notes.txt"] = "", "the user's"
		for name, content := range state {
			path := filepath.Join(dir, name)
			_ = os.MkdirAll(filepath.Dir(path), 0o777)
			if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		f, err := Claim(dir)
		if err != nil || f.Release() != nil {
			t.Fatal(err)
		}
		got := map[string]string{}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			got[entry.Name()] = string(content)
		}
		if want := map[string]string{string(lockFile): "", "notes.txt": "the user's", "run.json": fresh, "settings.toml": fresh}; !maps.Equal(got, want) {
			t.Errorf("%v became %v", state, got)
		}
	}
}
