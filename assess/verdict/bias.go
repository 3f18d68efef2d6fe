package verdict

import (
	"math"
	"slices"

	"github.com/xrel/xrel/scales"
)

// Bias is the signed difference of a model's grades from people's. On an ordered scale it is in
// grade values. On INEX's scales a relevant grade counts as 1 and the other as 0. On other
// nominal scales it is undefined.
type Bias struct {
	Model     string
	ItemCount int
	// Overall is the mean over items of the model's grade minus the people's mean grade.
	Overall Estimate
}

// GradeBias describes a model's grades where a person gave one grade. Each judgment of a person has the same weight.
type GradeBias struct {
	Grade         scales.Grade
	JudgmentCount int
	// Difference is the mean of the model's grade minus Grade. For any imperfect judge, it is
	// positive at the lowest grade and negative at the highest.
	Difference Estimate
	// Excess is the mean of the model's grade minus the other people's mean grade, on the items
	// that another person graded. It is near 0 for a model that grades as people do.
	Excess Estimate
	// Confusion has the grades that the model gave, in the order of the scale.
	Confusion []ConfusionCell
}

// ConfusionCell counts one grade of the model. Share is relative to [GradeBias].JudgmentCount.
type ConfusionCell struct {
	Grade scales.Grade
	Count int
	Share Estimate
}

// HasSignedDifferences reports whether the scale defines the difference of two grades.
func (a *Analysis) HasSignedDifferences() bool { return a.set.Scale().DefinesRelevance() }

// ListBiases returns each model's overall bias.
func (a *Analysis) ListBiases() []Bias { return a.getBiases() }

func (a *Analysis) getGradeValue(grade scales.Grade) float64 {
	switch scale := a.set.Scale(); {
	case scale.Ordered():
		return scale.Value(grade)
	case !a.HasSignedDifferences():
		return math.NaN()
	case scale.Relevant(grade):
		return 1
	}
	return 0
}

func (a *Analysis) sumGradeValues(votes []vote) (sum float64) {
	for _, v := range votes {
		sum += a.getGradeValue(v.grade)
	}
	return sum
}

// getSignedDifference returns a model's grade minus the people's mean grade of the item.
func (a *Analysis) getSignedDifference(g itemGrade) observation {
	table := a.getGrades()
	votes := table.getVotes(g.item)
	return observation{table.getCluster(g.item), a.getGradeValue(g.grade) - a.sumGradeValues(votes)/float64(len(votes))}
}

func (a *Analysis) estimateBias(grades []itemGrade) Estimate {
	var differences clusterSums
	for _, g := range grades {
		difference := a.getSignedDifference(g)
		differences.add(difference.cluster, difference.value)
	}
	return differences.estimateMean()
}

func (a *Analysis) measureBias(model modelGrades) Bias {
	return Bias{Model: model.name, ItemCount: len(model.grades), Overall: a.estimateBias(model.grades)}
}

// MeasureGradeBias returns the bias of the model with the given index at each grade that people
// gave, in the order of the scale. It returns nil on a continuous scale.
func (a *Analysis) MeasureGradeBias(modelIndex int) []GradeBias {
	return a.getGradeBiases()[modelIndex]
}

func (a *Analysis) computeGradeBiases(model modelGrades) (biases []GradeBias) {
	table, scale := a.getGrades(), a.set.Scale()
	if scale.Level() == scales.Interval {
		return nil
	}
	values, tallies := make([]float64, scale.Len()), make([]gradeTally, scale.Len())
	for grade := range values {
		values[grade] = a.getGradeValue(scales.Grade(grade))
	}
	for _, g := range model.grades {
		votes, cluster := table.getVotes(g.item), table.getCluster(g.item)
		valueSum := 0.0
		for _, v := range votes {
			valueSum += values[v.grade]
		}
		for _, v := range votes {
			tally := &tallies[v.grade]
			tally.modelGrades = append(tally.modelGrades, g.grade)
			tally.differences.add(cluster, values[g.grade]-values[v.grade])
			if len(votes) > 1 {
				tally.excesses.add(cluster, values[g.grade]-(valueSum-values[v.grade])/float64(len(votes)-1))
			}
		}
	}
	for grade, tally := range tallies {
		if len(tally.modelGrades) > 0 {
			biases = append(biases, GradeBias{
				Grade: scales.Grade(grade), JudgmentCount: len(tally.modelGrades),
				Difference: tally.differences.estimateMean(), Excess: tally.excesses.estimateMean(), Confusion: tally.listConfusion(scale.Len()),
			})
		}
	}
	return biases
}

// gradeTally has the judgments in which a person gave one grade. modelGrades has the model's
// grade for each observation of differences.
type gradeTally struct {
	modelGrades           []scales.Grade
	differences, excesses clusterSums
}

func (t gradeTally) listConfusion(gradeCount int) (cells []ConfusionCell) {
	// clustersByGrade has, for each grade of the model, the cluster index of each of its observations.
	clustersByGrade, remaining := make([][]int32, gradeCount), t.modelGrades
	for index, cluster := range t.differences.clusters {
		for _, grade := range remaining[:cluster.size] {
			clustersByGrade[grade] = append(clustersByGrade[grade], int32(index))
		}
		remaining = remaining[cluster.size:]
	}
	indicators := clusterSums{slices.Clone(t.differences.clusters), t.differences.count}
	for grade, clusterIndexes := range clustersByGrade {
		if len(clusterIndexes) == 0 {
			continue
		}
		for index := range indicators.clusters {
			indicators.clusters[index].sum = 0
		}
		for _, index := range clusterIndexes {
			indicators.clusters[index].sum++
		}
		cells = append(cells, ConfusionCell{scales.Grade(grade), len(clusterIndexes), indicators.estimateMean().clampBounds(0, 1)})
	}
	return cells
}
