package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// maxCounted is the most items that a table of counts may stand for.
const maxCounted = 10_000_000

// CountsCorner separates the two assessors' names in the corner of a table of
// counts: "rows \ columns".
const CountsCorner = ` \ `

// grid is a table seen as counts, without its totals and remarks.
type grid struct {
	corner  int   // the column of the rows' grades
	columns []int // the columns of counts
	rows    []sheet.Row
	// matched counts the columns whose grade also heads a row.
	matched int
	// isCornerConfirmed is false if no column has values that are headers, or that column names items.
	isCornerConfirmed bool
	// unmatched are the other columns of counts.
	unmatched []int
}

// findCountsGrid returns the table as counts, or the zero grid if it has too many rows for that.
func (t *table) findCountsGrid() grid {
	var g grid
	if t.header == nil || t.width > sampleRows || len(t.sample) >= sampleRows-maxTitleRows || t.opts.Layout != Counts && len(t.sample) > t.width+2 {
		return g
	}
	g.corner, g.isCornerConfirmed = t.findCorner()
	g.rows = slices.DeleteFunc(slices.Clone(t.sample), func(row sheet.Row) bool {
		return row.Filled() == 1 && row.Cell(g.corner) != "" && !slices.Contains(t.header, row.Cell(g.corner))
	})
	headsRow := func(column int) bool {
		return slices.ContainsFunc(g.rows, func(row sheet.Row) bool { return sameGrade(row.Cell(g.corner), t.header[column]) })
	}
	for column, label := range t.header {
		p := t.getProfile(column)
		holdsCounts := !p.isTimestamp() && (p.filled == 0 || p.isNumeric()) && classifyHeader(label) == otherHeader
		if column != g.corner && label != "" && !slices.Contains(t.Ignored, column) && (headsRow(column) || isTotal(label) || holdsCounts) {
			g.columns = append(g.columns, column)
		}
	}
	g.dropTotals(t.header)
	g.unmatched = slices.DeleteFunc(slices.Clone(g.columns), headsRow)
	g.matched = len(g.columns) - len(g.unmatched)
	return g
}

// findCorner returns the column with the most values that are headers of other columns. Among
// equals it prefers a header that names two assessors, and then the first.
func (t *table) findCorner() (corner int, ok bool) {
	isHeader := map[string]bool{}
	for _, header := range t.header {
		isHeader[normalizeValue(header)] = true
	}
	bestScore := 0
	for column, header := range t.header {
		p, score := t.getProfile(column), 0
		for value := range p.counts {
			if isHeader[value] {
				score += 2
			}
		}
		if strings.Contains(header, strings.TrimSpace(CountsCorner)) {
			score++
		}
		if score > bestScore && !isGradeLike(header) && !slices.Contains(t.Ignored, column) && len(p.counts) == p.filled {
			corner, bestScore = column, score
		}
	}
	return corner, bestScore > 1 && !itemIDSchema.IsKnownHeader(t.header[corner])
}

// listCountsReadings returns the readings as counts, without and with the columns that head no row.
func (t *table) listCountsReadings(g grid) []schema.Reading {
	const description = "the cells count two assessors' pairs of grades"
	readings := []schema.Reading{t.newReading(description, Counts)}
	excludedSets := [][]int{g.unmatched}
	for _, column := range g.unmatched[:min(len(g.unmatched), schema.MaxReadings/2)] {
		excludedSets = append(excludedSets, subtract(g.unmatched, []int{column}))
	}
	for _, excluded := range excludedSets {
		if len(excluded) > 0 {
			readings = append(readings, t.newReading(description+", except in "+words.List(t.listNames(excluded)), Counts, t.nameColumns(Ignore, excluded)...))
		}
	}
	return readings
}

func sameGrade(a, b string) bool {
	x, isX := scales.Number(a)
	y, isY := scales.Number(b)
	return strings.EqualFold(a, b) || isX && isY && x == y
}

func isTotal(label string) bool { return isSummary(label) || strings.EqualFold(label, "all") }

