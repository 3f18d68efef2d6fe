package clicks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// MaxResults is the most results that a search in a log may have.
const MaxResults = 1000

// Read reads a log: a table with a row for each result shown (a delimited file, a workbook,
// Parquet or JSON), or lines of visit, query, [documents], [types], [clicks] and perhaps [labels].
// columns take precedence over a table's headers.
func Read(ctx context.Context, r io.Reader, encoding string, columns ...Column) (_ []Search, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	file, ok := r.(*input.File)
	if !ok {
		if file, err = input.Open(input.Stdin, r); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	if sheet.IsParquet(file) {
		s, header, err := sheet.Parquet(file)
		if err != nil {
			return nil, err
		}
		return readTable(s, header, columns)
	}
	if sheet.IsWorkbook(file) {
		book, err := sheet.OpenWorkbook(file)
		if err != nil {
			return nil, err
		}
		defer book.Close()
		own := slices.IndexFunc(book.Sheets, func(s *sheet.Sheet) bool { return strings.EqualFold(s.Tab, "searches") })
		return readTable(book.Sheets[max(0, own)], nil, columns)
	}
	text, err := file.Text(encoding)
	if err != nil {
		return nil, err
	}
	return parse(file.Name, text, columns...)
}

func parse(name, text string, columns ...Column) ([]Search, error) {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if first = strings.TrimSpace(first); strings.HasPrefix(first, "{") || strings.HasPrefix(first, "[") {
		s, header, err := sheet.JSON(name, text, "searches")
		if err != nil {
			return nil, err
		}
		return readTable(s, header, columns)
	} else if strings.Contains(first, "\t[") && strings.HasSuffix(first, "]") {
		return readLists(name, text)
	}
	return readTable(sheet.Delimited(name, text, 0), nil, columns)
}

func readClicked(cell string) (bool, error) {
	switch strings.ToLower(cell) {
	case "", "false", "no", "n":
		return false, nil
	case "true", "yes", "y", "x":
		return true, nil
	}
	count, err := readCount(cell, "number of clicks")
	return count > 0, err
}

func readCount(cell, what string) (int, error) {
	n, err := strconv.ParseFloat(cell, 64)
	if err != nil || n < 0 || n > math.MaxInt32 || n != math.Trunc(n) {
		return 0, fmt.Errorf("%s is not a %s: write a whole number from 0", words.Quote(cell), what)
	}
	return int(n), nil
}

func (r *Result) read(clicks, label string) (err error) {
	if r.Clicked, err = readClicked(clicks); err != nil || label == "" {
		return err
	} else if r.Label, err = strconv.ParseFloat(label, 64); err != nil || math.IsNaN(r.Label) {
		return fmt.Errorf("the label %s is not a number", words.Quote(label))
	}
	r.IsLabelled = true
	return nil
}

var errTooLong = fmt.Errorf("the search has more results than the limit of %s", words.Thousands(MaxResults))

func readLists(name, text string) (log []Search, err error) {
	for number, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		s, err := readList(strings.Split(strings.TrimRight(line, " \t\r"), "\t"))
		if err != nil {
			return nil, input.Errorf(name, number+1, "%w", err)
		}
		log = append(log, s)
	}
	return log, nil
}

func readList(fields []string) (s Search, err error) {
	if len(fields) != 5 && len(fields) != 6 {
		return s, errors.New("a line needs a visit, a query, [documents], [types], [clicks] and perhaps [labels], with tabs between")
	}
	lists := make([][]string, 4)
	for i, field := range fields[2:] {
		if field = strings.TrimSpace(field); !strings.HasPrefix(field, "[") || !strings.HasSuffix(field, "]") {
			return s, fmt.Errorf("%s is not a list in [brackets]", words.Quote(field))
		}
		if lists[i] = strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(`[], '"`, r) }); len(lists[i]) != len(lists[0]) {
			return s, fmt.Errorf("the lists have %d and %d entries: each needs one for every result", len(lists[0]), len(lists[i]))
		}
	}
	if len(lists[0]) > MaxResults {
		return s, errTooLong
	}
	s = Search{Visit: strings.TrimSpace(fields[0]), Query: strings.TrimSpace(fields[1]), Results: make([]Result, len(lists[0]))}
	for i, document := range lists[0] {
		s.Results[i].Document = document
		err = cmp.Or(err, s.Results[i].read(lists[2][i], sheet.Row{Cells: lists[3]}.Cell(i)))
	}
	return s, err
}

// Row is a row of a log's table.
type Row struct {
	// Search tells one search from another.
	Search, User, Visit, Query string
	// Rank orders a search's results. With IsOpened, the item was not shown, but opened
	// from the result of that rank.
	Rank     int
	IsOpened bool
	// Result has no document in the one row of a search that found nothing.
	Result
}

// Builder makes a log from rows in any order. The zero Builder is ready to use.
type Builder struct {
	places map[[4]string]int
	log    []Search
	ranks  [][]int
	// numbers has each search's number, or -1.
	numbers []int
}

// Add adds a row. An item that was opened comes after the result that led to it.
func (b *Builder) Add(row Row) error {
	key := [4]string{row.User, row.Visit, row.Search, row.Query}
	at, known := b.places[key]
	if !known {
		if b.places == nil {
			b.places = map[[4]string]int{}
		}
		at, b.places[key] = len(b.log), len(b.log)
		b.log, b.ranks = append(b.log, Search{User: row.User, Visit: row.Visit, Query: row.Query}), append(b.ranks, nil)
		name, _, _ := strings.Cut(row.Search, "\t")
		number, err := strconv.ParseInt(name, 10, 32)
		if b.numbers = append(b.numbers, int(number)); err != nil {
			b.numbers[at] = -1
		}
	}
	s := &b.log[at]
	place, taken := slices.BinarySearch(b.ranks[at], row.Rank)
	switch {
	case row.Document == "":
	case row.IsOpened && !taken:
		return fmt.Errorf("the search showed no result of rank %d to open this from", row.Rank)
	case row.IsOpened:
		s.Results[place].Clicked, s.Results[place].Opened = true, append(s.Results[place].Opened, row.Item)
	case taken:
		return fmt.Errorf("the search for %s has two results of rank %d: give each search a number of its own, in a column search", words.Quote(row.Query), row.Rank)
	case len(s.Results) == MaxResults:
		return errTooLong
	default:
		s.Results, b.ranks[at] = slices.Insert(s.Results, place, row.Result), slices.Insert(b.ranks[at], place, row.Rank)
	}
	return nil
}

// Log returns the searches in the order of their first rows; but those of a visit, if they
// are numbered, in the order of their numbers.
func (b *Builder) Log() []Search {
	log, visits := slices.Clone(b.log), map[[2]string][]int{}
	for at, s := range log {
		if s.Visit != "" && b.numbers[at] >= 0 {
			visits[[2]string{s.User, s.Visit}] = append(visits[[2]string{s.User, s.Visit}], at)
		}
	}
	for _, places := range visits {
		for i, from := range slices.SortedStableFunc(slices.Values(places), func(x, y int) int { return b.numbers[x] - b.numbers[y] }) {
			log[places[i]] = b.log[from]
		}
	}
	return log
}
