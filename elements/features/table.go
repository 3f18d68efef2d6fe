package features

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// table is the user's own numbers: a row has a key, and then a cell for each column.
type table struct {
	name string
	// columns has the headings after the key's, or their places from 2 if there are none.
	columns []string
	rows    []sheet.Row
	// invalidCells are the cells of a workbook that hold no data, and keyColumn is the
	// sheet's column that setRows moved to the front.
	invalidCells []sheet.CellError
	keyColumn    int
}

// table reads the file of a kind of feature, once.
func (x *Extractor) table(path, kind string) (*table, error) {
	if t, ok := x.tables[kind]; ok {
		return t, nil
	} else if path == "" {
		key := map[bool]string{true: kind, false: kind + "s"}[kind == "lexicon"]
		return nil, fmt.Errorf("the feature %s needs a table: put %s = \"FILE\" in the feature file", kind, key)
	}
	t := &table{name: input.Name(path)}
	rows, err := readRows(path, x.Encoding, kind == "lexicon", t.recordInvalidCell)
	if err != nil {
		return nil, err
	}
	if err := t.setRows(rows, keyNames(kind)); err != nil {
		return nil, err
	}
	x.tables[kind] = t
	return t, nil
}

// recordInvalidCell reads the cell as a number, so that its column counts as one of numbers.
// checkInvalidCells keeps that number from being used.
func (t *table) recordInvalidCell(_ sheet.Row, cell sheet.CellError) (string, error) {
	t.invalidCells = append(t.invalidCells, cell)
	return "0", nil
}

// checkInvalidCells fails if a key, or a cell at the index in t.rows, holds no data.
func (t *table) checkInvalidCells(index int) error {
	column := index
	if index <= t.keyColumn {
		column--
	}
	for _, cell := range t.invalidCells {
		if cell.Line >= t.rows[0].Line && (cell.Column == column || cell.Column == t.keyColumn) {
			return &input.Error{File: t.name, Line: cell.Line, Err: &cell}
		}
	}
	return nil
}

func keyNames(kind string) []string {
	return strings.Fields(map[string]string{
		"document-value": "document doc docid docno documentid id", "topic-value": "topic topicid qid queryid id", "lexicon": "word words term",
	}[kind])
}

func readRows(path, encoding string, isLexicon bool, handle sheet.InvalidCellHandler) ([]sheet.Row, error) {
	if !isLexicon || input.Ext(path) == ".xlsx" {
		rows, err := sheet.ReadFileWithHandler(path, encoding, handle)
		if isLexicon {
			weighEqually(rows)
		}
		return rows, err
	}
	text, err := input.ReadText(path, encoding, nil)
	if err != nil {
		return nil, err
	}
	// Published lists of words open with comments.
	text = regexp.MustCompile(`(?m)^[#;].*$`).ReplaceAllString(text, "")
	rows, err := sheet.Delimited(input.Name(path), text, 0).Head(-1)
	weighEqually(rows)
	return rows, err
}

// weighEqually gives the weight 1 to each word of a list that has no numbers.
func weighEqually(rows []sheet.Row) {
	if !slices.ContainsFunc(rows, hasNumber) {
		for i, row := range rows {
			rows[i].Cells = []string{strings.Join(row.Cells, " "), "1"}
		}
	}
}

func number(cell string) (float64, bool) {
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil && value-value == 0
}

func hasNumber(row sheet.Row) bool {
	return row.Filled() > 1 && slices.ContainsFunc(row.Cells, func(cell string) bool { _, ok := number(cell); return ok })
}

// setRows passes over a title, and takes a first row without numbers as the header.
func (t *table) setRows(rows []sheet.Row, keyNames []string) error {
	first := slices.IndexFunc(rows, hasNumber)
	if first < 0 {
		return input.Errorf(t.name, 0, "there are no numbers: a row needs an id, and then its values with a point for decimals")
	}
	start := slices.IndexFunc(rows[:first+1], func(row sheet.Row) bool { return row.Filled() >= rows[first].Filled() })
	if rows = rows[start:]; start == first {
		rows = append([]sheet.Row{{}}, rows...)
	}
	// The keys are in the column that is named for them, or else in the first.
	key := slices.IndexFunc(rows[0].Cells, func(name string) bool { return slices.Contains(keyNames, words.Key(name)) })
	if key < 0 {
		key = slices.IndexFunc(rows[1].Cells, func(cell string) bool { return cell != "" })
	}
	width := 0
	for i, row := range rows {
		if key > 0 && key < len(row.Cells) {
			rows[i].Cells = slices.Concat(row.Cells[key:key+1], row.Cells[:key], row.Cells[key+1:])
		}
		if i < 2 {
			width = max(width, len(row.Cells))
		}
	}
	header := rows[0]
	t.rows, t.keyColumn = rows[1:], key
	for at := 1; at < width; at++ {
		// A spelling has no room for these.
		name := strings.Join(strings.FieldsFunc(header.Cell(at), func(r rune) bool { return strings.ContainsRune(` (),="'`, r) }), "-")
		t.columns = append(t.columns, cmp.Or(name, strconv.Itoa(at+1)))
	}
	return nil
}

// numeric returns the columns that hold a number.
func (t *table) numeric() (columns []int) {
	for at := range t.columns {
		if slices.ContainsFunc(t.rows, func(row sheet.Row) bool { _, ok := number(row.Cell(at + 1)); return ok }) {
			columns = append(columns, at)
		}
	}
	return columns
}

// values returns a column by key. Its name may be left out if it is the only one of numbers.
// Empty cells are left out.
func (t *table) values(name string) (map[string]float64, error) {
	at := slices.IndexFunc(t.columns, func(column string) bool { return words.Key(column) == words.Key(name) })
	if numeric := t.numeric(); name == "" && len(numeric) == 1 {
		at = numeric[0]
	} else if name == "" && len(t.columns) == 1 {
		at = 0
	} else if at < 0 {
		return nil, fmt.Errorf("choose one of the columns of %s, as in (column=%s): it has %s", t.name, t.columns[0], words.List(t.columns))
	}
	if err := t.checkInvalidCells(at + 1); err != nil {
		return nil, err
	}
	values := make(map[string]float64, len(t.rows))
	for _, row := range t.rows {
		key, cell := row.Cell(0), row.Cell(at+1)
		value, ok := number(cell)
		if row.Filled() > len(t.columns)+1 {
			return nil, input.Errorf(t.name, row.Line, "the row has more cells than the first: write numbers with a point for decimals")
		} else if cell == "" {
			continue
		} else if !ok {
			return nil, input.Errorf(t.name, row.Line, "%s is not a number: write it as 1234.5, or leave the cell empty", words.Quote(cell))
		} else if earlier, twice := values[key]; twice && earlier != value {
			return nil, input.Errorf(t.name, row.Line, "%s has another value on an earlier line: keep one", words.Quote(key))
		}
		values[key] = value
	}
	return values, nil
}
