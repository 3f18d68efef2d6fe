package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/parallel"
)

// Scorer scores topics of runs by some measures. It is safe for concurrent use.
type Scorer struct {
	*Qrels
	measures []Measure
	ties     runs.Ties
	// weighings are the different ways in which the measures weigh grades.
	weighings     []weighing
	weighingOf    []int // by measure
	coverageDepth int
	// depthLimit is the number of results of a run of documents that are read; 0 for all.
	depthLimit int
}

type weighing struct {
	relevance
	family  Family
	worths  []Worth
	topGain float64
}

// NewScorer checks that the measures suit the judgments.
func NewScorer(q *Qrels, measures []Measure, ties runs.Ties) (*Scorer, error) {
	s := &Scorer{Qrels: q, measures: measures, ties: ties, coverageDepth: getCoverageDepth(measures)}
	for _, m := range measures {
		if m.definition == nil {
			return nil, errors.New("the measure was not made by ParseMeasure")
		}
		if err := q.checkThreshold(m); err != nil {
			return nil, err
		}
		at := slices.IndexFunc(s.weighings, func(w weighing) bool { return w.relevance == m.relevance && w.family == m.Family })
		if at < 0 {
			w, err := s.newWeighing(m)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name, err)
			}
			at, s.weighings = len(s.weighings), append(s.weighings, w)
		}
		s.weighingOf = append(s.weighingOf, at)
	}
	return s, nil
}

// LimitDepth makes the scorer skip the results that are below the cut-off of every measure. The
// values are the same, but the checks for duplicates and ties no longer cover those results, so
// another scorer should read the same run. Call it before scoring.
func (s *Scorer) LimitDepth() {
	for _, m := range s.measures {
		if m.Family != ForDocuments || m.cutoff == 0 || m.relevance.isJudgedOnly || m.relevance.budget > 0 || m.definition.isRegistered {
			s.depthLimit = 0
			return
		}
		s.depthLimit = max(s.depthLimit, m.cutoff)
	}
}

func (s *Scorer) newWeighing(m Measure) (w weighing, err error) {
	w = weighing{relevance: m.relevance, family: m.Family}
	scale := s.set.Scale()
	switch m.Family {
	case ForPassages:
		_, err = s.highlights()
		return w, err
	case ForElements:
		judged, err := s.elements()
		if err != nil {
			return w, err
		}
		scale = judged.scale
	}
	w.worths, err = m.relevance.worths(scale)
	for _, worth := range w.worths {
		w.topGain = max(w.topGain, worth.Gain)
	}
	return w, err
}

// topicScore is one topic of one run, scored.
type topicScore struct {
	values  []float64 // by measure
	results int
	// tied says that equal scores decide the rank of a relevant result, and tiedAtCutoff
	// that they straddle a measure's cut-off.
	tied, tiedAtCutoff bool
	// collapsed says that parts of documents were scored as their documents, and
	// overlapping that results share characters.
	collapsed, overlapping bool
	// missesPool says that no result is of a judged document.
	missesPool bool
	// retrievesTopicID says that an unjudged result has the id of the topic.
	retrievesTopicID bool
	// topDocuments has the ids of the first results if missesPool is true.
	topDocuments []string
	// matchedHighlights says that a measure for documents matched the results with highlights.
	matchedHighlights bool
	// isBelowBudget says that the results have fewer characters than a measure's budget.
	isBelowBudget bool
	// unjudgedShare is the share of the top results that have no grade.
	unjudgedShare float64
}

// topicScorer is one goroutine's scratch space.
type topicScorer struct {
	*Scorer
	ctx              context.Context
	joiner           Joiner
	joins            [2]Join // by item, and by document
	ranking          Ranking
	highlightJoin    highlightJoin
	highlightRanking Ranking
}

