package pipeline

import (
	"fmt"

	"github.com/pelletier/go-toml/v2"

	"example.com/kge/embed"
	"example.com/kge/eval"
	"example.com/kge/internal/atomicfile"
	"example.com/kge/run"
)

// Run is a trained model with all that its folder holds.
type Run struct {
	Folder    *run.Folder
	Manifest  run.Manifest
	Settings  Settings
	Data      *run.Data
	Embedding *embed.Embedding
	Training  Training
}

// Model returns what scores the run's candidates.
func (r *Run) Model() eval.Model { return r.Embedding }

// Training says how long a model was trained.
type Training struct {
	Epochs int `json:"epochs"`
	// KeptEpoch is the one that validated best, or without validation the last.
	KeptEpoch int `json:"kept_epoch"`
	// PretrainKeptEpoch is the same for the model that it started from.
	PretrainKeptEpoch int `json:"pretrain_kept_epoch,omitempty"`
}

// Open reads a finished run.
func Open(dir string) (*Run, error) {
	r := &Run{Folder: &run.Folder{Dir: dir}}
	err := r.readDescription()
	if err != nil {
		return nil, err
	}
	if !r.Folder.Has(run.ModelFile) {
		return nil, fmt.Errorf("%s is unfinished; finish it with: %s", dir, resumeCommand(dir))
	}
	if r.Data, err = r.Folder.ReadData(); err != nil {
		return nil, err
	}
	if err := r.readModel(); err != nil {
		return nil, err
	}
	return r, nil
}

// create replaces whatever run the folder holds by the beginning of this one.
func (r *Run) create() error {
	settings, err := toml.Marshal(r.Settings)
	if err != nil {
		return err
	}
	if err := r.Folder.Clear(); err != nil {
		return err
	}
	if err := atomicfile.WriteBytes(r.Folder.Path(run.SettingsFile), settings); err != nil {
		return err
	}
	if err := r.Folder.WriteData(r.Data); err != nil {
		return err
	}
	return r.Folder.WriteJSON(run.ManifestFile, r.Manifest)
}

func (r *Run) readDescription() (err error) {
	if r.Manifest, err = r.Folder.Manifest(); err != nil {
		return err
	}
	stored, err := ReadConfig(r.Folder.Path(run.SettingsFile))
	if err != nil {
		return err
	}
	r.Settings = Settings{}.with([]Choice{stored})
	model, err := findModel(r.Settings.Model)
	if err != nil {
		return fmt.Errorf("%s holds the model %q, which this program lacks; open it with the program that trained it", r.Folder.Dir, r.Settings.Model)
	}
	if err := r.Settings.check(model); err != nil {
		return fmt.Errorf("%s has been altered: %v", r.Folder.Path(run.SettingsFile), err)
	}
	return nil
}

func (r *Run) newEmbedding(model embed.Model, config embed.Config) (*embed.Embedding, error) {
	return embed.New(model, config, len(r.Data.Entities), len(r.Data.Relations))
}

func (r *Run) readModel() error {
	model, err := findModel(r.Settings.Model)
	if err != nil {
		return err
	}
	if r.Embedding, err = r.newEmbedding(model, r.Settings.Config); err != nil {
		return err
	}
	return r.Folder.ReadTables(run.ModelFile, r.Embedding.Tables, &r.Training)
}
