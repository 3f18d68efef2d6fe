package agree

import (
	"cmp"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/scales"
)

// Judge is one assessor's agreement with the reference or with the rest.
type Judge struct {
	assess.Assessor
	ItemCount int
	// Estimates has one for each of [JudgeRanking].Coefficients, and then a kappa for each of its Cuts.
	Estimates []Estimate
}

// JudgeRanking lists the assessors by descending agreement. Those with fewer than
// [MinExtremeItems] shared items come last, and those with none are omitted.
type JudgeRanking struct {
	// IsAgainstReference is set if the reference is one assessor. Otherwise each is compared with the rest.
	IsAgainstReference bool
	// Coefficients starts with the one that orders the judges.
	Coefficients []Name
	// Cuts names the binary views of the scale, as [Views] does.
	Cuts []string
	// ListJudges computes the ranking.
	ListJudges func() []Judge
}

// RankJudges returns every coefficient and binary cut that applies to two sides on the study's scale.
func (s *Study) RankJudges() JudgeRanking {
	ranking := JudgeRanking{IsAgainstReference: s.references == 1}
	names := []Name{Kappa, Raw, KappaLinear, KappaQuadratic}
	switch {
	case s.scale.Level() == scales.Interval:
		names = []Name{KappaQuadratic}
	case s.scale.Len() <= 2: // weights change nothing
		names = names[:2]
	}
	if ranking.IsAgainstReference {
		names = append(names, OwnAlpha(s.scale))
	}
	var formulas []*formula
	for _, name := range names {
		if definition := name.Definition(); definition.checkScale(s.scale) == "" {
			ranking.Coefficients, formulas = append(ranking.Coefficients, name), append(formulas, definition.buildFormula(s.scale))
		}
	}
	for _, view := range Views(s.scale) {
		if view.To == scales.Binary && s.scale.Len() > 2 {
			ranking.Cuts, formulas = append(ranking.Cuts, view.Name), append(formulas, &formula{metric: mergedMetric(view), chance: sidedChance})
		}
	}
	ranking.ListJudges = func() []Judge { return sortJudges(s.computeJudges(formulas)) }
	return ranking
}

func (s *Study) computeJudges(formulas []*formula) []Judge {
	newJudge := func(assessor assess.Assessor, sm *sample) Judge {
		estimates, _ := newPanel(sm, formulas).analytic(s.opts.By)
		return Judge{assessor, sm.pairedItems, estimates}
	}
	if s.references == 1 {
		return slices.Collect(MapPairs(s, s.SelectReferencePairs(), func(p Pair) Judge { return Judge{p.B, p.Items, p.estimate(formulas)} }))
	}
	if s.scale.Level() == scales.Interval {
		var judges []Judge
		for _, standing := range s.Standings() {
			judges = append(judges, Judge{standing.Assessor, standing.Shared, []Estimate{standing.Kappa}})
		}
		return judges
	}
	firstIndex := 0
	if s.hasDerivedReference {
		firstIndex = s.references
	}
	judges := make([]Judge, len(s.assessors)-firstIndex)
	patternCount, voteIndexes := len(s.everyone().patterns), s.byAssessor()
	parallel.With(len(judges), func() func(int) {
		views := newNumbering(int64(patternCount) * int64(s.scale.Len()))
		condenser := newRestCondenser(s.scale, nil)
		return func(index int) {
			judges[index] = newJudge(s.assessors[firstIndex+index], s.againstRest(voteIndexes[firstIndex+index], views, &condenser))
		}
	})
	return judges
}

func sortJudges(judges []Judge) []Judge {
	judges = slices.DeleteFunc(judges, func(j Judge) bool { return j.ItemCount == 0 })
	slices.SortStableFunc(judges, func(a, b Judge) int {
		return cmp.Or(cmp.Compare(min(b.ItemCount/MinExtremeItems, 1), min(a.ItemCount/MinExtremeItems, 1)), cmp.Compare(b.Estimates[0].Value, a.Estimates[0].Value))
	})
	return judges
}
