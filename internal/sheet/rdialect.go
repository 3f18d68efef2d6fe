package sheet

import (
	"slices"
	"strconv"
	"strings"
)

// quotedMark cannot occur in decoded text.
const quotedMark = "\x00"

// rDialect is how a table that R wrote differs from RFC 4180.
type rDialect struct {
	// isQuoted says that an unquoted NA is a missing value, since the text NA would be quoted.
	isQuoted bool
	// hasRowNames says that the header lacks a cell for the first column, as in write.table.
	hasRowNames bool
}

// detectRDialect returns the zero value for text that R did not write.
func detectRDialect(text string, delimiter Delimiter) rDialect {
	const sampleSize, sampleRowCount = 1 << 16, 200
	startsQuoted := strings.HasPrefix(text, `"`)
	sample := text[:min(len(text), sampleSize)]
	rows, _ := splitter{text: sample, delimiter: byte(delimiter), line: 1, marksQuoted: startsQuoted || delimiter != Spaces}.newSheet("").Head(sampleRowCount)
	if len(sample) < len(text) && len(rows) > 0 {
		rows = rows[:len(rows)-1] // it may be incomplete
	}
	if len(rows) < 2 {
		return rDialect{}
	}
	header, rows := rows[0].Cells, rows[1:]
	hasQuotedText, hasQuotedNA, hasBareText, hasBareNA := false, false, false, false
	hasExtraCell, isNumbered := true, len(rows) > 2 && delimiter != ',' // a decimal comma also adds a cell
	for i, row := range rows {
		for _, cell := range row.Cells {
			isQuoted := strings.HasPrefix(cell, quotedMark)
			hasQuotedText, hasQuotedNA = hasQuotedText || isQuoted, hasQuotedNA || cell == quotedMark+"NA"
			hasBareText, hasBareNA = hasBareText || !isQuoted && !isRLiteral(cell), hasBareNA || cell == "NA"
		}
		hasExtraCell = hasExtraCell && len(row.Cells) == len(header)+1 && row.Cells[len(header)] != ""
		isNumbered = isNumbered && row.Cells[0] == strconv.Itoa(i+1)
	}
	isHeaderQuoted := !slices.ContainsFunc(header, func(cell string) bool { return !strings.HasPrefix(cell, quotedMark) })
	quotesAllText := isHeaderQuoted && !hasBareText && (hasQuotedText || delimiter == Spaces)
	hasNames := !slices.ContainsFunc(header, isRLiteral)
	return rDialect{
		isQuoted:    quotesAllText || hasQuotedNA && hasBareNA && delimiter != Spaces,
		hasRowNames: hasExtraCell && (quotesAllText || isNumbered && hasNames),
	}
}

// isRLiteral reports whether R writes cell without quotes: a number, a date, a truth value or NA.
func isRLiteral(cell string) bool {
	return strings.Trim(cell, "0123456789+-.,:e ") == "" || slices.Contains([]string{"NA", "NaN", "Inf", "-Inf", "TRUE", "FALSE"}, cell)
}

func (d rDialect) newSheet(name, text string, delimiter Delimiter) *Sheet {
	source := splitter{text: text, delimiter: byte(delimiter), line: 1, marksQuoted: d.isQuoted}.newSheet(name)
	headerLine := 0
	if first, _ := source.Head(1); d.hasRowNames && len(first) > 0 {
		headerLine = first[0].Line
	}
	wrapYield := func(yield func(Row, error) bool) func(Row, error) bool {
		return func(row Row, err error) bool {
			if d.isQuoted {
				unmarkCells(row.Cells)
			}
			if err == nil && row.Line == headerLine {
				row.Cells = append([]string{""}, row.Cells...)
			}
			return err == nil && row.Filled() == 0 || yield(row, err)
		}
	}
	s := &Sheet{Name: name, Delimiter: delimiter, Rows: func(yield func(Row, error) bool) { source.Rows(wrapYield(yield)) }}
	if chunks := source.chunks; chunks != nil {
		s.chunks = &chunkSource{chunks.size, chunks.findEnd, func(start position, end int, isSpeculative bool, yield func(Row, error) bool) position {
			return chunks.readRange(start, end, isSpeculative, wrapYield(yield))
		}}
	}
	return s
}

// unmarkCells removes quotedMark, and empties the cells that hold an unquoted NA.
func unmarkCells(cells []string) {
	for i, cell := range cells {
		text, isQuoted := strings.CutPrefix(cell, quotedMark)
		if isQuoted && text != "" {
			text = unguard(text)
		} else if text == "NA" {
			text = ""
		}
		cells[i] = text
	}
}