// score requires the results of t to be sorted.
func (s *topicScorer) score(t *runs.Topic) (score topicScore, err error) {
	score.values, score.results = make([]float64, len(s.measures)), len(t.Results)
	if s.depthLimit > 0 && t.Kind == runs.Documents && len(t.Results) > s.depthLimit {
		t = &runs.Topic{ID: t.ID, Results: t.Results[:s.depthLimit]}
	}
	outlines := map[string]*elements.Outline{}
	outline := func(id string) *elements.Outline {
		if outlines[id] == nil {
			outlines[id] = elements.NewOutline(s.ctx, s.documents, id)
		}
		return outlines[id]
	}
	pool := &s.pools[s.topicOf[t.ID]]
	score.unjudgedShare = pool.computeUnjudgedShare(t.Results, s.coverageDepth)
	score.retrievesTopicID = pool.retrievesTopicID(t)
	var joined [2]bool
	for at, w := range s.weighings {
		t := t
		if w.budget > 0 {
			var isFilled bool
			if t, isFilled, err = s.applyBudget(t, w.budget, outline); err != nil {
				return score, err
			}
			score.isBelowBudget = score.isBelowBudget || !isFilled
			joined = [2]bool{} // those joins are of the whole ranking
		}
		var measure func(Measure) (float64, error)
		switch level := one(w.byDocument); w.family {
		case ForDocuments:
			if !w.byDocument && s.needsTextMatch(t.Kind) {
				score.matchedHighlights = true
				measure, err = s.matchHighlights(t, at, outline)
				score.tied = score.tied || err == nil && hasTiedHit(&s.ranking, t.Results)
				break
			}
			if !joined[level] {
				err, joined[level] = s.joiner.Join(&s.joins[level], t, w.byDocument), true
			}
			s.ranking.TopGain = w.topGain
			s.ranking.Weigh(&s.joins[level], w.worths)
			if at == 0 {
				depth := s.ranking.Depth(s.coverageDepth)
				score.unjudgedShare = ratio(depth-s.joins[level].countGraded(depth), depth)
			}
			score.collapsed = score.collapsed || t.Kind != runs.Documents && !w.byDocument && !s.matchesItems(t.Kind)
			score.tied = score.tied || s.ranking.Retrieved == len(t.Results) && hasTiedHit(&s.ranking, t.Results)
			if w.isJudgedOnly {
				s.ranking.removeUnjudged()
			}
			joined[level] = w.budget == 0
			measure = func(m Measure) (float64, error) { return m.onRanking(&s.ranking), nil }
		case ForElements:
			if t.Kind > runs.Elements {
				err = input.Errorf("", t.Results[0].Line, "measures for elements need their paths, and the run has %s", t.Kind)
			} else {
				err = checkDistinct(t)
			}
			judged, _ := s.elements() // NewScorer has seen its error
			r := newElementRanking(t.Results, judged.byTopic[t.ID], elementGain(w.worths, w.quantisation), outline)
			measure = func(m Measure) (float64, error) { return m.onElements(r) }
		default:
			marks, _ := s.highlights()
			var r *passageRanking
			if r, err = newPassageRanking(t, marks[s.topicOf[t.ID]], outline); err == nil {
				score.overlapping = r.overlaps()
			}
			measure = func(m Measure) (float64, error) {
				if t.Kind == runs.EntryPoints && !m.needsEntryPoints {
					return 0, errors.New("the run has entry points without lengths, which only MAgP(doc=bep) and gP(doc=bep) can score")
				}
				return m.onPassages(r)
			}
		}
		for i := 0; i < len(s.measures) && err == nil; i++ {
			if m := &s.measures[i]; s.weighingOf[i] == at {
				score.values[i], err = measure(*m)
				if err == nil {
					err = m.checkValue(score.values[i])
				}
				if err != nil {
					err = fmt.Errorf("%s on topic %s: %w", m.Name, t.ID, err)
				}
				score.tiedAtCutoff = score.tiedAtCutoff || m.cutoff > 0 && m.cutoff < len(t.Results) && t.Results[m.cutoff].Score == t.Results[m.cutoff-1].Score
			}
		}
		if err != nil {
			return score, err
		}
	}
	// A join by document has already looked up every result.
	if joined[0] && !s.matchesItems(t.Kind) {
		score.missesPool = len(s.joins[0].Pooled) == 0
	} else {
		score.missesPool = !slices.ContainsFunc(t.Results, func(r runs.Result) bool { _, ok := pool.documents.Find(r.Document); return ok })
	}
	for i := 0; score.missesPool && i < min(maxCoverageDepth, len(t.Results)); i++ {
		score.topDocuments = append(score.topDocuments, strings.Clone(t.Results[i].Document))
	}
	return score, nil
}

