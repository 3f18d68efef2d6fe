package docs

import (
	"maps"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
)

// Layout says which tags are inline, as <b> is, and which are blocks, as <p> is.
// A word runs on through an inline element, and ends at a block.
type Layout struct {
	Inline []string `json:"inline"`
	Block  []string `json:"block"`
	// Skip has the tags whose text is not searched.
	Skip []string `json:"skip"`
}

// Override returns the layout with the tags that chosen names reassigned.
func (l Layout) Override(chosen Layout) Layout {
	merge := func(base, added, removed []string) []string {
		merged := slices.DeleteFunc(slices.Clone(base), func(tag string) bool { return slices.Contains(removed, tag) })
		for _, tag := range added {
			if !slices.Contains(merged, tag) {
				merged = append(merged, tag)
			}
		}
		return merged
	}
	return Layout{
		Inline: merge(l.Inline, chosen.Inline, chosen.Block),
		Block:  merge(l.Block, chosen.Block, chosen.Inline),
		Skip:   merge(l.Skip, chosen.Skip, slices.Concat(chosen.Inline, chosen.Block)),
	}
}

// Survey tells inline tags from blocks by how documents use them. The zero Survey
// is ready to use.
type Survey struct {
	// balance is a tag's uses in running text less its other uses.
	balance map[string]int
	running runningText
}

// usualBlocks are blocks even where few documents give misleading evidence.
var usualBlocks = strings.Fields("p para sec section div title li item td th tr table list h1 h2 h3 h4 h5 h6 body text")

// usualInlines need to stand in running text only now and then. Footnote marks, for one,
// mostly stand alone in a label.
var usualInlines = strings.Fields("sup sub b i em strong bold italic")

const usualInlineWeight = 20

// Add counts a document's elements.
func (s *Survey) Add(doc *elements.Document) {
	if s.balance == nil {
		s.balance = map[string]int{}
	}
	s.running.reset(doc)
	for i := range doc.Elements {
		switch tag := doc.Elements[i].Tag; {
		case !s.running.isRunning(int32(i)):
			s.balance[tag]--
		case slices.Contains(usualInlines, tag):
			s.balance[tag] += usualInlineWeight
		default:
			s.balance[tag]++
		}
	}
}

// Layout returns what the documents showed, with the user's choices laid over it.
func (s *Survey) Layout(chosen Layout) Layout {
	l := Layout{slices.Clone(chosen.Inline), slices.Clone(chosen.Block), chosen.Skip}
	for _, tag := range slices.Sorted(maps.Keys(s.balance)) {
		switch {
		case slices.Contains(chosen.Inline, tag) || slices.Contains(chosen.Block, tag):
		case s.balance[tag] >= 0 && !slices.Contains(usualBlocks, strings.ToLower(tag)):
			l.Inline = append(l.Inline, tag)
		default:
			l.Block = append(l.Block, tag)
		}
	}
	return l
}

// runningText finds the elements of one document that are in running text.
type runningText struct {
	doc *elements.Document
	// results caches isRunning by element.
	results []struct{ isKnown, isRunning bool }
}

func (r *runningText) reset(doc *elements.Document) {
	r.doc, r.results = doc, slices.Grow(r.results[:0], len(doc.Elements))[:len(doc.Elements)]
	clear(r.results)
}

// isRunning reports whether text of an element's parent stands next to it, or it lies in an
// element of which that is true and that holds no more than a line or two.
func (r *runningText) isRunning(element int32) bool {
	const maxShortLength = 200
	result := &r.results[element]
	if element > 0 && !result.isKnown {
		parent := r.doc.Elements[element].Parent
		result.isKnown = true
		result.isRunning = hasAdjacentText(r.doc, element) || r.doc.Elements[parent].Length <= maxShortLength && r.isRunning(parent)
	}
	return result.isRunning
}

// hasAdjacentText reports whether there is more than white space between an element and either
// of its neighbouring tags.
func hasAdjacentText(doc *elements.Document, element int32) bool {
	all := doc.Elements
	e := &all[element]
	start, end := all[e.Parent].Start, all[e.Parent].End
	for previous := element - 1; previous != e.Parent; previous = all[previous].Parent {
		start = all[previous].End
	}
	if e.Next < all[e.Parent].Next {
		end = all[e.Next].Start
	}
	return !isBlank(doc.Text[start:e.Start]) || !isBlank(doc.Text[e.End:end])
}

