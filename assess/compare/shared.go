package compare

import (
	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/internal/ids"
)

// MaxPairwiseSets is the number of judgment sets up to which every pair is compared. With
// more, two sets that judged different items are compared only if one is the first set.
const MaxPairwiseSets = 20

// SharedItems restricts each pair of judgment sets to the items that both judged. Without
// that, a set that judged more items would rank the runs differently from one with the same
// grades. The caller scores the runs under each of Subsets, and passes the result to [New].
type SharedItems struct {
	Pairs   []SetPair
	Subsets []*Subset
	// ListsOnlyRelevant says, by set, that the set lists no item as not relevant. Two such
	// sets are compared on all their items.
	ListsOnlyRelevant []bool
	// SkippedPairCount counts the pairs that [MaxPairwiseSets] excludes.
	SkippedPairCount int
}

// Subset is a judgment set without the items that another set did not judge.
type Subset struct {
	Set *assess.Set
	// Evaluation is for the caller to fill in, on the subset's topics and with [eval.ZeroMissing].
	Evaluation *eval.Evaluation
}

// SetPair is two judgment sets, by index. Its arrays have A's value and then B's.
type SetPair struct {
	A, B int
	// ItemCounts counts each set's graded items, and SharedCounts those that the other judged too.
	ItemCounts, SharedCounts [2]int
	// subsets is nil for a set of which all items are shared, or none.
	subsets [2]*Subset
	// hasSharedItem is indexed as the topics are.
	hasSharedItem []bool
}

// HasEqualCoverage reports whether each set judged all the items of the other.
func (p *SetPair) HasEqualCoverage() bool { return p.ItemCounts == p.SharedCounts }

// HasSharedItems reports whether each set has an item that the other judged.
func (p *SetPair) HasSharedItems() bool { return p.SharedCounts[0] > 0 && p.SharedCounts[1] > 0 }

// FindSharedItems pairs the sets, on the given topics.
func FindSharedItems(sets []*assess.Set, topics []string) *SharedItems {
	shared := &SharedItems{}
	if len(sets) < 2 {
		return shared
	}
	coverages := indexCoverages(sets, topics)
	for _, c := range coverages {
		shared.ListsOnlyRelevant = append(shared.ListsOnlyRelevant, c.listsOnlyRelevant)
	}
	cache := subsetCache{}
	for a := range sets {
		for b := a + 1; b < len(sets); b++ {
			pair := SetPair{A: a, B: b, hasSharedItem: make([]bool, len(topics))}
			kept := [2][]byte{pair.markSharedItems(0, coverages[a], coverages[b]), pair.markSharedItems(1, coverages[b], coverages[a])}
			if a > 0 && len(sets) > MaxPairwiseSets && !pair.HasEqualCoverage() {
				shared.SkippedPairCount++
				continue
			}
			for side, c := range []*coverage{coverages[a], coverages[b]} {
				if pair.HasSharedItems() && pair.SharedCounts[side] < pair.ItemCounts[side] {
					pair.subsets[side] = cache.getSubset(shared, c, kept[side])
				}
			}
			shared.Pairs = append(shared.Pairs, pair)
		}
	}
	return shared
}

// markSharedItems counts one side's items, and returns 1 for each that the other side judged.
func (p *SetPair) markSharedItems(side int, own, other *coverage) []byte {
	kept := make([]byte, len(own.items))
	p.ItemCounts[side] = len(own.items)
	for i, item := range own.items {
		if other.hasJudged(item, own) {
			kept[i], p.hasSharedItem[item.topic] = 1, true
			p.SharedCounts[side]++
		}
	}
	return kept
}

// subsetCache lets the pairs of a set with several others of equal coverage share one subset.
type subsetCache map[subsetKey]*Subset

type subsetKey struct {
	set  *assess.Set
	kept string
}

func (cache subsetCache) getSubset(shared *SharedItems, c *coverage, kept []byte) *Subset {
	key := subsetKey{c.set, string(kept)}
	if subset, ok := cache[key]; ok {
		return subset
	}
	var items []assess.ItemID
	for i, item := range c.items {
		if kept[i] == 1 {
			items = append(items, item.id)
		}
	}
	cache[key] = &Subset{Set: c.set.OnItems(items)}
	shared.Subsets = append(shared.Subsets, cache[key])
	return cache[key]
}

// restrictScores returns one side's scores on the shared items, laid out on the topics of
// whole. A topic without a shared item is skipped, as is one that whole skips.
func (p *SetPair) restrictScores(side int, whole Judged) Judged {
	source := whole.Evaluation
	if p.subsets[side] != nil {
		source = p.subsets[side].Evaluation
	}
	sourceIndexes := make(map[string]int, len(source.Topics))
	for index, topic := range source.Topics {
		sourceIndexes[ids.Normalize(topic)] = index
	}
	restricted := &eval.Evaluation{Measures: whole.Measures, Topics: whole.Topics}
	for _, run := range whole.Runs {
		run.Values, run.Results, run.UnjudgedShare = make([][]float64, len(whole.Topics)), 0, 0
		restricted.Runs = append(restricted.Runs, run)
	}
	zeros := make([]float64, len(whole.Measures))
	for topic, name := range whole.Topics {
		if !p.HasSharedItems() || !p.hasSharedItem[topic] {
			continue
		}
		// A set that lists only relevant items has no row on a topic where no shared item is relevant.
		sourceIndex, isListed := sourceIndexes[ids.Normalize(name)]
		for run := range whole.Runs {
			switch values := &restricted.Runs[run].Values[topic]; {
			case whole.Runs[run].Values[topic] == nil:
			case isListed:
				*values = source.Runs[run].Values[sourceIndex]
			default:
				*values = zeros
			}
		}
	}
	return Judged{Name: whole.Name, Evaluation: restricted}
}
