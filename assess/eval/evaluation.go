package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// Missing says what becomes of a judged topic that a run lacks.
type Missing uint8

const (
	// ZeroOrAsk is ZeroMissing, but fails if every run lacks the same topics and they are
	// over a tenth of all: the runs were then probably made for other topics. It also
	// fails if a run has a missing topic under another spelling, such as 01 for 1, or
	// appears to number its topics differently.
	ZeroOrAsk Missing = iota
	// ZeroMissing gives the topic a score of 0.
	ZeroMissing
	// SkipMissing leaves the topic out of that run's means.
	SkipMissing
)

// Evaluation is some runs scored by some measures.
type Evaluation struct {
	Measures []Measure
	// Topics are the judged topics that count, in natural order.
	Topics   []string
	Runs     []RunResult
	Warnings []diag.Warning
	// CoverageDepth is the number of top results that [RunResult.UnjudgedShare] covers.
	CoverageDepth int
}

// RunResult is one run's scores.
type RunResult struct {
	runs.Info
	// Values has, for each of the evaluation's topics, a value for each measure; or nil
	// for a topic that is skipped.
	Values [][]float64
	// Results counts the results that were scored.
	Results int
	// UnjudgedShare is the share of the top results that have no grade, averaged over the
	// judged topics that the run has.
	UnjudgedShare float64

	measures []Measure
}

// Summary is the mean of a measure over topics.
type Summary struct {
	// Interval has the mean and its 95% t interval, which needs two topics.
	assess.Interval
	Topics int
}

// Column returns a run's values for a measure on the topics that are not skipped.
func (r *RunResult) Column(measure int) (values []float64) {
	for _, topic := range r.Values {
		if topic != nil {
			values = append(values, topic[measure])
		}
	}
	return values
}

// Summary returns the mean of a measure. The interval is clamped to the measure's range.
func (r *RunResult) Summary(measure int) Summary {
	values := r.Column(measure)
	s := Summary{Interval: assess.EstimateMean(values), Topics: len(values)}
	if measure < len(r.measures) && !r.measures[measure].definition.isUnbounded {
		s.Low, s.High = max(0, s.Low), min(1, s.High)
	}
	return s
}

// Evaluate lays the scores of some runs out over topics, which are those of the
// judgments if nil. Topics in which no item has a grade are excluded.
func (s *Scorer) Evaluate(all []*Scores, topics []string, missing Missing) (*Evaluation, error) {
	if len(all) > 0 && !slices.ContainsFunc(all, func(scores *Scores) bool { return scores.orderError == nil }) {
		return nil, all[0].orderError
	}
	if topics == nil {
		topics = s.set.Topics()
	}
	topics = slices.Clone(topics)
	for i, topic := range topics {
		topics[i] = s.topicSpellings.Resolve(topic)
	}
	topics = slices.DeleteFunc(topics, func(topic string) bool { return !s.Has(topic) })
	if len(topics) == 0 {
		return nil, errors.New("no topic is judged: every item is unjudged or marked \"cannot judge\"")
	}
	e := &Evaluation{Measures: s.measures, Topics: topics, CoverageDepth: s.coverageDepth}
	if ungraded := slices.DeleteFunc(slices.Clone(s.set.Topics()), s.Has); len(ungraded) > 0 {
		e.warn(diag.Excluded, "Excluded, as none of their items has a grade: %s (%s).", words.Count(len(ungraded), "topic"), words.List(ungraded))
	}
	emptyValues, inNoRun := make([]float64, len(s.measures)), slices.Clone(topics)
	for index, m := range s.measures {
		emptyValues[index] = float64(one(m.isResidual))
	}
	firstRenumbering := ""
	for _, scores := range all {
		result := RunResult{Info: scores.Info, Values: make([][]float64, len(topics)), measures: s.measures}
		var lacking []string
		for i, topic := range topics {
			result.Results += scores.topics[topic].results
			result.UnjudgedShare += scores.topics[topic].unjudgedShare
			if result.Values[i] = scores.topics[topic].values; result.Values[i] == nil {
				if lacking = append(lacking, topic); missing != SkipMissing {
					result.Values[i] = emptyValues
				}
			}
		}
		result.UnjudgedShare = ratio(result.UnjudgedShare, float64(len(topics)-len(lacking)))
		unjudged := slices.SortedFunc(maps.Keys(scores.unjudged), words.Compare)
		nearMiss := assess.NearMiss("Topics", slices.Concat(lacking, unjudged))
		if _, isConfirmed := checkNumbering(scores, lacking, unjudged); nearMiss == "" && isConfirmed && len(lacking) == len(topics) {
			nearMiss = "It may number its topics differently."
		}
		// Only a run that was cut to these topics can have none at all.
		if len(lacking) == len(topics) && len(scores.topics)+len(unjudged) > 0 {
			return nil, errors.New(strings.TrimSpace(fmt.Sprintf("%s has none of the judged topics: it has %s, and the judgments %s. %s", scores.File, words.List(unjudged), words.List(topics), nearMiss)))
		}
		unjudged = slices.DeleteFunc(unjudged, s.ListsTopic)
		if missing == ZeroOrAsk && findNearMiss("Topics", lacking, unjudged) != "" {
			return nil, ErrMisspelledTopics.Errorf("%s lacks %s (%s). %s The run would otherwise score 0 there", scores.File, words.Count(len(lacking), "judged topic"), words.List(lacking), nearMiss)
		}
		if err := s.checkDocumentIDs(scores); err != nil {
			return nil, err
		}
		renumbering, isConfirmed := checkNumbering(scores, lacking, unjudged)
		if missing == ZeroOrAsk && isConfirmed {
			return nil, ErrRenumberedTopics.Errorf("%s", renumbering)
		}
		if renumbering != "" && nearMiss == "" {
			firstRenumbering = cmp.Or(firstRenumbering, renumbering)
			e.warn(diag.Caveat, "%s.", renumbering)
		}
		inNoRun = slices.DeleteFunc(inNoRun, func(topic string) bool { return scores.topics[topic].values != nil })
		e.Runs = append(e.Runs, result)
		e.noteTopics(scores.Name, lacking, unjudged, nearMiss, missing)
	}
	if missing == ZeroOrAsk && 10*len(inNoRun) > len(topics) {
		if firstRenumbering != "" {
			return nil, ErrRenumberedTopics.Errorf("%s", firstRenumbering)
		}
		return nil, ErrMissingTopics.Errorf("no run has %d of the %d judged topics (%s)", len(inNoRun), len(topics), words.List(inNoRun))
	}
	e.noteScores(all, s.ties)
	e.noteBudgets(all)
	e.noteIdenticalIDs(all)
	e.noteVariants(s.set.Scale())
	e.noteCoverage()
	return e, nil
}

