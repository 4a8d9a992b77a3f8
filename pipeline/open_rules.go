package pipeline

import (
	"cmp"
	"fmt"
	"sync"

	"example.com/kge/blend"
	"example.com/kge/learn/paths"
	"example.com/kge/run"
)

// blendSettings are what a blend stores beside the settings of its embedding.
type blendSettings struct {
	blend.Config
	Mining MineSettings `toml:"mining"`
}

// writeWithRules saves the model of a mined run or a blend.
func (r *Run) writeWithRules() error {
	f, digest := r.Folder, r.Manifest.Data.Digest
	if err := f.WriteRules(r.Mined.Rules, digest); err != nil || r.Blend == nil {
		return err
	}
	return cmp.Or(
		f.WriteTables(run.ModelFile, r.Embedding.Tables, r.Training),
		f.WriteWeights(r.Blend.Weights, digest),
		f.WriteTOML(run.BlendFile, blendSettings{r.BlendConfig, r.MineSettings}))
}

// openWithRules reads a mined run or a blend. The rules are the largest part, so they are read
// while the facts are indexed.
func (r *Run) openWithRules() error {
	var (
		f, digest         = r.Folder, r.Manifest.Data.Digest
		rules             *paths.Set
		rulesErr, restErr error
		reading           sync.WaitGroup
	)
	defer reading.Wait()
	reading.Go(func() { rules, rulesErr = f.ReadRules(digest) })
	data, err := f.ReadData()
	if err != nil {
		return err
	}
	r.Data = data
	reading.Go(func() { restErr = r.readBesideRules() })
	network := paths.NewNetwork(r.facts())
	reading.Wait()
	if err := cmp.Or(rulesErr, restErr); err != nil {
		return err
	}
	if r.Mined, err = paths.NewModel(rules, network); err != nil {
		return fmt.Errorf("%s does not belong to the data of %s: %w", f.Path(run.RulesFile), f.Dir, err)
	}
	if r.Manifest.Kind == run.Rules {
		return nil
	}
	weights, err := f.ReadWeights(digest)
	if err != nil {
		return err
	}
	if r.Blend, err = blend.New(r.parts(), weights); err != nil {
		return fmt.Errorf("%s does not belong to the data of %s: %w", f.Path(run.WeightsFile), f.Dir, err)
	}
	return nil
}

// readBesideRules reads the settings, and a blend's embedding.
func (r *Run) readBesideRules() error {
	if r.Manifest.Kind == run.Rules {
		err := r.Folder.ReadTOML(run.SettingsFile, &r.MineSettings)
		r.Settings = r.MineSettings.ofData()
		return err
	}
	var stored blendSettings
	if err := cmp.Or(r.readSettings(), r.Folder.ReadTOML(run.BlendFile, &stored)); err != nil {
		return err
	}
	r.BlendConfig, r.MineSettings = stored.Config, stored.Mining
	return r.readModel()
}
