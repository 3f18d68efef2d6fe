package index

import (
	"cmp"
	"context"
	"fmt"
	"sort"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/parallel"
)

// record places a document in the sections; one more marks their ends. Markup is
// stored in compressed blocks of some documents each. document-starts has each document's
// first position (uint32), and id-order the documents by id (uint32).
type record struct {
	Block, Tree, ID int64
	BlockSize       uint32
	// Start and Size place the markup in its block, once that is decompressed.
	Start, Size uint32
	Lenient     uint32
}

func (ix *Index) record(doc int) (r, next *record, err error) {
	if doc < 0 || doc >= ix.Documents {
		return nil, nil, fmt.Errorf("%w: number %d", elements.ErrNotFound, doc)
	}
	records, err := recordsOf[record](ix.file, ix.sections[recordsSection], doc, 2)
	if err != nil {
		return nil, nil, err
	}
	return &records[0], &records[1], nil
}

// ID returns the id of the doc'th document.
func (ix *Index) ID(doc int) (string, error) {
	id, err := ix.readID(doc)
	return string(id), err
}

// readID is [Index.ID] without a copy.
func (ix *Index) readID(doc int) ([]byte, error) {
	r, next, err := ix.record(doc)
	if err != nil {
		return nil, err
	}
	return ix.read(ix.sections[idsSection], r.ID, next.ID-r.ID)
}

// Find returns the number of the document with an id or, failing that, with its
// [docs.ShortID]. Its error wraps [elements.ErrNotFound] if there is neither.
func (ix *Index) Find(id string) (doc int, err error) {
	at := func(i int) string {
		var order []uint32
		var found []byte
		if err == nil {
			order, err = recordsOf[uint32](ix.file, ix.sections[idOrderSection], i, 1)
		}
		if err == nil {
			doc = int(order[0])
			found, err = ix.readID(doc)
		}
		return bulk.String(found)
	}
	for _, want := range docs.ListCandidateIDs(id) {
		if i := sort.Search(ix.Documents, func(i int) bool { return at(i) >= want }); i < ix.Documents && at(i) == want || err != nil {
			return doc, err
		}
	}
	return 0, fmt.Errorf("%w: %s", elements.ErrNotFound, id)
}

// Starts returns the position of each document's first word, and then the number of
// all positions.
func (ix *Index) Starts() (Starts, error) { return ix.docStarts() }

// Starts is the result of [Index.Starts].
type Starts []uint32

// Document returns the number of the document that has a position.
func (s Starts) Document(position uint32) int {
	doc := 0
	for size := len(s); size > 1; size -= size / 2 {
		// The sign of the difference steers the search without a branch.
		doc += size / 2 &^ int((int64(position)-int64(s[doc+size/2]))>>63)
	}
	return doc
}

// Parse reads the doc'th document with a parser.
func (ix *Index) Parse(p *docs.Parser, doc int) (*elements.Document, error) {
	r, _, err := ix.record(doc)
	if err != nil {
		return nil, err
	}
	// Small documents share a block, so the blocks that were read last are kept.
	slot := &ix.recent[r.Block%int64(len(ix.recent))]
	block := slot.Load()
	if block == nil || block.offset != r.Block {
		block = new(storedBlock)
		if err := ix.decompress(r, block); err != nil {
			return nil, err
		} else if len(block.markup) <= 2*storedBlockSize {
			slot.Store(block)
		}
	}
	return ix.parse(p, doc, block)
}

// storedBlock is a block of markup, decompressed.
type storedBlock struct {
	offset int64
	markup []byte
}

// decompress makes a block that of a record, unless it is.
func (ix *Index) decompress(r *record, block *storedBlock) error {
	if block.markup != nil && block.offset == r.Block {
		return nil
	}
	packed, err := ix.read(ix.sections[storedSection], r.Block, int64(r.BlockSize))
	if err != nil {
		return err
	}
	markup, err := appendDecompressed(bulk.Room(block.markup[:0], int(r.Start+r.Size)+decoderSlack), packed)
	if *block = (storedBlock{r.Block, markup}); err != nil {
		block.markup = nil
		return ix.damaged()
	}
	return nil
}

