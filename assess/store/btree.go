package store

import (
	"errors"
	"strings"
)

// errMalformedPage is the error for every violation of https://www.sqlite.org/fileformat2.html.
var errMalformedPage = errors.New("a page is malformed")

// Flags in the first byte of a b-tree page.
const (
	indexPageFlags = 0x02
	tablePageFlags = 0x05
	leafPageFlag   = 0x08
)

// btreeCursor reads the records of one SQLite b-tree in key order, without an allocation per row.
// A query costs several times as much per column.
type btreeCursor struct {
	// readPage returns the usable bytes of a page, at least 480, or "" if it does not exist.
	readPage func(pageNumber uint32) string
	// remainingPageCount ends a cycle of pages.
	remainingPageCount int
	// hasRowID is set for a table b-tree, whose first column must be its INTEGER PRIMARY KEY.
	hasRowID bool
	stack    []btreePage
	// values has the current record, which must have this many columns.
	values []sqlValue
	err    error
}

type btreePage struct {
	data   string
	isLeaf bool
	// nextStep counts the cells of a leaf. In an interior page, children and cells alternate.
	cellCount, nextStep int
}

type valueType uint8

const (
	nullType valueType = iota
	integerType
	textType
)

// sqlValue is a column of a record. Its text is a substring of the page.
type sqlValue struct {
	valueType valueType
	integer   int64
	text      string
}

func newBTreeCursor(readPage func(uint32) string, pageCount int, rootPageNumber uint32, columnCount int) *btreeCursor {
	c := &btreeCursor{readPage: readPage, remainingPageCount: pageCount, values: make([]sqlValue, columnCount)}
	c.pushPage(rootPageNumber)
	return c
}

// readNext moves to the next record. It returns false at the end, and after it has set c.err.
func (c *btreeCursor) readNext() bool {
	for c.err == nil && len(c.stack) > 0 {
		page := &c.stack[len(c.stack)-1]
		step := page.nextStep
		page.nextStep++
		switch {
		case page.isLeaf && step < page.cellCount:
			return c.decodeCell(page.getCell(step), len(page.data))
		case page.isLeaf || step > 2*page.cellCount:
			c.stack = c.stack[:len(c.stack)-1]
		case step == 2*page.cellCount:
			c.pushPage(decodePageNumber(page.data[8:]))
		case step%2 == 0:
			c.pushPage(decodePageNumber(page.getCell(step / 2)))
		case !c.hasRowID:
			// The previous step has read the 4 bytes of the child's page number.
			return c.decodeCell(page.getCell(step / 2)[4:], len(page.data))
		}
	}
	return false
}

// fetchPage returns "" and sets c.err if pageNumber is invalid. Page 1 is the schema's root.
func (c *btreeCursor) fetchPage(pageNumber uint32) (data string) {
	if c.remainingPageCount--; c.remainingPageCount >= 0 && pageNumber > 1 {
		data = c.readPage(pageNumber)
	}
	if data == "" {
		c.err = errMalformedPage
	}
	return data
}

func (c *btreeCursor) pushPage(pageNumber uint32) {
	data := c.fetchPage(pageNumber)
	if data == "" {
		return
	}
	flags := data[0] &^ leafPageFlag
	if len(c.stack) == 0 {
		c.hasRowID = flags == tablePageFlags
	}
	page := btreePage{data: data, isLeaf: data[0]&leafPageFlag != 0, cellCount: int(decodeUnsigned(data[3:5]))}
	hasValidFlags := c.hasRowID && flags == tablePageFlags || !c.hasRowID && flags == indexPageFlags
	if !hasValidFlags || page.getHeaderSize()+2*page.cellCount > len(data) {
		c.err = errMalformedPage
		return
	}
	c.stack = append(c.stack, page)
}

func (p *btreePage) getHeaderSize() int {
	if p.isLeaf {
		return 8
	}
	return 12
}

// getCell returns the page from the start of a cell, or "" if the cell's offset is out of range.
func (p *btreePage) getCell(index int) string {
	offset := decodeUnsigned(p.data[p.getHeaderSize()+2*index:][:2])
	return p.data[min(int(offset), len(p.data)):]
}

