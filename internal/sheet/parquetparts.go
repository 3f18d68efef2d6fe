package sheet

import (
	"slices"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// AppendParquetParts returns the rows of first, a sheet from [Parquet], followed by those of the
// part files at paths. Each must have the same header. Row numbers continue through the parts.
func AppendParquetParts(first *Sheet, header, paths []string) *Sheet {
	if len(paths) == 0 {
		return first
	}
	return &Sheet{Name: first.Name, Rows: func(yield func(Row, error) bool) {
		lineOffset := 0
		yieldPart := func(part *Sheet) bool {
			firstLine := lineOffset
			for row, err := range part.Rows {
				row.Line += firstLine
				if lineOffset = row.Line; !yield(row, err) || err != nil {
					return false
				}
			}
			return true
		}
		hasMore := yieldPart(first)
		for index := 0; hasMore && index < len(paths); index++ {
			err := readParquetPart(paths[index], header, func(part *Sheet) { hasMore = yieldPart(part) })
			if err != nil {
				yield(Row{}, err)
				return
			}
		}
	}}
}

func readParquetPart(path string, expectedHeader []string, read func(*Sheet)) error {
	file, err := input.Open(path, nil)
	if err != nil {
		return err
	}
	defer file.Close()
	part, header, err := Parquet(file)
	if err != nil {
		return err
	}
	if !slices.Equal(header, expectedHeader) {
		return input.Errorf(path, 0, "the part file has the columns %s, but the first part has %s", words.List(header), words.List(expectedHeader))
	}
	read(part)
	return nil
}
