// Package overlap works on intervals of whole numbers. An interval may be a run
// of characters, or an element's place in a pre-order walk of its document: in
// both, one item lies inside another exactly when its interval does.
package overlap

import (
	"cmp"
	"slices"
)

// Interval is the numbers from Start up to, but not including, End.
type Interval struct{ Start, End int }

// Len returns how many numbers the interval holds.
func (v Interval) Len() int { return max(0, v.End-v.Start) }

// Contains reports whether w lies wholly inside v. An interval contains itself.
func (v Interval) Contains(w Interval) bool { return v.Start <= w.Start && w.End <= v.End }

// Overlaps reports whether v and w share a number.
func (v Interval) Overlaps(w Interval) bool { return max(v.Start, w.Start) < min(v.End, w.End) }

// Count is the set-based overlap of Pehcevski, Thom and Vercoustre (2005): how
// many of a set's elements lie inside another of them.
type Count struct{ Elements, Contained int }

// Add returns the count of two sets that cannot overlap each other, such as
// those of two documents or two people.
func (c Count) Add(d Count) Count { return Count{c.Elements + d.Elements, c.Contained + d.Contained} }

// Share returns Contained over Elements. It is undefined for an empty set.
func (c Count) Share() (share float64, ok bool) {
	if c.Elements == 0 {
		return 0, false
	}
	return float64(c.Contained) / float64(c.Elements), true
}

// Measure returns the set-based overlap of intervals in O(n log n), and sorts
// them. An interval that is listed twice lies inside its twin once.
func Measure(intervals []Interval) Count {
	slices.SortFunc(intervals, outerFirst)
	count := Count{Elements: len(intervals)}
	for i, reach := 1, 0; i < len(intervals); i++ {
		if intervals[i].End <= intervals[reach].End {
			count.Contained++
		} else {
			reach = i
		}
	}
	return count
}

// outerFirst puts an interval before all that it contains.
func outerFirst(v, w Interval) int {
	return cmp.Or(cmp.Compare(v.Start, w.Start), cmp.Compare(w.End, v.End))
}
