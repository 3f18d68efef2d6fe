package clicks

import (
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/text"
)

// Agreement compares two orders of pairs of results with people's labels.
type Agreement struct {
	// Evidence says which pairs: a [Rule], "preferences" for all rules, "learned" for those
	// that the model tells apart, or "all", where the original order breaks its ties.
	Evidence string
	// Pairs counts those whose labels differ. Clicks and Original count those that the
	// clicks, and the order as shown, put the right way round.
	Pairs, Clicks, Original int
}

func (a *Agreement) add(clicks, original bool) {
	if a.Pairs++; clicks {
		a.Clicks++
	}
	if original {
		a.Original++
	}
}

// Compare holds a log's preferences, and the model's order, against labelled lists of
// results. A preference counts if one list for its query has both items.
func (m *Model) Compare(log []Search, preferences []Preference, labelled []Search, analyzer *text.Analyzer) []Agreement {
	type pair struct {
		query         string
		better, worse elements.Item
	}
	// isShownFirst has each pair in the order of its labels.
	isShownFirst := map[pair]bool{}
	learned, all := Agreement{Evidence: "learned"}, Agreement{Evidence: "all"}
	for at, query := range termsOf(labelled, analyzer) {
		s := labelled[at]
		scores := make([]float64, len(s.Results))
		for i, r := range s.Results {
			scores[i] = m.Score(r.Item, query)
		}
		for i, better := range s.Results {
			for j, worse := range s.Results {
				p := pair{s.Query, better.Item, worse.Item}
				if _, seen := isShownFirst[p]; seen || !better.IsLabelled || !worse.IsLabelled || better.Label <= worse.Label {
					continue
				}
				isShownFirst[p] = i < j
				if all.add(scores[i] > scores[j] || scores[i] == scores[j] && i < j, i < j); scores[i] != scores[j] {
					learned.add(scores[i] > scores[j], i < j)
				}
			}
		}
	}
	rows := make([]Agreement, Earlier+2)
	for rule := range Earlier + 1 {
		rows[rule].Evidence = rule.String()
	}
	rows[Earlier+1].Evidence = "preferences"
	for _, p := range preferences {
		query := log[p.Search].Query
		rightFirst, isRight := isShownFirst[pair{query, p.Better, p.Worse}]
		wrongFirst, isWrong := isShownFirst[pair{query, p.Worse, p.Better}]
		if isRight != isWrong {
			rows[p.Rule].add(isRight, rightFirst || wrongFirst)
			rows[Earlier+1].add(isRight, rightFirst || wrongFirst)
		}
	}
	return append(rows, learned, all)
}
