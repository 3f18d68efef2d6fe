package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

const (
	// A column may hold grades if it has at most maxLabelCount values of at most maxLabelBytes.
	maxLabelCount = 12
	maxLabelBytes = 40
)

// quoteTable is a table with a column of quotes.
type quoteTable struct {
	schema.Table
	sheet      *sheet.Sheet
	headerLine int // 0 for JSON
	quoteIndex int
}

func getQuoteSchema() schema.Schema {
	return schema.Schema{Name: "judgments", Fields: []schema.Field{schema.Topic, schema.Document, schema.Assessor, schema.Role, schema.Grade}}
}

func isQuoteHeader(header string) bool {
	switch strings.TrimSuffix(words.Key(header), "s") {
	case "quote", "quotation", "quotedtext", "supportingquote", "excerpt", "evidence", "evidencetext", "highlight", "highlightedtext":
		return true
	}
	return false
}

// hasExcerptOffsets recognises chunking_evaluation's list of excerpts, under any header.
func hasExcerptOffsets(cell string) bool {
	return isJSONList(cell) && strings.Contains(cell, `"start_index"`) && strings.Contains(cell, `"content"`)
}

func isJSONList(cell string) bool {
	rest, isList := strings.CutPrefix(cell, "[")
	rest = strings.TrimSpace(rest)
	return isList && (rest == "]" || strings.HasSuffix(rest, "]") && rest[0] == '"' || strings.HasPrefix(rest, "{"))
}

// findQuoteIndex returns the column of quotes, or -1.
func findQuoteIndex(header []string, rows []sheet.Row) int {
	for _, row := range rows {
		if index := slices.IndexFunc(row.Cells, hasExcerptOffsets); index >= 0 && index < len(header) {
			return index
		}
	}
	return slices.IndexFunc(header, isQuoteHeader)
}

// findQuoteTable returns nil unless one of the first rows of s is a header with a column of quotes.
func findQuoteTable(s *sheet.Sheet, rows []sheet.Row) *quoteTable {
	if !slices.ContainsFunc(rows, func(row sheet.Row) bool {
		return slices.ContainsFunc(row.Cells, func(cell string) bool {
			return len(cell) <= maxLabelBytes && isQuoteHeader(cell) || hasExcerptOffsets(cell)
		})
	}) {
		return nil
	}
	for index, row := range rows[:min(len(rows), maxTitleRows)] {
		header := row.Cells[:extent(row)]
		if row.Filled() < 2 || !slices.ContainsFunc(header, getQuoteSchema().IsKnownHeader) {
			continue
		}
		if s.Delimiter == sheet.Spaces && len(header) != usualWidth(rows) {
			continue
		}
		if quoteIndex := findQuoteIndex(header, rows[index+1:]); quoteIndex >= 0 {
			return &quoteTable{Header: header, Rows: rows[index+1:], sheet: s, headerLine: row.Line, quoteIndex: quoteIndex}
		}
		if binding := getQuoteSchema().Propose(schema.Table{Header: header}, nil); binding.Has(schema.Document) {
			return nil
		}
	}
	return nil
}

// findJSONQuoteTable views JSON records as rows, under the keys of the first records.
func findJSONQuoteTable(p *probe) *quoteTable {
	var header []string
	indexByKey := map[string]int{}
	for _, record := range p.getFirstRecords() {
		for key := range record.Members() {
			if _, ok := indexByKey[key]; !ok {
				indexByKey[key], header = len(header), append(header, key)
			}
			if len(header) > sampleRows {
				return nil
			}
		}
	}
	convertRecord := func(record jsontree.Value) sheet.Row {
		row := sheet.Row{Line: record.Line(), Cells: make([]string, len(header))}
		for key, value := range record.Members() {
			if index, ok := indexByKey[key]; ok {
				row.Cells[index] = value.TrimmedText()
			}
		}
		return row
	}
	t := &quoteTable{Header: header}
	for _, record := range p.getFirstRecords() {
		t.Rows = append(t.Rows, convertRecord(record))
	}
	if t.quoteIndex = findQuoteIndex(header, t.Rows); t.quoteIndex < 0 {
		return nil
	}
	t.sheet = &sheet.Sheet{Name: p.name, Rows: func(yield func(sheet.Row, error) bool) {
		for record, err := range p.readRecords() {
			if !yield(convertRecord(record), err) {
				return
			}
		}
	}}
	return t
}

// listsOnlyQuotes reports whether the quotes are the judgments. In a table that also has
// grades or offsets, they are remarks.
func (t *quoteTable) listsOnlyQuotes() bool {
	if slices.ContainsFunc(t.Rows, func(row sheet.Row) bool { return strings.ContainsAny(row.Cell(t.quoteIndex), "0123456789") }) && t.isNumeric(t.quoteIndex) {
		return false
	}
	locations := schema.Schema{Fields: []schema.Field{schema.Path, schema.Offset, schema.Exhaustivity, schema.Specificity}}
	binding := getQuoteSchema().Propose(t.Table, nil)
	return !slices.ContainsFunc(t.Header, locations.IsKnownHeader) && !t.hasGrades(binding) && len(t.listGradeCandidates(binding)) < 2
}

// hasGrades reports whether binding has a grade column, other than free-text answers to the questions.
func (t *quoteTable) hasGrades(binding schema.Binding) bool {
	if !binding.Has(schema.Grade) {
		return false
	}
	index := binding.Index[schema.Grade]
	match, _ := getQuoteSchema().MatchHeader(t.GetName(index))
	return match.Tier < 2 || t.mayHoldGrades(index)
}

// listGradeCandidates returns the unbound columns whose values may be grades.
func (t *quoteTable) listGradeCandidates(binding schema.Binding) []int {
	return slices.DeleteFunc(binding.ListUnbound(len(t.Header)), func(index int) bool {
		return index == t.quoteIndex || getQuoteSchema().IsKnownHeader(t.GetName(index)) && !t.isNumeric(index) || t.IsRowCounter(index) && len(t.Rows) > 2 || !t.mayHoldGrades(index)
	})
}

func (t *quoteTable) isNumeric(index int) bool {
	return !slices.ContainsFunc(t.Rows, func(row sheet.Row) bool {
		_, isNumber := scales.Number(row.Cell(index))
		return !isNumber && !scales.IsMissing(row.Cell(index))
	})
}

// mayHoldGrades reports whether a column has numbers, known labels, or a few short values that repeat.
func (t *quoteTable) mayHoldGrades(index int) bool {
	distinct, filledCount, gradeCount := map[string]bool{}, 0, 0
	for _, row := range t.Rows {
		cell := row.Cell(index)
		if scales.IsMissing(cell) {
			continue
		}
		if len(cell) > maxLabelBytes {
			return false
		}
		_, isNumber := scales.ParseGradeValue(cell)
		_, isBinary := scales.Binary.Grade(cell)
		_, isINEX := scales.Five.Grade(cell)
		if isNumber || isBinary || isINEX {
			gradeCount++
		}
		distinct[cell] = true
		filledCount++
	}
	return filledCount > 0 && (gradeCount == filledCount || len(distinct) <= maxLabelCount && len(distinct) < filledCount)
}
