package sheet

import "github.com/xrel/xrel/internal/input"

// ReadFile returns all the rows of a small table: a delimited file, or the first
// sheet of a workbook.
func ReadFile(path, encoding string) ([]Row, error) {
	return ReadFileWithHandler(path, encoding, RejectInvalidCell)
}

// ReadFileWithHandler is [ReadFile] with a handler for the cells that hold no data.
func ReadFileWithHandler(path, encoding string, handle InvalidCellHandler) ([]Row, error) {
	file, err := input.Open(path, nil)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if !IsWorkbook(file) {
		text, err := file.Text(encoding)
		if err != nil {
			return nil, err
		}
		return Delimited(file.Name, text, 0).Head(-1)
	}
	return readFirstSheet(file, func(s *Sheet) *Sheet { return s.WithInvalidCellHandler(handle) })
}

// FirstSheet returns all the rows of the first sheet of a workbook.
func FirstSheet(file *input.File) ([]Row, error) {
	return readFirstSheet(file, func(s *Sheet) *Sheet { return s })
}

// ReadUsedColumns is [FirstSheet] for a table whose columns are found by their headers;
// see [Sheet.SkipUnusedColumns].
func ReadUsedColumns(file *input.File, isUsed func(header string) bool) ([]Row, error) {
	return readFirstSheet(file, func(s *Sheet) *Sheet { return s.SkipUnusedColumns(isUsed) })
}

func readFirstSheet(file *input.File, makeView func(*Sheet) *Sheet) ([]Row, error) {
	book, err := OpenWorkbook(file)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	return makeView(book.Sheets[0]).Head(-1)
}
