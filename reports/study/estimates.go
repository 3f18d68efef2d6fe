package study

import (
	"context"
	"errors"

	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/assess/sampling"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/tables"
)

// listSampledStudies returns the paths of the studies in which people judged only a sample. It
// returns nil if the Config selects whose grades score the runs.
func (b *builder) listSampledStudies() (paths []string) {
	isSelected := len(b.Sets) > 0 || b.Assessor != "" || b.Scoring.Assessors.IsEnabled()
	if _, err := sampling.CheckNotSampled(b.set, isSelected); !errors.Is(err, sampling.ErrSampledJudgments) {
		return nil
	}
	for _, source := range b.set.Inputs() {
		if source.SampledPoolSize > 0 {
			paths = append(paths, source.Name)
		}
	}
	return paths
}

// prepareEstimates sets b.estimates. It clears b.runSources, so that no analysis counts undrawn
// results as not relevant.
func (b *builder) prepareEstimates(ctx context.Context, samplePaths []string) error {
	sources := b.runSources
	b.runSources = nil
	if !b.includes(Evaluation) && !b.includes(Comparison) {
		return nil
	}
	if len(samplePaths) > 1 {
		return sampling.ErrSampledJudgments.Errorf("%s each have a sample, and scores are estimated from one", words.List(samplePaths)).Suggest(samplePaths[0])
	}
	sample, err := load.ReadSample(ctx, samplePaths[0], b.Load)
	if err != nil {
		return err
	}
	opts := sampling.Options{Measures: b.Scoring.Measures, Missing: b.Scoring.Missing}
	if opts.Runs, err = sample.ReadRuns(ctx, sources, b.Scoring.Read, opts); err != nil {
		return err
	}
	estimation, err := sample.EstimateScores(b.set, opts)
	if err != nil {
		return err
	}
	sample.Name = b.formatInputName(sample.Name)
	b.estimates = tables.Estimates(estimation)
	for _, path := range runs.ListPaths(sources) {
		b.estimates.Inputs = append(b.estimates.Inputs, reports.Input{Name: path, Format: "run"})
	}
	return nil
}

// listEstimateParts returns the section with the estimates, if s is the whole study.
func (b *builder) listEstimateParts(s scope) []reports.Part {
	if s.set != b.set {
		return nil
	}
	return []reports.Part{{Name: "estimate", Report: b.estimates}}
}

// describeOmittedScores says why the parts of a sampled study have no scores.
func (b *builder) describeOmittedScores(s scope) []diag.Warning {
	if b.estimates == nil || s.set == b.set && len(b.Groups) == 0 {
		return nil
	}
	return []diag.Warning{diag.Method.Warnf("People judged only a sample, so the runs' scores are estimated for the whole study, and not for a topic, a group or an assessor.")}
}
