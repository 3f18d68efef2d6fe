package sheet

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// The limits of a Parquet file.
const (
	maxParquetColumns    = maxColumns
	maxParquetDepth      = 64
	maxParquetPageBytes  = 512 << 20
	maxParquetPageValues = 1 << 26
	// maxParquetExpansion is the most decoded bytes for each byte of a file, where that is
	// more than [input.MaxBytes].
	maxParquetExpansion = 100
	// parquetValueBytes is what a value counts toward that limit besides its text.
	parquetValueBytes = 4
)

// parquetLimitError reports a file that may be valid, but exceeds a limit.
type parquetLimitError string

func (e parquetLimitError) Error() string {
	return "the Parquet file exceeds the limit of " + string(e)
}

var errDecodedSize = parquetLimitError(fmt.Sprintf("1 GiB of decoded data, or %d times its size if that is more", maxParquetExpansion))

func getDecodedSizeLimit(file *parquet.File) int64 {
	return max(input.MaxBytes, maxParquetExpansion*file.Size())
}

// checkParquetLimits reads the header of every page, because the decoder allocates what a header
// declares, and the totals in the footer need not agree with the headers.
func checkParquetLimits(file *parquet.File) error {
	leafCount := 0
	for leaf := range getLeaves(file.Root()) {
		if leafCount++; leafCount > maxParquetColumns {
			return parquetLimitError(words.Count(maxParquetColumns, "column"))
		}
		if leaf.Depth() > maxParquetDepth {
			return parquetLimitError(words.Count(maxParquetDepth, "level") + " of nesting")
		}
	}
	scanner := pageScanner{file: file, buffer: bufio.NewReaderSize(nil, 512)}
	rowCount := int64(0)
	for _, rowGroup := range file.Metadata().RowGroups {
		if rowGroup.NumRows < 0 || rowGroup.NumRows > getDecodedSizeLimit(file) {
			return fmt.Errorf("a row group declares %d rows", rowGroup.NumRows)
		}
		rowCount += rowGroup.NumRows
		for index := range rowGroup.Columns {
			if err := scanner.scanChunk(&rowGroup.Columns[index].MetaData, rowGroup.NumRows); err != nil {
				return err
			}
		}
	}
	// Some old writers leave the footer's row count at 0.
	if file.NumRows() != 0 && rowCount != file.NumRows() || rowCount > scanner.decodedBytes/parquetValueBytes {
		return fmt.Errorf("the footer declares %d rows, which the row groups do not hold", file.NumRows())
	}
	return nil
}

// pageScanner adds up the sizes that page headers declare.
type pageScanner struct {
	file         *parquet.File
	buffer       *bufio.Reader
	storedBytes  int64
	decodedBytes int64
}

func (s *pageScanner) scanChunk(chunk *format.ColumnMetaData, rowCount int64) error {
	if chunk.NumValues == 0 && rowCount == 0 {
		return nil
	}
	offset := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	if s.storedBytes += max(0, chunk.TotalCompressedSize); s.storedBytes > s.file.Size() {
		return fmt.Errorf("the column chunks are larger than the file's %d bytes", s.file.Size())
	}
	for end := offset + chunk.TotalCompressedSize; offset < end; {
		section := io.NewSectionReader(s.file, offset, end-offset)
		s.buffer.Reset(section)
		var header format.PageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(s.buffer)).Decode(&header); err != nil {
			return fmt.Errorf("page header at byte %d: %w", offset, err)
		}
		bytesRead, _ := section.Seek(0, io.SeekCurrent)
		offset += bytesRead - int64(s.buffer.Buffered()) + int64(header.CompressedPageSize)
		if header.CompressedPageSize < 0 || offset > end {
			return fmt.Errorf("a page of %d bytes does not fit its column chunk", header.CompressedPageSize)
		}
		if err := s.addPage(&header); err != nil {
			return err
		}
	}
	return nil
}

func (s *pageScanner) addPage(header *format.PageHeader) error {
	valueCount := max(0, header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues)
	s.decodedBytes += int64(max(0, header.UncompressedPageSize)) + parquetValueBytes*int64(valueCount)
	switch {
	case header.UncompressedPageSize > maxParquetPageBytes:
		return parquetLimitError(fmt.Sprintf("%d MiB in a page", maxParquetPageBytes>>20))
	case valueCount > maxParquetPageValues:
		return parquetLimitError(words.Count(maxParquetPageValues, "value") + " in a page")
	case s.decodedBytes > getDecodedSizeLimit(s.file):
		return errDecodedSize
	}
	return nil
}
