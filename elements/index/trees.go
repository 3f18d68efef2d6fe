package index

import (
	"context"
	"fmt"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
)

// A document's tree is its start and end tags in order. Each is a varint of four
// times its code (0 for an end tag, else the tag's number plus 1) plus a step, which says
// how much text came before it: none (0), one code point such as a line end (1), or more.
const (
	// stepText is followed by a varint of four times the code points plus the indexed
	// words or, for manyWords and more, plus manyWords and then a varint of the words.
	stepText = 2
	// shortcut is no tag. It comes after the start tag of an element that holds at least
	// minShortcut others, with varints of how many, of its code points, and of the bytes
	// from there to the end of its end tag.
	shortcut = 3

	manyWords   = 3
	minShortcut = 8
)

// mark is a start tag, or an end tag (tag -1), in a document.
type mark struct {
	tag              int32
	position, offset uint32
}

// appendTree encodes the tags of a document whose words start at a position.
func appendTree(b []byte, marks []mark, start uint32) []byte {
	type opened struct{ mark, inside int }
	open, last := make([]opened, 0, 64), mark{position: start}
	for i, m := range marks {
		if b, last = appendMark(b, m, last), m; m.tag >= 0 {
			open = append(open, opened{i, len(b)})
			continue
		}
		e := open[len(open)-1]
		if open = open[:len(open)-1]; (i-e.mark)/2 >= minShortcut {
			var room [32]byte
			b = slices.Insert(b, e.inside, appendVarints(room[:0], shortcut, (i-e.mark)/2, int(m.offset-marks[e.mark].offset), len(b)-e.inside)...)
		}
	}
	return b
}

func appendMark(b []byte, m, last mark) []byte {
	code, words, chars := int(m.tag+1)<<2, int(m.position-last.position), int(m.offset-last.offset)
	switch {
	case words >= manyWords:
		return appendVarints(b, code|stepText, chars<<2|manyWords, words)
	case words > 0 || chars > 1:
		return appendVarints(b, code|stepText, chars<<2|words)
	}
	return appendVarints(b, code|chars)
}

// treeReader steps through a document's tags.
type treeReader struct {
	data []byte
	at   int
	mark
}

func (t *treeReader) varint() (value uint64) {
	for shift := 0; ; shift += 7 {
		b := t.data[t.at]
		if t.at, value = t.at+1, value|uint64(b&0x7f)<<(shift&63); b < 0x80 {
			return value
		}
	}
}

func (t *treeReader) next() bool {
	if t.at == len(t.data) {
		return false
	}
	code := t.varint()
	if code == shortcut {
		t.varint()
		t.varint()
		t.varint()
		code = t.varint()
	}
	if t.tag = int32(code>>2) - 1; code&3 != stepText {
		t.offset += uint32(code & 3)
		return true
	}
	text := t.varint()
	words := text & 3
	if words == manyWords {
		words = t.varint()
	}
	t.offset, t.position = t.offset+uint32(text>>2), t.position+uint32(words)
	return true
}

// skip moves from a start tag to its end tag, and counts the elements between. It
// loses track of the position.
func (t *treeReader) skip() (inside int32) {
	if t.data[t.at] == shortcut {
		t.at++
		inside = int32(t.varint())
		t.offset += uint32(t.varint())
		size := t.varint()
		t.at += int(size)
		return inside
	}
	for ended := int32(0); ended <= inside && t.next(); {
		isEnd := -(t.tag >> 31)
		inside, ended = inside+1-isEnd, ended+isEnd
	}
	return inside
}

func (ix *Index) treeReader(doc int) (treeReader, error) {
	starts, err := ix.docStarts()
	if err != nil {
		return treeReader{}, err
	}
	r, next, err := ix.record(doc)
	if err != nil {
		return treeReader{}, err
	}
	data, err := ix.read(ix.sections[treesSection], r.Tree, next.Tree-r.Tree)
	return treeReader{data: data, mark: mark{position: starts[doc]}}, err
}

func (ix *Index) eachTree(visit func(treeReader)) error {
	for doc := range ix.Documents {
		t, err := ix.treeReader(doc)
		if err != nil {
			return err
		}
		visit(t)
	}
	return nil
}

// hasTag reports whether the doc'th document has an element with a tag in tagSet.
func (ix *Index) hasTag(doc int, tagSet []bool) (bool, error) {
	t, err := ix.treeReader(doc)
	for err == nil && t.next() {
		if t.tag >= 0 && tagSet[t.tag] {
			return true, nil
		}
	}
	return false, err
}

// Tree is a document's elements without its text, which is much quicker to get.
// The zero Tree is ready for [Index.ReadTree].
type Tree struct {
	// Document has no Text, and its elements no bytes or attributes.
	elements.Document
	// TagIDs has each element's place in [Index.Tags].
	TagIDs []int32

	builder elements.TreeBuilder
}

// ReadTree sets t to the tree of the doc'th document, and reuses its memory.
func (ix *Index) ReadTree(t *Tree, doc int) error {
	r, err := ix.treeReader(doc)
	if err != nil {
		return err
	}
	t.builder.Reset()
	for t.TagIDs = t.TagIDs[:0]; r.next(); {
		if r.tag < 0 {
			t.builder.Close(0, int(r.offset))
		} else {
			t.TagIDs = append(t.TagIDs, r.tag)
			t.builder.Open(ix.Tags[r.tag].Name, r.tag, 0, int(r.offset))
		}
	}
	t.Elements = t.builder.Elements
	t.ID, err = ix.ID(doc)
	return err
}

// Locate visits some elements of the doc'th document, and passes over the rest of its tree.
// places are theirs in the document, and must not descend. While places[i] is visited, t has
// that element last, after only its ancestors, and none has its Next.
func (ix *Index) Locate(t *Tree, doc int, places []int32, visit func(i int)) error {
	r, err := ix.treeReader(doc)
	if err != nil {
		return err
	} else if t.ID, err = ix.ID(doc); err != nil {
		return err
	}
	b, i := &t.builder, 0
	b.Reset()
	for place := int32(0); i < len(places) && r.next(); {
		if r.tag < 0 {
			b.Elements = b.Elements[:b.Close(0, 0)]
			continue
		}
		t.TagIDs = append(t.TagIDs[:b.Depth()], r.tag)
		e, end := b.Open(ix.Tags[r.tag].Name, r.tag, 0, int(r.offset)), r
		after := place + 1 + end.skip()
		for e.Length = int32(end.offset - r.offset); i < len(places) && places[i] == place; i++ {
			t.Elements = b.Elements
			visit(i)
		}
		if place++; i < len(places) && places[i] >= after {
			b.Elements, r, place = b.Elements[:b.Close(0, 0)], end, after
		}
	}
	if i < len(places) {
		return fmt.Errorf("the document %s has no element number %d", t.ID, places[i])
	}
	return nil
}

// Outline implements [elements.Outliner].
func (ix *Index) Outline(_ context.Context, id string) (*elements.Document, error) {
	doc, err := ix.Find(id)
	if err != nil {
		return nil, err
	}
	var t Tree
	if err := ix.ReadTree(&t, doc); err != nil {
		return nil, err
	}
	if _, isLegacy := ix.selection.FindLegacy(t.ID); isLegacy {
		return ix.ParseSelected(new(docs.Parser), doc)
	}
	return &t.Document, nil
}
