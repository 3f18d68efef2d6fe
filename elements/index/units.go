package index

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/xrel/xrel/internal/bulk"
)

// Unit is an element that can be ranked.
type Unit struct {
	// Start and End are the positions of its words.
	Start, End uint32
	// Parent is the nearest unit around it, or -1.
	Parent int32
	// Element is its place in its document.
	Element int32
}

// Units is a set of elements to rank, in the order of the collection. The
// statistics of a model (N, df and the average length) are counted over it.
//
// The index stores the default units as an array of Unit, their lengths (uint32), and
// for every 32nd position how many units start before it (uint32).
type Units struct {
	All []Unit
	// Lengths has each unit's number of indexed words, and Tokens their sum.
	Lengths []uint32
	Tokens  int
	// PerTag counts the units by their place in [Index.Tags]. [Index.DocumentUnits] may leave it nil.
	PerTag []int

	signposts []uint32
	isDefault bool
	// located is set for the result of [Index.UnitsOf].
	located *derivedLocations
}

const signpostGap = 32

// MaxUnits is the most units that a set may have.
const MaxUnits = 1 << 30

// DefaultUnits returns the units that the index was built for; see [Settings].
func (ix *Index) DefaultUnits() (*Units, error) { return ix.defaultUnits() }

func (ix *Index) loadUnits() (*Units, error) {
	all, err1 := columnOf[Unit](ix, unitsSection)
	lengths, err2 := columnOf[uint32](ix, lengthsSection)
	signposts, err3 := columnOf[uint32](ix, signpostsSection)
	perTag := make([]int, len(ix.Tags))
	for i, tag := range ix.Tags {
		perTag[i] = tag.Units
	}
	return &Units{all, lengths, ix.UnitTokens, perTag, signposts, true, nil}, cmp.Or(err1, err2, err3)
}

// DocumentUnits returns the root of each document, so a unit's number is its document's.
func (ix *Index) DocumentUnits() (*Units, error) {
	if ix.Summary.Units == ix.Documents && ix.UnitTags == nil {
		return ix.DefaultUnits()
	}
	starts, err := ix.docStarts()
	if err != nil {
		return nil, err
	}
	all := make([]Unit, ix.Documents)
	for doc := range all {
		all[doc] = Unit{Start: starts[doc], End: starts[doc+1], Parent: -1}
	}
	return ix.newUnits(all), nil
}

// UnitsOf returns the elements that have one of the tags and hold a word. It reads
// every document's tree, so keep the result.
func (ix *Index) UnitsOf(tags []string) (*Units, error) {
	wanted := ix.TagSet(tags)
	var all []Unit
	var tagOf []int32
	var open []int32 // for each open element, its unit or the nearest around it
	err := ix.eachTree(func(t treeReader) {
		open = append(open[:0], -1)
		for element := int32(0); t.next(); {
			inner := open[len(open)-1]
			if t.tag >= 0 {
				if wanted[t.tag] {
					all, tagOf, inner = append(bulk.Room(all, 1), Unit{Start: t.position, Parent: inner, Element: element}), append(tagOf, t.tag), int32(len(all))
				}
				open, element = append(open, inner), element+1
			} else if open = open[:len(open)-1]; inner != open[len(open)-1] {
				if all[inner].End = t.position; all[inner].Start == t.position {
					all, tagOf = all[:inner], tagOf[:inner]
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	starts, err := ix.docStarts()
	if err != nil {
		return nil, err
	}
	u := ix.newUnits(all)
	u.located = &derivedLocations{ends: u.Ends(starts), byDocument: make([]atomic.Pointer[documentLocations], ix.Documents)}
	u.PerTag = make([]int, len(ix.Tags))
	for _, tag := range tagOf {
		u.PerTag[tag]++
	}
	return u, nil
}

// Ends returns for each document the number of the first unit after its own.
func (u *Units) Ends(starts Starts) []int32 {
	ends, next := make([]int32, len(starts)-1), 0
	for doc := range ends {
		// The root of a document without words starts where the next document does.
		if next < len(u.All) && u.All[next].Start == u.All[next].End && u.All[next].Start == starts[doc] && starts[doc] == starts[doc+1] {
			next++
		}
		for next < len(u.All) && u.All[next].Start < starts[doc+1] {
			next++
		}
		ends[doc] = int32(next)
	}
	return ends
}

// TagSet reports for each of the index's tags whether it is among names.
func (ix *Index) TagSet(names []string) []bool {
	set := make([]bool, len(ix.Tags))
	for id, tag := range ix.Tags {
		set[id] = slices.Contains(names, tag.Name)
	}
	return set
}

func (ix *Index) newUnits(all []Unit) *Units {
	u := &Units{All: all, Lengths: make([]uint32, len(all))}
	for i, unit := range all {
		u.Lengths[i], u.Tokens = unit.End-unit.Start, u.Tokens+int(unit.End-unit.Start)
	}
	u.signposts = signpostsOf(all, ix.Tokens)
	return u
}

func signpostsOf(all []Unit, tokens int) []uint32 {
	signposts, before := make([]uint32, tokens/signpostGap+1), 0
	for i := range signposts {
		for before < len(all) && int(all[before].Start) < i*signpostGap {
			before++
		}
		signposts[i] = uint32(before)
	}
	return signposts
}
