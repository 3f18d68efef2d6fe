package formats

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// wideSampleRows is the size of a wide table's sample. An assessor's column may start far down.
const wideSampleRows = 50_000

var errOnlyStatistics = errors.New("every row is a statistic, such as a mean")

// ownWideHeader starts the wide tables that xrel writes. All columns after it are assessors.
var ownWideHeader = []string{"topic", "document", "path", "offset", "length"}

func (t *table) isOwnWide() bool {
	return len(t.header) > len(ownWideHeader) && slices.Equal(t.header[:len(ownWideHeader)], ownWideHeader) && !t.hasGrade()
}

// planWide selects the columns that are assessors, and the one that names the item.
func (t *table) planWide() error {
	t.layout = Wide
	if err := t.extendSample(); err != nil {
		return err
	}
	if err := t.selectAssessors(); err != nil {
		return err
	}
	if !t.hasItem() {
		t.bindItemColumn()
	}
	isSeen := map[string]bool{}
	for _, name := range t.listNames(t.gradeColumns) {
		if isSeen[name] {
			return t.errorf("two columns are called %s: give each assessor a name of their own", words.Quote(name))
		}
		isSeen[name] = true
	}
	if t.owner.Override && len(t.listRaters(t.gradeColumns)) > 1 {
		return t.errorf("a wide table names its own assessors, so it cannot all be %s's: give the file without NAME=", t.owner.Name)
	}
	return nil
}

// extendSample reads up to wideSampleRows rows, without the summary rows at the end.
func (t *table) extendSample() (err error) {
	t.profiles = nil
	if len(t.sample) >= sampleRows-maxTitleRows {
		if t.sample, err = t.sheet.Head(wideSampleRows); err != nil {
			return err
		}
		t.sample = slices.DeleteFunc(t.sample, func(row sheet.Row) bool { return row.Line < t.first || t.repeatsHeader(row) })
	}
	t.sample = slices.DeleteFunc(slices.Clone(t.sample), t.isCommentRow)
	rowCount := len(t.sample)
	for len(t.sample) > 0 && rowCount > 1 && t.isSummaryRow(t.sample[len(t.sample)-1]) {
		t.sample = t.sample[:len(t.sample)-1]
	}
	if rowCount == 0 {
		return noJudgments(t.sheet.Name, 0, "it has no rows of data")
	}
	if len(t.sample) == 0 {
		return input.Errorf(t.sheet.Name, t.first, "%w: %w", ErrNoJudgments, errOnlyStatistics)
	}
	for _, row := range t.sample {
		if t.header == nil {
			t.width = max(t.width, extent(row))
		}
	}
	return nil
}

func (t *table) selectAssessors() error {
	if t.isOwnWide() && len(t.listed) == 0 {
		t.Index = bind(ownWideHeader, t.width, nil).Index
		if t.gradeColumns = t.excludeRowNumbers(t.ListUnbound(t.width)); len(t.gradeColumns) < 2 {
			t.gradeColumns = t.ListUnbound(t.width)
		}
		return t.checkUnmatched()
	}
	hasGradeHeader := t.hasGrade()
	if err := t.resolveColumns(itemIDSchema); err != nil {
		return err
	}
	if t.gradeColumns = t.listed; len(t.listed) > 0 {
		return nil
	}
	sets, doubt := t.listAssessorSets()
	meltedReadings := t.listMeltedReadings(len(sets[0]) > 1)
	itemCountsErr := t.checkNotItemCounts()
	switch {
	case t.opts.Layout == Wide:
		if t.gradeColumns = t.listWideGradeColumns(); len(t.gradeColumns) == 0 {
			return t.locateError(ErrNoAssessorColumns.Errorf("no column holds grades"))
		}
	case hasGradeHeader && !t.hasItem() && len(sets[0]) < 2:
		t.bindColumns()
		return t.newMissingColumnError()
	case len(meltedReadings) > 0:
		return t.newAmbiguityError("the items repeat, and no column is called assessor or grade", meltedReadings)
	case !t.hasGradeColumns():
		return t.locateError(ErrNoGradeColumn.Errorf("%w: no column is called grade, label or the like, and no two columns hold grades%s", ErrNoJudgments, t.formatHeader()))
	case len(t.listSurveyReadings()) > 0:
		return t.newAmbiguityError("the columns may be items, and the rows assessors", t.listSurveyReadings(), t.listWideReadings())
	case itemCountsErr != nil:
		return itemCountsErr
	case t.mayBeTransposed():
		return t.newAmbiguityError("the columns may be items, and the rows assessors", []schema.Reading{t.newReading(surveyDescription, Survey)}, t.listSetReadings(sets))
	case doubt != "":
		return t.newAmbiguityError(doubt, t.listHighlightReadings(), t.listSetReadings(sets))
	case t.hasGradeHeadersFromZero(sets[0]):
		return t.newAmbiguityError("the columns seem to be grades, with counts in the cells, and counts by item and category are not supported", t.listCountsReadings(t.findCountsGrid()), t.listSetReadings(sets))
	default:
		t.gradeColumns = sets[0]
	}
	// An assessor may not have graded any row of the sample.
	for _, column := range t.ListUnbound(t.width) {
		header := t.getHeader(column)
		if t.getProfile(column).filled == 0 && (t.header == nil || header != "") && classifyHeader(header) == otherHeader && !itemIDSchema.IsKnownHeader(header) {
			t.gradeColumns = append(t.gradeColumns, column)
		}
	}
	slices.Sort(t.gradeColumns)
	return nil
}

