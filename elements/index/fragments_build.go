package index

import (
	"slices"
	"sort"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
)

const (
	// fragmentSize is the usual size of a fragment's markup.
	fragmentSize = 48 << 10
	// minFragmentedSize is the size of the smallest document that is split.
	minFragmentedSize = 2 * fragmentSize
)

// fragmentBuilder makes the records and the metadata of the fragments of large documents.
type fragmentBuilder struct {
	fragments []fragment
	metadata  []byte

	// lastSeen has, for each tag id, the length of fragments when the tag was last listed.
	lastSeen []int
	tags     []string
}

func (b *fragmentBuilder) reset() {
	b.fragments, b.metadata = b.fragments[:0], b.metadata[:0]
	clear(b.lastSeen)
}

// addDocument splits the parser's last document, and returns its fragments without their Frame.
// spans has the positions of its elements.
func (b *fragmentBuilder) addDocument(document int, parser *docs.Parser, doc *docs.Parsed, spans []span) []fragment {
	first, offsets := len(b.fragments), parser.GetTagOffsets()
	b.lastSeen = append(b.lastSeen, make([]int, max(0, parser.Tags.Len()-len(b.lastSeen)))...)
	for element, start, title := 0, 0, doc.Title(); ; title = "" {
		next := findFragmentEnd(doc.Blocks, offsets, element, start)
		b.fragments = append(b.fragments, fragment{
			Metadata: int64(len(b.metadata)), Attributes: hashAttributes(doc.Elements[element:next]), Document: int32(document), Start: uint32(start),
			Offset: doc.Elements[element].Offset, Position: spans[element].start - spans[0].start,
		})
		b.addMetadata(doc.Elements, parser.TagIDs, element, next, title)
		if next == len(doc.Elements) {
			return b.fragments[first:]
		}
		element, start = next, offsets.At(next)
	}
}

// findFragmentEnd returns the first element of the fragment after the one that starts with
// element, at the markup offset start. It prefers a block, so that no word is split.
func findFragmentEnd(blocks []bool, offsets docs.TagOffsets, element, start int) int {
	next := element + 1 + sort.Search(len(blocks)-element-1, func(i int) bool { return offsets.At(element+1+i) >= start+fragmentSize })
	for next < len(blocks) && !blocks[next] && offsets.At(next) < start+fragmentSize*3/2 {
		next++
	}
	return next
}

// hashAttributes returns the union of [hashAttribute] over the attribute names of some elements.
// An equals sign in a value may add a bit.
func hashAttributes(all []elements.Element) (filter uint64) {
	for i := range all {
		for rest := all[i].Attributes; rest != ""; {
			equals := strings.IndexByte(rest, '=')
			if equals < 0 {
				break
			}
			nameEnd := equals
			for nameEnd > 0 && rest[nameEnd-1] <= ' ' {
				nameEnd--
			}
			filter, rest = filter|hashAttribute(rest[:nameEnd]), rest[equals+1:]
		}
	}
	return filter
}

// addMetadata describes the fragment in which the elements from first to end start.
func (b *fragmentBuilder) addMetadata(all []elements.Element, tagIDs []int32, first, end int, title string) {
	var ancestors []string
	b.tags = b.tags[:0]
	listTag := func(element int) {
		if seen := &b.lastSeen[tagIDs[element]]; *seen != len(b.fragments) {
			*seen, b.tags = len(b.fragments), append(b.tags, all[element].Tag)
		}
	}
	for element := all[first].Parent; element >= 0; element = all[element].Parent {
		ancestors = append(ancestors, all[element].Tag)
		listTag(int(element))
	}
	slices.Reverse(ancestors)
	for element := first; element < end; element++ {
		listTag(element)
	}
	for _, text := range []string{strings.Join(ancestors, " "), strings.Join(b.tags, " "), title} {
		b.metadata = append(appendVarints(b.metadata, len(text)), text...)
	}
	clear(b.tags)
}
