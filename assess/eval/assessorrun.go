package eval

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/scales"
)

// TieOrderCount is the number of random orders of tied items in [Scorer.ScoreAssessor].
const TieOrderCount = 1000

// GetTopicValues returns the value of each measure for a run on a topic, without the checks of
// [Scorer.Evaluate]. If the run lacks the topic, they are those of an empty ranking.
func (s *Scorer) GetTopicValues(scores *Scores, topic string) []float64 {
	if values := scores.topics[s.topicSpellings.Resolve(topic)].values; values != nil {
		return values
	}
	return s.getEmptyValues()
}

func (s *Scorer) getEmptyValues() []float64 {
	values := make([]float64, len(s.measures))
	for index, m := range s.measures {
		values[index] = float64(one(m.isResidual))
	}
	return values
}

// CheckHighlights returns an [ErrTwoGrades] if two assessors highlighted one document. [NewQrels]
// leaves that check to the first measure that needs the highlights.
func (q *Qrels) CheckHighlights() error {
	if !q.parts.Highlights {
		return nil
	}
	_, err := q.highlights()
	return err
}

// ListVariantNotes returns the notes of [Scorer.Evaluate] on measures that other tools define differently.
func (s *Scorer) ListVariantNotes() []diag.Warning {
	e := Evaluation{Measures: s.measures}
	e.noteVariants(s.set.Scale())
	return e.Warnings
}

// ScoreAssessor ranks the items that assessor graded for topic by descending gain, and returns
// the value of each measure, averaged over the orders of equal gains. The average is exact for the
// measures that [Additive] accepts, on whole documents. For the others it is over [TieOrderCount]
// random orders. For whole documents it depends neither on the ids nor on the order of the judgments.
func (s *Scorer) ScoreAssessor(ctx context.Context, assessor *Qrels, topic string, seed uint64) ([]float64, error) {
	if !s.Has(topic) || !assessor.Has(topic) {
		return s.getEmptyValues(), nil
	}
	ranking, err := assessor.rankItems(topic)
	if err != nil {
		return nil, err
	}
	if len(ranking.Results) == 0 {
		return s.getEmptyValues(), nil
	}
	ranking = s.resolveIDs(ranking)
	// The scorer's grades make the initial order canonical. Every order is then averaged out.
	pool := &s.pools[s.topicOf[ranking.ID]]
	slices.SortFunc(ranking.Results, func(a, b runs.Result) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Or(cmp.Compare(pool.getGrade(a.Item), pool.getGrade(b.Item)), a.Item.Compare(b.Item))
	})
	tieGroups := slices.Collect(group.Runs(ranking.Results, func(a, b runs.Result) bool { return a.Score == b.Score }))
	scorer := &topicScorer{Scorer: s, ctx: ctx, joiner: Joiner{Qrels: s.Qrels}}
	scorePrefix := func(depth int) ([]float64, error) {
		prefix := *ranking
		prefix.Results = prefix.Results[:depth]
		for i := range prefix.Results {
			prefix.Results[i].Score = float64(-i)
		}
		score, err := scorer.score(&prefix)
		return score.values, cmp.Or(err, ctx.Err())
	}
	isAdditive := func(m Measure) bool {
		return m.weightedSum != nil && ranking.Kind == runs.Documents && !s.parts.Highlights
	}
	var exact, sampled []float64
	additiveDepth := 0
	for _, m := range s.measures {
		if isAdditive(m) {
			additiveDepth = max(additiveDepth, min(len(ranking.Results), cmp.Or(m.cutoff, len(ranking.Results))))
		}
	}
	if additiveDepth > 0 {
		if exact, err = averageOverRotations(tieGroups, additiveDepth, scorePrefix); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(s.measures, func(m Measure) bool { return !isAdditive(m) }) {
		return exact, nil
	}
	scoreOrder := func() ([]float64, error) { return scorePrefix(len(ranking.Results)) }
	if sampled, err = averageOverShuffles(tieGroups, scoreOrder, seed); err != nil {
		return nil, err
	}
	for index, m := range s.measures {
		if isAdditive(m) {
			sampled[index] = exact[index]
		}
	}
	return sampled, nil
}

func (p *topicPools) getGrade(item elements.Item) scales.Grade {
	if grade, isGraded := p.items[itemKey(item)]; isGraded {
		return grade
	}
	if document, isPooled := p.documents.Find(item.Document); isPooled {
		return p.grades[document]
	}
	return assess.Unjudged
}

// rankItems returns the graded items of a judged topic, unsorted, with their gains as scores. Judgments
// of passages or elements yield only those, and not the whole documents that they list.
func (q *Qrels) rankItems(topic string) (*runs.Topic, error) {
	getGain, err := relevance{}.gains(q.set.Scale())
	if err != nil {
		return nil, err
	}
	ranking := &runs.Topic{ID: q.topicSpellings.Resolve(topic)}
	switch {
	case q.parts.Elements:
		ranking.Kind = runs.Elements
	case q.parts.Passages:
		ranking.Kind = runs.Passages
	}
	for _, id := range q.set.Items(q.topicOf[ranking.ID]) {
		row, err := deciding(q.set, id)
		if err != nil {
			return nil, err
		}
		item, grade := q.set.Item(id), q.set.Grade(row)
		if grade < 0 || ranking.Kind == runs.Elements && item.Path == "" || ranking.Kind == runs.Passages && !item.IsPassage() {
			continue
		}
		ranking.Results = append(ranking.Results, runs.Result{Item: item, Score: getGain(grade)})
	}
	return ranking, nil
}

// averageOverRotations returns the exact mean, over all orders within tieGroups, of measures that are
// sums over ranks: the rotations of a group put each of its items at each of its ranks once. It
// restores the order. Only the first depth ranks have a weight.
func averageOverRotations(tieGroups [][]runs.Result, depth int, scorePrefix func(depth int) ([]float64, error)) ([]float64, error) {
	initial, err := scorePrefix(depth)
	if err != nil {
		return nil, err
	}
	means, firstRank := slices.Clone(initial), 0
	for _, tied := range tieGroups {
		if firstRank >= depth {
			break
		}
		firstRank += len(tied)
		for range tied {
			first := tied[0]
			copy(tied, tied[1:])
			tied[len(tied)-1] = first
			values, err := scorePrefix(depth)
			if err != nil {
				return nil, err
			}
			floats.Sub(values, initial)
			floats.AddScaled(means, 1/float64(len(tied)), values)
		}
	}
	return means, nil
}

func averageOverShuffles(tieGroups [][]runs.Result, scoreOrder func() ([]float64, error), seed uint64) (means []float64, err error) {
	random := rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15))
	for range TieOrderCount {
		for _, tied := range tieGroups {
			random.Shuffle(len(tied), func(i, j int) { tied[i], tied[j] = tied[j], tied[i] })
		}
		values, err := scoreOrder()
		if err != nil {
			return nil, err
		}
		if means == nil {
			means = make([]float64, len(values))
		}
		floats.Add(means, values)
	}
	for index := range means {
		means[index] /= TieOrderCount
	}
	return means, nil
}
