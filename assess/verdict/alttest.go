package verdict

import (
	"cmp"
	"math"
	"slices"

	"github.com/xrel/xrel/scales"
)

// The conditions of the alt-test.
const (
	// MinItems is the number of items that a person must share with the model and another person.
	MinItems = 30
	// MinPeople is the number of such people below which there is no verdict.
	MinPeople = 2
	// RecommendedPeople is the least number of people that the test's authors recommend.
	RecommendedPeople = 3
	// MinWinningRate is the winning rate from which a model passes.
	MinWinningRate = 0.5
)

// Outcome is the result of the alt-test for one model.
type Outcome uint8

const (
	// TooFewPeople is no verdict: the judgments have fewer than [MinPeople] people.
	TooFewPeople Outcome = iota
	// TooFewItems is no verdict: fewer than [MinPeople] people have [MinItems] items.
	TooFewItems
	// Failed means that the data do not show that the model can replace a person.
	Failed
	// Passed means that the winning rate is at least [MinWinningRate].
	Passed
)

// HasVerdict reports whether the outcome is [Passed] or [Failed].
func (o Outcome) HasVerdict() bool { return o == Passed || o == Failed }

// Replacement is the alt-test of one model. Without a verdict, its rates are NaN.
type Replacement struct {
	Model   string
	Outcome Outcome
	// WinningRate is the share of the tested people against whom the model wins.
	WinningRate float64
	// AdvantageProbability is the mean of [PersonTest].ModelWinRate over the tested people.
	AdvantageProbability float64
	// ClusteredWinningRate is WinningRate with topics as the independent units of each t test,
	// whereas the published test has items. It is NaN unless [Analysis.IsClustered].
	ClusteredWinningRate float64
	// PassingConstant is set if the model passes, and so does a judge that gives this grade to
	// all the same items. The test then cannot tell the model from an uninformative judge.
	PassingConstant *scales.Grade
	// TestedCount counts the people with at least [MinItems] items, and SkippedCount the others.
	TestedCount, SkippedCount int
	// People has every person, in the order of the set.
	People []PersonTest
}

// PersonTest compares a model with one person, by their scores against the remaining people.
type PersonTest struct {
	Person string
	// ItemCount counts the person's items that the model and another person graded too.
	ItemCount int
	// ModelWinRate and PersonWinRate are the shares of those items on which each scores at least as high as the other.
	ModelWinRate, PersonWinRate float64
	// Difference is PersonWinRate minus ModelWinRate, with items as the independent units.
	Difference Estimate
	// P is for the hypothesis that Difference is at least epsilon. AdjustedP has the
	// Benjamini-Yekutieli correction over the tested people, and ClusteredP is AdjustedP with
	// topics as the units. Each is NaN if its test was not made.
	P, AdjustedP, ClusteredP float64
}

// IsTested reports whether the person has a p-value.
func (p PersonTest) IsTested() bool { return !math.IsNaN(p.P) }

// ListReplacements returns the alt-test of each model.
func (a *Analysis) ListReplacements() []Replacement { return a.getReplacements() }

func (a *Analysis) testReplacement(model modelGrades) Replacement {
	shared := a.getGrades().selectShared(model.grades)
	result := a.runAltTest(shared)
	result.Model = model.name
	if result.Outcome != Passed {
		return result
	}
	constant := a.findCentralGrade(shared)
	constantGrades := slices.Clone(shared)
	for index := range constantGrades {
		constantGrades[index].grade = constant
	}
	if a.runAltTest(constantGrades).Outcome == Passed {
		result.PassingConstant = &constant
	}
	return result
}

// findCentralGrade returns the grade with the least mean distance to the people's grades of some items.
func (a *Analysis) findCentralGrade(grades []itemGrade) (central scales.Grade) {
	people := newDistribution(a.set.Scale(), a.GetScoring() == NegativeRMSE)
	table := a.getGrades()
	for _, g := range grades {
		for _, v := range table.getVotes(g.item) {
			people.addGrade(v.grade, 1)
		}
	}
	for grade := range scales.Grade(a.set.Scale().Len()) {
		if people.sumDistances(grade) < people.sumDistances(central) {
			central = grade
		}
	}
	return central
}

