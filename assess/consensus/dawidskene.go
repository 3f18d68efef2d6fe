package consensus

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/xrel/xrel/internal/parallel"
)

const (
	maxClasses = 32
	maxRounds  = 200
	// settled is the change in any belief below which the fit stops.
	settled = 1e-6
	// smoothing is added to each count of an assessor's table, so that one vote can
	// never rule a grade out.
	smoothing = 0.01
)

// model is that of Dawid and Skene (1979), "Maximum likelihood estimation of observer
// error-rates using the EM algorithm".
type model struct {
	classes int
	// beliefs has each item's chance of each true grade.
	beliefs []float64
	prior   []float64
	// confusion has, by assessor and given grade, its chance under each true grade.
	confusion []float64
}

func (m *model) belief(item int) []float64 { return m.beliefs[item*m.classes:][:m.classes] }

// likelihoods returns the chance of a vote under each true grade.
func (m *model) likelihoods(who, given int) []float64 {
	return m.confusion[(who*m.classes+given)*m.classes:][:m.classes]
}

// fit starts from the shares of the votes. Adjudicated items keep their grade, and so
// teach the model.
func fit(ballots []ballot, assessors, classes int) *model {
	m := &model{classes, make([]float64, len(ballots)*classes), make([]float64, classes), make([]float64, assessors*classes*classes)}
	for i, b := range ballots {
		votes := b.votes
		if len(b.adjudicated) > 0 {
			votes = b.adjudicated
		}
		for _, v := range votes {
			m.belief(i)[v.grade] += 1 / float64(len(votes))
		}
	}
	for range maxRounds {
		if m.estimate(ballots); m.infer(ballots) < settled {
			break
		}
	}
	return m
}

func (m *model) estimate(ballots []ballot) {
	clear(m.prior)
	for i := range m.confusion {
		m.confusion[i] = smoothing
	}
	for i, b := range ballots {
		belief := m.belief(i)
		for truth, chance := range belief {
			m.prior[truth] += chance
		}
		for _, v := range b.votes {
			counts := m.likelihoods(v.who, int(v.grade))
			for truth, chance := range belief {
				counts[truth] += chance
			}
		}
	}
	floats.Scale(1/float64(len(ballots)), m.prior)
	totals := make([]float64, m.classes)
	for table := range slices.Chunk(m.confusion, m.classes*m.classes) {
		clear(totals)
		for counts := range slices.Chunk(table, m.classes) {
			floats.Add(totals, counts)
		}
		for counts := range slices.Chunk(table, m.classes) {
			floats.Div(counts, totals)
		}
	}
}

// infer returns the greatest change in a belief.
func (m *model) infer(ballots []ballot) float64 {
	const chunk = 4096
	changes := make([]float64, 1+len(ballots)/chunk)
	parallel.For(len(changes), func(part int) {
		var room [maxClasses]float64
		next, change := room[:m.classes], 0.0
		for i := part * chunk; i < min(len(ballots), (part+1)*chunk); i++ {
			if len(ballots[i].adjudicated) > 0 {
				continue
			}
			m.weigh(next, ballots[i].votes)
			belief := m.belief(i)
			for truth, chance := range next {
				if difference := math.Abs(chance - belief[truth]); difference > change {
					change = difference
				}
				belief[truth] = chance
			}
		}
		changes[part] = change
	})
	return slices.Max(changes)
}

// weigh sets the chance of each true grade, given some votes.
func (m *model) weigh(chances []float64, votes []vote) {
	// No chance is below about 1e-11, so a product of this many cannot underflow.
	const safeVotes = 16
	copy(chances, m.prior)
	for some := range slices.Chunk(votes, safeVotes) {
		for _, v := range some {
			for truth, chance := range m.likelihoods(v.who, int(v.grade)) {
				chances[truth] *= chance
			}
		}
		total := 0.0
		for _, chance := range chances {
			total += chance
		}
		for truth := range chances {
			chances[truth] /= total
		}
	}
}

func (m *model) accuracy(who int) (chance float64) {
	for truth, share := range m.prior {
		chance += share * m.likelihoods(who, truth)[truth]
	}
	return chance
}
