package verdict

import (
	"math"

	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/scales"
)

// Agreement is a model's agreement with people by one coefficient. Each item has the same weight.
type Agreement struct {
	Model string
	// Coefficient is [agree.Raw], [agree.Kappa] or [agree.KappaQuadratic].
	Coefficient agree.Name
	// ItemCount counts the items that the model and a person graded, and SharedCount those of
	// them that at least two people graded.
	ItemCount, SharedCount int
	// Overall is on all of the model's items. With one person, a kappa is Cohen's.
	Overall Estimate
	// OnShared is the same on the shared items, and People is the agreement of two people on
	// those items. The kappa of People is Fleiss's. Difference is OnShared minus People.
	OnShared, People, Difference Estimate

	overall jackknife
}

// GetCoefficient returns the kappa that has the distance of [Analysis.GetScoring].
func (a *Analysis) GetCoefficient() agree.Name {
	if a.GetScoring() == NegativeRMSE {
		return agree.KappaQuadratic
	}
	return agree.Kappa
}

// ListCoefficients returns the coefficients that apply to the scale, [Analysis.GetCoefficient] first.
func (a *Analysis) ListCoefficients() []agree.Name {
	switch {
	case a.GetScoring() == Accuracy:
		return []agree.Name{agree.Kappa, agree.Raw}
	case a.set.Scale().Level() == scales.Interval:
		return []agree.Name{agree.KappaQuadratic}
	}
	return []agree.Name{agree.KappaQuadratic, agree.Kappa, agree.Raw}
}

// ListAgreements returns each model's agreement with people by [Analysis.GetCoefficient].
func (a *Analysis) ListAgreements() []Agreement { return a.ListAgreementsBy(a.GetCoefficient()) }

// ListAgreementsBy is [Analysis.ListAgreements] for any of [Analysis.ListCoefficients]. It returns nil for another name.
func (a *Analysis) ListAgreementsBy(name agree.Name) []Agreement {
	if getAgreements, ok := a.agreementGetters[name]; ok {
		return getAgreements()
	}
	return nil
}

// FindBestModel returns the index of the model with the highest overall value of
// [Analysis.GetCoefficient]. A model with fewer than [MinItems] items ranks below any with more.
func (a *Analysis) FindBestModel() (bestIndex int) {
	bestValue := math.Inf(-1)
	var hasEnoughItems bool
	for index, agreement := range a.ListAgreements() {
		value, isEnough := agreement.Overall.Value, agreement.ItemCount >= MinItems
		if !math.IsNaN(value) && (isEnough && !hasEnoughItems || isEnough == hasEnoughItems && value > bestValue) {
			bestIndex, bestValue, hasEnoughItems = index, value, isEnough
		}
	}
	return bestIndex
}

func (a *Analysis) measureAgreement(name agree.Name, model modelGrades) Agreement {
	shared := a.getGrades().selectShared(model.grades)
	overall := a.computeModelCoefficient(name, model.grades)
	onShared, people := overall, a.computePeopleCoefficient(name, shared)
	if len(shared) < len(model.grades) {
		onShared = a.computeModelCoefficient(name, shared)
	}
	lowerBound := -1.0
	if name == agree.Raw {
		lowerBound = 0
	}
	return Agreement{
		Model: model.name, Coefficient: name, ItemCount: len(model.grades), SharedCount: len(shared),
		Overall: overall.getEstimate().clampBounds(lowerBound, 1), OnShared: onShared.getEstimate().clampBounds(lowerBound, 1),
		People: people.getEstimate().clampBounds(lowerBound, 1), Difference: onShared.subtract(people).getEstimate(), overall: overall,
	}
}

// disagreements has the items' terms of a coefficient. The mean of observed is the observed
// disagreement, and that of expected is the disagreement by chance.
type disagreements struct{ observed, expected clusterSums }

func (d *disagreements) add(cluster int32, observed, expected float64) {
	d.observed.add(cluster, observed)
	d.expected.add(cluster, expected)
}

// poolPeople returns the distribution of the people's grades, with the weight 1 for each item.
func (a *Analysis) poolPeople(grades []itemGrade, isQuadratic bool) *distribution {
	pooled := newDistribution(a.set.Scale(), isQuadratic)
	table := a.getGrades()
	for _, g := range grades {
		votes := table.getVotes(g.item)
		weight := 1 / float64(len(votes))
		for _, v := range votes {
			pooled.addGrade(v.grade, weight)
		}
	}
	return pooled
}

// computeModelCoefficient measures the agreement of grades with a random person on each item.
func (a *Analysis) computeModelCoefficient(name agree.Name, grades []itemGrade) jackknife {
	table, isQuadratic := a.getGrades(), name == agree.KappaQuadratic
	people, model := a.poolPeople(grades, isQuadratic), newDistribution(a.set.Scale(), isQuadratic)
	for _, g := range grades {
		model.addGrade(g.grade, 1)
	}
	var terms disagreements
	for _, g := range grades {
		votes := table.getVotes(g.item)
		var observedSum, expectedSum float64
		for _, v := range votes {
			observedSum += model.getDistance(g.grade, v.grade)
			expectedSum += model.getMeanDistance(v.grade)
		}
		count := float64(len(votes))
		terms.add(table.getCluster(g.item), observedSum/count, (expectedSum/count+people.getMeanDistance(g.grade))/2)
	}
	return linearizeCoefficient(name, terms)
}

// computePeopleCoefficient measures the agreement of two random people on each item of shared.
func (a *Analysis) computePeopleCoefficient(name agree.Name, shared []itemGrade) jackknife {
	table, isQuadratic := a.getGrades(), name == agree.KappaQuadratic
	people, onItem := a.poolPeople(shared, isQuadratic), newDistribution(a.set.Scale(), isQuadratic)
	var terms disagreements
	for _, g := range shared {
		votes := table.getVotes(g.item)
		onItem.setVotes(votes)
		var observedSum, expectedSum float64
		for _, v := range votes {
			observedSum += onItem.sumDistances(v.grade)
			expectedSum += people.getMeanDistance(v.grade)
		}
		count := float64(len(votes))
		terms.add(table.getCluster(g.item), observedSum/(count*(count-1)), expectedSum/count)
	}
	return linearizeCoefficient(name, terms)
}

// linearizeCoefficient returns 1 − observed/expected or, for raw agreement, 1 − observed. It overwrites terms.
func linearizeCoefficient(name agree.Name, terms disagreements) jackknife {
	observed, expected := terms.observed.getMean(), terms.expected.getMean()
	// The expected disagreement is a mean over pairs of items, so each item enters it twice.
	divisor, chanceSlope := expected, 2*observed/expected
	if name == agree.Raw {
		divisor, chanceSlope = 1, 0
	}
	if terms.observed.count == 0 || divisor < roundingTolerance {
		return jackknife{value: math.NaN()}
	}
	influences := terms.observed
	for index, cluster := range influences.clusters {
		size := float64(cluster.size)
		influences.clusters[index].sum = (chanceSlope*(terms.expected.clusters[index].sum-size*expected) - (cluster.sum - size*observed)) / divisor
	}
	return newJackknife(1-observed/divisor, influences, 0)
}
