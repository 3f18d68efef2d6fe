package elements

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/overlap"
)

// Item is something to retrieve or judge: a whole document, an element of it
// (with a Path), or a passage (with a Length).
type Item struct {
	Document string
	Path     Path
	// Offset and Length place a passage, in code points of the document's text.
	Offset, Length int
}

// IsPassage reports whether the item is a run of characters, named by its place.
func (it Item) IsPassage() bool { return it.Path == "" && it.Length > 0 }

// Span returns the characters of an item that has a Length.
func (it Item) Span() overlap.Interval {
	return overlap.Interval{Start: it.Offset, End: it.Offset + it.Length}
}

// String names the item for a message.
func (it Item) String() string {
	switch {
	case it.Path != "":
		return it.Document + " " + string(it.Path)
	case it.Length > 0:
		return fmt.Sprintf("%s %d:%d", it.Document, it.Offset, it.Length)
	}
	return it.Document
}

// Compare orders items as people read them: by document, with an element before
// its children and sec[2] before sec[10].
func (it Item) Compare(other Item) int {
	if it.Document != other.Document {
		return words.Compare(it.Document, other.Document)
	}
	return cmp.Or(words.Compare(string(it.Path), string(other.Path)),
		cmp.Compare(it.Offset, other.Offset), cmp.Compare(other.Length, it.Length))
}

// Overlap returns the set-based overlap of items: how many lie inside another.
// A whole document contains all its parts. Without the document's text, no
// element is known to contain a passage, nor a passage an element.
func Overlap(items []Item) overlap.Count {
	items = slices.SortedFunc(slices.Values(items), func(a, b Item) int { return strings.Compare(a.Document, b.Document) })
	var count overlap.Count
	for parts := range group.Runs(items, func(a, b Item) bool { return a.Document == b.Document }) {
		if len(parts) == 1 {
			count.Elements++
		} else {
			count = count.Add(overlap.Measure(Intervals(parts)))
		}
	}
	return count
}

// Intervals returns an interval for each of the items of one document, such that
// one contains another exactly when the items do, as [Overlap] defines that.
func Intervals(items []Item) []overlap.Interval {
	paths := make([]Path, len(items))
	for i, it := range items {
		paths[i] = it.Path
	}
	intervals := Nest(paths)
	for i, it := range items {
		if start := len(items) + it.Offset; it.IsPassage() {
			intervals[i] = overlap.Interval{Start: start, End: start + it.Length}
		} else if it.Path == "" {
			intervals[i] = overlap.Interval{Start: -1, End: math.MaxInt}
		}
	}
	return intervals
}
