package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"example.com/kge/datasets"
	"example.com/kge/embed"
)

// Settings are all that a run's result depends on. They are declared once: the tags make each a
// flag of kge train, and a key of config files and presets.
type Settings struct {
	Model  string `toml:"model" placeholder:"NAME" help:"One of ${models} (default: the first)."`
	Preset string `toml:"preset,omitempty" placeholder:"paper|best" help:"Start from the settings that reproduce the model's paper, or from the most accurate ones known, which take minutes."`

	Data       string   `toml:"data" group:"Data" placeholder:"D" help:"A benchmark's name, a folder of train, valid and test, or one file to split (default: a built-in synthetic graph)."`
	Schema     []string `toml:"schema,omitempty" group:"Data" placeholder:"FILE" sep:"none" help:"An ontology or further facts; may be repeated."`
	Rules      []string `toml:"rules,omitempty" group:"Data" placeholder:"R" sep:"none" help:"Train on what follows from train by rdfs, owl-rl or a .dl file; may be repeated."`
	ValidShare float64  `toml:"valid-share,omitempty" group:"Data" placeholder:"X" help:"Share of one file's facts to validate on (default: 0.1, at most 50,000 facts)."`
	TestShare  float64  `toml:"test-share,omitempty" group:"Data" placeholder:"X" help:"Share of one file's facts to test on (default: the same)."`

	embed.Config

	PretrainEpochs     int     `toml:"pretrain-epochs" group:"Pretraining" placeholder:"N" help:"Most passes of the transe that transr starts from (default: as --epochs); 0 for none."`
	PretrainLR         float64 `toml:"pretrain-lr,omitempty" name:"pretrain-lr" group:"Pretraining" placeholder:"X" help:"Its learning rate."`
	PretrainCrowdLimit float64 `toml:"pretrain-crowd-limit,omitempty" group:"Pretraining" placeholder:"X" help:"Its crowd limit."`
	PretrainMargin     float64 `toml:"pretrain-margin,omitempty" group:"Pretraining" placeholder:"X" help:"Its margin."`

	NoEval        bool      `toml:"no-eval" group:"Stopping" help:"Make exactly --epochs passes, and rank nothing."`
	ValidateEvery int       `toml:"validate-every" group:"Stopping" placeholder:"N" help:"Epochs between validations; the best model of them is kept. With 0, the last one is."`
	ValidSample   int       `toml:"valid-sample" group:"Stopping" placeholder:"N" help:"Most validation triples to rank each time (default: 5000); 0 for all."`
	StopOn        Criterion `toml:"stop-on" group:"Stopping" placeholder:"mrr|mr|hits@10|accuracy" help:"What makes one validation better than another (default: mrr)."`
	Patience      int       `toml:"patience" group:"Stopping" placeholder:"N" help:"Stop after so many validations without a gain; 0 never to stop early."`

	datasets.ReadOptions
}

// Criterion is the validation metric that training stops on.
type Criterion string

// The criteria. Ranks are filtered, and accuracy is that of triple classification.
const (
	ByMRR      Criterion = "mrr"
	ByMeanRank Criterion = "mr"
	ByHits10   Criterion = "hits@10"
	ByAccuracy Criterion = "accuracy"
)

// Choice sets some settings. What no choice sets has a default, which may depend on the graph and
// on the settings that were chosen. A choice is applied more than once, and a later one wins.
type Choice func(*Settings)

func (s Settings) with(choices []Choice) Settings {
	for _, choose := range choices {
		choose(&s)
	}
	s.Model, s.Norm = cmp.Or(s.Model, models[0].Name()), embed.Norm(strings.ToLower(string(s.Norm)))
	if model, err := findModel(s.Model); err == nil {
		s.Model = model.Name()
	}
	return s
}

