package elements

import "github.com/xrel/xrel/internal/bulk"

// TreeBuilder makes the Elements of a [Document] from its start and end tags. The
// zero TreeBuilder is ready to use.
type TreeBuilder struct {
	// Elements are those opened since the last Reset.
	Elements []Element

	open []int32
	// latest counts each tag among the children of the innermost element that has
	// one. shadowed has the counts of outer elements, to be restored.
	latest   []siblings
	shadowed []siblings
}

type siblings struct{ tag, parent, count int32 }

// Reset starts a new document, and reuses the memory of the last.
func (b *TreeBuilder) Reset() {
	b.restore(-1)
	b.Elements, b.open = b.Elements[:0], b.open[:0]
}

// Depth returns the number of open elements.
func (b *TreeBuilder) Depth() int { return len(b.open) }

// OpenAt returns the place of the open element at a depth from 1.
func (b *TreeBuilder) OpenAt(depth int) int { return int(b.open[depth-1]) }

// Open starts an element at a byte and a code point of the text. tagID is a small
// number that stands for the tag throughout.
func (b *TreeBuilder) Open(tag string, tagID int32, start, offset int) *Element {
	parent := int32(-1)
	if len(b.open) > 0 {
		parent = b.open[len(b.open)-1]
	}
	for int(tagID) >= len(b.latest) {
		b.latest = append(b.latest, siblings{int32(len(b.latest)), -2, 0})
	}
	same := &b.latest[tagID]
	if same.parent != parent {
		b.shadowed = append(b.shadowed, *same)
		same.parent, same.count = parent, 0
	}
	same.count++
	b.open, b.Elements = append(b.open, int32(len(b.Elements))), append(bulk.Room(b.Elements, 1), Element{})
	e := &b.Elements[len(b.Elements)-1]
	e.Tag, e.Position, e.Parent, e.Start, e.Offset = tag, same.count, parent, int32(start), int32(offset)
	return e
}

// Close ends the innermost open element, and returns its place.
func (b *TreeBuilder) Close(end, offset int) int {
	at := b.open[len(b.open)-1]
	e := &b.Elements[at]
	e.Next, e.End, e.Length = int32(len(b.Elements)), int32(end), int32(offset)-e.Offset
	b.open = b.open[:len(b.open)-1]
	b.restore(at)
	return int(at)
}

// restore forgets the counts among the children of elements from a place on.
func (b *TreeBuilder) restore(from int32) {
	for n := len(b.shadowed); n > 0 && b.latest[b.shadowed[n-1].tag].parent >= from; n-- {
		b.latest[b.shadowed[n-1].tag], b.shadowed = b.shadowed[n-1], b.shadowed[:n-1]
	}
}
