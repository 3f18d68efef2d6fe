package eval

import (
	"errors"
	"slices"

	"github.com/xrel/xrel/assess/highlights"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/overlap"
	"github.com/xrel/xrel/scales"
)

// highlightJoin is one topic's elements or passages against its highlights, for the
// measures for documents. A highlight has the grade of its document.
type highlightJoin struct {
	retrieved int
	// matches has the results in pooled documents, in order of rank.
	matches []highlightMatch
	// highlights counts the topic's highlights by grade, with an entry for each document.
	highlights []GradeCount
}

type highlightMatch struct {
	Pooled
	overlapsHighlight bool
	// newHighlights counts the highlights that the result overlaps and no earlier result does.
	newHighlights int
}

// needsTextMatch reports whether the run and the judgments both address parts of
// documents, but not the same parts. A document's grade then says nothing about a result.
func (q *Qrels) needsTextMatch(kind runs.Kind) bool {
	return (kind == runs.Elements || kind == runs.Passages) && (q.parts.Elements || q.parts.Passages) && !q.matchesItems(kind)
}

// matchHighlights joins t with the highlights, and returns the function that computes the
// measures of the weighing with the given index.
func (s *topicScorer) matchHighlights(t *runs.Topic, weighingIndex int, outline func(string) *elements.Outline) (func(Measure) (float64, error), error) {
	if len(t.Results) == 0 {
		s.ranking = Ranking{}
		return func(m Measure) (float64, error) { return float64(one(m.isResidual)), nil }, nil
	}
	needsHighlights := false
	for i, m := range s.measures {
		needsHighlights = needsHighlights || s.weighingOf[i] == weighingIndex && !m.ignoresRelevance
	}
	topicIndex := s.topicOf[t.ID]
	var marks map[string]*highlights.Marked
	if needsHighlights {
		if !s.parts.Highlights {
			return nil, &input.Error{Line: t.Results[0].Line, Err: ErrPartsMismatch.Errorf("the run and the judgments have different kinds of item, so its %s have no grades", t.Kind)}
		}
		marksByTopic, err := s.highlights()
		if err != nil {
			return nil, wrapMatchError(err)
		}
		marks = marksByTopic[topicIndex]
	}
	join, w := &s.highlightJoin, s.weighings[weighingIndex]
	if err := join.fill(t, &s.pools[topicIndex], marks, outline); err != nil {
		return nil, err
	}
	if w.isJudgedOnly {
		join.removeUnjudged(w.worths)
	}
	s.ranking.TopGain = w.topGain
	join.weighResults(&s.ranking, w.worths)
	s.highlightRanking.TopGain = w.topGain
	weighedCutoff := -1 // the cut-off of s.highlightRanking
	return func(m Measure) (float64, error) {
		if m.onHighlights != nil {
			return m.onHighlights(join, w.worths), nil
		}
		if !m.countsHighlights {
			return m.onRanking(&s.ranking), nil
		}
		if m.cutoff != weighedCutoff {
			join.weighHighlights(&s.highlightRanking, w.worths, m.cutoff)
			weighedCutoff = m.cutoff
		}
		return m.onRanking(&s.highlightRanking), nil
	}, nil
}

func wrapMatchError(err error) error {
	if errors.Is(err, elements.ErrNoDocuments) {
		return ErrMatchNeedsDocuments.Errorf("%w", err)
	}
	return err
}

// fill sets j to the join of t, whose results are in order of rank, and reuses its memory.
func (j *highlightJoin) fill(t *runs.Topic, pool *topicPools, marks map[string]*highlights.Marked, outline func(string) *elements.Outline) error {
	*j = highlightJoin{retrieved: len(t.Results), matches: j.matches[:0], highlights: j.highlights[:0]}
	for id, marked := range marks {
		if document, ok := pool.documents.Find(id); ok && len(marked.Spans) > 0 {
			j.highlights = append(j.highlights, GradeCount{pool.grades[document], len(marked.Spans)})
		}
	}
	isFound := map[*overlap.Interval]bool{}
	isCounted := map[elements.Item]bool{}
	for i := range t.Results {
		result := &t.Results[i]
		document, ok := pool.documents.Find(result.Document)
		if !ok {
			continue
		}
		overlapped, err := findOverlappedHighlights(result.Item, marks[result.Document], outline)
		if err != nil {
			return &input.Error{Line: result.Line, Err: wrapMatchError(err)}
		}
		match := highlightMatch{Pooled: Pooled{i + 1, pool.grades[document]}, overlapsHighlight: len(overlapped) > 0}
		if match.overlapsHighlight {
			// A run may repeat a passage, but the duplicate must not raise precision.
			match.overlapsHighlight = !isCounted[itemKey(result.Item)]
			isCounted[itemKey(result.Item)] = true
		}
		for k := range overlapped {
			match.newHighlights += one(!isFound[&overlapped[k]])
			isFound[&overlapped[k]] = true
		}
		j.matches = append(j.matches, match)
	}
	return nil
}

