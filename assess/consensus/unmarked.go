package consensus

import (
	"github.com/xrel/xrel/assess"
)

// maxCoincidence bounds the probability that a typical assessor matches a consensus on
// every item. Below it, [UnmarkedDetector.Detect] reports a match.
const maxCoincidence = 1e-4

// UnmarkedDetector tests several assessors of one set. It scans the set
// once for all assessors whose grades are identical.
type UnmarkedDetector struct {
	set    *assess.Set
	isCopy []bool // by assessor
}

// NewUnmarkedDetector returns a detector for set.
func NewUnmarkedDetector(set *assess.Set) *UnmarkedDetector {
	return &UnmarkedDetector{set, make([]bool, len(set.Assessors()))}
}

// Detect reports whether the assessor at assessorIndex is a consensus that its file
// does not mark as one. That is so if the assessor has exactly the items of the others, each
// with their majority grade or each with their median, and is no copy of one of them. There
// must be enough disagreement among the others to rule out a coincidence.
func (d *UnmarkedDetector) Detect(assessorIndex int) (Method, bool) {
	set := d.set
	if len(set.Assessors()) < 3 || !set.Scale().Ordered() {
		return "", false
	}
	for _, method := range []Method{Majority, Median} {
		if !d.isCopy[assessorIndex] && d.matchesConsensus(assessorIndex, method) {
			return method, true
		}
	}
	return "", false
}

func (d *UnmarkedDetector) matchesConsensus(assessorIndex int, method Method) bool {
	set := d.set
	var others ballot
	var votes []vote
	p, coincidence := newPoll(set.Scale()), 1.0
	// matchCounts has, by assessor, the number of items with the candidate's grade.
	matchCounts, itemCount := make([]int, len(set.Assessors())), 0
	for topic := range set.Topics() {
		for _, id := range set.Items(topic) {
			grade := assess.Unjudged
			others = ballot{votes: others.votes[:0]}
			for _, row := range set.Rows(id) {
				switch v, origin := (vote{set.Assessor(row), set.Grade(row)}), set.Origin(row); {
				case v.grade < 0 || origin == assess.Consensus:
				case v.who == assessorIndex:
					grade = v.grade
				case origin == assess.Adjudicated:
					others.adjudicated = append(others.adjudicated, v)
				default:
					others.votes = append(others.votes, v)
				}
			}
			if len(others.votes)+len(others.adjudicated) == 0 {
				if grade >= 0 {
					return false
				}
				continue
			}
			if winners := p.findWinners(nil, method, others, nil, 0); winners[len(winners)-1] != grade {
				return false
			}
			votes = append(append(votes[:0], others.votes...), others.adjudicated...)
			matchCount := 0
			for _, v := range votes {
				if v.grade == grade {
					matchCount++
					matchCounts[v.who]++
				}
			}
			coincidence *= float64(matchCount) / float64(len(votes))
			itemCount++
		}
	}
	for other, matchCount := range matchCounts {
		if matchCount == itemCount {
			d.isCopy[other], d.isCopy[assessorIndex] = true, true
		}
	}
	return coincidence < maxCoincidence && !d.isCopy[assessorIndex]
}
