package agree

import (
	"cmp"
	"iter"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/scales"
)

// MinExtremeItems is the number of shared items that a topic or a pair needs to be named in
// [Extremes]. On fewer, kappa is mostly noise.
const MinExtremeItems = 10

// tolerance is the greatest difference that rounding gives two equal coefficients.
const tolerance = 1e-12

// Observation is a coefficient of one topic, group of topics or pair of assessors.
type Observation struct {
	// Name is the topic or the group. For a pair it is the first assessor, and Partner the second.
	Name, Partner string
	assess.Interval
	// UnitCount is that of [Estimate].
	ItemCount, UnitCount int
}

// Extreme is the first observation with an extreme value. TieCount counts the others with that value.
type Extreme struct {
	Observation
	TieCount int
}

// Extremes holds the observations with the highest and the lowest value of a coefficient.
type Extremes struct {
	Highest, Lowest Extreme
	// HasExcluded is set if an observation had fewer than [MinExtremeItems] items.
	HasExcluded bool
	// Count is the number of observations that the extremes were selected from.
	Count int

	// itemVarianceSum sums the squared error times the items, over the varianceCount observations with an error.
	itemVarianceSum float64
	varianceCount   int
}

// FindExtremes returns the extremes of the defined observations that have at least
// [MinExtremeItems] items. ok is false unless two of them differ.
func FindExtremes(observations iter.Seq[Observation]) (extremes Extremes, ok bool) {
	for o := range observations {
		if o.ItemCount < MinExtremeItems {
			extremes.HasExcluded = true
		} else if o.IsDefined() {
			extremes.add(o)
		}
	}
	return extremes, extremes.Highest.Value-extremes.Lowest.Value >= tolerance
}

func (e *Extremes) add(o Observation) {
	if o.HasBounds() {
		e.itemVarianceSum += o.SE * o.SE * float64(o.ItemCount)
		e.varianceCount++
	}
	if e.Count++; e.Count == 1 {
		e.Highest.Observation, e.Lowest.Observation = o, o
		return
	}
	e.Highest.update(o, o.Value-e.Highest.Value)
	e.Lowest.update(o, e.Lowest.Value-o.Value)
}

// update takes an observation that exceeds the extreme by excess, which may be negative.
func (e *Extreme) update(o Observation, excess float64) {
	switch {
	case excess > tolerance:
		*e = Extreme{Observation: o}
	case excess > -tolerance:
		e.TieCount++
	}
}

// rankObservations drops the undefined observations, and sorts the others in descending order.
func rankObservations(observations []Observation) []Observation {
	observations = slices.DeleteFunc(observations, func(o Observation) bool { return !o.IsDefined() })
	slices.SortStableFunc(observations, func(a, b Observation) int { return cmp.Compare(b.Value, a.Value) })
	return observations
}

// TopicRanking lists the topics on which a coefficient is defined, in descending order of it.
type TopicRanking struct {
	// Coefficient is [Kappa] if IsAgainstReference, else the scale's [OwnAlpha] among everyone.
	Coefficient        Name
	IsAgainstReference bool
	Topics             []Observation
}

// RankTopics ranks the topics by the coefficient of the headline.
func (s *Study) RankTopics() TopicRanking {
	ranking, listCoefficients := TopicRanking{Coefficient: OwnAlpha(s.scale)}, s.Coefficients
	if s.references > 0 && s.scale.Level() != scales.Interval {
		ranking, listCoefficients = TopicRanking{Coefficient: Kappa, IsAgainstReference: true}, s.AgainstReference
	}
	for _, c := range listCoefficients(true) {
		if c.Name == ranking.Coefficient && c.Topic != assess.All {
			ranking.Topics = append(ranking.Topics, Observation{Name: c.Topic, Interval: c.Interval, ItemCount: c.Items, UnitCount: c.UnitCount})
		}
	}
	ranking.Topics = rankObservations(ranking.Topics)
	return ranking
}

// GetPairCoefficient returns the coefficient by which pairs are ranked: [Kappa], or
// [AlphaInterval] on a continuous scale.
func (s *Study) GetPairCoefficient() Name {
	if s.scale.Level() == scales.Interval {
		return AlphaInterval
	}
	return Kappa
}

// ObservePairs yields the [Study.GetPairCoefficient] of each pair in selection.
func (s *Study) ObservePairs(selection PairSelection) iter.Seq[Observation] {
	formulas := []*formula{s.GetPairCoefficient().Definition().buildFormula(s.scale)}
	return MapPairs(s, selection, func(p Pair) Observation {
		estimates := p.estimate(formulas)
		return Observation{p.A.Name, p.B.Name, estimates[0].Interval, p.Items, estimates[0].UnitCount}
	})
}

// RankReferencePairs returns the pairs that the reference is in, in descending order of
// [Study.GetPairCoefficient]. It returns nil unless the reference is one person.
func (s *Study) RankReferencePairs() []Observation {
	if s.references != 1 {
		return nil
	}
	return rankObservations(slices.Collect(s.ObservePairs(s.SelectReferencePairs())))
}

// FindPairExtremes returns the extremes of [Study.RankReferencePairs] if the reference is one
// person, and otherwise those of all pairs. It finds none if more than [MaxListedPairs] pairs
// share an item.
func (s *Study) FindPairExtremes() (Extremes, bool) {
	if s.references == 1 {
		return FindExtremes(slices.Values(s.RankReferencePairs()))
	}
	if s.hasMorePairs(MaxListedPairs) {
		return Extremes{}, false
	}
	extremes, ok := FindExtremes(s.ObservePairs(PairSelection{}))
	extremes.HasExcluded = false // the minimum of items defines which pairs are compared
	return extremes, ok
}

// RankStandings returns the [Study.Standings] whose kappa is defined, the lowest first.
func (s *Study) RankStandings() []Standing {
	standings := slices.DeleteFunc(s.Standings(), func(st Standing) bool { return !st.Kappa.IsDefined() })
	slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Compare(b.Kappa.Value, a.Kappa.Value) })
	slices.Reverse(standings)
	return standings
}