func hasTiedHit(r *Ranking, results []runs.Result) bool {
	for _, rank := range r.RelevantRanks(0) {
		if score := results[rank-1].Score; rank > 1 && results[rank-2].Score == score || rank < len(results) && results[rank].Score == score {
			return true
		}
	}
	return false
}

// Scores are a run's values on the topics that it and the judgments have.
type Scores struct {
	runs.Info
	topics map[string]topicScore
	// unjudged are the run's other topics.
	unjudged map[string]bool
	// orderError is a conflict of ranks and scores that is too weak to be an error by itself.
	// [Scorer.Evaluate] returns it if every run has one.
	orderError error
}

// Score reads a run once, and scores it with each of the scorers. They must have one rule for ties.
func Score(ctx context.Context, path string, opts runs.Options, scorers ...*Scorer) ([]*Scores, error) {
	if len(scorers) > 0 {
		opts.Ties = scorers[0].ties
	}
	return score(ctx, scorers, func(start func() func(*runs.Topic) error) (runs.Info, error) {
		return runs.Scan(ctx, path, opts, start)
	})
}

// ScoreRun is [Score] for a run in memory, which it does not modify.
func ScoreRun(ctx context.Context, run *runs.Run, scorers ...*Scorer) ([]*Scores, error) {
	return score(ctx, scorers, func(start func() func(*runs.Topic) error) (runs.Info, error) {
		errs := make([]error, len(run.Topics))
		parallel.With(len(run.Topics), func() func(int) {
			visit := start()
			var buffer []runs.Result // scoring sorts the results
			return func(i int) {
				topic := run.Topics[i]
				buffer = append(buffer[:0], topic.Results...)
				topic.Results = buffer
				errs[i] = visit(&topic)
			}
		})
		return run.Info, cmp.Or(errs...)
	})
}

func score(ctx context.Context, scorers []*Scorer, scan func(start func() func(*runs.Topic) error) (runs.Info, error)) ([]*Scores, error) {
	all := make([]*Scores, len(scorers))
	for i := range all {
		all[i] = &Scores{topics: map[string]topicScore{}, unjudged: map[string]bool{}}
	}
	var mutex sync.Mutex
	info, err := scan(func() func(*runs.Topic) error {
		own := make([]topicScorer, len(scorers))
		for i, s := range scorers {
			own[i] = topicScorer{Scorer: s, ctx: ctx, joiner: Joiner{Qrels: s.Qrels}}
		}
		return func(t *runs.Topic) (err error) {
			var sorted *runs.Topic
			for i := 0; i < len(own) && err == nil; i++ {
				var score topicScore
				judged := own[i].resolveIDs(t)
				if err = ctx.Err(); err == nil && own[i].Has(judged.ID) {
					if judged != sorted {
						judged.Sort(own[i].ties)
						sorted = judged
					}
					score, err = own[i].score(judged)
				}
				mutex.Lock()
				if score.values != nil {
					all[i].topics[strings.Clone(judged.ID)] = score
				} else {
					all[i].unjudged[strings.Clone(judged.ID)] = true
				}
				mutex.Unlock()
			}
			return err
		}
	})
	var orderError error
	if conflict, ok := errors.AsType[*runs.OrderError](err); ok && conflict.HasOnlySingleSwaps {
		orderError, err = err, nil
	}
	for _, scores := range all {
		scores.Info, scores.orderError = info, orderError
	}
	return all, Locate(err, info.File)
}
