package assess

import (
	"fmt"
	"slices"
)

// UnmarkedConsensusError describes a file that names no assessor and equals the consensus
// of the other judgments.
type UnmarkedConsensusError struct {
	// Assessor is the name that the file's judgments were given.
	Path, Assessor string
	// Method is the method of merging that reproduces the file.
	Method string
}

func (e *UnmarkedConsensusError) Error() string {
	return fmt.Sprintf("%s equals the %s consensus of the other judgments on every item, and a consensus is not an assessor: give it as %s=%[1]s if it is derived from them, or as NAME=%[1]s if it is one assessor's own work",
		e.Path, e.Method, ConsensusName)
}

// WithUnmarkedConsensus returns a copy of the set for which [Set.CheckConsensus] returns err.
func (s *Set) WithUnmarkedConsensus(err *UnmarkedConsensusError) *Set {
	flagged := *s
	flagged.unmarkedConsensus = err
	return &flagged
}

// CheckConsensus returns an [*UnmarkedConsensusError] if loading found such a file, and the set
// has it beside another assessor. Analyses that count assessors call it. [Set.MarkConsensus]
// resolves the error.
func (s *Set) CheckConsensus() error {
	if s.unmarkedConsensus == nil || len(s.assessors) < 2 {
		return nil
	}
	index := slices.Index(s.assessorNames(), s.unmarkedConsensus.Assessor)
	if index < 0 || s.FindAssessorsWithOnly(Consensus, Adjudicated)[index] {
		return nil
	}
	return s.unmarkedConsensus
}
