package learn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// Learner is a [LambdaMART] or an [SVM]. It spells itself as [ParseLearner] reads it.
type Learner interface {
	fmt.Stringer
	train(d, validation *Data, m Measure) (*Training, error)
	stopsEarly() bool
}

// ParseLearner reads "lambdamart" or "svm", with any settings, as in
// "lambdamart(trees=300,leaves=15)" or "svm(c=0.1)".
func ParseLearner(text string) (Learner, error) {
	s, err := spec.Parse(text)
	if err != nil {
		return nil, err
	}
	var l Learner
	switch words.Key(s.Name) {
	case "lambdamart":
		l = parseLambdaMART(s)
	case "svm", "ranksvm", "svmrank":
		l = SVM{s.Number("c", 1, 1e-9, 1e9)}
	default:
		return nil, fmt.Errorf("there is no learner %s: use lambdamart or svm", words.Quote(s.Name))
	}
	if s.At != "" {
		s.Failf("a cut-off belongs to the measure, as in nDCG@%s", s.At)
	}
	return l, s.Err()
}

// ManyTopics is the number of topics from which [LearnerFor] chooses trees.
const ManyTopics = 1000

// LearnerFor returns a learner that suits the number of topics, with its usual settings.
// Trees fit a few topics too closely, and can then rank worse than one feature alone.
func LearnerFor(d *Data) Learner {
	name := "svm"
	if len(d.Topics) >= ManyTopics {
		name = "lambdamart"
	}
	l, _ := ParseLearner(name)
	return l
}

// Training is a model, and what is known of how it was learned.
type Training struct {
	Model *Model
	// Importance has an entry for each feature.
	Importance []Importance
	// Progress has the mean value on the validation topics after each tree that was tried.
	Progress []float64
	// OnTraining and OnValidation are the model's mean values on those topics; NaN without any.
	OnTraining, OnValidation float64

	// trainingScores has the scores of the training rows, if the learner has computed them.
	trainingScores []float64
}

// Importance says how much a model makes of a feature.
type Importance struct {
	// Share is its part of the trees' gain, or of the weights' sizes with all features at
	// the same spread.
	Share  float64
	Splits int
	Weight float64
}

// Train learns a model from d. validation may be nil.
func Train(l Learner, d, validation *Data, m Measure) (*Training, error) {
	if _, err := ParseLearner(l.String()); err != nil {
		return nil, err
	}
	m, err := m.on(d, validation)
	if err = cmp.Or(err, d.check()); err != nil {
		return nil, err
	}
	if validation != nil {
		if err := cmp.Or(validation.check(), d.checkValidation(validation)); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(d.Topics, d.teaches) {
		return nil, errors.New("there is nothing to learn from: no topic has rows with different labels")
	}
	result, err := l.train(d, validation, m)
	if err != nil {
		return nil, err
	}
	sum := 0.0
	for _, feature := range result.Importance {
		sum += feature.Share
	}
	for i := range result.Importance {
		result.Importance[i].Share /= cmp.Or(sum, 1)
	}
	result.OnValidation = math.NaN()
	result.OnTraining, err = result.Model.meanOn(d, result.trainingScores, m)
	result.trainingScores = nil
	if err == nil && validation != nil {
		result.OnValidation, err = result.Model.meanOn(validation, nil, m)
	}
	return result, err
}

// meanOn returns the mean of the measure over the topics of d. It computes scores if that is nil.
func (m *Model) meanOn(d *Data, scores []float64, measure Measure) (_ float64, err error) {
	if scores == nil {
		if scores, err = m.Predict(d); err != nil {
			return 0, err
		}
	}
	values, err := measure.Evaluate(d, scores)
	return mean(values), err
}

// check fails for data whose parts do not fit together.
func (d *Data) check() error {
	if d.Len() == 0 || d.Width == 0 || len(d.Topics) == 0 {
		return errors.New("there are no rows with features")
	} else if len(d.Values) != d.Len()*d.Width || d.Names != nil && len(d.Names) != d.Width || len(d.Values) > MaxValues || d.Len() > MaxRows || d.Width > MaxFeatures+1 {
		return fmt.Errorf("%s do not make %s of %s, or are too many", words.Count(len(d.Values), "value"), words.Count(d.Len(), "row"), words.Count(d.Width, "feature"))
	}
	for _, t := range d.Topics {
		if t.Start < 0 || t.End < t.Start || t.End > d.Len() {
			return fmt.Errorf("topic %s has the rows %d to %d of %d", t.ID, t.Start, t.End, d.Len())
		}
	}
	return d.checkNames()
}

func (d *Data) checkValidation(v *Data) error {
	err := d.same(v.Schema)
	if err == nil && (d.Width != v.Width || d.fromZero != v.fromZero) {
		err = fmt.Errorf("they are %s to %s, not %s to %s%s", v.Name(0), v.Name(v.Width-1), d.Name(0), d.Name(d.Width-1), spellOut)
	}
	if err != nil {
		return fmt.Errorf("the features for validation are not those for training: %w", err)
	} else if !slices.ContainsFunc(v.Topics, v.teaches) {
		return errors.New("no validation topic has rows with different labels, so none can tell a better model from a worse")
	}
	return nil
}
