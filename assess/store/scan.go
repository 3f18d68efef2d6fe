package store

import (
	"fmt"
	"hash/crc32"
)

// scannedColumnCounts has the number of columns of each b-tree that is read with a btreeCursor.
// These grow with the judgments. Their records have the columns in the order of schema.sql.
var scannedColumnCounts = map[string]int{"sheets": 8, "judgments": 13, "history": 11, sheetIndexName: 4}

// sheetIndexName is the index of sheets by topic, document and person. Its last column is the id.
const sheetIndexName = "sqlite_autoindex_sheets_1"

// openBTree returns a cursor on a key of scannedColumnCounts. SQLite supplies the pages, so the
// cursor sees what a query of tx would see. tx must not change the table while the cursor is in use.
func (tx *Tx) openBTree(name string) *btreeCursor {
	readPage := func(pageNumber uint32) (data string) {
		tx.row("SELECT CAST(data AS TEXT) FROM sqlite_dbpage WHERE pgno = ?", int64(pageNumber)).into(&data)
		return data
	}
	var rootPageNumber, pageCount int
	tx.row("SELECT rootpage FROM sqlite_schema WHERE name = ?", name).into(&rootPageNumber)
	tx.row("PRAGMA page_count").into(&pageCount)
	const reservedSizeOffset = 20
	firstPage := readPage(1)
	return newBTreeCursor(func(pageNumber uint32) string {
		data := readPage(pageNumber)
		if data == "" || len(data) != len(firstPage) {
			return ""
		}
		return data[:len(data)-int(firstPage[reservedSizeOffset])]
	}, pageCount, uint32(rootPageNumber), scannedColumnCounts[name])
}

// rowScanner reads a large table in the order of its primary key, and computes its checksum.
type rowScanner struct {
	tx     *Tx
	name   string
	cursor *btreeCursor
	// hashedIndexes are the columns of the checksum, in order.
	hashedIndexes []int
	buffer        []byte
	// rowCRC is that of the current row, which sum includes.
	rowCRC uint32
	sum    checksum
}

func (tx *Tx) newScanner(name string, hashedIndexes []int) *rowScanner {
	return &rowScanner{tx: tx, name: name, cursor: tx.openBTree(name), hashedIndexes: hashedIndexes}
}

// scanRange returns a scanner whose checksum is that of c.
func (tx *Tx) scanRange(c *columnRange) *rowScanner {
	hashedIndexes := make([]int, c.countColumns())
	for index := range hashedIndexes {
		hashedIndexes[index] = c.firstIndex + index
	}
	return tx.newScanner(c.table, hashedIndexes)
}

// scanNext reads the next row, and stores its first columns in targets. It returns false at the
// end of the table, and once the transaction has failed.
func (s *rowScanner) scanNext(targets ...any) bool {
	if s.tx.err != nil || !s.cursor.readNext() {
		if s.cursor.err != nil {
			s.tx.reportDamage(fmt.Sprintf("%v in %s", s.cursor.err, s.name))
		}
		return false
	}
	buffer := s.buffer[:0]
	for _, index := range s.hashedIndexes {
		switch value := &s.cursor.values[index]; value.valueType {
		case integerType:
			buffer = appendInteger(buffer, value.integer)
		case textType:
			buffer = appendText(buffer, value.text)
		default:
			buffer = appendValue(buffer, nil)
		}
	}
	s.buffer, s.rowCRC = buffer, crc32.Checksum(buffer, crcTable)
	s.sum.addCRC(1, s.rowCRC)
	for index, target := range targets {
		if !s.cursor.values[index].copyTo(target) {
			s.tx.reportDamage(fmt.Sprintf("column %d of %s has a value of another type", index+1, s.name))
			return false
		}
	}
	return true
}

// finishChecksum scans the remaining rows, and returns the checksum of all rows.
func (s *rowScanner) finishChecksum() checksum {
	for s.scanNext() {
	}
	return s.sum
}

// copyTo reports whether the type of v is that of target. A *sqlValue accepts every type.
func (v *sqlValue) copyTo(target any) bool {
	switch target := target.(type) {
	case *string:
		*target = v.text
		return v.valueType == textType
	case *int:
		*target = int(v.integer)
	case *int64:
		*target = v.integer
	case *uint8:
		*target = uint8(v.integer)
		return v.valueType == integerType && v.integer == int64(*target)
	case *sqlValue:
		*target = *v
		return true
	}
	return v.valueType == integerType
}
