package index

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/bulk"
)

// storedBlockSize is how much markup is compressed together. Reading one document
// decompresses its whole block.
const storedBlockSize = 48 << 10

// batch is some documents, indexed. Its positions, units and offsets start from 0,
// and its tags have the numbers of the worker that made it.
type batch struct {
	sources   []*docs.Source
	docs      []batchDoc
	failures  []error
	unknown   []string // entities
	tags      []string // by the worker's number
	marks     []mark
	units     []Unit
	unitTags  []int32
	stored    []byte
	structure batchStructure
	// tokens has four times the id of each indexed word, plus its Gap.
	tokens []uint32
	terms  text.TermList
	// wordMap and tagMap are shared by the batches that number words and tags alike.
	wordMap *wordMap
	tagMap  *tagMap
}

type batchDoc struct {
	record
	id, file        string
	line            int
	start, marksEnd int
	// repeated is a tag of which the root has very many children.
	repeated string
}

// worker indexes batches. It keeps the stems that it has found from one to the next.
type worker struct {
	settings  *Settings
	analyzer  *text.Analyzer
	maxCached int
	parser    docs.Parser
	blocks    *docs.Blocks
	codec     frameCodec
	tokenizer *text.Tokenizer

	*batch
	block      []byte
	blockStart int // the first document of the block

	// The batches share these three.
	tagNames      []string
	sharedWordMap *wordMap
	sharedTagMap  tagMap

	pieces         []docs.Piece
	wordStarts     wordStarts
	spans          []span
	unitOf, depths []int32
}

type span struct{ start, end uint32 }

func newWorker(settings *Settings, analyzer *text.Analyzer, maxCached int) *worker {
	return &worker{settings: settings, analyzer: analyzer, maxCached: maxCached}
}

// prepare runs before each batch. It discards a vocabulary that has more than maxCached words.
func (w *worker) prepare() {
	if w.blocks == nil {
		w.blocks = docs.NewBlocks(w.settings.Layout)
	}
	if w.tokenizer == nil || w.tokenizer.CountWords() > w.maxCached {
		w.tokenizer, w.sharedWordMap = text.NewTokenizer(w.analyzer), new(wordMap)
	}
}

func (w *worker) index(b *batch) {
	w.prepare()
	w.batch, w.blockStart = b, 0
	for i, source := range b.sources {
		if doc, err := w.parser.Read(source); err != nil {
			w.failures = append(w.failures, err)
		} else {
			w.add(source, doc)
		}
		b.sources[i] = nil
	}
	w.flushBlock()
	for id := len(w.tagNames); id < w.parser.Tags.Len(); id++ {
		w.tagNames = append(w.tagNames, w.parser.Tags.At(int32(id)))
	}
	b.tags, b.tagMap = w.tagNames, &w.sharedTagMap
	b.terms, b.wordMap = w.tokenizer.Terms(), w.sharedWordMap
}

// analyzeDocument appends the tokens, marks and units of the parser's last document to the batch.
// It returns which elements are blocks.
func (w *worker) analyzeDocument(doc *elements.Document) (blocks []bool) {
	blocks = w.blocks.Of(&w.parser)
	w.pieces = w.blocks.Pieces(w.pieces[:0], &w.parser, blocks)
	w.tokenize(doc.Text)
	w.markTags(doc)
	w.chooseUnits(doc, blocks)
	return blocks
}

func (w *worker) add(source *docs.Source, doc *elements.Document) {
	d := batchDoc{id: strings.Clone(doc.ID), file: source.File, line: source.Line, start: len(w.tokens), repeated: repeatedTag(source, doc)}
	firstUnit := len(w.units)
	blocks := w.analyzeDocument(doc)
	w.structure.locations.addDocument(len(w.docs), doc.Elements, w.parser.TagIDs, w.units[firstUnit:])
	w.structure.links = appendLinks(w.structure.links, len(w.docs), doc, w.parser.Links())
	for _, name := range w.parser.Unknown {
		if len(w.unknown) < 1000 && !slices.Contains(w.unknown, name) {
			w.unknown = append(w.unknown, strings.Clone(name))
		}
	}
	d.marksEnd, d.Start, d.Size = len(w.marks), uint32(len(w.block)), uint32(len(w.parser.Text))
	if w.parser.Lenient {
		d.Lenient = 1
	}
	if d.Size >= minFragmentedSize {
		w.storeFragments(d, &docs.Parsed{Document: doc, Blocks: blocks, Pieces: w.pieces})
		return
	}
	if w.docs, w.block = append(w.docs, d), append(w.block, w.parser.Text...); len(w.block) >= storedBlockSize {
		w.flushBlock()
	}
}

// repeatedTag recognises a file of records that is being read as one document.
func repeatedTag(source *docs.Source, doc *elements.Document) string {
	if !source.CanSplit() {
		return ""
	}
	children, last := 0, 0
	for child := range doc.Children(0) {
		children, last = children+1, child
	}
	if e := doc.Elements[last]; children >= 50 && int(e.Position) == children && int(e.Next) > last+2 {
		return strings.Clone(e.Tag)
	}
	return ""
}

// storeFragments stores the parser's last document in a block of its own, with a frame for each fragment.
func (w *worker) storeFragments(d batchDoc, doc *docs.Parsed) {
	w.flushBlock()
	fragments, start := w.structure.fragments.addDocument(len(w.docs), &w.parser, doc, w.spans), len(w.stored)
	for i := range fragments {
		end := d.Size
		if i+1 < len(fragments) {
			end = fragments[i+1].Start
		}
		fragments[i].Frame = uint32(len(w.stored) - start)
		w.appendFrame(bulk.Bytes(w.parser.Text[fragments[i].Start:end]))
	}
	d.Block, d.BlockSize, d.Start = int64(start), uint32(len(w.stored)-start), 0
	w.docs, w.blockStart = append(w.docs, d), len(w.docs)+1
}

func (w *worker) appendFrame(markup []byte) {
	w.stored = w.codec.appendCompressed(w.stored, markup)
}

func (w *worker) flushBlock() {
	if len(w.block) == 0 {
		return
	}
	start := len(w.stored)
	w.appendFrame(w.block)
	for ; w.blockStart < len(w.docs); w.blockStart++ {
		w.docs[w.blockStart].Block, w.docs[w.blockStart].BlockSize = int64(start), uint32(len(w.stored)-start)
	}
	w.block = w.block[:0]
}

// chooseUnits applies the rule of [Settings].
func (w *worker) chooseUnits(doc *elements.Document, blocks []bool) {
	w.unitOf = w.unitOf[:0] // by element: its unit, or the nearest around it
	whole := w.spans[0].end - w.spans[0].start
	for i, s := range w.spans {
		around, length := int32(-1), s.end-s.start
		if i > 0 {
			around = w.unitOf[doc.Elements[i].Parent]
		}
		var isUnit bool
		if tags := w.settings.UnitTags; tags != nil {
			isUnit = length > 0 && slices.Contains(tags, doc.Elements[i].Tag)
		} else {
			isUnit = i == 0 || blocks[i] && length > 0 && (int(length) >= w.settings.MinWords || 20*length >= whole) &&
				length < w.units[around].End-w.units[around].Start
		}
		if isUnit {
			w.units, w.unitTags = append(w.units, Unit{s.start, s.end, around, int32(i)}), append(w.unitTags, w.parser.TagIDs[i])
			around = int32(len(w.units) - 1)
		}
		w.unitOf = append(w.unitOf, around)
	}
}
