package docs

// This file splits delimited text into rows as it streams. Unlike the readers of the package
// sheet and of encoding/csv, it keeps each cell's white space and line ends, which offsets count.

import (
	"errors"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
)

// quoting says what a quote at the start of a cell means.
type quoting uint8

const (
	// noQuoting reads every quote as text.
	noQuoting quoting = iota
	// optionalQuoting unquotes a cell that is well-formed, and does not span rows.
	optionalQuoting
	// strictQuoting is that of RFC 4180.
	strictQuoting
)

// dialect is the syntax of a delimited file.
type dialect struct {
	delimiter, terminator byte
	quoting               quoting
}

var (
	errUnclosedQuote  = errors.New("a quote opens here and never closes")
	errTextAfterQuote = errors.New(`text follows a closing quote: inside a quoted cell, write " as ""`)
)

// splitRow appends the cells of the first row of text to cells. length is 0 if the row may
// continue after text, which isComplete excludes. After an error, length is that of one line.
func (d dialect) splitRow(cells []string, text string, isComplete bool) (_ []string, length int, err error) {
	lineEnd := -1
	for start := 0; ; {
		if lineEnd < start {
			if lineEnd = start + indexOrLength(text[start:], d.terminator); lineEnd == len(text) && !isComplete {
				return cells, 0, nil
			}
		}
		end := start + indexOrLength(text[start:lineEnd], d.delimiter)
		cell := text[start:end]
		if end == lineEnd {
			cell = strings.TrimSuffix(cell, "\r")
		}
		if d.quoting != noQuoting && strings.HasPrefix(strings.TrimLeft(cell, " "), `"`) {
			content, quotedLength, err := d.unquoteCell(text[start:])
			if start+quotedLength == len(text) && !isComplete {
				return cells, 0, nil
			}
			if err != nil && d.quoting == strictQuoting {
				return cells, min(indexOrLength(text, d.terminator)+1, len(text)), err
			}
			_, continuation, _ := strings.Cut(content, string(d.terminator))
			if err == nil && (d.quoting == strictQuoting || strings.IndexByte(continuation, d.delimiter) < 0) {
				cell, end = content, start+quotedLength
			}
		}
		cells = append(cells, cell)
		if end == len(text) || text[end] == d.terminator {
			return cells, min(end+1, len(text)), nil
		}
		start = end + 1
	}
}

func indexOrLength(text string, c byte) int {
	if index := strings.IndexByte(text, c); index >= 0 {
		return index
	}
	return len(text)
}

// unquoteCell returns the content of the quoted cell that text starts with, and the number of
// bytes that it read.
func (d dialect) unquoteCell(text string) (content string, length int, err error) {
	start := strings.IndexByte(text, '"') + 1
	for length = start; ; length++ {
		distance := strings.IndexByte(text[length:], '"')
		if distance < 0 {
			return "", len(text), errUnclosedQuote
		}
		if length += distance + 1; !strings.HasPrefix(text[length:], `"`) {
			break
		}
	}
	content = text[start : length-1]
	for length < len(text) && text[length] != d.terminator && (text[length] == ' ' || text[length] == '\r') {
		length++
	}
	if length < len(text) && text[length] != d.delimiter && text[length] != d.terminator {
		return "", length, errTextAfterQuote
	}
	return strings.ReplaceAll(content, `""`, `"`), length, nil
}

// sample is the start of a delimited file.
type sample struct {
	text string
	// isComplete says that text is the whole file.
	isComplete bool
}

// splitSample returns the first rows that are neither blank nor malformed. A row's Line is its
// index among all rows.
func (d dialect) splitSample(s sample) (rows []sheet.Row, isWellFormed bool) {
	isWellFormed = true
	for index, text := 0, s.text; text != "" && len(rows) < schema.SampleRowCount; index++ {
		cells, length, err := d.splitRow(nil, text, s.isComplete)
		if length == 0 {
			break
		}
		if text = text[length:]; err != nil {
			isWellFormed = false
		} else if !isBlankRow(cells) {
			rows = append(rows, sheet.Row{Line: index, Cells: cells})
		}
	}
	return rows, isWellFormed
}

func isBlankRow(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) })
}

// countRegularRows returns the number of rows that have the most common width above 1.
func countRegularRows(rows []sheet.Row) (count int) {
	countByWidth := map[int]int{}
	for _, row := range rows {
		if width := len(row.Cells); width > 1 {
			countByWidth[width]++
			count = max(count, countByWidth[width])
		}
	}
	return count
}

// detectDialect returns the dialect under which the sample has a header or, failing that, the
// most rows of one width. Only the tab separates the cells of a headerless .tsv file.
func detectDialect(s sample, extension string, columns []Column) dialect {
	terminator := byte('\n')
	if !strings.Contains(s.text, "\n") && strings.Contains(s.text, "\r") {
		terminator = '\r'
	}
	var best dialect
	bestCount := -1
	for _, delimiter := range []byte("\t,;|") {
		d := dialect{delimiter, terminator, strictQuoting}
		if delimiter == '\t' {
			d.quoting = detectTSVQuoting(s, d, columns)
		}
		rows, _ := d.splitSample(s)
		if findHeader(rows, columns) >= 0 {
			return d
		}
		count := countRegularRows(rows)
		isTabEvident := best.delimiter == '\t' && bestCount > 0 && extension != ".csv"
		if count > bestCount && !isTabEvident {
			best, bestCount = d, count
		}
	}
	return best
}

// detectTSVQuoting tells the TSV of Python's csv module from MS MARCO's, where a quote is text.
// A file is quoted if its sample is valid RFC 4180 and needs to be: a cell holds a doubled quote,
// a tab or a line end.
func detectTSVQuoting(s sample, d dialect, columns []Column) quoting {
	quotedRows, isWellFormed := d.splitSample(s)
	d.quoting = noQuoting
	literalRows, _ := d.splitSample(s)
	if !isWellFormed {
		return noQuoting
	}
	quotedIrregularCount := len(quotedRows) - countRegularRows(quotedRows)
	if quotedIrregularCount < len(literalRows)-countRegularRows(literalRows) {
		return strictQuoting
	}
	hasDoubledQuote := false
	for _, row := range literalRows {
		for _, cell := range row.Cells {
			if !strings.Contains(cell, `"`) {
				continue
			}
			content, _, err := d.unquoteCell(cell)
			if err != nil || cell[0] != '"' {
				return noQuoting
			}
			hasDoubledQuote = hasDoubledQuote || strings.Contains(content, `"`)
		}
	}
	if hasDoubledQuote {
		return strictQuoting
	}
	if findHeader(quotedRows, columns) >= 0 {
		return optionalQuoting
	}
	return noQuoting
}
