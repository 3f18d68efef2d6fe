// Package training labels the feature rows of topics with judgments, and writes them for
// learning to rank.
package training

import (
	"context"
	"slices"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// Options say how rows are labelled. The zero value gives every row the label 0.
type Options struct {
	// Qrels, unless it is nil, gives the labels. Topics that it lacks are excluded.
	Qrels *eval.Qrels
	// OnlyJudged excludes the rows of unjudged documents, which otherwise have the label 0.
	OnlyJudged bool
}

// Result describes the rows.
type Result struct {
	Summary  *features.Summary
	Warnings []diag.Warning
}

// WriteRows writes the labelled rows of a batch to out, which the caller closes. If out is
// nil, the rows are only summarised.
func WriteRows(ctx context.Context, extractor *pipeline.FeatureExtractor, batch *pipeline.Batch, out *learn.Writer, opts Options) (*Result, error) {
	if opts.OnlyJudged && opts.Qrels == nil {
		return nil, ErrNoJudgments.Errorf("without judgments, no row is judged")
	}
	w := &rowWriter{opts: opts, out: out, queries: batch.Queries, summary: features.NewSummary(extractor.Features), warnings: slices.Clone(extractor.Warnings)}
	if opts.Qrels != nil {
		if err := w.loadLabels(extractor.Sample.Documents); err != nil {
			return nil, err
		}
	}
	if err := extractor.ExtractTopics(ctx, w.queries, w.writeTopic); err != nil {
		return nil, err
	}
	if opts.Qrels != nil && w.sampledCount > 0 && w.judgedCount == 0 {
		return nil, ErrNoJudgedRows.Errorf("no document of the sample's %s is judged, so every label would be 0: check that the judgments and the index use the same document ids", words.Count(w.sampledCount, "row"))
	}
	if out == nil {
		w.warnings = append(w.warnings, WarnNoOutput.Warnf("No rows were written."))
	}
	return &Result{Summary: w.summary, Warnings: slices.Concat(w.warnings, batch.Warnings, w.warnOfUnusableTopics())}, nil
}

type rowWriter struct {
	opts    Options
	out     *learn.Writer
	queries []pipeline.Query
	// labels is nil without judgments.
	labels                    *eval.Labels
	summary                   *features.Summary
	sampledCount, judgedCount int
	warnings                  []diag.Warning
}

// SelectJudgedQueries returns the queries whose topics have judgments, or [ErrNoJudgedTopics].
// The warnings are those of the judgments, and one that lists the excluded topics.
func SelectJudgedQueries(queries []pipeline.Query, qrels *eval.Qrels) (judged []pipeline.Query, warnings []diag.Warning, err error) {
	var unjudgedIDs []string
	for _, query := range queries {
		if qrels.Has(query.TopicID) {
			judged = append(judged, query)
		} else {
			unjudgedIDs = append(unjudgedIDs, query.TopicID)
		}
	}
	if len(judged) == 0 {
		return nil, nil, ErrNoJudgedTopics.Errorf("no topic has judgments: the topics are %s, and the judgments are for %s", words.List(unjudgedIDs), words.List(qrels.Set().Topics()))
	}
	warnings = slices.Clone(qrels.Set().Warnings)
	if len(unjudgedIDs) > 0 {
		warnings = append(warnings, diag.Excluded.Warnf("Excluded, without judgments: %s (%s).", words.Count(len(unjudgedIDs), "topic"), words.List(unjudgedIDs)))
	}
	return judged, warnings, nil
}

// loadLabels also excludes the queries whose topics have no judgments.
func (w *rowWriter) loadLabels(ofDocuments bool) (err error) {
	qrels := w.opts.Qrels
	if w.labels, err = qrels.Labels(ofDocuments); err != nil {
		return err
	}
	judgedQueries, warnings, err := SelectJudgedQueries(w.queries, qrels)
	if err != nil {
		return err
	}
	w.queries, w.warnings = judgedQueries, append(w.warnings, warnings...)
	if w.labels.Inherited {
		w.warnings = append(w.warnings, WarnInheritedLabels.Warnf("The judgments are of whole documents, so each element has its document's label."))
	}
	if w.labels.Rescaled {
		w.warnings = append(w.warnings, diag.Method.Warnf("Labels run from 0 to %d: each is a grade's share of the best gain, rounded up.", eval.TopLabel))
	}
	return nil
}

func (w *rowWriter) writeTopic(topic pipeline.TopicRows) error {
	w.summary.AddTopic(topic.TopicID, topic.Rows)
	w.sampledCount += len(topic.Items)
	for i, item := range topic.Items {
		label, isJudged := 0, false
		if w.labels != nil {
			label, isJudged = w.labels.Of(topic.TopicID, item)
		}
		if isJudged {
			w.judgedCount++
		}
		if w.opts.OnlyJudged && !isJudged {
			continue
		}
		values := topic.Rows.Row(topic.RowIndexes[i])
		w.summary.AddRow(values, label, isJudged)
		if w.out == nil {
			continue
		}
		if err := w.out.Write(topic.TopicID, item, float64(label), values); err != nil {
			return err
		}
	}
	return nil
}

// warnOfUnusableTopics lists the topics that have no rows, and those that have no relevant row.
func (w *rowWriter) warnOfUnusableTopics() (warnings []diag.Warning) {
	var emptyIDs, nonRelevantIDs []string
	for _, topic := range w.summary.Topics {
		switch {
		case topic.Rows == 0:
			emptyIDs = append(emptyIDs, topic.ID)
		case topic.Relevant == 0:
			nonRelevantIDs = append(nonRelevantIDs, topic.ID)
		}
	}
	if len(emptyIDs) > 0 {
		warnings = append(warnings, diag.Caveat.Warnf("No rows for %s: %s.", words.Count(len(emptyIDs), "topic"), words.List(emptyIDs)))
	}
	if w.labels == nil {
		return append(warnings, diag.Caveat.Warnf("No judgments were given, so every label is 0."))
	}
	if len(nonRelevantIDs) > 0 {
		warnings = append(warnings, diag.Caveat.Warnf("Nothing relevant is in the sample of %s: %s.", words.Count(len(nonRelevantIDs), "topic"), words.List(nonRelevantIDs)))
	}
	return warnings
}