func isBlank(text string) bool { return skip(text, 0, isSpace) == len(text) }

// Blocks applies a layout to documents.
type Blocks struct {
	kinds map[string]tagKind
	// byTag caches kinds by a Parser's numbers.
	byTag   []tagKind
	blocks  []bool
	running runningText
}

type tagKind uint8

const (
	unsurveyedTag tagKind = iota
	inlineTag
	blockTag
	skippedTag
)

// NewBlocks returns a Blocks for the documents of one [Parser].
func NewBlocks(l Layout) *Blocks {
	b := &Blocks{kinds: map[string]tagKind{}}
	for kind, tags := range [][]string{inlineTag: l.Inline, blockTag: l.Block, skippedTag: l.Skip} {
		for _, tag := range tags {
			b.kinds[tag] = tagKind(kind)
		}
	}
	return b
}

// Of reports for each element of the parser's last document whether it is a block.
// An element that holds a block is one too. A tag that the layout lacks is judged
// by each use. The result is valid until the next call.
func (b *Blocks) Of(p *Parser) []bool {
	for id := int32(len(b.byTag)); int(id) < p.Tags.Len(); id++ {
		kind := b.kinds[p.Tags.At(id)]
		if kind == unsurveyedTag && slices.Contains(usualBlocks, strings.ToLower(p.Tags.At(id))) {
			kind = blockTag
		}
		b.byTag = append(b.byTag, kind)
	}
	b.blocks = append(b.blocks[:0], make([]bool, len(p.TagIDs))...)
	b.running.reset(&p.doc)
	for i := len(b.blocks) - 1; i > 0; i-- {
		kind := b.byTag[p.TagIDs[i]]
		if b.blocks[i] || kind == blockTag || kind == unsurveyedTag && !b.running.isRunning(int32(i)) {
			b.blocks[i], b.blocks[p.doc.Elements[i].Parent] = true, true
		}
	}
	b.blocks[0] = true
	return b.blocks
}

// Piece is a run of a document's text that no word reaches out of.
type Piece struct {
	Start, End int32
	// AfterBlock says that a block starts or ends before the piece, which also
	// ends a phrase. An empty element, such as a line break, ends only a word.
	AfterBlock bool
}

// Pieces appends the pieces of the parser's last document, without those that the
// layout skips. blocks is the result of [Blocks.Of].
func (b *Blocks) Pieces(pieces []Piece, p *Parser, blocks []bool) []Piece {
	piece, all := Piece{AfterBlock: true}, p.doc.Elements
	cut := func(at int32, isBlock bool) {
		if piece.End = at; at > piece.Start {
			pieces, piece = append(pieces, piece), Piece{Start: at}
		}
		piece.AfterBlock = piece.AfterBlock || isBlock
	}
	for i, open := 0, -1; i < len(all) || open >= 0; {
		switch {
		case open >= 0 && int(all[open].Next) <= i:
			if blocks[open] {
				cut(all[open].End, true)
			}
			open = int(all[open].Parent)
		case b.byTag[p.TagIDs[i]] == skippedTag:
			cut(all[i].Start, true)
			piece.Start, i = all[i].End, int(all[i].Next)
		default:
			if blocks[i] || all[i].Length == 0 {
				cut(all[i].Start, blocks[i] && all[i].Length > 0)
			}
			open, i = i, i+1
		}
	}
	return pieces
}

// Readable returns an element's text on one line, with a space between pieces.
func Readable(doc *elements.Document, pieces []Piece, element int) string {
	return joinWords(doc, pieces, element, ' ')
}

// joinWords returns an element's words, with blockSeparator between blocks and a space elsewhere.
func joinWords(doc *elements.Document, pieces []Piece, element int, blockSeparator byte) string {
	var b strings.Builder
	separator := byte(' ')
	e := doc.Elements[element]
	first, _ := slices.BinarySearchFunc(pieces, e.Start, func(p Piece, at int32) int { return int(p.End - at) })
	for _, piece := range pieces[first:] {
		if piece.Start >= e.End {
			break
		}
		if piece.AfterBlock {
			separator = blockSeparator
		}
		for word := range strings.FieldsSeq(doc.Text[max(piece.Start, e.Start):min(piece.End, e.End)]) {
			if b.Len() > 0 {
				b.WriteByte(separator)
			}
			b.WriteString(word)
			separator = ' '
		}
	}
	return b.String()
}
