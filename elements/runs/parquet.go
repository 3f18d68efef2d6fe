package runs

import (
	"cmp"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/xrel/xrel/internal/sheet"
)

func init() {
	register(declaration{name: "parquet", stage: binaryStage, detect: func(p *probe) bool { return sheet.IsParquet(p.file) }, read: (*scanner).readParquet})
}

func (s *scanner) readParquet(p *probe) error {
	data, header, err := sheet.Parquet(p.file)
	if err != nil {
		return err
	}
	return s.readNamedColumns(sheet.AppendParquetParts(data, header, s.partPaths), header)
}

// parquetRow has the column names that ranx reads by default.
type parquetRow struct {
	Topic    string  `parquet:"q_id,dict"`
	Document string  `parquet:"doc_id"`
	Rank     int64   `parquet:"rank"`
	Score    float64 `parquet:"score"`
	Run      string  `parquet:"run,dict"`
	Path     *string `parquet:"path"`
	Offset   *int64  `parquet:"offset"`
	Length   *int64  `parquet:"length"`
}

func newParquetWriter(out io.Writer) *parquet.GenericWriter[parquetRow] {
	const rowGroupRows = 1 << 20
	// Every reader supports data pages of version 1. The default creator depends on the build.
	return parquet.NewGenericWriter[parquetRow](out, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowGroupRows),
		parquet.DataPageVersion(1), &parquet.WriterConfig{CreatedBy: "xrel"})
}

func (w *Writer) writeParquet(t Topic) error {
	rows := make([]parquetRow, len(t.Results))
	for i, r := range t.Results {
		row := &rows[i]
		*row = parquetRow{Topic: t.ID, Document: r.Document, Rank: int64(i + 1), Score: r.Score, Run: w.name}
		switch {
		case t.Kind == Elements:
			row.Path = new(string(cmp.Or(r.Path, "/")))
		case t.Kind == Passages:
			row.Offset, row.Length = new(int64(r.Offset)), new(int64(r.Length))
		case t.Kind == EntryPoints:
			row.Offset = new(int64(r.Offset))
		}
	}
	_, err := w.parquet.Write(rows)
	return err
}
