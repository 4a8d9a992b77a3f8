package pipeline

import (
	"fmt"

	"example.com/kge/blend"
	"example.com/kge/embed"
	"example.com/kge/eval"
	"example.com/kge/learn/paths"
	"example.com/kge/run"
)

// Run is a trained model with all that its folder holds. Its manifest tells its kind.
type Run struct {
	Folder   *run.Folder
	Manifest run.Manifest
	// Settings are those of the embedding. In a mined run, they hold only those of the data.
	Settings Settings
	Data     *run.Data
	// Embedding is nil in a mined run.
	Embedding *embed.Embedding
	Training  Training

	// Mined is set in a mined run and in a blend.
	Mined        *paths.Model
	MineSettings MineSettings
	// Blend is set in a blend.
	Blend       *blend.Model
	BlendConfig blend.Config
}

// Model returns what scores the run's candidates. With rules, it is an [eval.Explainer].
func (r *Run) Model() eval.Model {
	switch r.Manifest.Kind {
	case run.Rules:
		return r.Mined
	case run.Blend:
		return r.Blend
	}
	return r.Embedding
}

// ModelName returns a name such as transe, rules or transe+rules.
func (r *Run) ModelName() string {
	if r.Manifest.Kind == run.Blend {
		return r.Settings.Model + "+" + string(run.Rules)
	}
	return r.Settings.Model
}

// Training says how long a model was trained.
type Training struct {
	Epochs int `json:"epochs"`
	// KeptEpoch is the one that validated best, or without validation the last.
	KeptEpoch int `json:"kept_epoch"`
	// PretrainKeptEpoch is the same for the model that it started from.
	PretrainKeptEpoch int `json:"pretrain_kept_epoch,omitempty"`
}

// Open reads a finished run.
func Open(dir string) (r *Run, err error) {
	r = &Run{Folder: &run.Folder{Dir: dir}}
	if err := r.readManifest(); err != nil {
		return nil, err
	}
	if r.Manifest.Kind == run.Embedding {
		err = r.openEmbedding()
	} else {
		err = r.openWithRules()
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Run) readManifest() (err error) {
	if r.Manifest, err = r.Folder.Manifest(); err != nil {
		return err
	}
	return r.Folder.Verify(r.Manifest)
}

func (r *Run) openEmbedding() (err error) {
	if err := r.readSettings(); err != nil {
		return err
	}
	if !r.Folder.Has(run.ModelFile) {
		return fmt.Errorf("%s is unfinished; finish it with: %s", r.Folder.Dir, resumeCommand(r.Folder.Dir))
	}
	if r.Data, err = r.Folder.ReadData(); err != nil {
		return err
	}
	return r.readModel()
}

// create saves the run, or an embedding run's beginning. Only the latter is written in place, and
// only where nothing would be lost. The others are replacements that await [run.Folder.Commit].
func (r *Run) create() error {
	settings := r.Settings.stored()
	if r.Manifest.Kind == run.Rules {
		settings = r.MineSettings
	}
	empty := r.Folder.Clear
	if r.Manifest.Kind != run.Embedding || r.Folder.HasTraining() {
		empty = r.Folder.BeginReplacement
	}
	if err := empty(); err != nil {
		return err
	}
	if err := r.Folder.WriteTOML(run.SettingsFile, settings); err != nil {
		return err
	}
	if err := r.Folder.WriteData(r.Data); err != nil {
		return err
	}
	if r.Mined != nil {
		if err := r.writeWithRules(); err != nil {
			return err
		}
	}
	return r.Folder.WriteManifest(r.Manifest)
}

// readDescription reads the manifest and the settings of a run that is to be trained further.
func (r *Run) readDescription() error {
	if err := r.readManifest(); err != nil {
		return err
	}
	if r.Manifest.Kind != run.Embedding {
		return fmt.Errorf("%s is a run of kind %q, which kge train cannot go on with; choose another folder", r.Folder.Dir, r.Manifest.Kind)
	}
	return r.readSettings()
}

func (r *Run) readSettings() error {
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
	r.freeGarbage()
	return embed.New(model, config, len(r.Data.Entities), len(r.Data.Relations))
}

func (r *Run) readModel() error {
	model, err := findModel(r.Settings.Model)
	if err != nil {
		return err
	}
	if err := r.checkMemoryToOpen(model); err != nil {
		return err
	}
	if r.Embedding, err = r.newEmbedding(model, r.Settings.Config); err != nil {
		return err
	}
	return r.Folder.ReadTables(run.ModelFile, r.Embedding.Tables, &r.Training)
}