// runAltTest tests a judge's grades of items that at least two people graded.
func (a *Analysis) runAltTest(shared []itemGrade) Replacement {
	table, nan := a.getGrades(), math.NaN()
	result := Replacement{WinningRate: nan, AdvantageProbability: nan, ClusteredWinningRate: nan}
	var tested []int
	var pValues, clusteredPValues []float64
	for assessor, tally := range a.tallyWins(shared) {
		if !table.isPerson[assessor] {
			continue
		}
		test := newPersonTest(a.set.Assessors()[assessor].Name, tally)
		if test.ItemCount >= MinItems {
			tested = append(tested, len(result.People))
			pValues = append(pValues, test.Difference.computeLowerP(a.GetEpsilon()))
			clusteredPValues = append(clusteredPValues, tally.byTopic.estimateMean().computeLowerP(a.GetEpsilon()))
		}
		result.People = append(result.People, test)
	}
	result.TestedCount, result.SkippedCount = len(tested), len(result.People)-len(tested)
	if len(result.People) < MinPeople {
		result.Outcome = TooFewPeople
		return result
	}
	if len(tested) < MinPeople {
		result.Outcome = TooFewItems
		return result
	}
	adjusted, clustered := adjustBenjaminiYekutieli(pValues), adjustBenjaminiYekutieli(clusteredPValues)
	winRateSum := 0.0
	for rank, index := range tested {
		test := &result.People[index]
		test.P, test.AdjustedP = pValues[rank], adjusted[rank]
		if table.isClustered {
			test.ClusteredP = clustered[rank]
		}
		winRateSum += test.ModelWinRate
	}
	result.WinningRate, result.AdvantageProbability = computeRejectionRate(adjusted), winRateSum/float64(len(tested))
	if table.isClustered {
		result.ClusteredWinningRate = computeRejectionRate(clustered)
	}
	result.Outcome = Failed
	if result.WinningRate >= MinWinningRate {
		result.Outcome = Passed
	}
	return result
}

// winTally has one person's outcomes against a judge: 1 on an item where the person is closer
// to the remaining people than the judge is, −1 if farther, and 0 for a tie.
type winTally struct {
	// counts has the number of items with each outcome, at the index outcome+1.
	counts  [3]int
	byTopic clusterSums
}

// tallyWins returns a tally for each assessor.
func (a *Analysis) tallyWins(shared []itemGrade) []winTally {
	table, tallies := a.getGrades(), make([]winTally, len(a.set.Assessors()))
	people := newDistribution(a.set.Scale(), a.GetScoring() == NegativeRMSE)
	for _, g := range shared {
		votes, topic := table.getVotes(g.item), table.topics[g.item]
		people.setVotes(votes)
		// Both scorings decrease with the sum of the distances, so the sums decide.
		judgeSum, tolerance := people.sumDistances(g.grade), roundingTolerance*float64(len(votes))
		for _, v := range votes {
			excess := judgeSum - people.getDistance(g.grade, v.grade) - people.sumDistances(v.grade)
			outcome := 0
			if excess > tolerance {
				outcome = 1
			}
			if excess < -tolerance {
				outcome = -1
			}
			tallies[v.assessor].counts[outcome+1]++
			tallies[v.assessor].byTopic.add(topic, float64(outcome))
		}
	}
	return tallies
}

func newPersonTest(name string, tally winTally) PersonTest {
	itemCount, nan := tally.byTopic.count, math.NaN()
	count, mean, squareSum := float64(itemCount), tally.byTopic.getMean(), 0.0
	for index, outcomeCount := range tally.counts {
		delta := (float64(index-1) - mean) / (count - 1)
		squareSum += float64(outcomeCount) * delta * delta
	}
	return PersonTest{
		Person: name, ItemCount: itemCount,
		ModelWinRate: float64(itemCount-tally.counts[2]) / count, PersonWinRate: float64(itemCount-tally.counts[0]) / count,
		Difference: newEstimate(mean, squareSum, itemCount, max(2, itemCount)).clampBounds(-1, 1), P: nan, AdjustedP: nan, ClusteredP: nan,
	}
}

func computeRejectionRate(pValues []float64) float64 {
	rejected := 0
	for _, p := range pValues {
		if p <= Alpha {
			rejected++
		}
	}
	return float64(rejected) / float64(len(pValues))
}

// adjustBenjaminiYekutieli returns p-values that control the false discovery rate under any
// dependence (Benjamini and Yekutieli 2001).
func adjustBenjaminiYekutieli(pValues []float64) []float64 {
	order, harmonicSum := make([]int, len(pValues)), 0.0
	for index := range order {
		order[index] = index
		harmonicSum += 1 / float64(index+1)
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(pValues[i], pValues[j]) })
	adjusted, upperBound := make([]float64, len(pValues)), 1.0
	for rank, index := range slices.Backward(order) {
		upperBound = min(upperBound, pValues[index]*harmonicSum*float64(len(pValues))/float64(rank+1))
		adjusted[index] = upperBound
	}
	return adjusted
}
