package index

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unsafe"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/internal/bulk"
)

// fragment is a record of the section fragments, which is sorted by document. A large document
// has a stored block of its own, with one compressed frame for each fragment. Every fragment but
// the first begins with a start tag.
//
// The section fragment-metadata has three strings for each, after their sizes as varints: the tags
// that are open where it begins, all tags that are open anywhere in it (both with spaces between
// them), and for the first fragment the document's title.
type fragment struct {
	Metadata int64
	// Attributes is a Bloom filter of the attribute names in its start tags; see [hashAttribute].
	Attributes uint64
	Document   int32
	// Frame is its offset in the compressed block, and Start its offset in the markup.
	Frame, Start uint32
	// Offset and Position count the code points and the indexed words of the document before it.
	Offset   int32
	Position uint32
	_        uint32
}

// Fragments gives access to parts of a document, at a cost that does not depend on its size.
type Fragments struct {
	ix        *Index
	record    *record
	all       []fragment
	id        string
	positions span
	// metadata is the part of the section from the first fragment's to the end of the last one's.
	metadata []byte
}

// GetFragments returns the fragments of the doc'th document. It returns nil for a document that
// must be read whole: a small one, or one whose legacy text [Index.SelectText] selected.
func (ix *Index) GetFragments(doc int) (*Fragments, error) {
	r, _, err := ix.record(doc)
	if err != nil || r.Size < minFragmentedSize {
		return nil, err
	}
	f := &Fragments{ix: ix, record: r}
	starts, startsErr := ix.docStarts()
	if f.id, err = ix.ID(doc); cmp.Or(err, startsErr) != nil {
		return nil, cmp.Or(err, startsErr)
	}
	if _, isLegacy := ix.selection.FindLegacy(f.id); isLegacy {
		return nil, nil
	}
	records, metadata := ix.sections[fragmentsSection], ix.sections[fragmentMetadataSection]
	count := int(records.Size) / int(unsafe.Sizeof(fragment{}))
	readRecord := func(i int) fragment {
		found, readErr := recordsOf[fragment](ix.file, records, i, 1)
		if err = cmp.Or(err, readErr); err != nil {
			return fragment{}
		}
		return found[0]
	}
	first := sort.Search(count, func(i int) bool { return int(readRecord(i).Document) >= doc })
	end := sort.Search(count, func(i int) bool { return int(readRecord(i).Document) > doc })
	metadataEnd := metadata.Size
	if end < count {
		metadataEnd = readRecord(end).Metadata
	}
	if err != nil || end-first < 2 {
		return nil, err
	}
	if f.all, err = recordsOf[fragment](ix.file, records, first, end-first); err != nil {
		return nil, err
	}
	f.positions = span{starts[doc], starts[doc+1]}
	f.metadata, err = ix.read(metadata, f.all[0].Metadata, metadataEnd-f.all[0].Metadata)
	return f, err
}

// Len returns the number of fragments.
func (f *Fragments) Len() int { return len(f.all) }

func (f *Fragments) readMetadata(i int) (ancestors, tags, title string) {
	data := varints(f.metadata[f.all[i].Metadata-f.all[0].Metadata:])
	readString := func() string {
		size := data.int()
		text := bulk.String(data[:size])
		data = data[size:]
		return text
	}
	return readString(), readString(), readString()
}

// GetTitle returns the document's [docs.Parsed.Title].
func (f *Fragments) GetTitle() string {
	_, _, title := f.readMetadata(0)
	return strings.Clone(title)
}

// GetPosition returns the position of the first word of the i'th fragment, or for i = Len the
// position after the document.
func (f *Fragments) GetPosition(i int) uint32 {
	if i == len(f.all) {
		return f.positions.end
	}
	return f.positions.start + f.all[i].Position
}

// FragmentRange is the fragments from First up to, but without, End.
type FragmentRange struct{ First, End int }