// readMarkup returns the markup of the doc'th document, which is valid until block is reused.
func (ix *Index) readMarkup(doc int, block *storedBlock) (docs.Markup, error) {
	r, _, err := ix.record(doc)
	if err != nil {
		return docs.Markup{}, err
	}
	if err := ix.decompress(r, block); err != nil {
		return docs.Markup{}, err
	}
	return docs.Markup{Text: bulk.String(block.markup[r.Start : r.Start+r.Size]), Lenient: r.Lenient != 0}, nil
}

func (ix *Index) parse(p *docs.Parser, doc int, block *storedBlock) (*elements.Document, error) {
	markup, err := ix.readMarkup(doc, block)
	if err != nil {
		return nil, err
	}
	parsed, err := p.Parse(markup)
	if err != nil {
		return nil, ix.damaged()
	}
	parsed.ID, err = ix.ID(doc)
	return parsed, err
}

// ParseEach reads the documents with some numbers on all cores, quickest if they ascend.
// Each worker calls start once with its parser, and hands the function returned each of
// its documents with its place in numbers. A document is valid only during that call.
func (ix *Index) ParseEach(numbers []int32, start func(*docs.Parser) func(i int, doc *elements.Document) error) error {
	return ix.ParseSelection(numbers, Selection{}, start)
}

// ParseSelection is [Index.ParseEach] for a caller that needs only some elements or attributes. It
// may skip a document without any, and may pass a large one as several results of
// [Fragments.Parse], in order. Each selected element or attribute is whole in exactly one.
func (ix *Index) ParseSelection(numbers []int32, selection Selection, start func(*docs.Parser) func(i int, doc *elements.Document) error) error {
	const together = 32
	tagSet := ix.TagSet(selection.Tags)
	errs := make([]error, (len(numbers)+together-1)/together)
	parallel.With(len(errs), func() func(int) {
		reader := selectionReader{ix: ix, selection: selection, tagSet: tagSet}
		visit := start(&reader.parser)
		return func(job int) {
			for i := job * together; i < min(len(numbers), (job+1)*together) && errs[job] == nil; i++ {
				errs[job] = reader.visitDocument(int(numbers[i]), func(doc *elements.Document) error { return visit(i, doc) })
			}
		}
	})
	return cmp.Or(errs...)
}

// selectionReader is a worker of [Index.ParseSelection].
type selectionReader struct {
	ix        *Index
	selection Selection
	tagSet    []bool
	parser    docs.Parser
	block     storedBlock
}

func (r *selectionReader) visitDocument(number int, visit func(*elements.Document) error) error {
	if !r.selection.isEverything() {
		fragments, err := r.ix.GetFragments(number)
		if err != nil {
			return err
		}
		if fragments != nil {
			return r.visitFragments(fragments, visit)
		}
	}
	if r.selection.Tags != nil {
		if isPresent, err := r.ix.hasTag(number, r.tagSet); err != nil || !isPresent {
			return err
		}
	}
	doc, err := r.ix.parse(&r.parser, number, &r.block)
	if err != nil {
		return err
	}
	return visit(doc)
}

func (r *selectionReader) visitFragments(fragments *Fragments, visit func(*elements.Document) error) error {
	for _, part := range fragments.Select(r.selection) {
		doc, _, err := fragments.Parse(&r.parser, part)
		if err != nil {
			return err
		}
		if err := visit(doc); err != nil {
			return err
		}
	}
	return nil
}

// Document implements [elements.Documents].
func (ix *Index) Document(_ context.Context, id string) (*elements.Document, error) {
	doc, err := ix.Find(id)
	if err != nil {
		return nil, err
	}
	return ix.ParseSelected(new(docs.Parser), doc)
}
