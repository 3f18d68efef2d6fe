// Package adapt learns term weights from the clicks in studies and log files. The weights
// adapt the lattices of later queries.
package adapt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// MaxCost is the upper limit of [Options.Cost].
const MaxCost = 1000

// Options configures [LearnWeights].
type Options struct {
	// Cost is the SVM's; [clicks.DefaultCost] if 0.
	Cost float64
	// LabelsPath, if set, is a log with labels, which the clicks are compared with.
	LabelsPath string
	// Previous are the stored weights, which the result will replace. It may be nil.
	Previous *clicks.Weights
	// Replace accepts logs that lack some of the searches that Previous was learned from.
	Replace bool
	// IsDryRun says that the result will not be stored, so Previous is ignored.
	IsDryRun bool
	// Columns take precedence over the headers of the logs that are tables.
	Columns []clicks.Column
	// Encoding is that of text which is not UTF-8 and has no BOM.
	Encoding string
	// Stdin is what the path "-" reads; os.Stdin if nil.
	Stdin io.Reader
}

// Validate fails for a Cost that is out of range.
func (o Options) Validate() error {
	if !(o.Cost >= 0 && o.Cost <= MaxCost) {
		return ErrInvalidCost.Errorf("the cost is %g, and must be above 0 and at most %d", o.Cost, MaxCost)
	}
	return nil
}

// LearnWeights learns from the studies, log files and directories at paths. It stores
// nothing: see [clicks.Weights.Save].
func LearnWeights(ctx context.Context, collection search.Collection, paths []string, opts Options) (*clicks.Adaptation, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	if opts.Previous == nil || opts.IsDryRun {
		opts.Previous = &clicks.Weights{}
	}
	skippedWarnings := input.DescribeSkipped(paths...)
	paths, err := ListLogs(paths)
	if err != nil {
		return nil, err
	}
	logs := make([][]clicks.Search, len(paths))
	for i, path := range paths {
		logs[i], err = readLog(ctx, path, opts)
		if err != nil {
			return nil, err
		}
	}
	result, err := learnFromLogs(ctx, paths, logs, collection.Analyzer(), opts)
	if err != nil {
		return nil, err
	}
	result.Warnings, err = listWarnings(ctx, collection, result.Weights, opts)
	if err != nil {
		return nil, err
	}
	result.Warnings = append(skippedWarnings, result.Warnings...)
	return result, nil
}

func learnFromLogs(ctx context.Context, paths []string, logs [][]clicks.Search, analyzer *text.Analyzer, opts Options) (*clicks.Adaptation, error) {
	searches := joinLogs(paths, logs)
	preferences, err := clicks.Preferences(searches, analyzer)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", words.List(paths), err)
	}
	if missing := opts.Previous.Missing(logs); missing != nil && len(preferences) > 0 && !opts.Replace {
		return nil, ErrMissingLogs.Errorf("nothing was changed, as the stored weights were learned from searches that these logs lack, in %s", words.List(missing))
	}
	weights, err := clicks.Learn(searches, preferences, analyzer, cmp.Or(opts.Cost, clicks.DefaultCost))
	if err != nil {
		return nil, err
	}
	if len(weights.All) == 0 {
		return nil, ErrNoPreferences.Errorf("%s: there is nothing to learn from, so nothing was changed: a search needs a word, a result that was clicked, and one that was skipped", words.List(paths))
	}
	result := &clicks.Adaptation{Weights: weights}
	for i, log := range logs {
		name := input.Name(paths[i])
		result.Logs = append(result.Logs, clicks.LogFile{Name: name, SearchCount: len(log)})
		if len(log) > 0 {
			weights.Sources = append(weights.Sources, clicks.SourceOf(filepath.Base(name), log))
		}
	}
	if opts.LabelsPath == "" {
		return result, nil
	}
	labelled, err := readLog(ctx, opts.LabelsPath, opts)
	if err != nil {
		return nil, err
	}
	result.Agreement = weights.Model(analyzer).Compare(searches, preferences, labelled, analyzer)
	if total := result.Agreement[len(result.Agreement)-1]; total.Pairs == 0 {
		return nil, input.Errorf(input.Name(opts.LabelsPath), 0, "no search has two results with different labels: give them in a column label")
	}
	return result, nil
}

// joinLogs concatenates logs. It qualifies each session id with its path, since two logs may
// use the same ids.
func joinLogs(paths []string, logs [][]clicks.Search) (searches []clicks.Search) {
	for i, log := range logs {
		for _, s := range log {
			if s.Visit != "" {
				s.Visit += "\t" + paths[i]
			}
			searches = append(searches, s)
		}
	}
	return searches
}

func listWarnings(ctx context.Context, collection search.Collection, weights *clicks.Weights, opts Options) (warnings []diag.Warning, err error) {
	var ids []string
	for _, weight := range weights.All {
		ids = append(ids, weight.Document)
	}
	missing, err := collection.FindMissingDocuments(ctx, slices.Compact(ids))
	if err != nil {
		return nil, err
	}
	if len(missing) > 0 {
		warnings = append(warnings, diag.Caveat.Warnf("The index lacks %s of the log, whose weights have no effect until it has them: %s.", words.Count(len(missing), "document"), words.List(missing)))
	}
	if opts.IsDryRun {
		warnings = append(warnings, diag.Status.Warnf("This was a dry run: nothing was stored."))
	}
	if count := len(opts.Previous.All); count > 0 {
		warnings = append(warnings, diag.Status.Warnf("These replace the %s learned before.", words.Count(count, "weight")))
	}
	return warnings, nil
}

// ResetWeights removes the weights at path, if there are any. It refuses a file that does not
// hold valid weights, unless removeInvalid is set.
func ResetWeights(ctx context.Context, path string, removeInvalid bool) (*clicks.Adaptation, error) {
	previous, err := clicks.Load(ctx, path)
	if err != nil && (!removeInvalid || ctx.Err() != nil) {
		return nil, err
	}
	if err != nil {
		previous = &clicks.Weights{}
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &clicks.Adaptation{Weights: &clicks.Weights{}, Warnings: []diag.Warning{diag.Status.Warnf("Forgot %s.", words.Count(len(previous.All), "weight"))}}, nil
}