// FindSpan returns the fragments that hold all of an element, given its text in code points.
func (f *Fragments) FindSpan(offset, length int) FragmentRange {
	return FragmentRange{
		First: max(0, sort.Search(len(f.all), func(i int) bool { return int(f.all[i].Offset) >= offset })-1),
		End:   sort.Search(len(f.all), func(i int) bool { return int(f.all[i].Offset) > offset+length }),
	}
}

// Selection describes the elements or the attributes that a caller needs. The zero value selects everything.
type Selection struct {
	// Tags, unless it is nil, selects the elements with those tags.
	Tags []string
	// Attribute, unless it is "", selects only the attributes with that name, and none of the
	// elements' content. With OfRoot, it selects only the root's.
	Attribute string
	OfRoot    bool
}

func (s *Selection) isEverything() bool { return s.Tags == nil && s.Attribute == "" }

// Select returns ascending ranges, such that each selected element or attribute lies wholly in one.
func (f *Fragments) Select(s Selection) (ranges []FragmentRange) {
	if s.isEverything() {
		return []FragmentRange{{0, len(f.all)}}
	}
	if s.OfRoot {
		return []FragmentRange{{0, 1}}
	}
	for i := range f.all {
		ancestors, present, _ := f.readMetadata(i)
		switch {
		case s.Attribute != "":
			if f.all[i].Attributes&hashAttribute(s.Attribute) != 0 && (s.Tags == nil || containsTag(present, s.Tags)) {
				ranges = append(ranges, FragmentRange{i, i + 1})
			}
		case containsTag(ancestors, s.Tags):
			ranges[len(ranges)-1].End++
		case containsTag(present, s.Tags):
			ranges = append(ranges, FragmentRange{i, i + 1})
		}
	}
	return ranges
}

// hashAttribute returns one bit for the name at the end of text. It depends on the last byte, and on
// the one before if that is a letter, so the start of the name need not be found.
func hashAttribute(text string) uint64 {
	if text == "" {
		return 0
	}
	hash := uint(text[len(text)-1])
	if len(text) > 1 && (text[len(text)-2]|0x20)-'a' < 26 {
		hash += 11 * uint(text[len(text)-2])
	}
	return 1 << (hash % 64)
}

func containsTag(list string, tags []string) bool {
	for tag := range strings.SplitSeq(list, " ") {
		if slices.Contains(tags, tag) {
			return true
		}
	}
	return false
}

// Parse returns a document of the text and the elements in r, and the number of code points
// before that text. The elements that are open where r begins come first, without attributes.
// Offsets and sibling positions count from the beginning of r.
func (f *Fragments) Parse(p *docs.Parser, r FragmentRange) (doc *elements.Document, offset int, err error) {
	first, end := f.all[r.First], fragment{Frame: f.record.BlockSize, Start: f.record.Size}
	openAtStart, _, _ := f.readMetadata(r.First)
	openAtEnd := ""
	if r.End < len(f.all) {
		end = f.all[r.End]
		openAtEnd, _, _ = f.readMetadata(r.End)
	}
	frames, err := f.ix.read(f.ix.sections[storedSection], f.record.Block+int64(first.Frame), int64(end.Frame-first.Frame))
	if err != nil {
		return nil, 0, err
	}
	markup := make([]byte, 0, int(end.Start-first.Start)+4*(len(openAtStart)+len(openAtEnd))+decoderSlack)
	for _, tag := range splitTags(openAtStart) {
		markup = append(append(append(markup, '<'), tag...), '>')
	}
	if markup, err = appendDecompressed(markup, frames); err != nil {
		return nil, 0, f.ix.damaged()
	}
	for _, tag := range slices.Backward(splitTags(openAtEnd)) {
		markup = append(append(append(markup, "</"...), tag...), '>')
	}
	if doc, err = p.Parse(docs.Markup{Text: bulk.String(markup), Lenient: f.record.Lenient != 0}); err != nil {
		return nil, 0, f.ix.damaged()
	}
	doc.ID = f.id
	return doc, int(first.Offset), nil
}

// splitTags splits at ASCII spaces only, since a tag may hold any other white space of Unicode.
func splitTags(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ' ' })
}
