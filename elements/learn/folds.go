package learn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xrel/xrel/internal/words"
)

// Deal parts the topics into n folds, in turn by the natural order of their ids. Topics that
// teach nothing are dealt last, so that each fold has its share of the others.
func (d *Data) Deal(n int) ([][]Topic, error) {
	if n < 2 || n > len(d.Topics) {
		return nil, fmt.Errorf("cannot part %s into %s: there must be two folds or more, and a topic for each", words.Count(len(d.Topics), "topic"), words.Count(n, "fold"))
	}
	var teaching, mute []Topic
	for _, t := range slices.SortedFunc(slices.Values(d.Topics), func(a, b Topic) int { return words.Compare(a.ID, b.ID) }) {
		if d.teaches(t) {
			teaching = append(teaching, t)
		} else {
			mute = append(mute, t)
		}
	}
	folds := make([][]Topic, n)
	for i, t := range append(teaching, mute...) {
		folds[i%n] = append(folds[i%n], t)
	}
	return folds, nil
}

// ByFile returns the topics of each file.
func (d *Data) ByFile() (folds [][]Topic) {
	rest := d.Topics
	for _, f := range d.Files {
		n := min(f.Topics, len(rest))
		folds, rest = append(folds, rest[:n]), rest[n:]
	}
	return folds
}

// CrossValidation is how a learner does on topics that it has not seen.
type CrossValidation struct {
	Folds []Fold
	// Scores has for each row the score from the model that did not see its topic.
	Scores []float64
	// Value is the mean over all topics.
	Value float64
	// Importance has the mean shares and weights of the folds' models, and all their splits.
	Importance []Importance
	// Final is the learner for a model of all topics. If the folds stopped early, it grows
	// their mean number of trees.
	Final Learner
}

// Fold is some topics, and the model that was learned without them.
type Fold struct {
	*Training
	Topics []Topic
	// Values has the measure for each of the topics, and Value their mean.
	Values []float64
	Value  float64
}

// CrossValidate holds out each fold in turn. If the learner stops early and there are three
// folds or more, the fold before it validates, as in LETOR; from ten folds, a fifth of them
// do. The rest train.
func CrossValidate(l Learner, d *Data, folds [][]Topic, m Measure) (*CrossValidation, error) {
	n := len(folds)
	if n < 2 {
		return nil, errors.New("cross-validation needs two folds or more")
	}
	cv := &CrossValidation{Scores: make([]float64, d.Len()), Importance: make([]Importance, d.Width), Final: l}
	validates, trees := l.stopsEarly() && n > 2, 0
	var all []float64
	for k, held := range folds {
		rest := slices.Concat(folds[k+1:], folds[:k])
		var validation *Data
		if validates {
			// With many small folds, one alone would be a poor guide.
			keep := len(rest) - max(1, n/5)
			rest, validation = rest[:keep], d.only(slices.Concat(rest[keep:]...))
		}
		fold, err := cv.holdOut(l, d.only(slices.Concat(rest...)), validation, d.only(held), m)
		if err != nil {
			return nil, fmt.Errorf("fold %d: %w", k+1, err)
		}
		for i, feature := range fold.Importance {
			sum := &cv.Importance[i]
			*sum = Importance{sum.Share + feature.Share/float64(n), sum.Splits + feature.Splits, sum.Weight + feature.Weight/float64(n)}
		}
		cv.Folds, all, trees = append(cv.Folds, fold), append(all, fold.Values...), trees+len(fold.Model.Trees)
	}
	if final, ok := l.(LambdaMART); ok && validates {
		final.Trees = (trees + n/2) / n
		cv.Final = final
	}
	cv.Value = mean(all)
	return cv, nil
}

func (cv *CrossValidation) holdOut(l Learner, d, validation, held *Data, m Measure) (fold Fold, err error) {
	if err := held.check(); err != nil {
		return fold, err
	} else if fold.Training, err = Train(l, d, validation, m); err != nil {
		return fold, err
	} else if err := fold.Model.predictInto(held, cv.Scores); err != nil {
		return fold, err
	}
	fold.Values, err = m.Evaluate(held, cv.Scores)
	fold.Topics, fold.Value = held.Topics, mean(fold.Values)
	return fold, err
}