// hasGradeColumns reports whether two columns could hold grades, or one beside a known header.
func (t *table) hasGradeColumns() bool {
	count := len(slices.Concat(t.listGradeGroups(t.listCandidates())...))
	return count > 1 || t.hasAnyField() && (count == 1 || t.hasPassage())
}

// listAllGradeColumns returns the columns of all groups of grades, or the candidates if there is no group.
func (t *table) listAllGradeColumns() []int {
	candidates := t.listCandidates()
	if groups := t.listGradeGroups(candidates); len(groups) > 0 {
		return slices.Sorted(slices.Values(slices.Concat(groups...)))
	}
	return candidates
}

// listWideReadings returns the readings with two or more columns as assessors, if items do not repeat.
func (t *table) listWideReadings() []schema.Reading {
	if t.hasItem() && !t.getSchemaTable().IsKey(t.listItemColumns()) {
		return nil
	}
	sets, _ := t.listAssessorSets()
	return t.listSetReadings(slices.DeleteFunc(sets, func(set []int) bool { return len(set) < 2 }))
}

// listSetReadings returns a reading for each set of columns as the assessors. A set of one
// column is the grade of a long table.
func (t *table) listSetReadings(sets [][]int) (readings []schema.Reading) {
	var longColumns []int
	for _, set := range sets[:min(len(sets), 3*schema.MaxReadings)] {
		description := "the assessors are " + words.List(t.listNames(set))
		switch {
		case len(set) == 1:
			longColumns = append(longColumns, set[0])
		case len(set) > maxListedAssessors && len(subtract(set, t.listWideGradeColumns())) == 0:
			excluded := subtract(t.listWideGradeColumns(), set)
			readings = append(readings, t.newReading(description, Wide, t.nameColumns(Ignore, excluded)...))
		case len(set) > 1:
			readings = append(readings, t.newReading(description, "", t.nameColumns(Assessor, set)...))
		}
	}
	if t.hasItem() {
		return append(readings, t.listFieldReadings(Grade, longColumns)...)
	}
	for _, column := range longColumns {
		readings = append(readings, t.newReading("the only assessor is "+t.getName(column), Wide, t.nameColumns(Assessor, []int{column})...))
	}
	return readings
}

// bindItemColumn takes the first column of ids before the assessors as the document.
func (t *table) bindItemColumn() {
	for _, column := range t.ListUnbound(slices.Min(t.gradeColumns)) {
		if p := t.getProfile(column); p.isUnique() && p.filled == len(t.sample) && !p.isProse() {
			t.Index[Document] = column
			return
		}
	}
}

// isSummaryRow reports whether a row is headed Total, Mean or the like, and names no item.
func (t *table) isSummaryRow(row sheet.Row) bool {
	first := slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" })
	return first >= 0 && isSummary(row.Cells[first]) && !t.isOwnWide() && !slices.Contains(t.gradeColumns, first) &&
		!slices.ContainsFunc(t.Index[:Offset], func(column int) bool { return column != first && row.Cell(column) != "" }) &&
		!slices.ContainsFunc(row.Cells[first+1:], func(cell string) bool { return cell != "" && !isGradeLike(cell) })
}

