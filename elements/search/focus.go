package search

import (
	"slices"

	"github.com/xrel/xrel/elements/index"
)

// The states of a unit in a [focuser].
const (
	isUnmarked = iota
	isSelected
	containsSelected
)

// focuser removes overlap from a ranking of units. Units overlap only if one is an ancestor
// of the other, so it marks the ancestors of each unit that it selects.
type focuser struct {
	states []uint8
	// marked lists the units whose state must be reset.
	marked []int32
}

// selectFocused returns the k best units that overlap no better result.
func (q *keywordQuery) selectFocused(top func(n int) []Scored, k int) []Scored {
	f := q.focusers.Get().(*focuser)
	defer q.focusers.Put(f)
	return selectByDeepening(top, k, 4*min(k, everything), func(ranked []Scored) []Scored { return f.selectDisjoint(q.units.set.All, ranked, k) })
}

// selectDisjoint returns the first k of ranked that overlap no earlier choice, in ranked's memory.
func (f *focuser) selectDisjoint(all []index.Unit, ranked []Scored, k int) []Scored {
	if len(f.states) < len(all) {
		f.states = make([]uint8, len(all))
	}
	selected := ranked[:0]
	var parents [64]int32
	for chunk := range slices.Chunk(ranked, len(parents)) {
		for i, candidate := range chunk { // in a loop of their own, the cache misses overlap
			parents[i] = all[candidate.Unit].Parent
		}
		for i, candidate := range chunk {
			if len(selected) < k && f.trySelect(all, candidate.Unit, parents[i]) {
				selected = append(selected, candidate)
			}
		}
		if len(selected) == k {
			break
		}
	}
	for _, unit := range f.marked {
		f.states[unit] = isUnmarked
	}
	f.marked = f.marked[:0]
	return selected
}

func (f *focuser) trySelect(all []index.Unit, unit, parent int32) bool {
	if f.states[unit] != isUnmarked {
		return false
	}
	firstMarked, ancestor := len(f.marked), parent
	for ; ancestor >= 0 && f.states[ancestor] == isUnmarked; ancestor = all[ancestor].Parent {
		f.marked = append(f.marked, ancestor)
	}
	if ancestor >= 0 && f.states[ancestor] == isSelected {
		f.marked = f.marked[:firstMarked]
		return false
	}
	for _, ancestor := range f.marked[firstMarked:] {
		f.states[ancestor] = containsSelected
	}
	f.states[unit], f.marked = isSelected, append(f.marked, unit)
	return true
}
