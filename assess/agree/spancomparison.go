package agree

import (
	"context"
	"errors"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/highlights"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// SpanComparison is the agreement on characters in a study.
type SpanComparison struct {
	// IsApplicable is false if the judgments have no characters to compare.
	IsApplicable bool
	// Overall has each pair of Selection on all topics, and ByTopic on each topic.
	Overall, ByTopic []Spans
	Selection        PairSelection
	// ListAll returns [Study.Spans], which has every pair. It is nil unless IsApplicable.
	ListAll func() []Spans
	// Marked counts, over all pairs in both orders, the characters that one assessor marked and
	// the other judged. Its matches are those that the other marked too.
	Marked   Match
	Warnings []diag.Warning
}

// MaxSpanPairs is the maxPairs of [SpanComparison].Selection. Each pair needs a bootstrap.
const MaxSpanPairs = 5_000

// CompareSpans compares marked characters if the judgments have highlights, or if they have elements
// or passages and [Options].Documents is set.
func (s *Study) CompareSpans(ctx context.Context) (*SpanComparison, error) {
	parts := s.set.Parts()
	if !parts.Highlights && (s.opts.Documents == nil || !parts.Elements && !parts.Passages) {
		return &SpanComparison{}, nil
	}
	marks, err := s.readMarks(ctx, s.opts.Documents)
	if errors.Is(err, highlights.ErrNoRelevance) {
		return &SpanComparison{Warnings: []diag.Warning{WarnNoSpans.Warnf("There is no table spans, since %v.", err)}}, nil
	}
	if err != nil {
		return nil, err
	}
	comparison := &SpanComparison{IsApplicable: true, Selection: s.selectSpanPairs(marks)}
	comparison.ListAll = func() []Spans { return s.comparePairSpans(marks, PairSelection{}) }
	for _, row := range s.comparePairSpans(marks, comparison.Selection) {
		if row.Topic == assess.All {
			comparison.Overall = append(comparison.Overall, row)
		} else {
			comparison.ByTopic = append(comparison.ByTopic, row)
		}
	}
	markedByDocument, excludedByDocument := make([]Match, len(marks)), make([]int, len(marks))
	parallel.For(len(marks), func(index int) {
		if ctx.Err() == nil {
			markedByDocument[index], excludedByDocument[index] = countMarkedCharacters(marks[index])
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	excludedCount := 0
	for index, marked := range markedByDocument {
		comparison.Marked = Match{comparison.Marked.Matches + marked.Matches, comparison.Marked.Total + marked.Total}
		excludedCount += excludedByDocument[index]
	}
	if excludedCount > 0 {
		warning := diag.Excluded.Warnf("Excluded from spans: %s that one of a pair marked and the other did not judge.", words.Count(excludedCount, "character"))
		comparison.Warnings = append(comparison.Warnings, warning)
	}
	return comparison, nil
}

// selectSpanPairs is [Study.SelectPairs] with documents in place of items, since highlights
// of one document are different items.
func (s *Study) selectSpanPairs(marksByDocument [][]highlights.Coverage) PairSelection {
	if !hasMoreSpanPairs(marksByDocument, MaxSpanPairs) {
		return PairSelection{}
	}
	sharedCounts := make([]int, len(s.assessors))
	for _, marks := range marksByDocument {
		for _, mark := range marks {
			sharedCounts[mark.Assessor] += min(1, len(marks)-1)
		}
	}
	selection := s.selectAssessors(s.listMostShared(MaxSelectedAssessors, func(index int) int { return sharedCounts[index] }))
	selection.HasReferencePairs = s.references == 1
	return selection
}

// hasMoreSpanPairs reports whether more than limit pairs share a document. It stops counting there.
func hasMoreSpanPairs(marksByDocument [][]highlights.Coverage, limit int) bool {
	pairs := map[[2]int]bool{}
	for _, marks := range marksByDocument {
		for index := range marks {
			for otherIndex := range index {
				pairs[[2]int{marks[otherIndex].Assessor, marks[index].Assessor}] = true
			}
			if len(pairs) > limit {
				return true
			}
		}
	}
	return false
}

// countMarkedCharacters returns one document's part of [SpanComparison].Marked and of the
// excluded characters. If everyone judged the whole document, it visits no pair.
func countMarkedCharacters(marks []highlights.Coverage) (marked Match, excludedCount int) {
	if !highlights.IsWhollyJudged(marks) {
		visitMarkPairs(marks, PairSelection{}, func(_ [2]int32, d sharedDocument) {
			marked = Match{marked.Matches + 2*int(d.shared), marked.Total + int(d.a+d.b)}
			excludedCount += int(d.excluded)
		})
		return marked, excludedCount
	}
	type boundary struct{ offset, change int }
	var boundaries []boundary
	for _, c := range marks {
		for _, span := range c.Spans {
			boundaries = append(boundaries, boundary{span.Start, 1}, boundary{span.End, -1})
		}
	}
	slices.SortFunc(boundaries, func(a, b boundary) int { return a.offset - b.offset })
	markerCount, offset := 0, 0
	for _, b := range boundaries {
		characters := (b.offset - offset) * markerCount
		marked = Match{marked.Matches + characters*(markerCount-1), marked.Total + characters*(len(marks)-1)}
		markerCount, offset = markerCount+b.change, b.offset
	}
	return marked, 0
}
