package assess

import (
	"path"
	"slices"
	"strings"
)

// ConsensusName is the assessor name of a consensus. It marks the grades as [Consensus]
// in files that have no field for an origin.
const ConsensusName = "consensus"

// IsConsensusName reports whether name is [ConsensusName], in any letter case and after
// any directories.
func IsConsensusName(name string) bool {
	return len(name) >= len(ConsensusName) && strings.EqualFold(path.Base(name), ConsensusName)
}

// markNamedConsensus applies [IsConsensusName] to every assessor.
func (s *Set) markNamedConsensus() {
	for index, assessor := range s.assessors {
		if IsConsensusName(assessor.Name) {
			s.markConsensus(index)
		}
	}
}

func (s *Set) markConsensus(assessorIndex int) {
	origins := make([]Origin, s.Len())
	copy(origins, s.rows.origin)
	for row, origin := range origins {
		if origin == Direct && s.Assessor(Row(row)) == assessorIndex {
			origins[row] = Consensus
		}
	}
	s.rows.origin = origins
}

// MarkConsensus returns a copy of the set in which the direct grades of the named
// assessor have the origin [Consensus].
func (s *Set) MarkConsensus(name string) *Set {
	marked := *s
	marked.Warnings = slices.Clone(s.Warnings)
	marked.markConsensus(slices.Index(s.assessorNames(), name))
	return &marked
}

// CountOrigin returns the number of grades that have the origin.
func (s *Set) CountOrigin(origin Origin) (count int) {
	for row, grade := range s.rows.grade {
		if grade >= 0 && s.Origin(Row(row)) == origin {
			count++
		}
	}
	return count
}

// FindAssessorsWithOnly reports, for each of [Set.Assessors], whether all of that
// assessor's rows have one of the origins.
func (s *Set) FindAssessorsWithOnly(origins ...Origin) []bool {
	hasOnly := slices.Repeat([]bool{true}, len(s.assessors))
	for row, assessor := range s.rows.assessor {
		hasOnly[assessor] = hasOnly[assessor] && slices.Contains(origins, s.Origin(Row(row)))
	}
	return hasOnly
}

// ExcludeOrigins returns the set without the rows that have one of the origins, none of
// which may be [Direct]. If there is no such row, it returns s. The result may be empty.
func (s *Set) ExcludeOrigins(origins ...Origin) *Set {
	if !slices.ContainsFunc(s.rows.origin, func(origin Origin) bool { return slices.Contains(origins, origin) }) {
		return s
	}
	return s.FilterRows(func(row Row) bool { return !slices.Contains(origins, s.Origin(row)) })
}

// FilterRows returns the set of the rows for which keep returns true. It may be empty.
func (s *Set) FilterRows(keep func(Row) bool) *Set {
	var rows []Row
	for row := range Row(s.Len()) {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	return s.only(rows)
}
