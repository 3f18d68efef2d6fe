package opensearch

import (
	"crypto/sha256"
	"encoding/base64"
	"hash/crc64"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
)

// The roles of a record. A root that is a unit has two.
const (
	unitRole = "unit"
	rootRole = "root"
)

// record is an element as the cluster takes it. Size counts its words, and Sizes those in
// each field, by [fieldKey].
type record struct {
	Roles    []string       `json:"role"`
	Part     int            `json:"part"`
	Attempt  string         `json:"attempt"`
	Number   int64          `json:"number"`
	Element  int32          `json:"element"`
	Document string         `json:"document"`
	Path     elements.Path  `json:"path"`
	Tag      string         `json:"tag"`
	Offset   int32          `json:"offset"`
	Length   int32          `json:"length"`
	Size     uint32         `json:"size"`
	Sizes    map[string]int `json:"sizes"`
	Words    string         `json:"words,omitempty"`
	// A root has the document's markup, compressed, and its file and line.
	Data    []byte `json:"data,omitempty"`
	Lenient bool   `json:"lenient,omitempty"`
	Origin  string `json:"origin,omitempty"`
}

func fieldKey(field int) string { return "f" + strconv.Itoa(field) }

// rootID is the id of the record that holds a document. Ids are limited to 512 bytes.
func rootID(document string) string {
	sum := sha256.Sum256([]byte(document))
	return "d" + base64.RawURLEncoding.EncodeToString(sum[:18])
}

// appendTerm spells a term of a field: "bread" in the body, "bread|1" in the next. So one
// list of positions serves every field, and a phrase may cross from one to another.
func appendTerm(text []byte, term string, field int) []byte {
	for _, c := range bulk.Bytes(term) {
		if c <= ' ' || c == '|' || c == '%' { // which Unicode's folding and stem classes can give
			text = strconv.AppendInt(append(text, '%'), int64(c)+100, 10)
		} else {
			text = append(text, c)
		}
	}
	if field > 0 {
		text = strconv.AppendInt(append(text, '|'), int64(field), 10)
	}
	return text
}

// gapToken stands for the stop words or the edge of a block between two terms.
func gapToken(gap index.Gap) string { return [...]string{"", "|1", "|2", "|3"}[gap] }

var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithWindowSize(1<<20)) // only a bad option fails
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(docs.MaxBytes+1<<20))
		return decoder
	})
)

// recorder turns documents into records, and counts them. It is an [index.Sink].
type recorder struct {
	*loading
	totals
	sender sender
	fields int

	text []byte
	// starts and ends place each word of the document in text.
	starts, ends []int
}

// partShift leaves room for a trillion documents in a part.
const partShift = 40

// Add makes a record of each unit, and of the root if that is none.
func (r *recorder) Add(doc *index.Analysed) error {
	r.text, r.starts, r.ends = r.text[:0], r.starts[:0], r.ends[:0]
	for _, w := range doc.Words {
		if w.Gap > 0 {
			r.text = append(append(r.text, gapToken(w.Gap)...), ' ')
		}
		r.starts, r.text = append(r.starts, len(r.text)), appendTerm(r.text, w.Term, int(w.Field))
		r.ends, r.text = append(r.ends, len(r.text)), append(r.text, ' ')
	}
	table := crc64.MakeTable(crc64.ECMA)
	r.totals.add(totals{
		Documents: 1, Elements: len(doc.Elements), Tokens: len(doc.Words), Longest: len(doc.Words), SourceBytes: len(doc.Markup.Text),
		Digest: crc64.Update(crc64.Checksum([]byte(doc.ID), table), table, bulk.Bytes(doc.Markup.Text)),
	})
	if r.isComplete {
		return nil
	} else if len(doc.Units) == 0 || doc.Units[0].Element > 0 {
		if err := r.record(doc, index.Unit{End: uint32(len(doc.Words))}, false); err != nil {
			return err
		}
	}
	for _, unit := range doc.Units {
		if err := r.record(doc, unit, true); err != nil {
			return err
		}
	}
	return nil
}

func (r *recorder) record(doc *index.Analysed, unit index.Unit, isUnit bool) error {
	e, sizes := doc.Elements[unit.Element], lengths{1, make([]int, r.fields)}
	for _, w := range doc.Words[unit.Start:unit.End] {
		sizes.Words[w.Field]++
	}
	it := item{
		number: int64(r.Part)<<partShift + int64(doc.Number), isRoot: unit.Element == 0,
		origin: input.Place(doc.File, doc.Line), document: strings.Clone(doc.ID), path: doc.Path(int(unit.Element)),
	}
	it.id = strconv.FormatInt(it.number, 36) + "." + strconv.Itoa(int(unit.Element))
	out := &record{
		Part: r.Part, Attempt: r.attempt, Number: it.number, Element: unit.Element, Document: it.document, Path: it.path,
		Tag: e.Tag, Offset: e.Offset, Length: e.Length, Size: unit.End - unit.Start, Sizes: map[string]int{},
	}
	if out.Size > 0 {
		out.Words = bulk.String(r.text[r.starts[unit.Start]:r.ends[unit.End-1]])
	}
	for field, n := range sizes.Words {
		out.Sizes[fieldKey(field)] = n
	}
	if isUnit {
		out.Roles = append(out.Roles, unitRole)
		if r.Units.add(sizes); r.UnitTags != nil {
			r.addTag(strings.Clone(e.Tag), sizes)
		}
	}
	if it.isRoot {
		it.id, out.Roles = rootID(doc.ID), append(out.Roles, rootRole)
		out.Data, out.Lenient, out.Origin = compressor().EncodeAll(bulk.Bytes(doc.Markup.Text), nil), doc.Markup.Lenient, it.origin
		r.Roots.add(sizes)
	}
	r.Records++
	return r.sender.add(it, out)
}

// Flush implements [index.Sink].
func (r *recorder) Flush() error { return r.sender.flush() }
