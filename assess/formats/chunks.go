package formats

import (
	"iter"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/sheet"
)

// rowConverter turns consecutive rows of data into records.
type rowConverter struct {
	// addRow changes nothing but its builder and the converter's own state.
	addRow func(sheet.Row) error
	// commit adds that state to the table's. It is called in the order of the rows.
	commit func()
}

// convertRows is [table.each] on all cores, for layouts whose rows are independent of each other.
// newConverter is called concurrently, and returns a converter that adds to b.
func (t *table) convertRows(newConverter func(b *assess.Builder) rowConverter) error {
	type chunk struct {
		part      assess.Part
		converter rowConverter
	}
	return sheet.ReadChunks(t.sheet, sheet.ChunkReader[chunk]{
		Parse: func(c *chunk, rows iter.Seq2[sheet.Row, error], lineCount int) error {
			// Most of a chunk's lines may be blank, or inside cells.
			c.converter = newConverter(c.part.Reset(min(lineCount, sheet.ChunkSize/8)))
			return t.visitRows(rows, c.converter.addRow)
		},
		Merge: func(c *chunk) bool {
			if !t.b.Append(&c.part) {
				return false
			}
			c.converter.commit()
			return true
		},
		Read: func(rows iter.Seq2[sheet.Row, error]) error {
			converter := newConverter(t.b)
			defer converter.commit()
			return t.visitRows(rows, converter.addRow)
		},
	})
}
