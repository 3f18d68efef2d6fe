package topics

import (
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
)

func (r *reader) readParquet(file *input.File) ([]Topic, error) {
	s, header, err := sheet.Parquet(file)
	if err != nil {
		return nil, err
	}
	rows, err := s.Head(-1)
	if err != nil {
		return nil, err
	}
	return r.readTable(schema.Table{Header: header, Rows: rows})
}
