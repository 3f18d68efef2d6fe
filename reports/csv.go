package reports

import (
	"bufio"
	"encoding/csv"

	"github.com/xrel/xrel/internal/sheet"
)

func writeDelimited(w *bufio.Writer, t *Table, delimiter rune) {
	out := csv.NewWriter(w)
	out.Comma = delimiter
	defer out.Flush()
	record := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		record[i] = sheet.Guard(c.Heading())
	}
	if out.Write(record) != nil {
		return
	}
	for row := range t.Rows {
		for i, cell := range row {
			if record[i] = cell.String(); !cell.isNumber {
				record[i] = sheet.Guard(cell.text)
			}
		}
		if out.Write(record) != nil {
			return
		}
	}
}
