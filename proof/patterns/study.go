package patterns

import (
	"context"
	"slices"

	"example.com/kge/proof"
	"example.com/kge/proof/classify"
)

// Study asks how well patterns tell correct proofs from incorrect ones.
type Study struct {
	reports  []*proof.Report
	patterns []Pattern
	support  Support
	options  classify.Options
}

// NewStudy mines the patterns that could be frequent in any training fold. It sets
// mining.MinSupport from support.
func NewStudy(ctx context.Context, reports []*proof.Report, mining Options, support Support, options classify.Options) (*Study, error) {
	folds := max(options.Folds, 1)
	largestFold := (len(reports) + folds - 1) / folds
	mining.MinSupport = support.Of(len(reports) - largestFold)
	patterns, err := Mine(ctx, reports, mining)
	return &Study{reports, patterns, support, options}, err
}

// Without returns the study with one kind of pattern left out.
func (s Study) Without(kind Kind) *Study {
	s.patterns = slices.DeleteFunc(slices.Clone(s.patterns), func(p Pattern) bool { return p.Kind == kind })
	return &s
}

// Table returns the features of all proofs.
func (s *Study) Table() *classify.Table { return Features(s.reports, s.patterns, nil, s.support) }

// CrossValidate scores the classifiers, with the patterns of each training fold as its features.
func (s *Study) CrossValidate(ctx context.Context) ([]classify.Score, error) {
	options := s.options
	options.Features = func(training []int) *classify.Table { return Features(s.reports, s.patterns, training, s.support) }
	return classify.CrossValidate(ctx, Features(s.reports, nil, nil, s.support), options)
}
