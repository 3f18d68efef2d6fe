package index

import (
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/intern"
)

// maxSegmentSize limits the bytes of the steps that precede a segment's last step. It bounds the
// size of the segments in a deeply nested document.
const maxSegmentSize = 112

// locationBuilder makes the locations of units, and the segments that they refer to.
type locationBuilder struct {
	locations []unitLocation
	segments  []byte

	// Equal segments are stored once: references has the reference for each id in known.
	known      intern.Table
	references []uint32
	// ancestors are those of the last unit, from the root down, and path is the innermost one's.
	ancestors []ancestor
	path, key []byte
	pending   []int32
}

type ancestor struct {
	element, pathEnd int32
	// firstStep is the index in ancestors of the first step of this element's segment.
	firstStep int32
	// reference is that of the element's segment, or 0 if none has been needed yet.
	reference uint32
}

func (b *locationBuilder) reset() {
	b.locations, b.segments, b.known, b.references = b.locations[:0], b.segments[:0], intern.Table{}, b.references[:0]
}

// addDocument appends the locations of a document's units, which are in document order.
func (b *locationBuilder) addDocument(document int, all []elements.Element, tagIDs []int32, units []Unit) {
	b.ancestors, b.locations = b.ancestors[:0], bulk.Room(b.locations, len(units))
	for _, unit := range units {
		e := &all[unit.Element]
		b.enterElement(all, e.Parent)
		b.locations = append(b.locations, unitLocation{
			Location:   Location{Document: int32(document), Tag: tagIDs[unit.Element], Sibling: e.Position, Offset: e.Offset, Length: e.Length},
			ParentPath: b.addSegment(len(b.ancestors) - 1),
		})
	}
}

// enterElement makes element, which may be -1, the innermost of b.ancestors.
func (b *locationBuilder) enterElement(all []elements.Element, element int32) {
	depth := len(b.ancestors)
	for b.pending = b.pending[:0]; ; element = all[element].Parent {
		for depth > 0 && b.ancestors[depth-1].element > element {
			depth--
		}
		if element < 0 || depth > 0 && b.ancestors[depth-1].element == element {
			break
		}
		b.pending = append(b.pending, element)
	}
	b.ancestors, b.path = b.ancestors[:depth], b.path[:b.getPathEnd(depth-1)]
	for _, element := range slices.Backward(b.pending) {
		firstStep := int32(len(b.ancestors))
		if parent := len(b.ancestors) - 1; parent >= 0 && len(b.path)-b.getPathEnd(int(b.ancestors[parent].firstStep)-1) <= maxSegmentSize {
			firstStep = b.ancestors[parent].firstStep
		}
		b.path = elements.AppendStep(b.path, all[element].Tag, int(all[element].Position))
		b.ancestors = append(b.ancestors, ancestor{element: element, pathEnd: int32(len(b.path)), firstStep: firstStep})
	}
}

func (b *locationBuilder) getPathEnd(index int) int {
	if index < 0 {
		return 0
	}
	return int(b.ancestors[index].pathEnd)
}

// addSegment returns the reference of the path of b.ancestors[index], or 0 for the index -1.
func (b *locationBuilder) addSegment(index int) uint32 {
	if index < 0 {
		return 0
	}
	a := &b.ancestors[index]
	if a.reference != 0 {
		return a.reference
	}
	previous, steps := b.addSegment(int(a.firstStep)-1), b.path[b.getPathEnd(int(a.firstStep)-1):a.pathEnd]
	b.key = append(littleEndian.AppendUint32(b.key[:0], previous), steps...)
	id, isNew := b.known.ID(bulk.String(b.key))
	if isNew {
		reference, distance := uint32(len(b.segments)/segmentAlignment+1), uint32(0)
		if previous != 0 {
			distance = reference - previous
		}
		b.segments = littleEndian.AppendUint32(littleEndian.AppendUint32(b.segments, distance), uint32(len(steps)))
		b.segments = append(append(b.segments, steps...), make([]byte, -len(steps)&(segmentAlignment-1))...)
		b.references = append(b.references, reference)
	}
	a.reference = b.references[id]
	return a.reference
}
