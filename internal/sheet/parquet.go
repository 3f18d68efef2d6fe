package sheet

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/xrel/xrel/internal/input"
)

// parquetBatchCells is the number of cells that are decoded at a time.
const parquetBatchCells = 1 << 13

// maxParquetRowHint limits what a small file can make a caller allocate in advance.
const maxParquetRowHint = 1 << 24

// IsParquet reports whether the file starts with Parquet's signature, plain or encrypted.
// The signature is followed by binary metadata, which tells it from text that starts with PAR1.
func IsParquet(file *input.File) bool {
	if file.HasPrefix("PAR1") {
		head := file.Head(5)
		return len(head) == 5 && head[4] < ' ' && !slices.Contains([]byte("\t\r\n"), head[4])
	}
	return file.HasPrefix("PARE") && slices.Contains(file.Head(8), 0)
}

// Parquet returns the rows of a Parquet file, and its column names as the header.
// A row's Line is its number, from 1. The file must stay open while rows are read.
//
// Nulls and NaN are empty cells, and a float that is a whole number has no fraction. The
// fields of a struct are columns with dotted names. Lists and maps are JSON text. pandas'
// index comes first, with an empty name if it has none, as in the CSV that pandas writes.
// The partitions of a part file (see [input.FindDataset]) come last.
func Parquet(file *input.File) (s *Sheet, header []string, err error) {
	return openParquet(file, trim)
}

// ParquetVerbatim is [Parquet], but it keeps the white space around text, so that offsets
// into a cell are offsets into the stored value.
func ParquetVerbatim(file *input.File) (s *Sheet, header []string, err error) {
	return openParquet(file, func(text string) string { return text })
}

// parquetTable is an open Parquet file.
type parquetTable struct {
	name    string
	file    *parquet.File
	columns []parquetColumn
	// normalize is applied to the text of each cell.
	normalize func(string) string
}

func openParquet(file *input.File, normalize func(string) string) (*Sheet, []string, error) {
	if file.HasPrefix("PARE") {
		return nil, nil, input.Errorf(file.Name, 0, "the Parquet file is encrypted: write it again without encryption")
	}
	if !file.HasPrefix("PAR1") {
		return nil, nil, input.Errorf(file.Name, 0, "it is not a Parquet file: it does not start with PAR1")
	}
	data, err := file.ReaderAt()
	if err != nil {
		return nil, nil, err
	}
	table := &parquetTable{name: file.Name, normalize: normalize}
	if err := catchPanic(func() error { return table.readMetadata(data) }); err != nil {
		return nil, nil, table.wrapError(0, err)
	}
	header := make([]string, len(table.columns))
	for index, column := range table.columns {
		header[index] = trim(column.name)
	}
	return &Sheet{Name: file.Name, Rows: table.yieldRows, RowCount: int(min(table.file.NumRows(), maxParquetRowHint))}, header, nil
}

func (t *parquetTable) readMetadata(data *io.SectionReader) (err error) {
	t.file, err = parquet.OpenFile(data, data.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10))
	if err != nil {
		return err
	}
	if err := checkParquetLimits(t.file); err != nil {
		return err
	}
	t.columns = listParquetColumns(t.file, t.name)
	return nil
}

// catchPanic returns a panic of the decoder as an error.
func catchPanic(decode func() error) (err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case error:
			err = value
		default:
			err = fmt.Errorf("%v", value)
		}
	}()
	return decode()
}

func (t *parquetTable) wrapError(line int, err error) error {
	if _, isLimit := errors.AsType[parquetLimitError](err); isLimit {
		return &input.Error{File: t.name, Line: line, Err: err}
	}
	return input.Errorf(t.name, line, "the Parquet file is damaged or incomplete: %v", err)
}

// yieldRows decodes batches of rows on another goroutine while the caller consumes them.
func (t *parquetTable) yieldRows(yield func(Row, error) bool) {
	batches, done := make(chan []string), make(chan struct{})
	var decodeErr error
	go func() {
		defer close(batches)
		decodeErr = catchPanic(func() error { return t.decodeBatches(batches, done) })
	}()
	defer func() {
		close(done)
		for range batches { // The caller may close the file once the decoder has stopped.
		}
	}()
	line := 0
	for batch := range batches {
		for cells := range slices.Chunk(batch, len(t.columns)) {
			line++
			isBlank := !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
			if !isBlank && !yield(Row{Line: line, Cells: cells}, nil) {
				return
			}
		}
	}
	if decodeErr != nil {
		yield(Row{}, t.wrapError(0, decodeErr))
	}
}

// decodeBatches sends the cells of consecutive rows until done is closed. batches must be
// unbuffered: a buffer is reused once the next one has been received.
func (t *parquetTable) decodeBatches(batches chan<- []string, done <-chan struct{}) error {
	width := len(t.columns)
	if width == 0 {
		return nil
	}
	batchRows := max(1, parquetBatchCells/width)
	buffer, otherBuffer := make([]string, batchRows*width), make([]string, batchRows*width)
	decoder := &parquetDecoder{normalize: t.normalize, remainingBytes: getDecodedSizeLimit(t.file)}
	defer decoder.closeLeaves()
	firstRow := int64(0)
	for _, rowGroup := range t.file.RowGroups() {
		decoder.openLeaves(rowGroup, t.file.Root())
		for remainingRows := rowGroup.NumRows(); remainingRows > 0; {
			rowCount := min(remainingRows, int64(batchRows))
			batch := buffer[:int(rowCount)*width]
			for index, column := range t.columns {
				if err := decoder.fillColumn(column, firstRow, batch[index:], width); err != nil {
					return err
				}
			}
			select {
			case batches <- batch:
			case <-done:
				return nil
			}
			buffer, otherBuffer = otherBuffer, buffer
			firstRow, remainingRows = firstRow+rowCount, remainingRows-rowCount
		}
		if err := decoder.checkLeavesConsumed(); err != nil {
			return err
		}
	}
	return nil
}
