package tuning

import (
	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/compare"
)

// Fold is some held-out topics, and the setting that is best on all the others.
type Fold struct {
	// TopicIndexes are indexes in [Result.Topics], and TrialIndex is one in [Result.Trials].
	TopicIndexes []int
	TrialIndex   int
	// TrainingMean is the setting's mean on the other topics. HeldOutMean is that on the fold's
	// topics, and BaselineMean the baseline's on them.
	TrainingMean, HeldOutMean, BaselineMean float64
}

// GetFoldIndex returns the fold of a topic. Topics are assigned to the folds in round-robin order.
func (r *Result) GetFoldIndex(topicIndex int) int { return topicIndex % len(r.Folds) }

// crossValidate fills Folds, HeldOutValues and BestTrialIndex.
func (r *Result) crossValidate(foldCount int) {
	r.Folds, r.HeldOutValues = make([]Fold, foldCount), make([]float64, len(r.Topics))
	for foldIndex := range r.Folds {
		fold := &r.Folds[foldIndex]
		var trainingIndexes []int
		for topicIndex := range r.Topics {
			if r.GetFoldIndex(topicIndex) == foldIndex {
				fold.TopicIndexes = append(fold.TopicIndexes, topicIndex)
			} else {
				trainingIndexes = append(trainingIndexes, topicIndex)
			}
		}
		fold.TrialIndex = r.findBestTrial(trainingIndexes)
		values := r.Trials[fold.TrialIndex].Values
		fold.TrainingMean, fold.HeldOutMean = computeMean(values, trainingIndexes), computeMean(values, fold.TopicIndexes)
		fold.BaselineMean = computeMean(r.Baseline.Values, fold.TopicIndexes)
		for _, topicIndex := range fold.TopicIndexes {
			r.HeldOutValues[topicIndex] = values[topicIndex]
		}
	}
	allIndexes := make([]int, len(r.Topics))
	for i := range allIndexes {
		allIndexes[i] = i
	}
	r.BestTrialIndex = r.findBestTrial(allIndexes)
}

// findBestTrial returns the first of the trials with the best mean on the topics.
func (r *Result) findBestTrial(topicIndexes []int) (bestIndex int) {
	// Means that differ only by rounding are equal.
	const tolerance = 1e-12
	sign, bestMean := 1.0, 0.0
	if r.Measure.IsLowerBetter() {
		sign = -1
	}
	for i, trial := range r.Trials {
		if mean := sign * computeMean(trial.Values, topicIndexes); i == 0 || mean > bestMean+tolerance {
			bestIndex, bestMean = i, mean
		}
	}
	return bestIndex
}

func computeMean(values []float64, indexes []int) float64 {
	sum := 0.0
	for _, i := range indexes {
		sum += values[i]
	}
	return sum / float64(len(indexes))
}

// EstimateMean returns the mean of a value for each topic, with its 95% t interval.
func (r *Result) EstimateMean(values []float64) assess.Interval {
	mean := assess.EstimateMean(values)
	if r.Measure.IsNormalized() {
		mean.Low, mean.High = max(0, mean.Low), min(1, mean.High)
	}
	return mean
}

// TestGain returns the paired t test of HeldOutValues against the baseline.
func (r *Result) TestGain() compare.Difference {
	return compare.Paired(r.HeldOutValues, r.Baseline.Values, 0, 0, compare.Student)
}
