package pipeline

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// Result is the outcome of one query or a batch.
type Result struct {
	Ranking Ranking
	// Answers has an entry for each query, unless [BatchOutput.DiscardAnswers] is set.
	Answers []*Answer
	// AnsweredCount is the number of queries that have a result, and ResultCount that of all results.
	AnsweredCount, ResultCount int
	Warnings                   []diag.Warning

	ungroupedCount int
	unexpandedIDs  []string
	// queryTags has the tags that NEXI queries name.
	queryTags map[string]bool
}

func (r *Result) countAnswer(answer *Answer) {
	r.AnsweredCount += min(1, len(answer.Results))
	r.ResultCount += len(answer.Results)
	r.ungroupedCount += answer.UngroupedCount
	r.addQueryTags(answer.Query)
	if answer.isUnexpanded && len(answer.Results) > 0 {
		r.unexpandedIDs = append(r.unexpandedIDs, answer.TopicID)
	}
}

// Search answers one query. The result has one answer.
func (p *Pipeline) Search(ctx context.Context, query Query) (*Result, error) {
	answer, err := p.answerQuery(ctx, query, cmp.Or(p.opts.K, search.DefaultK), nil)
	if err != nil {
		return nil, query.wrapError(err)
	}
	result := &Result{Ranking: p.ranking, Answers: []*Answer{answer}}
	result.countAnswer(answer)
	result.Warnings = slices.Concat(p.warnOfNoResults(answer), p.listWarnings(result, p.opts.K), warnOfAmbiguousSyntax(answer.Query.Ambiguous))
	return result, nil
}

// BatchOutput says where the answers of a batch go. The zero value keeps them in the result.
type BatchOutput struct {
	// Run, unless it is nil, gets each topic's results. The caller closes it.
	Run *runs.Writer
	// DiscardAnswers keeps the memory constant, whatever the number of topics.
	DiscardAnswers bool
}

// SearchTopics answers a batch on all cores. Answers are in the order of its queries.
func (p *Pipeline) SearchTopics(ctx context.Context, batch *Batch, output BatchOutput) (*Result, error) {
	result, k := &Result{Ranking: p.ranking}, cmp.Or(p.opts.K, DefaultRunDepth)
	var unansweredIDs []string
	buffers := sync.Pool{New: func() any { return new(topicBuffer) }}
	answerTopic := func(query Query) (*topicBuffer, error) {
		buffer := buffers.Get().(*topicBuffer)
		return buffer, p.answerTopic(ctx, query, k, output, buffer)
	}
	err := processQueries(batch.Queries, answerTopic, func(buffer *topicBuffer) error {
		defer buffers.Put(buffer)
		answer := buffer.answer
		result.countAnswer(answer)
		if len(answer.Results) == 0 {
			unansweredIDs = append(unansweredIDs, answer.TopicID)
		}
		if !output.DiscardAnswers {
			result.Answers = append(result.Answers, answer)
		}
		if output.Run == nil {
			return nil
		}
		if buffer.formatErr != nil {
			return buffer.formatErr
		}
		if output.Run.HasLines() {
			return output.Run.WriteLines(buffer.lines)
		}
		return output.Run.Write(p.ranking.BuildRunTopic(answer))
	})
	if err != nil {
		return nil, err
	}
	if len(unansweredIDs) > 0 {
		result.Warnings = append(result.Warnings, diag.Caveat.Warnf("No results for %s: %s.", words.Count(len(unansweredIDs), "topic"), words.List(unansweredIDs)))
	}
	result.Warnings = slices.Concat(result.Warnings, p.listWarnings(result, k), batch.Warnings)
	return result, nil
}

// topicBuffer holds a topic's answer until it is written, and is then reused for another.
type topicBuffer struct {
	answer     *Answer
	results    search.ResultBuffer
	runResults []runs.Result
	lines      []byte
	// formatErr is the error of formatting lines, which names the topic itself where that matters.
	formatErr error
}

// answerTopic sets buffer.answer and, if output has a run of lines, buffer.lines.
func (p *Pipeline) answerTopic(ctx context.Context, query Query, k int, output BatchOutput, buffer *topicBuffer) (err error) {
	hasLines := output.Run != nil && output.Run.HasLines()
	var results *search.ResultBuffer
	if hasLines && output.DiscardAnswers {
		results = &buffer.results
	}
	if buffer.answer, err = p.answerQuery(ctx, query, k, results); err != nil || !hasLines {
		return err
	}
	topic := p.ranking.fillRunTopic(buffer.answer, buffer.runResults)
	buffer.runResults = topic.Results
	buffer.lines, buffer.formatErr = output.Run.AppendLines(buffer.lines[:0], topic)
	return nil
}

// warnOfNoResults names the cause of an empty answer, if it is known.
func (p *Pipeline) warnOfNoResults(answer *Answer) []diag.Warning {
	switch {
	case len(answer.Results) > 0:
		return nil
	case len(answer.Query.ListTerms()) == 0 && (!answer.Query.IsNEXI() || len(answer.Query.AboutClauses) > 0):
		return []diag.Warning{WarnNoTerms.Warnf("The query has no word to search for: stop words, punctuation and excluded words find nothing.")}
	case len(p.opts.Conditions) > 0:
		return []diag.Warning{WarnAllFiltered.Warnf("No match passes the filter.")}
	}
	return nil
}

// listWarnings returns the warnings of expansion, reranking and grouping, for k requested results.
func (p *Pipeline) listWarnings(result *Result, k int) []diag.Warning {
	warnings := slices.Concat(p.warnings, p.warnOfUnknownTags(result.queryTags), p.listFeedbackWarnings(result.unexpandedIDs))
	if p.reranker != nil && p.groupField == nil && k > p.reranker.Sample.Size {
		warnings = append(warnings, WarnSmallSample.Warnf("Results come from a sample of %s.", words.Thousands(p.reranker.Sample.Size)))
	}
	if p.reranker != nil {
		warnings = append(warnings, p.reranker.Warnings...)
	}
	if result.ungroupedCount > 0 {
		warnings = append(warnings, diag.Excluded.Warnf("Excluded from the vote: %s whose document has no value for the field %s.", words.Count(result.ungroupedCount, "result"), words.Quote(p.opts.GroupBy)))
	}
	return warnings
}
