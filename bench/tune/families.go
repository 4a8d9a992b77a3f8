package tune

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"example.com/kge/bench/internal/spec"
	"example.com/kge/embed"
	"example.com/kge/pipeline"
)

// usualDimensions are searched, by a factor either way around the default, where a search names none.
var usualDimensions = []struct {
	key    string
	factor float64
	step   int
}{
	{"lr", 10, 0}, {"margin", 4, 0}, {"temperature", 4, 0}, {"n3", 10, 0}, {"l2", 10, 0},
	{"dim", 4, 16}, {"batch-size", 4, 1}, {"negatives", 4, 1},
}

// contrastive is the family that is tried beside the defaults of a model that trains by the margin
// loss, since it often does far better. It needs far fewer epochs, so it validates sooner than they do.
func contrastive(validateEvery int) spec.Values {
	return spec.Values{
		"loss": string(embed.CrossEntropy), "optimizer": string(embed.Adagrad), "reciprocal": true,
		"negative-mode": string(embed.SharedNegatives), "validate-every": (validateEvery + 19) / 20,
	}
}

// planner turns requests into families, which takes the defaults for the graph.
type planner struct {
	ctx context.Context
	job pipeline.Job
	// prepared is the first run that was prepared.
	prepared *pipeline.Run
}

func (p *planner) defaults(config string) (spec.Values, error) {
	choice, err := pipeline.ParseConfig("settings", []byte(config))
	if err != nil {
		return nil, err
	}
	p.job.Choices = []pipeline.Choice{choice}
	prepared, err := pipeline.Prepare(p.ctx, p.job)
	if err != nil {
		return nil, err
	}
	if p.prepared == nil {
		p.prepared = prepared
	}
	var values spec.Values
	text, _ := toml.Marshal(prepared.Settings) // plain fields always encode
	return values, toml.Unmarshal(text, &values)
}

func numberOf(value any) float64 {
	whole, _ := value.(int64)
	x, _ := value.(float64)
	return x + float64(whole)
}

func (p *planner) families(requests []request) (families []Family, err error) {
	for _, r := range requests {
		if len(r.Dimensions) > 0 {
			family, err := p.asWritten(r)
			if err != nil {
				return nil, err
			}
			families = append(families, family)
			continue
		}
		family, defaults, err := p.aroundDefaults(r.Fixed)
		if err != nil {
			return nil, err
		}
		families = append(families, family)
		other := contrastive(int(numberOf(defaults["validate-every"]))).With(r.Fixed)
		if len(requests) == 1 && defaults["loss"] != other["loss"] && check(other.TOML()) == nil {
			if family, _, err = p.aroundDefaults(other); err != nil {
				return nil, err
			}
			family.FromDefaults = false // the start has a regularizer, which these defaults lack
			families = append(families, family)
		}
	}
	return families, nil
}

func (p *planner) asWritten(r request) (Family, error) {
	f := Family{Fixed: r.Fixed.TOML(), Dimensions: slices.Clone(r.Dimensions)}
	chosen := f.Fixed
	for i, d := range f.Dimensions {
		if f.Dimensions[i].Start = 0.5; len(d.Choices) > 0 {
			chosen += d.line(0.5)
		}
	}
	if err := f.checkEdges(); err != nil {
		return f, err
	}
	if check(chosen) != nil { // the defaults do not suit the choices, but the ranges do
		chosen = f.Fixed + f.lines(f.start())
	}
	defaults, err := p.defaults(chosen)
	for i, d := range f.Dimensions {
		f.Dimensions[i].Start = d.placeOf(numberOf(defaults[d.Key]))
	}
	return f, err
}

func (p *planner) aroundDefaults(fixed spec.Values) (Family, spec.Values, error) {
	f := Family{Fixed: fixed.TOML(), FromDefaults: true}
	defaults, err := p.defaults(f.Fixed)
	if err != nil {
		return f, nil, err
	}
	add := func(d Dimension) {
		wider := f
		wider.Dimensions = append(slices.Clip(f.Dimensions), d)
		if _, isFixed := fixed[d.Key]; !isFixed && wider.checkEdges() == nil {
			f = wider
		}
	}
	for _, usual := range usualDimensions {
		if x := numberOf(defaults[usual.key]); x > 0 {
			d := Dimension{Key: usual.key, Min: x / usual.factor, Max: x * usual.factor, Log: true, Step: usual.step}
			if step := float64(d.Step); step > 0 {
				d.Min = math.Ceil(d.Min/step) * step
			}
			if d.Start = d.placeOf(x); d.Min < d.Max {
				add(d)
			}
		}
	}
	if defaults["unconstrained"] == true && numberOf(defaults["l2"])+numberOf(defaults["n3"]) == 0 {
		add(Dimension{Key: "l2", Min: 1e-4, Max: 1, Log: true, Start: 0.5}) // nothing else holds the vectors back
	}
	either := func(key string, values ...any) {
		d := Dimension{Key: key, Start: 0.35} // near enough to the other to try it now and then
		if defaults[key] == values[1] {
			d.Start = 1 - d.Start
		}
		for _, value := range values {
			d.Choices = append(d.Choices, spec.Values{key: value}.TOML())
		}
		add(d)
	}
	either("reciprocal", false, true)
	if defaults["norm"] != nil && numberOf(defaults["margin"]) == 0 { // a margin suits only one norm
		either("norm", string(embed.L1), string(embed.L2))
	}
	if defaults["negative-mode"] == string(embed.OwnNegatives) {
		either("sampling", string(embed.Uniform), string(embed.Bernoulli))
	}
	if len(f.Dimensions) == 0 {
		return f, nil, fmt.Errorf("all the settings that are usually searched are fixed; leave some out, or give ranges in a search file")
	}
	return f, defaults, nil
}