// decodeCell sets c.values from a cell without its child's page number.
func (c *btreeCursor) decodeCell(cell string, pageSize int) bool {
	payloadSize, cell := cutVarint(cell)
	var rowID uint64
	maxLocalSize := (pageSize-12)*64/255 - 23
	if c.hasRowID {
		rowID, cell = cutVarint(cell)
		maxLocalSize = pageSize - 35
	}
	if payloadSize > uint64(maxLocalSize) {
		cell = c.readOverflow(cell, payloadSize, pageSize, maxLocalSize)
	}
	if payloadSize > uint64(len(cell)) || !decodeRecord(cell[:payloadSize], c.values) {
		c.err = errMalformedPage
		return false
	}
	if c.hasRowID {
		c.values[0] = sqlValue{valueType: integerType, integer: int64(rowID)}
	}
	return true
}

// readOverflow joins the payload in cell with its overflow pages. After an error, the result is
// shorter than payloadSize.
func (c *btreeCursor) readOverflow(cell string, payloadSize uint64, pageSize, maxLocalSize int) string {
	minLocalSize := (pageSize-12)*32/255 - 23
	localSize := minLocalSize + int((payloadSize-uint64(minLocalSize))%uint64(pageSize-4))
	if localSize > maxLocalSize {
		localSize = minLocalSize
	}
	if localSize > len(cell) {
		return ""
	}
	var payload strings.Builder
	payload.WriteString(cell[:localSize])
	for link := cell[localSize:]; uint64(payload.Len()) < payloadSize; {
		if link = c.fetchPage(decodePageNumber(link)); link == "" {
			return ""
		}
		payload.WriteString(link[4:])
	}
	return payload.String()
}

// integerSizes has the size in bytes for each serial type from 0 to 6.
var integerSizes = [...]int{0, 1, 2, 3, 4, 6, 8}

// decodeRecord reports whether payload has exactly len(values) columns, none of them a real or a blob.
func decodeRecord(payload string, values []sqlValue) bool {
	headerSize, rest := cutVarint(payload)
	headerStart := len(payload) - len(rest)
	if headerSize > uint64(len(payload)) || int(headerSize) < headerStart {
		return false
	}
	header, body := payload[headerStart:headerSize], payload[headerSize:]
	for index := range values {
		if header == "" {
			return false
		}
		serialType := uint64(header[0])
		if serialType < 0x80 {
			header = header[1:]
		} else {
			serialType, header = cutVarint(header)
		}
		value := &values[index]
		switch {
		case serialType == 8 || serialType == 9:
			value.valueType, value.integer = integerType, int64(serialType-8)
		case serialType >= 13 && serialType%2 == 1 && (serialType-13)/2 <= uint64(len(body)):
			size := (serialType - 13) / 2
			value.valueType, value.text, body = textType, body[:size], body[size:]
		case serialType == 0:
			value.valueType = nullType
		case serialType <= 6 && integerSizes[serialType] <= len(body):
			size := integerSizes[serialType]
			signShift := 64 - 8*size
			value.valueType, value.integer, body = integerType, int64(decodeUnsigned(body[:size]))<<signShift>>signShift, body[size:]
		default:
			return false
		}
	}
	return header == "" && body == ""
}

// cutVarint decodes SQLite's big-endian varint. If data ends before it does, the value is the maximum.
func cutVarint(data string) (value uint64, rest string) {
	for index := range len(data) {
		if index == 8 {
			return value<<8 | uint64(data[8]), data[9:]
		}
		if value = value<<7 | uint64(data[index]&0x7f); data[index] < 0x80 {
			return value, data[index+1:]
		}
	}
	return 1<<64 - 1, ""
}

func decodeUnsigned(data string) (value uint64) {
	for index := range len(data) {
		value = value<<8 | uint64(data[index])
	}
	return value
}

// decodePageNumber returns 0, which is invalid, if data has fewer than 4 bytes.
func decodePageNumber(data string) uint32 {
	if len(data) < 4 {
		return 0
	}
	return uint32(decodeUnsigned(data[:4]))
}
