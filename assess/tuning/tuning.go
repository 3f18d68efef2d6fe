// Package tuning chooses the parameters of a search by cross-validation over topics.
package tuning

import (
	"cmp"
	"context"
	"slices"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/training"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// DefaultFoldCount is the default of [Options.FoldCount].
const DefaultFoldCount = 5

// topicsPerRun is how many topics have their results in memory at once.
const topicsPerRun = 256

// Options configure [Tune]. Only Grid is required.
type Options struct {
	// Search is the baseline, and has the values of all that the grid does not vary.
	Search pipeline.Options
	// Grid has the values to try; see [ExpandGrid].
	Grid []string
	// Measure is the one to optimise. If nil, it is the first of [eval.Qrels.DefaultMeasures].
	Measure *eval.Measure
	// FoldCount is from 2 to the number of judged topics.
	FoldCount int
}

// Trial is a setting with its value of the measure for each topic.
type Trial struct {
	Setting
	Values []float64
}

// Result is the outcome of [Tune].
type Result struct {
	Measure eval.Measure
	// Topics are those of the batch that have judgments, in its order.
	Topics []string
	// Baseline is [Options.Search] itself. Trials has the settings of the grid.
	Baseline Trial
	Trials   []Trial
	Folds    []Fold
	// HeldOutValues has each topic's value under the setting that was chosen without its fold.
	// Their mean is the score to expect on new topics.
	HeldOutValues []float64
	// BestTrialIndex is that of the best setting on all topics. Its own mean is optimistic.
	BestTrialIndex int
	// Ranking is the baseline's. Its task is that of every setting.
	Ranking  pipeline.Ranking
	Warnings []diag.Warning

	collection search.Collection
	queries    []pipeline.Query
}

// Tune searches for the judged topics of batch with each setting of the grid. For each fold it
// chooses the setting that is best on the other folds. A topic without results has the value of
// an empty ranking.
func Tune(ctx context.Context, collection search.Collection, batch *pipeline.Batch, qrels *eval.Qrels, opts Options) (*Result, error) {
	settings, err := ExpandGrid(opts.Grid, opts.Search)
	if err != nil {
		return nil, err
	}
	queries, warnings, err := training.SelectJudgedQueries(batch.Queries, qrels)
	if err != nil {
		return nil, err
	}
	result := &Result{collection: collection, queries: queries, Warnings: slices.Concat(batch.Warnings, warnings)}
	for _, query := range queries {
		result.Topics = append(result.Topics, query.TopicID)
	}
	foldCount := cmp.Or(opts.FoldCount, DefaultFoldCount)
	if foldCount < 2 {
		return nil, ErrInvalidOptions.Errorf("the number of folds is %d, and must be at least 2", foldCount)
	}
	if foldCount > len(result.Topics) {
		return nil, ErrTooFewTopics.Errorf("cannot split %s into %d folds", words.Count(len(result.Topics), "judged topic"), foldCount)
	}
	scorer, err := result.scoreBaseline(ctx, qrels, opts)
	if err != nil {
		return nil, err
	}
	for _, setting := range settings {
		values, err := result.scoreSetting(ctx, scorer, setting, nil)
		if err != nil {
			return nil, err
		}
		result.Trials = append(result.Trials, Trial{setting, values})
	}
	result.crossValidate(foldCount)
	result.warnOfGrid()
	return result, nil
}

// scoreBaseline sets Ranking, Measure and Baseline, and returns the scorer for the other settings.
func (r *Result) scoreBaseline(ctx context.Context, qrels *eval.Qrels, opts Options) (*eval.Scorer, error) {
	p, err := pipeline.New(ctx, r.collection, opts.Search)
	if err != nil {
		return nil, err
	}
	r.Ranking, r.Baseline.Setting = p.GetRanking(), Setting{opts.Search}
	if opts.Measure != nil {
		r.Measure = *opts.Measure
	} else if r.Measure, err = eval.ParseMeasure(qrels.DefaultMeasures(r.Ranking.GetRunKind())[0]); err != nil {
		return nil, err
	}
	scorer, err := eval.NewScorer(qrels, []eval.Measure{r.Measure}, runs.DefaultTies)
	if err != nil {
		return nil, err
	}
	// Evaluate detects document ids that are spelled unlike the judgments'.
	checkScores := func(scores *eval.Scores, topics []string) error {
		evaluation, err := scorer.Evaluate([]*eval.Scores{scores}, topics, eval.ZeroMissing)
		if err != nil {
			return err
		}
		for _, warning := range evaluation.Warnings {
			if warning.Code != eval.WarnTiedScores && !slices.Contains(r.Warnings, warning) {
				r.Warnings = append(r.Warnings, warning)
			}
		}
		return nil
	}
	r.Baseline.Values, err = r.scoreSetting(ctx, scorer, r.Baseline.Setting, checkScores)
	return scorer, err
}

// scoreSetting returns the measure for each topic. checkScores may be nil.
func (r *Result) scoreSetting(ctx context.Context, scorer *eval.Scorer, setting Setting, checkScores func(*eval.Scores, []string) error) (values []float64, err error) {
	p, err := pipeline.New(ctx, r.collection, setting.Options)
	if err != nil {
		return nil, err
	}
	for queries := range slices.Chunk(r.queries, topicsPerRun) {
		run, err := searchQueries(ctx, p, queries)
		if err != nil {
			return nil, err
		}
		scores, err := eval.ScoreRun(ctx, run, scorer)
		if err != nil {
			return nil, err
		}
		topics := r.Topics[len(values):][:len(queries)]
		for _, topic := range topics {
			values = append(values, scorer.GetTopicValues(scores[0], topic)[0])
		}
		if checkScores == nil {
			continue
		}
		if err := checkScores(scores[0], topics); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// searchQueries returns a run with the topics that have results.
func searchQueries(ctx context.Context, p *pipeline.Pipeline, queries []pipeline.Query) (*runs.Run, error) {
	found, err := p.SearchTopics(ctx, &pipeline.Batch{Queries: queries}, pipeline.BatchOutput{})
	if err != nil {
		return nil, err
	}
	ranking := p.GetRanking()
	name := ranking.GetRunName()
	run := &runs.Run{Info: runs.Info{Name: name, File: name, Kind: ranking.GetRunKind()}}
	for _, answer := range found.Answers {
		if len(answer.Results) > 0 {
			run.Topics = append(run.Topics, ranking.BuildRunTopic(answer))
		}
	}
	return run, nil
}

// WriteRun writes the cross-validated run, in which each topic has the results of the setting
// that was chosen without its fold. The collection of [Tune] must still be open.
func (r *Result) WriteRun(ctx context.Context, out *runs.Writer) error {
	pipelines := make([]*pipeline.Pipeline, len(r.Folds))
	for i, fold := range r.Folds {
		var err error
		if pipelines[i], err = pipeline.New(ctx, r.collection, r.Trials[fold.TrialIndex].Options); err != nil {
			return err
		}
	}
	for i := range r.queries {
		batch := &pipeline.Batch{Queries: r.queries[i : i+1]}
		if _, err := pipelines[r.GetFoldIndex(i)].SearchTopics(ctx, batch, pipeline.BatchOutput{Run: out, DiscardAnswers: true}); err != nil {
			return err
		}
	}
	return nil
}

// warnOfGrid reports a grid whose settings all have the same values.
func (r *Result) warnOfGrid() {
	if !slices.ContainsFunc(r.Trials, func(t Trial) bool { return !slices.Equal(t.Values, r.Trials[0].Values) }) {
		r.Warnings = append(r.Warnings, diag.Caveat.Warnf("Every setting has the same %s on every topic, so the first one was chosen.", r.Measure.Name))
	}
}