// warn adds a warning, unless it is empty or there already.
func (e *Evaluation) warn(code diag.Code, format string, args ...any) {
	if warning := code.Warnf(format, args...); warning.Message != "" {
		e.Warnings = group.AppendNew(e.Warnings, warning)
	}
}

func (e *Evaluation) noteTopics(run string, lacking, unjudged []string, nearMiss string, missing Missing) {
	if len(lacking) > 0 {
		code, treatment := diag.Assumed, "scored 0"
		if missing == SkipMissing {
			code, treatment = diag.Excluded, "excluded"
		}
		e.warn(code, "%s lacks %s, %s: %s.", run, words.Count(len(lacking), "judged topic"), treatment, words.List(lacking))
	}
	if len(unjudged) > 0 {
		e.warn(diag.Excluded, "Excluded, as they have no judgments: %s (%s).", words.Count(len(unjudged), "topic"), words.List(unjudged))
	}
	e.warn(diag.Caveat, "%s", nearMiss)
}

func (e *Evaluation) noteScores(all []*Scores, ties runs.Ties) {
	var tied, atCutoff int
	var collapsed, overlapping, matched, discordant []string
	for _, scores := range all {
		var some topicScore
		meetsPool := false
		for _, t := range scores.topics {
			meetsPool = meetsPool || !t.missesPool
			tied, atCutoff = tied+one(t.tied), atCutoff+one(t.tiedAtCutoff)
			some.collapsed, some.overlapping = some.collapsed || t.collapsed, some.overlapping || t.overlapping
			some.matchedHighlights = some.matchedHighlights || t.matchedHighlights
		}
		if some.matchedHighlights {
			matched = append(matched, scores.Name)
		}
		if scores.DiscordantTopics > 0 {
			discordant = append(discordant, fmt.Sprintf("%s (%s)", scores.Name, words.Count(scores.DiscordantTopics, "topic")))
		}
		if !meetsPool && len(scores.topics) > 0 {
			e.warn(diag.Caveat, "No result of %s is of a judged document: are the ids spelled as in the judgments?", scores.Name)
		}
		if some.collapsed {
			collapsed = append(collapsed, scores.Name)
		}
		if some.overlapping {
			overlapping = append(overlapping, scores.Name)
		}
	}
	if tied+atCutoff > 0 && ties == runs.DefaultTies {
		e.warn(WarnTiedScores, "Scores tie at a cut-off in %s, and with a relevant result in %s. Tied documents go by id, descending, as in trec_eval, and other results by the file's order.",
			words.Count(atCutoff, "ranking"), words.Thousands(tied))
	}
	if discordant != nil {
		e.warn(WarnDiscordantRanks, "Some ranks disagree with the scores in: %s. The scores decide, as in trec_eval.", words.List(discordant))
	}
	if matched != nil {
		e.warn(diag.Method, "The measures for documents count a result as relevant only if it overlaps a highlight, in: %s. level=document scores whole documents.", words.List(matched))
	}
	if collapsed != nil {
		e.warn(diag.Method, "The measures for documents count each document once, at its best result, in: %s.", words.List(collapsed))
	}
	if overlapping != nil {
		e.warn(diag.Method, "Results overlap in: %s. Highlighted text counts once. As in INEX's evaluator, iP and MAiP charge repeated text again only in documents that are not relevant.", words.List(overlapping))
	}
}

// noteVariants states the definitions on which evaluation tools differ.
func (e *Evaluation) noteVariants(scale *scales.Scale) {
	for _, m := range e.Measures {
		e.warn(diag.Method, "%s", m.variant)
		if m.relevance.skipsNegative && scale.Value(0) < 0 {
			e.warn(diag.Method, "Bpref, infAP and judged_only treat a negative grade as unjudged, as trec_eval does; negative=judged treats it as not relevant.")
		}
	}
}

// DefaultMeasures returns the names of the usual measures for runs of a kind.
func (q *Qrels) DefaultMeasures(kind runs.Kind) []string {
	switch {
	case kind == runs.EntryPoints:
		return []string{"MAgP(doc=bep)", "gP(doc=bep)@10"}
	case kind == runs.Passages && (q.parts.Passages || q.parts.Elements), kind == runs.Elements && q.parts.Highlights && q.documents != nil:
		return []string{"iP@0.01", "MAiP", "MAgP", "charR@10", "IoU@10"}
	case kind == runs.Elements && q.parts.Elements && q.documents != nil:
		return []string{"nxCG@10", "MAep", "AP", "P@10"}
	}
	return []string{"AP", "nDCG@10", "P@10", "RR", "Judged@10"}
}
