package formats

import (
	"slices"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// acceptsQuoteTable reports whether t, which may be nil, is to be read as [Quotes].
func (rd *reader) acceptsQuoteTable(t *quoteTable) bool {
	return t != nil && (rd.opts.Format == Quotes || !rd.describesGrades() && t.listsOnlyQuotes())
}

// findQuoteColumns returns the table of quotes in a sheet whose header is not one of its rows, or nil.
func (rd *reader) findQuoteColumns(s *sheet.Sheet, header []string, sample []sheet.Row) *quoteTable {
	sample = sample[:min(len(sample), probeCount)]
	t := &quoteTable{Header: header, Rows: sample, sheet: s, quoteIndex: findQuoteIndex(header, sample)}
	if t.quoteIndex < 0 || !rd.acceptsQuoteTable(t) {
		return nil
	}
	return t
}

// readQuoteWorkbook reads a workbook whose only judgments are a sheet of quotes.
// For any other workbook it returns false, and reads nothing.
func (rd *reader) readQuoteWorkbook(name string, book *sheet.Workbook, sheets []*sheet.Sheet) (isRead bool, err error) {
	var tables []*quoteTable
	var otherSheets []*sheet.Sheet
	for _, s := range sheets {
		rows, _ := s.WithInvalidCellHandler(sheet.SkipInvalidCell).Head(probeCount) // the reader reports the error
		if t := findQuoteTable(s, rows); rd.acceptsQuoteTable(t) {
			tables = append(tables, t)
		} else if len(rows) > 0 {
			otherSheets = append(otherSheets, s)
		}
	}
	holdsJudgments := func(s *sheet.Sheet) bool {
		_, err := rd.planSheet(s)
		return err == nil
	}
	if len(tables) == 0 || rd.opts.Format != Quotes && slices.ContainsFunc(otherSheets, holdsJudgments) {
		return false, nil
	}
	if len(tables) > 1 {
		return true, &input.Error{File: name, Err: ErrUnreadableSheet.Errorf("the sheets %s and %s both hold quotes, and may be assessors, topics or parts of one table", words.Quote(tables[0].sheet.Tab), words.Quote(tables[1].sheet.Tab))}
	}
	if rd.opts.Sheet == "" {
		otherSheets = append(otherSheets, book.HiddenSheets...)
	}
	var tabs []string
	for _, s := range otherSheets {
		tabs = append(tabs, s.Tab)
	}
	if len(tabs) > 0 {
		rd.b.Warn(diag.Excluded, "Sheets of %s that are hidden or hold no quotes were not read: %s.", name, words.List(tabs))
	}
	return true, rd.readQuoteTable(tables[0])
}