// resolve returns the full settings for a graph. Choices override the preset, which overrides the
// defaults.
func resolve(choices []Choice, g graphTraits) (s Settings, notes []string, err error) {
	asked := Settings{}.with(choices)
	model, err := findModel(asked.Model)
	if err != nil {
		return s, nil, err
	}
	if asked.Preset != "" {
		preset, note, err := findPreset(asked, g)
		if err != nil {
			return s, nil, err
		}
		choices, notes = append([]Choice{preset}, choices...), []string{note}
		asked = Settings{}.with(choices)
	}
	// The defaults take a zero for unset, so the choices go on top again in case one is zero.
	s = suggestSettings(model, asked, choices, g.GraphSize).with(choices)
	if _, refines := model.(embed.Refiner); refines && s.PretrainEpochs == 0 {
		notes = append(notes, s.Model+" starts untrained, since pretrain-epochs is 0, and does poorly so")
	}
	if err = s.check(model); err != nil && asked.Preset != "" {
		err = embed.Refuse("%v (the preset makes choices too; to leave one out, set it to 0)", err)
	}
	return s, notes, err
}

// suggestSettings gives a default to each setting that is zero.
func suggestSettings(model embed.Model, s Settings, choices []Choice, size embed.GraphSize) Settings {
	asked := s
	if never := (Settings{ValidateEvery: 1}).with(choices).ValidateEvery == 0; never || s.NoEval {
		s.Schedule = cmp.Or(s.Schedule, embed.Linear) // nothing would tell a plateau
	}
	s.Config = embed.Suggest(model, s.Config, size)
	s.Config = s.with(choices).Config
	if refiner, ok := model.(embed.Refiner); ok {
		base := s.Config
		base.Epochs, base.LR, base.Margin, base.CrowdLimit = asked.Epochs, s.PretrainLR, cmp.Or(s.PretrainMargin, asked.Margin), 0
		base = embed.Suggest(refiner.Base(), base, size)
		if s.Epochs == 0 {
			base.Epochs = 0
		}
		s.PretrainEpochs, s.PretrainLR, s.PretrainMargin, s.PretrainCrowdLimit = base.Epochs, base.LR, base.Margin, base.CrowdLimit
	}
	s.ValidateEvery = embed.SuggestValidation(s.Config, size)
	s.ValidSample, s.StopOn = 5000, ByMRR
	if s.Schedule == embed.Plateau || s.Schedule == embed.Constant {
		s.Patience = 5 // a rate that falls to 0 makes its gains late, so those runs go to the end
	}
	return s
}

func (s Settings) check(model embed.Model) error {
	if _, err := embed.Check(model, s.Config); err != nil {
		return err
	}
	if err := s.dataOptions().Check(); err != nil {
		return embed.SettingError(err.Error())
	}
	criteria := []Criterion{ByMRR, ByMeanRank, ByHits10, ByAccuracy}
	refiner, refines := model.(embed.Refiner)
	switch {
	case !slices.Contains(criteria, s.StopOn):
		return embed.Refuse("stop-on cannot be %q; choose one of %q", s.StopOn, criteria)
	case min(s.ValidateEvery, s.ValidSample, s.Patience, s.PretrainEpochs) < 0:
		return embed.Refuse("validate-every, valid-sample, patience and pretrain-epochs cannot be below 0")
	case s.Schedule == embed.Plateau && !s.validates():
		return embed.Refuse("the plateau schedule needs validation, which is turned off; choose the linear schedule")
	case !refines && (s.PretrainEpochs != 0 || s.PretrainLR != 0 || s.PretrainMargin != 0 || s.PretrainCrowdLimit != 0):
		return embed.Refuse("%s starts from no other model; leave the pretrain settings out", s.Model)
	case s.PretrainEpochs > 0:
		if _, err := embed.Check(refiner.Base(), s.baseConfig()); err != nil {
			return embed.Refuse("pretraining: %v", err)
		}
	}
	return nil
}

func (s Settings) validates() bool { return !s.NoEval && s.ValidateEvery > 0 }

// baseConfig is that of the simpler model that is trained first.
func (s Settings) baseConfig() embed.Config {
	c := s.Config
	c.Epochs, c.LR, c.Margin, c.CrowdLimit = s.PretrainEpochs, s.PretrainLR, s.PretrainMargin, s.PretrainCrowdLimit
	c.RelationDim, c.Penalty = 0, 0
	return c
}

func (s Settings) dataOptions() datasets.Options {
	return datasets.Options{ReadOptions: s.ReadOptions, Schema: s.Schema, Seed: s.Seed, ValidShare: s.ValidShare, TestShare: s.TestShare}
}
