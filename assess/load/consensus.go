package load

import (
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/consensus"
)

// flagUnmarkedConsensus applies [consensus.UnmarkedDetector] to each assessor of set who is
// named after one of files. It records the first match for [assess.Set.CheckConsensus].
func flagUnmarkedConsensus(set *assess.Set, files []File) *assess.Set {
	if len(set.Assessors()) < 3 {
		return set
	}
	detector := consensus.NewUnmarkedDetector(set)
	for _, file := range files {
		index := slices.IndexFunc(set.Assessors(), func(a assess.Assessor) bool { return a.Name == file.Owner.Name })
		if file.Owner.Override || index < 0 {
			continue
		}
		if method, ok := detector.Detect(index); ok && !set.FindAssessorsWithOnly(assess.Consensus, assess.Adjudicated)[index] {
			return set.WithUnmarkedConsensus(&assess.UnmarkedConsensusError{Path: file.Path, Assessor: file.Owner.Name, Method: string(method)})
		}
	}
	return set
}
