package parquet

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/reports"
)

func writeTable(t *testing.T, columns []reports.Column, rows [][]reports.Cell) []byte {
	var buffer bytes.Buffer
	if err := Write(&buffer, &reports.Table{Name: "t", Columns: columns, Rows: slices.Values(rows)}); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func TestColumnTypesAndNulls(t *testing.T) {
	columns := []reports.Column{
		{Name: "id"}, {Name: "count", Kind: reports.Count}, {Name: "value", Kind: reports.Number}, {Name: "flag"},
		{Name: "mixed", Kind: reports.Number}, {Name: "id"}, {Name: "empty", Kind: reports.Share},
	}
	data := writeTable(t, columns, [][]reports.Cell{
		{reports.Str("007"), reports.Int(3), reports.Int(1), reports.Bool(true), reports.Num(0.5), {}, {}},
		{reports.Str("=1+1"), {}, {}, reports.Bool(false), reports.Str("n/a"), {}, {}},
	})
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var actual []string
	for index, column := range file.Root().Columns() {
		nullCount := file.Metadata().RowGroups[0].Columns[index].MetaData.Statistics.NullCount
		actual = append(actual, fmt.Sprint(column.Name(), " ", column.Type().Kind(), " ", nullCount))
	}
	expected := []string{"id BYTE_ARRAY 0", "count INT64 1", "value DOUBLE 1", "flag BOOLEAN 0", "mixed BYTE_ARRAY 0", "id (2) BYTE_ARRAY 2", "empty DOUBLE 2"}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Error(diff)
	}
}

// The texts are distinct, so that the column exceeds maxDictionaryBytes.
func TestRoundTripIsDeterministic(t *testing.T) {
	columns := []reports.Column{{Name: "text"}, {Name: "number", Kind: reports.Number}}
	for _, rowCount := range []int{0, batchRows, 40_001} {
		var rows [][]reports.Cell
		var expected []string
		for index := range rowCount {
			text := fmt.Sprintf("=%060d", index)
			rows = append(rows, []reports.Cell{reports.Str(text), reports.Ratio(index, 8)})
			expected = append(expected, fmt.Sprint(text, "|", float64(index)/8))
		}
		data := writeTable(t, columns, rows)
		if !bytes.Equal(data, writeTable(t, columns, rows)) {
			t.Errorf("%d rows: two files differ", rowCount)
		}
		file := mustOpen(t, data)
		s, header, err := sheet.Parquet(file)
		if err != nil || !sheet.IsParquet(mustOpen(t, data)) || !slices.Equal(header, []string{"text", "number"}) {
			t.Fatalf("%d rows: header %q, error %v", rowCount, header, err)
		}
		var actual []string
		for row, err := range s.Rows {
			if err != nil {
				t.Fatal(err)
			}
			actual = append(actual, strings.Join(row.Cells, "|"))
		}
		if !slices.Equal(expected, actual) {
			t.Errorf("%d rows: the rows differ", rowCount)
		}
	}
}

func mustOpen(t *testing.T, data []byte) *input.File {
	file, err := input.NewFile("t.parquet", bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return file
}