// findOverlappedHighlights returns the subslice of marked.Spans that share a character with
// item. marked may be nil.
func findOverlappedHighlights(item elements.Item, marked *highlights.Marked, outline func(string) *elements.Outline) (overlap.Set, error) {
	if marked == nil || len(marked.Spans) == 0 {
		return nil, nil
	}
	span := item.Span()
	if item.Path.Parent() != "" {
		var err error
		if span, err = outline(item.Document).Span(item); err != nil {
			return nil, err
		}
	} else if span == (overlap.Interval{}) {
		return marked.Spans, nil // the whole document, or its root element
	}
	if span.Len() == 0 {
		return nil, nil
	}
	start, _ := slices.BinarySearchFunc(marked.Spans, span.Start+1, func(h overlap.Interval, offset int) int { return h.End - offset })
	end, _ := slices.BinarySearchFunc(marked.Spans, span.End, func(h overlap.Interval, offset int) int { return h.Start - offset })
	return marked.Spans[start:end], nil
}

func (m highlightMatch) getWorth(worths []Worth) Worth {
	if m.Grade < 0 || worths[m.Grade].Unjudged {
		return Worth{Unjudged: true}
	}
	if !m.overlapsHighlight {
		return Worth{}
	}
	return worths[m.Grade]
}

// removeUnjudged removes the results in documents without a grade, and renumbers the others.
func (j *highlightJoin) removeUnjudged(worths []Worth) {
	j.matches = slices.DeleteFunc(j.matches, func(m highlightMatch) bool { return m.getWorth(worths).Unjudged })
	for index := range j.matches {
		j.matches[index].Rank = index + 1
	}
	j.retrieved = len(j.matches)
}

// weighResults sets r to the ranking in which every result that overlaps a highlight is
// relevant. The number of such passages in a collection is undefined, so r has no totals.
func (j *highlightJoin) weighResults(r *Ranking, worths []Worth) {
	r.Weigh(&Join{Retrieved: j.retrieved}, worths)
	for _, match := range j.matches {
		r.Hits = append(r.Hits, Hit{match.Rank, match.getWorth(worths)})
	}
}

// weighHighlights sets r to the ranking down to cutoff in which each highlight is credited
// once, to the first result that overlaps it. The highlights that are credited to one result
// form one relevant item, so a run that starts with all highlights scores 1.
func (j *highlightJoin) weighHighlights(r *Ranking, worths []Worth, cutoff int) {
	countByGrade := map[scales.Grade]int{}
	for _, c := range j.highlights {
		countByGrade[c.Grade] += c.Count
	}
	matches := j.getTopMatches(cutoff)
	for _, match := range matches {
		if match.newHighlights > 1 {
			countByGrade[match.Grade] -= match.newHighlights - 1
		}
	}
	totals := Join{Retrieved: j.retrieved}
	for grade, count := range countByGrade {
		totals.Pool = append(totals.Pool, GradeCount{grade, count})
	}
	r.Weigh(&totals, worths)
	// Any text outside the highlights is a non-relevant passage, so these are never the fewer.
	r.NonRelevant = r.Relevant
	for _, match := range matches {
		// A result that only repeats a highlight keeps its rank, but is neither relevant nor non-relevant.
		if !match.overlapsHighlight || match.newHighlights > 0 {
			r.Hits = append(r.Hits, Hit{match.Rank, match.getWorth(worths)})
		}
	}
}

// computeRecall returns the share of the relevant highlights that the results down to cutoff overlap.
func (j *highlightJoin) computeRecall(worths []Worth, cutoff int) float64 {
	found, total := 0, 0
	for _, match := range j.getTopMatches(cutoff) {
		found += match.newHighlights * one(match.getWorth(worths).Relevant)
	}
	for _, c := range j.highlights {
		total += c.Count * one(worths[c.Grade].Relevant)
	}
	return ratio(found, total)
}

// getTopMatches returns the matches down to cutoff, which is 0 for none.
func (j *highlightJoin) getTopMatches(cutoff int) []highlightMatch {
	if cutoff == 0 {
		return j.matches
	}
	end, _ := slices.BinarySearchFunc(j.matches, cutoff+1, func(m highlightMatch, rank int) int { return m.Rank - rank })
	return j.matches[:end]
}
