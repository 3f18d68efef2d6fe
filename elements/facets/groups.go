package facets

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/words"
)

// Voting says how the results of a group make its score (Macdonald and Ounis 2006).
type Voting string

// Of a group's n results, each has a score s and a rank r.
const (
	// ExpCombMNZ is ln(n Σ exp s), and ExpCombSum ln Σ exp s.
	ExpCombMNZ Voting = "expcombmnz"
	ExpCombSum Voting = "expcombsum"
	// CombMNZ is n Σ s, CombSum Σ s and CombMax the greatest s.
	CombMNZ Voting = "combmnz"
	CombSum Voting = "combsum"
	CombMax Voting = "combmax"
	// Votes is n, and ReciprocalRank Σ 1/r.
	Votes          Voting = "votes"
	ReciprocalRank Voting = "rr"
)

// Votings lists the ways to vote, with the default first.
var Votings = []Voting{ExpCombMNZ, ExpCombSum, CombMNZ, CombSum, CombMax, Votes, ReciprocalRank}

// Group is the results whose documents share a value.
type Group struct {
	Value string
	Score float64
	// Votes counts its results, which lie in some Documents.
	Votes, Documents int
	Best             search.Result
}

// Groups ranks the values of the field by the votes of some results. A result votes for
// each value that its document has; without counts the results that had none to vote for.
func (f *Field) Groups(results []search.Result, voting Voting) (groups []Group, without int, err error) {
	if voting = cmp.Or(voting, Votings[0]); !slices.Contains(Votings, voting) {
		return nil, 0, fmt.Errorf("unknown voting %s", words.Quote(string(voting)))
	}
	results = slices.Clone(results)
	slices.SortStableFunc(results, func(a, b search.Result) int { return cmp.Compare(b.Score, a.Score) })
	if (voting == CombSum || voting == CombMNZ) && len(results) > 0 && results[len(results)-1].Score < 0 {
		return nil, 0, fmt.Errorf("some scores are below 0, so with %s a vote would harm its group: use exp%[1]s", voting)
	}
	documents := make([]int32, len(results))
	numbers := map[string]int{}
	for i, r := range results {
		number, isKnown := numbers[r.Document]
		if !isKnown {
			if number, err = f.ix.Find(r.Document); err != nil {
				return nil, 0, err
			}
			numbers[r.Document] = number
		}
		documents[i] = int32(number)
	}
	values, err := f.Values(documents)
	if err != nil {
		return nil, 0, err
	}
	places, seen := map[string]int{}, map[int32]bool{}
	for i, r := range results {
		for _, value := range values[i] {
			at, known := places[f.key(value)]
			if !known {
				at, places[f.key(value)], groups = len(groups), len(groups), append(groups, Group{Value: value, Best: r})
			}
			g := &groups[at]
			g.Value = min(value, g.Value)
			if g.Votes, g.Score = g.Votes+1, g.Score+voting.worth(r.Score, g.Best.Score, i+1); !seen[documents[i]] {
				g.Documents++
			}
		}
		if seen[documents[i]] = true; len(values[i]) == 0 {
			without++
		}
	}
	for i, g := range groups {
		groups[i].Score = voting.total(g)
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.Score, a.Score) })
	return groups, without, nil
}

func (v Voting) worth(score, best float64, rank int) float64 {
	switch v {
	case ExpCombMNZ, ExpCombSum:
		return math.Exp(score - best) // which cannot overflow
	case ReciprocalRank:
		return 1 / float64(rank)
	}
	return score
}

// total returns the score of a group, whose Score is the sum of its votes' worth.
func (v Voting) total(g Group) float64 {
	switch n := float64(g.Votes); v {
	case ExpCombMNZ:
		return g.Best.Score + math.Log(n*g.Score)
	case ExpCombSum:
		return g.Best.Score + math.Log(g.Score)
	case CombMNZ:
		return n * g.Score
	case CombMax:
		return g.Best.Score
	case Votes:
		return n
	}
	return g.Score
}
