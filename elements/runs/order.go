package runs

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/input"
)

// Order selects the column that orders the results of a run.
type Order uint8

const (
	// ByCheckedScore is ByScore, but reading fails with an [OrderError] if the ranks
	// show that descending scores are not the intended order.
	ByCheckedScore Order = iota
	// ByScore orders by descending score and ignores the ranks, as trec_eval does.
	ByScore
	// ByRank orders by ascending rank: each score is replaced by the negated rank.
	// A topic whose ranks are all equal or all absent keeps its scores.
	ByRank
)

// OrderError reports a run whose ranks and scores give different orders. Set
// [Options.Order] to resolve it.
type OrderError struct {
	// Topic is a topic that shows the conflict.
	Topic string
	// ConstantScores is true if only the ranks order the results. Otherwise the scores
	// increase with the rank.
	ConstantScores bool
	// HasOnlySingleSwaps is true if no topic has more than one discordant pair, as in a run
	// with two results for each topic.
	HasOnlySingleSwaps bool
}

func (e *OrderError) Error() string {
	if e.ConstantScores {
		return fmt.Sprintf("the results of each topic have different ranks but equal scores, as in topic %s, so they would be sorted by document id", e.Topic)
	}
	return fmt.Sprintf("the ranks contradict the scores: in topic %s the best rank has the lowest score, as if the scores were distances", e.Topic)
}

const (
	// minSystematicPairs is the number of consecutive pairs from which a pattern is not
	// accidental: ten results in random order are exactly reversed once in 3.6 million times.
	minSystematicPairs = 9
	// maxDiscordantShare is the share of discordant pairs above which a run is reversed.
	// Ranks that are unrelated to the scores, as after reranking, give about 0.5.
	maxDiscordantShare = 0.9
)

// orderStats counts the pairs of results that are adjacent by rank.
type orderStats struct {
	// In a concordant pair the better rank has the higher score, in a discordant pair the
	// lower score, and in a tied pair the same score.
	concordant, discordant, tied int
	// discordantTopics counts the topics that have a discordant pair.
	discordantTopics int
	// The first topic with a tied pair, the first with mainly discordant pairs, and the
	// first with at least minSystematicPairs discordant pairs and no concordant pair.
	firstTied, firstDiscordant, firstReversed topicLocation
}

type topicLocation struct {
	id   string
	line int
}

func (s *orderStats) merge(other orderStats) {
	s.concordant += other.concordant
	s.discordant += other.discordant
	s.tied += other.tied
	s.discordantTopics += other.discordantTopics
	s.firstTied = cmp.Or(s.firstTied, other.firstTied)
	s.firstDiscordant = cmp.Or(s.firstDiscordant, other.firstDiscordant)
	s.firstReversed = cmp.Or(s.firstReversed, other.firstReversed)
}

// checkOrder returns an [OrderError] if the scores cannot be trusted to order the run.
// usesDefaultTies is true if equal scores would be sorted by id without the caller asking for it.
func (s *orderStats) checkOrder(file string, usesDefaultTies bool) error {
	location := s.firstReversed
	if float64(s.discordant) > maxDiscordantShare*float64(s.discordant+s.concordant) {
		location = s.firstDiscordant
	}
	if location.id != "" {
		return &input.Error{File: file, Line: location.line, Err: &OrderError{Topic: location.id, HasOnlySingleSwaps: s.discordant == s.discordantTopics}}
	}
	if usesDefaultTies && s.concordant+s.discordant == 0 && s.tied >= minSystematicPairs {
		return &input.Error{File: file, Line: s.firstTied.line, Err: &OrderError{Topic: s.firstTied.id, ConstantScores: true}}
	}
	return nil
}

// rankedScore holds the two columns of a line that can order it. rank is NaN if it is not a number.
type rankedScore struct{ rank, score float64 }

// parseRank also reads ranks such as 1.0 and 2.5, which data frames write.
func parseRank(text string) float64 {
	if rank, ok := parseDigits(text); ok {
		return float64(rank)
	}
	if text == "" || text == "-" {
		return math.NaN()
	}
	rank, err := parseScore(text)
	if err != nil {
		return math.NaN()
	}
	return rank
}

// countPairs returns the pair counts of rows, and false if they are not sorted by rank.
func countPairs(rows []rankedScore) (stats orderStats, isSorted bool) {
	for i := 1; i < len(rows); i++ {
		better, worse := rows[i-1], rows[i]
		switch {
		case better.rank > worse.rank:
			return stats, false
		case !(better.rank < worse.rank):
		case better.score > worse.score:
			stats.concordant++
		case better.score == worse.score:
			stats.tied++
		// A system that ranks in single precision may put nearly equal scores in either order.
		case float32(better.score) < float32(worse.score):
			stats.discordant++
		}
	}
	return stats, true
}

// compareColumns compares the ranks of a topic with its scores. It may reorder rows.
func compareColumns(t *Topic, rows []rankedScore) orderStats {
	stats, isSorted := countPairs(rows)
	if !isSorted {
		sortByKey(rows, func(row *rankedScore) float64 { return row.rank }, func(a, b *rankedScore) int { return cmp.Compare(b.score, a.score) })
		stats, _ = countPairs(rows)
	}
	if stats.tied+stats.discordant == 0 {
		return stats
	}
	location := topicLocation{strings.Clone(t.ID), t.Results[0].Line}
	stats.discordantTopics = min(1, stats.discordant)
	if stats.tied > 0 {
		stats.firstTied = location
	}
	if stats.discordant > stats.concordant {
		stats.firstDiscordant = location
	}
	if stats.discordant >= minSystematicPairs && stats.concordant == 0 {
		stats.firstReversed = location
	}
	return stats
}

// replaceScoresWithRanks implements [ByRank]. rows has an entry for each result of t.
func replaceScoresWithRanks(t *Topic, rows []rankedScore, file string) error {
	if !slices.ContainsFunc(rows, func(row rankedScore) bool { return cmp.Compare(row.rank, rows[0].rank) != 0 }) {
		return nil
	}
	for i, row := range rows {
		if math.IsNaN(row.rank) {
			return input.Errorf(file, t.Results[i].Line, "the rank is not a number, so topic %s cannot be ordered by rank", t.ID)
		}
		t.Results[i].Score = -row.rank
	}
	return nil
}
