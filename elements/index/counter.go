package index

import (
	"slices"
	"sync"

	"github.com/xrel/xrel/internal/bulk"
)

// counter turns positions into postings.
type counter struct {
	ListWriter
	innermost, ancestors []int32
	// reversed has the postings of some outermost units, last first.
	reversed []posting
	pending  []partialCount
}

type posting struct {
	unit          int32
	count, length uint32
}

// partialCount is the number of matches so far in a unit whose first match is still to come.
type partialCount struct {
	unit  int32
	count uint32
}

// ListOf returns the postings of ascending positions, at each of which stands a run
// of width words.
func (u *Units) ListOf(positions []uint32, width int) List {
	return u.CountRanges(positions, positions, uint32(width))
}

// CountRanges returns the postings of the ranges from starts[i] up to endBases[i]+width. A unit
// counts those that lie wholly inside it. Both slices must ascend.
func (u *Units) CountRanges(starts, endBases []uint32, width uint32) List {
	c := counterPool.Get().(*counter)
	defer counterPool.Put(c)
	c.Reset()
	c.countRanges(u, starts, endBases, width)
	list := c.List()
	list.data = slices.Clone(list.data)
	return list
}

var counterPool = sync.Pool{New: func() any { return new(counter) }}

// count is countRanges for the width words from each position.
func (c *counter) count(u *Units, positions []uint32, width uint32) {
	c.countRanges(u, positions, positions, width)
}

// countRanges adds the postings of [Units.CountRanges]. Further calls may follow, for later documents.
func (c *counter) countRanges(u *Units, starts, endBases []uint32, width uint32) {
	for len(starts) > 0 && len(u.All) > 0 {
		length := u.measureGroup(starts)
		c.innermost = bulk.Room(c.innermost[:0], length)[:length]
		u.findInnermost(starts[:length], endBases, width, c.innermost)
		c.prefetchAncestors(u.All)
		for _, p := range slices.Backward(c.countBackward(u.All, starts[:length])) {
			c.Add(p.unit, p.count, p.length)
		}
		starts, endBases = starts[length:], endBases[length:]
	}
}

// measureGroup returns a number of positions to count together: few enough that their units stay
// in the cache, and with no unit around both one of them and a later one.
func (u *Units) measureGroup(positions []uint32) int {
	const minLength = 256
	if len(positions) <= minLength {
		return len(positions)
	}
	var innermost [1]int32
	u.findInnermost(positions[minLength-1:minLength], positions[minLength-1:], 1, innermost[:])
	length, end := minLength, uint32(0)
	for unit := innermost[0]; unit >= 0; unit = u.All[unit].Parent {
		end = u.All[unit].End
	}
	for length < len(positions) && positions[length] < end {
		length++
	}
	return length
}

// findInnermost sets each of innermost to the innermost unit around the range from
// positions[i] up to endBases[i]+width, or to -1. It makes several passes, the first ones without branches that depend on a
// unit, so that cache misses overlap.
func (u *Units) findInnermost(positions, endBases []uint32, width uint32, innermost []int32) {
	all, last := u.All, int32(len(u.All)-1)
	innermost = innermost[:len(positions)]
	for i, position := range positions {
		innermost[i] = int32(u.signposts[position/signpostGap])
	}
	for range 2 {
		for i, position := range positions {
			next := min(innermost[i], last)
			innermost[i] = next + 1 - int32(uint64(int64(position)-int64(all[next].Start))>>63)
		}
	}
	for i, position := range positions {
		next := innermost[i]
		for next <= last && all[next].Start <= position {
			next++
		}
		unit := next - 1
		for unit >= 0 && all[unit].End < endBases[i]+width {
			unit = all[unit].Parent
		}
		innermost[i] = unit
	}
}

// prefetchAncestors loads the nearest ancestors of c.innermost into the cache. It goes a level at
// a time, so that the misses overlap, where countBackward would wait for each.
func (c *counter) prefetchAncestors(all []Unit) {
	const levelCount = 4
	ancestors := append(c.ancestors[:0], c.innermost...)
	c.ancestors = ancestors
	for range levelCount {
		for i, unit := range ancestors {
			ancestors[i] = all[unit&^(unit>>31)].Parent // unit 0 stands in for -1
		}
	}
}

// countBackward returns the postings of positions, last first. c.innermost has their units.
//
// A unit is complete at its first match, which is the one whose predecessor is before the unit's
// start. It then passes its count to its parent.
func (c *counter) countBackward(all []Unit, positions []uint32) []posting {
	// pending has ancestors of the current match, outermost first, above a sentinel.
	reversed, pending := c.reversed[:0], append(c.pending[:0], partialCount{unit: -2})
	for i, unit := range slices.Backward(c.innermost) {
		previous := int64(-1)
		if i > 0 {
			previous = int64(positions[i-1])
		}
		for count := uint32(1); ; {
			top := pending[len(pending)-1]
			isPending := (int64(uint32(top.unit^unit)) - 1) >> 63 // -1 or 0
			count, pending = count+top.count&uint32(isPending), pending[:len(pending)+int(isPending)]
			if unit < 0 || int64(all[unit].Start) <= previous {
				pending = append(pending, partialCount{unit, count})
				break
			}
			reversed = append(reversed, posting{unit, count, all[unit].End - all[unit].Start})
			unit = all[unit].Parent
		}
	}
	c.reversed, c.pending = reversed, pending
	return reversed
}
