package docs

import (
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
)

func (*walker) detectParquet(p *probe) bool { return sheet.IsParquet(p.File) }

func (w *walker) readParquet(p *probe) error {
	file := p.File
	// A file that is opened by path is read in place, and any other into memory.
	if p.diskPath != "" && p.Size > 0 {
		reopened, err := input.Open(p.diskPath, nil)
		if err != nil {
			return err
		}
		defer reopened.Close()
		defer w.advance(p.Size - int64(p.Buffered()))
		file = reopened
	}
	rows, header, err := sheet.ParquetVerbatim(file)
	if err != nil {
		return err
	}
	sample, err := rows.Head(schema.SampleRowCount)
	if err != nil {
		return err
	}
	layout, err := w.resolveTable(p, schema.Table{Header: header, Rows: sample})
	if err != nil {
		return err
	}
	for row, err := range rows.Rows {
		if err != nil {
			return err
		}
		if err := w.visitRow(layout, row); err != nil {
			return err
		}
	}
	return nil
}
