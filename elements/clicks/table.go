package clicks

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
)

// readTable reads a row for each result. header is nil if it is a row of s.
func readTable(s *sheet.Sheet, header []string, columns []Column) ([]Search, error) {
	s = s.SkipUnusedColumns(func(name string) bool { return len(columns) > 0 || logSchema.IsKnownHeader(name) })
	binding, headerLine, err := resolveColumns(s, header, columns)
	if err != nil {
		return nil, err
	}
	t := newTableReader(&binding)
	type opening struct {
		Row
		line int
	}
	var b Builder
	var openings []opening
	for cells, err := range s.Rows {
		if err != nil {
			return nil, err
		}
		if cells.Line <= headerLine {
			continue
		}
		row, err := t.read(cells)
		if err == nil && row.IsOpened {
			openings = append(openings, opening{row, cells.Line})
		} else if err == nil {
			err = b.Add(row)
		}
		if err != nil {
			return nil, input.Errorf(s.Name, cells.Line, "%w", err)
		}
	}
	for _, o := range openings {
		if err := b.Add(o.Row); err != nil {
			return nil, input.Errorf(s.Name, o.line, "%w", err)
		}
	}
	return b.Log(), nil
}

type tableReader struct {
	// The index of each column, or -1.
	search, visit, user, query, rank, document, path, clicks, label, openedFrom int
	// Without a column for the search, the next starts when a query has a rank or an item
	// again. Without one for the rank, the rows are in order.
	current map[[4]string]*sighting
}

func newTableReader(binding *schema.Binding) *tableReader {
	index := &binding.Index
	return &tableReader{
		search: index[schema.Search], visit: index[schema.Session], user: index[schema.User], query: index[schema.Query],
		rank: index[schema.Rank], document: index[schema.Document], path: index[schema.Path],
		clicks: index[schema.Clicks], label: index[schema.Grade], openedFrom: index[schema.OpenedFrom],
	}
}

type sighting struct {
	number int
	ranks  []int
	items  []elements.Item
}

func (t *tableReader) read(cells sheet.Row) (row Row, err error) {
	row = Row{Search: cells.Cell(t.search), User: cells.Cell(t.user), Visit: cells.Cell(t.visit), Query: strings.Join(strings.Fields(cells.Cell(t.query)), " ")}
	row.Document, row.IsOpened = cells.Cell(t.document), cells.Cell(t.openedFrom) != ""
	if row.Path, err = elements.ParsePath(cells.Cell(t.path)); err != nil {
		return row, err
	} else if err = row.read(cells.Cell(t.clicks), cells.Cell(t.label)); err != nil {
		return row, err
	} else if row.Query == "" || row.Document == "" && (row.Clicked || cells.Cell(t.rank) != "") {
		return row, errors.New("the row needs a query and a document: fill them in on every row")
	} else if row.Document != "" && (t.rank >= 0 || row.IsOpened) {
		if row.Rank, err = readCount(cmp.Or(cells.Cell(t.openedFrom), cells.Cell(t.rank)), "rank"); err != nil {
			return row, err
		}
	}
	if t.search >= 0 && t.rank >= 0 {
		return row, nil
	}
	key := [4]string{row.User, row.Visit, row.Search, row.Query}
	if t.current == nil {
		t.current = map[[4]string]*sighting{}
	}
	s := cmp.Or(t.current[key], &sighting{})
	if t.current[key] = s; !row.IsOpened {
		if t.search < 0 && (t.rank >= 0 && slices.Contains(s.ranks, row.Rank) || slices.Contains(s.items, row.Item)) {
			*s = sighting{number: s.number + 1}
		}
		if t.rank < 0 {
			row.Rank = len(s.ranks) + 1
		}
		s.ranks, s.items = append(s.ranks, row.Rank), append(s.items, row.Item)
	}
	row.Search += "\t" + strconv.Itoa(s.number)
	return row, nil
}