// rater is an assessor of a wide table.
type rater struct {
	name string
	// column holds the grade or, unless specificityColumn is -1, the exhaustivity.
	column, specificityColumn int
}

var getDimensionPattern = compileLazily(`(?i)^(?:(.+?)[ _.:(-]+(e|s|exh|spec|exhaustivity|exhaustiveness|specificity)\)?|(e|s|exh|spec|exhaustivity|exhaustiveness|specificity)[ _.:(-]+(.+?)\)?)$`)

// pairColumns returns the raters that have two of columns, such as ann_E and ann_S.
func (t *table) pairColumns(columns []int) (raters []rater) {
	indexByName := map[string]int{}
	for _, column := range columns {
		match := getDimensionPattern().FindStringSubmatch(t.getName(column))
		if match == nil {
			continue
		}
		name := match[1] + match[4]
		if _, ok := indexByName[name]; !ok {
			indexByName[name], raters = len(raters), append(raters, rater{name, -1, -1})
		}
		if strings.EqualFold((match[2] + match[3])[:1], "s") {
			raters[indexByName[name]].specificityColumn = column
		} else {
			raters[indexByName[name]].column = column
		}
	}
	return slices.DeleteFunc(raters, func(r rater) bool { return min(r.column, r.specificityColumn) < 0 })
}

func (t *table) selectPairedColumns(columns []int) (paired []int) {
	for _, r := range t.pairColumns(columns) {
		paired = append(paired, r.column, r.specificityColumn)
	}
	slices.Sort(paired)
	return paired
}

// listRaters returns a rater for each pair of columns if all are paired, and else for each column.
func (t *table) listRaters(columns []int) (raters []rater) {
	if paired := t.pairColumns(columns); 2*len(paired) == len(columns) && !t.isOwnWide() {
		return paired
	}
	for _, column := range columns {
		raters = append(raters, rater{t.getName(column), column, -1})
	}
	return raters
}

func (t *table) readWide() error {
	t.startSource(t.kind+", wide table", assess.ColumnAssessorGrades)
	raters := t.listRaters(t.gradeColumns)
	names := make([]string, len(raters))
	for i := range raters {
		raters[i].name = t.assessor(raters[i].name, true, "")
		names[i] = raters[i].name
	}
	t.b.Warn(t.chooseWideCode(names), "A wide table was read with these columns as assessors: %s.", words.List(names))
	extras := t.selectExtraColumns()
	rows := 0
	add := func(row sheet.Row) error {
		rows++
		return t.addWideRow(row, rows, raters, extras)
	}
	// Only the last rows can sum up the others; further up, "total" is an id like any other.
	var held []sheet.Row
	err := t.each(func(row sheet.Row) (err error) {
		if t.isSummaryRow(row) {
			held = append(held, sheet.Row{Line: row.Line, Cells: slices.Clone(row.Cells)})
			return nil
		}
		for ; len(held) > 0; held = held[1:] {
			err = cmp.Or(err, add(held[0]))
		}
		return cmp.Or(err, add(row))
	})
	if len(held) > 0 {
		t.b.Exclude(len(held), "row", fmt.Sprintf("statistics of the other rows, from %s in line %d", words.Quote(cmp.Or(held[0].Cells...)), held[0].Line))
	}
	return err
}

func (t *table) addWideRow(row sheet.Row, number int, raters []rater, extras []int) (err error) {
	var r assess.Record
	if len(row.Cells) == 1 && t.width > 1 && t.sheet.Delimiter != 0 && !t.hasItem() {
		return input.Errorf(t.sheet.Name, row.Line, "the row has 1 cell, and the table %d", t.width)
	}
	err = t.fillItem(&r, row, extras)
	if !t.hasItem() {
		r.Document = t.rowPrefix + strconv.Itoa(number)
	}
	for _, who := range raters {
		if r.Assessor, r.Grade = who.name, row.Cell(who.column); err == nil && who.specificityColumn >= 0 {
			r.Grade, err = pointLabel(r.Grade, row.Cell(who.specificityColumn))
		}
		if err = cmp.Or(err, t.checkPlain(r.Grade)); err != nil {
			return &input.Error{File: t.sheet.Name, Line: row.Line, Err: err}
		} else if r.Grade == "" {
			continue
		} else if err := t.b.Add(&r); err != nil {
			return err
		}
	}
	return nil
}
