package agree

import (
	"errors"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
)

// ErrOnlyDerivedGrades is returned by [New] if the options exclude every grade by its origin.
var ErrOnlyDerivedGrades = errors.New("all the grades are adjudicated or a consensus, and none is an assessor's")

// listExcludedOrigins returns the origins, of adjudicated and consensus, whose grades do
// not count as an assessor's under the options.
func (o Options) listExcludedOrigins() (origins []assess.Origin) {
	if !o.Adjudicated {
		origins = append(origins, assess.Adjudicated)
	}
	if !o.Consensus {
		origins = append(origins, assess.Consensus)
	}
	return origins
}

// ExcludeDerived returns set without the adjudicated and consensus grades that the options
// exclude. It keeps those of a reference that has no others. The result may be empty.
func (o Options) ExcludeDerived(set *assess.Set) *assess.Set {
	origins := o.listExcludedOrigins()
	isReference, ok := selectDerivedReference(set, o.Reference, origins)
	if !ok {
		return set.ExcludeOrigins(origins...)
	}
	return set.FilterRows(func(row assess.Row) bool {
		return isReference[set.Assessor(row)] || !slices.Contains(origins, set.Origin(row))
	})
}

// SelectAssessorGrades returns the grades that a [Study] of set compares, or set if there are none.
func (o Options) SelectAssessorGrades(set *assess.Set) *assess.Set {
	if selected := o.ExcludeDerived(set); selected.Len() > 0 {
		return o.excludeModels(selected)
	}
	return set
}

// MarkConsensus resolves the error of [assess.Set.CheckConsensus] where the options accept the
// consensus: it is the Reference, or Consensus is set. Otherwise it returns set.
func (o Options) MarkConsensus(set *assess.Set) *assess.Set {
	unmarked, ok := errors.AsType[*assess.UnmarkedConsensusError](set.CheckConsensus())
	if ok && (o.Consensus || unmarked.Assessor == o.Reference) {
		return set.MarkConsensus(unmarked.Assessor)
	}
	return set
}

// excludeDerivedGrades applies [Options.ExcludeDerived] to s.set, and counts what it excludes.
func (s *Study) excludeDerivedGrades() error {
	input := s.set
	// One assessor and one consensus can only be compared with each other.
	if assessors := input.Assessors(); len(assessors) == 2 && s.opts.Reference == "" && !s.opts.Consensus {
		if isConsensus := input.FindAssessorsWithOnly(assess.Consensus); isConsensus[0] != isConsensus[1] {
			s.opts.Reference = assessors[slices.Index(isConsensus, true)].Name
		}
	}
	if s.set = s.opts.ExcludeDerived(input); s.set == input {
		return nil
	}
	if s.set.Len() == 0 {
		return ErrOnlyDerivedGrades
	}
	if _, s.hasDerivedReference = selectDerivedReference(s.set, s.opts.Reference, s.opts.listExcludedOrigins()); s.hasDerivedReference {
		s.Warnings = append(s.Warnings, diag.Caveat.Warnf("The reference (%s) is derived from assessors' grades, so it is not in the tables coefficients and assessors. Agreement with it is inflated for those who contributed to it.", s.opts.Reference))
	}
	countExcluded := func(origin assess.Origin) int { return input.CountOrigin(origin) - s.set.CountOrigin(origin) }
	s.warnCount(WarnAdjudicatedExcluded, countExcluded(assess.Adjudicated), "Excluded: %s.", "adjudicated grade")
	consensusCount := countExcluded(assess.Consensus)
	if consensusCount > 0 && len(s.set.Assessors()) == 1 && s.opts.Reference != "" {
		return ErrOnlyConsensusLeft.Errorf("the reference %s leaves only a consensus to compare with it, and a consensus is not an assessor", s.opts.Reference)
	}
	s.warnCount(WarnConsensusExcluded, consensusCount, "Excluded: %s, since a consensus is not an assessor.", "consensus grade")
	return nil
}

// selectDerivedReference returns the assessors that reference selects, and whether all
// of their grades have one of the origins.
func selectDerivedReference(set *assess.Set, reference string, origins []assess.Origin) (selected []bool, ok bool) {
	if reference == "" {
		return nil, false
	}
	selected, err := set.Select(reference)
	if err != nil {
		return nil, false
	}
	for index, isDerived := range set.FindAssessorsWithOnly(origins...) {
		if selected[index] && !isDerived {
			return nil, false
		}
	}
	return selected, true
}

// HasDerivedReference reports whether the reference is a consensus or an adjudicator.
// [Study.Coefficients], [Study.Standings] and [Study.Disputes] exclude such a reference.
func (s *Study) HasDerivedReference() bool { return s.hasDerivedReference }

// getAssessorVotes returns the votes on an item, without those of a derived reference.
func (s *Study) getAssessorVotes(item int32) []vote {
	votes := s.votesOf(item)
	if s.hasDerivedReference {
		return votes[s.referenceVotes(votes):]
	}
	return votes
}
