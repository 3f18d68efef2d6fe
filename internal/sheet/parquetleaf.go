package sheet

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/xrel/xrel/internal/bulk"
)

// getLeaves yields the leaves below a node of the schema, in the order of their column chunks.
func getLeaves(node *parquet.Column) iter.Seq[*parquet.Column] {
	return func(yield func(*parquet.Column) bool) { walkLeaves(node, yield) }
}

func walkLeaves(node *parquet.Column, yield func(*parquet.Column) bool) bool {
	if node.Leaf() {
		return yield(node)
	}
	for _, child := range node.Columns() {
		if !walkLeaves(child, yield) {
			return false
		}
	}
	return true
}

// packedTexts is a list of texts in one string.
type packedTexts struct {
	text    string
	offsets []uint32 // one more than there are texts
}

func (p *packedTexts) get(index int32) string { return p.text[p.offsets[index]:p.offsets[index+1]] }

// leafReader reads the values of one column chunk as text, a page at a time.
type leafReader struct {
	node  *parquet.Column
	pages parquet.Pages
	page  parquet.Page
	// dictionary holds the chunk's dictionary once a page has used it.
	dictionary packedTexts

	// The fields below describe what is left of page.
	remainingValues                    int // with nulls
	definitionLevels, repetitionLevels []byte
	// texts are the values without nulls, or the dictionary if indexes is not nil.
	texts      packedTexts
	indexes    []int32
	valueIndex int32
}

// hasNext reports whether the chunk has another value, and loads its page.
func (r *leafReader) hasNext() (bool, error) {
	for r.remainingValues == 0 {
		r.releasePage()
		page, err := r.pages.ReadPage()
		if err == io.EOF {
			return false, nil
		}
		if err != nil {
			return false, r.wrapError(err)
		}
		r.loadPage(page)
	}
	return true, nil
}

// requireNext is [leafReader.hasNext] where the row count requires another value.
func (r *leafReader) requireNext() error {
	ok, err := r.hasNext()
	if err == nil && !ok {
		return r.wrapError(errors.New("it has fewer values than the row group has rows"))
	}
	return err
}

func (r *leafReader) wrapError(err error) error {
	return fmt.Errorf("column %q: %w", strings.Join(r.node.Path(), "."), err)
}

func (r *leafReader) loadPage(page parquet.Page) {
	r.page, r.remainingValues, r.valueIndex, r.indexes = page, int(page.NumValues()), 0, nil
	r.definitionLevels, r.repetitionLevels = page.DefinitionLevels(), page.RepetitionLevels()
	valueCount := int(page.NumValues() - page.NumNulls())
	if valueCount == r.remainingValues {
		r.definitionLevels = nil // Each is the maximum.
	}
	data := page.Data()
	if valueCount == 0 || data.Kind() == encoding.Undefined {
		r.texts = packedTexts{offsets: make([]uint32, r.remainingValues+1)}
		return
	}
	dictionary := page.Dictionary()
	if dictionary == nil {
		r.texts = formatValues(r.node, data, valueCount)
		return
	}
	if r.dictionary.offsets == nil {
		r.dictionary = formatValues(r.node, dictionary.Page().Data(), dictionary.Len())
	}
	r.texts, r.indexes = r.dictionary, data.Int32()
}

// getDefinitionLevel returns that of the next value, whose page must be loaded.
func (r *leafReader) getDefinitionLevel() int {
	if len(r.definitionLevels) == 0 {
		return r.node.MaxDefinitionLevel()
	}
	return int(r.definitionLevels[0])
}

// readValue consumes the next value, whose page must be loaded. It returns "" for a null.
func (r *leafReader) readValue() string {
	r.remainingValues--
	if len(r.repetitionLevels) > 0 {
		r.repetitionLevels = r.repetitionLevels[1:]
	}
	if len(r.definitionLevels) > 0 {
		level := int(r.definitionLevels[0])
		if r.definitionLevels = r.definitionLevels[1:]; level < r.node.MaxDefinitionLevel() {
			return ""
		}
	}
	index := r.valueIndex
	r.valueIndex++
	if r.indexes != nil {
		index = r.indexes[index]
	}
	return r.texts.get(index)
}

func (r *leafReader) releasePage() {
	if r.page != nil {
		parquet.Release(r.page)
		r.page = nil
	}
}

// packByteArrays copies the values out of the page's buffer, which the decoder reuses.
// A value that is not UTF-8, such as an image, becomes hexadecimal text.
func packByteArrays(data []byte, offsets []uint32) packedTexts {
	texts := packedTexts{text: string(data), offsets: append([]uint32(nil), offsets...)}
	isValid := utf8.ValidString(texts.text[offsets[0]:offsets[len(offsets)-1]])
	for _, offset := range offsets[:len(offsets)-1] {
		isValid = isValid && (int(offset) == len(data) || utf8.RuneStart(data[offset]))
	}
	if isValid {
		return texts
	}
	return packTexts(len(offsets)-1, func(buffer []byte, index int) []byte {
		return appendBinary(buffer, data[offsets[index]:offsets[index+1]])
	})
}

func appendBinary(buffer, value []byte) []byte {
	if utf8.Valid(value) {
		return append(buffer, value...)
	}
	return hex.AppendEncode(append(buffer, "0x"...), value)
}

func packTexts(count int, appendText func(buffer []byte, index int) []byte) packedTexts {
	buffer, offsets := make([]byte, 0, 8*count), make([]uint32, count+1)
	for index := range count {
		if buffer = appendText(buffer, index); len(buffer) > 2*maxParquetPageBytes+maxParquetPageValues {
			panic(errDecodedSize) // catchPanic returns it
		}
		offsets[index+1] = uint32(len(buffer))
	}
	return packedTexts{text: bulk.String(buffer), offsets: offsets}
}