// dropTotals removes a last row or column that is called a total, and is one: "average"
// and "all" may be grades too.
func (g *grid) dropTotals(header []string) {
	count := func(row sheet.Row, column int) float64 { n, _ := scales.Number(row.Cell(column)); return n }
	if last := len(g.columns) - 1; last > 0 && isTotal(header[g.columns[last]]) && !slices.ContainsFunc(g.rows, func(row sheet.Row) bool {
		rest := count(row, g.columns[last])
		for _, column := range g.columns[:last] {
			rest -= count(row, column)
		}
		return rest != 0
	}) {
		g.columns = g.columns[:last]
	}
	if last := len(g.rows) - 1; last > 0 && isTotal(g.rows[last].Cell(g.corner)) && !slices.ContainsFunc(g.columns, func(column int) bool {
		rest := count(g.rows[last], column)
		for _, row := range g.rows[:last] {
			rest -= count(row, column)
		}
		return rest != 0
	}) {
		g.rows = g.rows[:last]
	}
}

func (g grid) isSquare() bool {
	return g.matched > 1 && g.matched == len(g.columns) && g.matched == len(g.rows)
}

func (g grid) isNearlySquare() bool {
	return g.matched > 0 && g.matched >= len(g.columns)-1 && g.matched >= len(g.rows)-2
}

// hasExtraColumns reports whether the grid would be square, or nearly, without some columns.
func (g grid) hasExtraColumns() bool {
	return g.isCornerConfirmed && g.matched > 1 && g.matched >= len(g.rows)-1
}

func (t *table) planCounts() error {
	t.layout = Counts
	g := t.findCountsGrid()
	switch {
	case g.matched == 0 || g.matched < min(len(g.columns), len(g.rows))-1 || slices.ContainsFunc(g.rows, func(row sheet.Row) bool { return row.Cell(g.corner) == "" }):
		return t.errorf("a table of counts has one assessor's grades along its first row, and the other's, spelled the same, down its first column")
	case t.hasItemRows(g):
		return t.errorf("the rows seem to be items, and counts by item and category are not supported: a table of counts has a row and a column for each grade of two assessors, and a corner such as %s", "ann"+CountsCorner+"bob")
	case t.owner.Override:
		return t.errorf("a table of counts holds two assessors, so it cannot all be %s's: give the file without NAME=", t.owner.Name)
	}
	return nil
}

// readCounts makes up an item for each pair of grades that the table counts.
func (t *table) readCounts() error {
	g := t.findCountsGrid()
	t.Index, t.gradeColumns = bind(nil, 0, nil).Index, g.columns
	t.Index[Grade] = g.corner
	t.startSource(t.kind+", table of counts", "counts of one grade")
	t.warnUnusedColumns(slices.DeleteFunc(t.listUnusedColumns(), func(column int) bool { return isTotal(t.getHeader(column)) }))
	a, b, _ := strings.Cut(t.header[g.corner], strings.TrimSpace(CountsCorner))
	if a, b = strings.TrimSpace(a), strings.TrimSpace(b); a == "" || b == "" || a == b {
		a, b = "rows", "columns"
	}
	// The items of two such tables have nothing to do with each other.
	prefix := ""
	if t.b.Len() > 0 {
		prefix = t.sheet.Name + "#"
	}
	counts, total, err := t.counts(g)
	if err != nil {
		return err
	}
	t.b.Grow(2 * total)
	items := 0
	for i, count := range counts {
		row, column := g.rows[i/len(g.columns)], g.columns[i%len(g.columns)]
		for range count {
			items++
			first := assess.Record{Document: prefix + strconv.Itoa(items), Assessor: a, Grade: row.Cell(g.corner), Line: row.Line}
			second := first
			second.Assessor, second.Grade = b, t.header[column]
			if err := cmp.Or(t.b.Add(&first), t.b.Add(&second)); err != nil {
				return err
			}
		}
	}
	t.b.Warn(diag.Assumed, "A table of counts was read as the grades of %s and %s for %s.", words.Quote(a), words.Quote(b), words.Count(items, "item"))
	return nil
}

// counts returns the cells of a grid, a row at a time.
func (t *table) counts(g grid) (counts []int, total int, err error) {
	for _, row := range g.rows {
		for _, column := range g.columns {
			count := 0
			if strings.Trim(row.Cell(column), "-–") != "" { // a pivot table leaves its zeros blank
				if count, err = wholeNumber("count", row.Cell(column)); err != nil {
					return nil, 0, &input.Error{File: t.sheet.Name, Line: row.Line, Err: err}
				}
			}
			if counts, total = append(counts, count), total+count; total > maxCounted {
				return nil, 0, input.Errorf(t.sheet.Name, row.Line, "the counts add up to more than the limit of %s", words.Count(maxCounted, "item"))
			}
		}
	}
	return counts, total, nil
}
