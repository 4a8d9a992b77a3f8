package pipeline

import (
	"context"
	"fmt"
	"slices"

	"example.com/kge/embed"
	"example.com/kge/predict/hops"
)

// HopsProtocol says which multi-hop queries to draw from a run's graph, and how to answer them.
type HopsProtocol struct {
	Split Split
	// Shapes are all the standard ones if empty.
	Shapes []hops.Shape
	// Queries is the number for each shape.
	Queries int
	Seed    uint64
	// Beam is as in [hops.Answerer].
	Beam int

	Threads int
	// Progress, if set, is told how many shapes are done.
	Progress func(done, total int)
}

// HopsReport gives the metrics of each shape of which the graph has queries.
type HopsReport struct {
	Shapes []ShapeResult `json:"shapes"`
	// Positive and Negative are the means over the shapes without negation, and over those with it.
	Positive *hops.Result `json:"positive,omitempty"`
	Negative *hops.Result `json:"negative,omitempty"`
	// FittedOn is as in [Report].
	FittedOn bool `json:"fitted_on,omitempty"`
}

// ShapeResult is the result of one shape.
type ShapeResult struct {
	Shape hops.Shape `json:"shape"`
	hops.Result
}

// HopsQueries calls visit with the queries of each shape. Their hard answers need a link of the split.
func (r *Run) HopsQueries(ctx context.Context, p HopsProtocol, visit func(hops.Shape, []hops.Query) error) error {
	if err := p.Split.check(); err != nil {
		return err
	}
	if p.Queries < 1 || p.Beam < 0 {
		return embed.Refuse("the number of queries and the beam must be at least 1")
	}
	if len(p.Shapes) == 0 {
		p.Shapes = slices.Concat(hops.PositiveShapes(), hops.NegativeShapes())
	}
	for _, shape := range p.Shapes {
		if err := shape.Check(); err != nil {
			return embed.Refuse("%v", err)
		}
	}
	d := r.Data
	heldOut, before := d.Test, append(d.TrainedOn(), d.Valid)
	if p.Split == Valid {
		heldOut, before = d.Valid, d.TrainedOn()
	}
	if len(heldOut) == 0 {
		return fmt.Errorf("%s was trained on all its facts, so none is held out to make queries from", r.Folder.Dir)
	}
	benchmark := hops.NewBenchmark(len(d.Entities), d.Same, heldOut, before...)
	for i, shape := range p.Shapes {
		if p.Progress != nil {
			p.Progress(i, len(p.Shapes))
		}
		queries, err := benchmark.Queries(ctx, shape, p.Queries, p.Seed)
		if err != nil {
			return err
		}
		if err := visit(shape, queries); err != nil {
			return err
		}
	}
	return nil
}

// EvaluateHops measures the answers to multi-hop queries. Only the facts that were trained on count as known.
func (r *Run) EvaluateHops(ctx context.Context, p HopsProtocol) (*HopsReport, error) {
	answerer := hops.NewAnswerer(len(r.Data.Entities), r.Data.Same, r.Data.TrainedOn()...)
	answerer.Beam = p.Beam
	if err := r.calibrate(ctx, answerer); err != nil {
		return nil, err
	}
	report := &HopsReport{Shapes: []ShapeResult{}, FittedOn: r.Blend != nil && p.Split == Valid}
	err := r.HopsQueries(ctx, p, func(shape hops.Shape, queries []hops.Query) error {
		result, err := answerer.Measure(ctx, queries, p.Threads)
		if len(queries) > 0 {
			report.Shapes = append(report.Shapes, ShapeResult{shape, result})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	report.Positive, report.Negative = report.mean(hops.PositiveShapes()), report.mean(hops.NegativeShapes())
	return report, nil
}

func (r *HopsReport) mean(shapes []hops.Shape) *hops.Result {
	var results []hops.Result
	for _, s := range r.Shapes {
		if slices.Contains(shapes, s.Shape) {
			results = append(results, s.Result)
		}
	}
	if len(results) == 0 {
		return nil
	}
	return new(hops.Mean(results))
}
