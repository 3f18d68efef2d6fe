package formats

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/words"
)

const (
	// maxListedAssessors is the most assessors that a reading names one by one.
	maxListedAssessors = 8
	// maxCheckDepth is how many ambiguities in succession the check of a reading resolves.
	maxCheckDepth = 2
)

// planLayout binds the columns of a table whose header and sample are set, and selects its
// layout. The readings of an [AmbiguityError] have been checked.
func (t *table) planLayout() error {
	original := *t
	t.bindColumns()
	err := t.checkNotRun(t.selectLayout())
	if ambiguity, ok := errors.AsType[*AmbiguityError](err); ok {
		ambiguity.Readings = original.checkReadings(ambiguity.Readings)
	}
	return err
}

func (t *table) bindColumns() {
	source := t.getSchemaTable()
	t.columns = t.opts.Columns
	t.Binding = judgmentSchema.Propose(source, t.columns)
	// Options apply to every file, and may be meant for another one.
	if t.opts.NoHeader || t.givesPositions() && len(t.Unmatched) > 0 {
		if own := (binding{judgmentSchema.Propose(source, nil)}); own.isLong() {
			t.binding, t.columns = own, nil
		}
	}
	for _, column := range t.columns {
		if index := source.FindIndex(column.Header); column.Field == Assessor && index >= 0 {
			t.listed = group.AppendNew(t.listed, index)
		}
	}
}

// selectLayout plans the layout that the options, the header and the values leave.
func (t *table) selectLayout() error {
	layout := t.opts.Layout
	switch {
	case len(t.sample) == 0 && !t.isLong():
		return noJudgments(t.sheet.Name, 0, "it has no rows of data")
	case t.width > maxColumns:
		return t.errorf("the table has more than the limit of %s", words.Count(maxColumns, "column"))
	case layout == Counts:
		return t.planCounts()
	case layout == Survey, layout == "" && len(t.listed) < 2 && t.isSurvey():
		return t.planSurvey()
	case layout == Wide, layout == "" && len(t.listed) > 1 && !t.isExplicit(Grade):
		return t.planWide()
	}
	counts := t.findCountsGrid()
	mayBeCounts := layout == "" && !t.isOwnWide() && !t.isExplicit(Grade) && (counts.isSquare() || counts.hasExtraColumns() || counts.isNearlySquare() && !t.hasAnyField())
	switch {
	case mayBeCounts && counts.isSquare() && !t.hasAnyField():
		return t.planCounts()
	case mayBeCounts:
		if err := t.checkNotItemCounts(); err != nil && t.hasItemRows(counts) {
			return err
		}
		readings := t.listCountsReadings(counts)
		if t.isLong() {
			readings = append(readings, t.newReading("each row is a judgment", Long))
		}
		return t.newAmbiguityError("this may be a wide table, or a table of counts, whose rows and columns are headed by the same grades", readings, t.listWideReadings())
	case t.isLong(), t.listsHighlights():
		return t.planLongUnlessItemCounts()
	}
	if err := t.checkUnmatched(); err != nil {
		return err
	}
	switch {
	case layout == "" && t.isOwnWide():
		return t.planWide()
	case t.header == nil && layout == "" && !t.Has(Assessor) && !t.hasGrade():
		if len(t.columns) == 0 {
			return t.locateError(ErrColumnsRequired.Errorf("a table without a header needs a description of its columns"))
		}
		return t.planWide()
	case layout == Long, t.header == nil, t.Has(Exhaustivity) != t.Has(Specificity), t.Has(Assessor) && !t.mayAssessorHoldGrades():
		return t.newMissingColumnError()
	case t.isHeaderData():
		if err := t.checkNotItemCounts(); err != nil {
			return err
		}
		return t.locateError(ErrNoHeader.Errorf("%w: the table has %s and no header, and is not TREC qrels", ErrNoJudgments, words.Count(t.width, "column")))
	}
	return t.planWide()
}

// isExplicit reports whether the options name the field's column.
func (t *table) isExplicit(field Field) bool {
	return slices.ContainsFunc(t.columns, func(c Column) bool { return c.Field == field && !slices.Contains(t.Unmatched, c) })
}

// checkUnmatched rejects an option that names a column which the table needs and lacks.
func (t *table) checkUnmatched() error {
	for _, column := range t.Unmatched {
		isReplaced := column.Field == Ignore && t.opts.Layout == "" || column.Field != Ignore && t.Has(column.Field)
		if t.layout == Long {
			isReplaced = isReplaced || column.Field == Ignore || column.Field == Assessor && len(t.ListUnbound(t.width)) == 0
		} else if column.Field == Assessor {
			isReplaced = false
		}
		if !isReplaced {
			return t.locateError(&schema.UnknownColumnError{Schema: judgmentSchema.Name, Column: column, Header: t.header, Width: t.width})
		}
	}
	return nil
}

// resolveColumns binds the fields of s, and fails if two columns could hold one. Columns that
// the options give to other fields stay unbound.
func (t *table) resolveColumns(s schema.Schema) error {
	if err := t.checkUnmatched(); err != nil {
		return err
	}
	var columns []Column
	for _, column := range t.columns {
		if slices.Contains(t.Unmatched, column) {
			continue
		}
		if !slices.Contains(s.Fields, column.Field) {
			column.Field = Ignore
		}
		columns = append(columns, column)
	}
	resolved, err := s.Resolve(t.getSchemaTable(), columns)
	if ambiguity, ok := errors.AsType[*AmbiguityError](err); ok {
		for i, reading := range ambiguity.Readings {
			ambiguity.Readings[i] = t.newReading(reading.Description, "", reading.Columns[len(columns):]...)
		}
	}
	if err != nil {
		return t.locateError(err)
	}
	t.Index = resolved.Index
	if t.Has(Offset) && !t.hasPassage() {
		return t.locateError(ErrNoLengthColumn.Errorf("the table has an offset and no length").Suggest(t.getName(t.Index[Offset])))
	}
	return nil
}

// newMissingColumnError lists the columns that could hold the field that a long table lacks.
func (t *table) newMissingColumnError() error {
	missing := Grade
	switch {
	case t.hasGrade():
		missing = Document
	case t.Has(Exhaustivity):
		missing = Specificity
	case t.Has(Specificity):
		missing = Exhaustivity
	}
	var readings []schema.Reading
	if missing == Document {
		readings = t.listFieldReadings(Document, t.listDocumentCandidates())
	} else if t.hasItem() {
		readings = append(t.listFieldReadings(missing, t.listUnboundCandidates()), t.listHighlightReadings()...)
	}
	if t.opts.Layout == "" && t.header != nil {
		readings = slices.Concat(readings, t.listSurveyReadings(), t.listWideReadings())
	}
	reason := fmt.Sprintf("no column holds the %s%s", missing, t.formatHeader())
	if len(readings) == 0 {
		return t.locateError(ErrMissingColumn.Errorf("%s", reason).Suggest(missing))
	}
	return t.newAmbiguityError(reason, readings)
}

func (t *table) newAmbiguityError(reason string, readings ...[]schema.Reading) error {
	return t.locateError(&AmbiguityError{Schema: judgmentSchema.Name, Reason: reason, Readings: slices.Concat(readings...)})
}

// newReading returns a reading that adds a layout and columns to the options.
func (t *table) newReading(description string, layout Layout, columns ...Column) schema.Reading {
	return schema.Reading{Description: description, Layout: string(cmp.Or(layout, t.opts.Layout)), Columns: slices.Concat(t.opts.Columns, columns)}
}

// nameColumns returns the options that give field to each of indices.
func (t *table) nameColumns(field Field, indices []int) []Column {
	columns := make([]Column, len(indices))
	for i, index := range indices {
		columns[i] = t.getSchemaTable().NameColumn(field, index)
	}
	return columns
}

// listFieldReadings returns a reading for each of the columns as field.
func (t *table) listFieldReadings(field Field, indices []int) (readings []schema.Reading) {
	for _, index := range indices[:min(len(indices), schema.MaxReadings/2)] {
		description := fmt.Sprintf("%s is the %s", words.Quote(t.getName(index)), field)
		readings = append(readings, t.newReading(description, "", t.nameColumns(field, []int{index})...))
	}
	return readings
}

// checkReadings returns the distinct readings under whose options the table can be planned. One
// that leads to a further ambiguity is replaced by the readings of that ambiguity.
func (t *table) checkReadings(readings []schema.Reading) (checked []schema.Reading) {
	if t.checkDepth > maxCheckDepth {
		return nil
	}
	for _, reading := range readings[:min(len(readings), 3*schema.MaxReadings)] {
		resolved := []schema.Reading{reading}
		err := t.planReading(reading)
		if next, ok := errors.AsType[*AmbiguityError](err); ok {
			resolved = next.Readings
			for i := range resolved {
				resolved[i].Description = reading.Description + " and " + resolved[i].Description
			}
		} else if err != nil {
			continue
		}
		for _, r := range resolved {
			isListed := func(other schema.Reading) bool {
				return other.Layout == r.Layout && slices.Equal(other.Columns, r.Columns)
			}
			if !slices.ContainsFunc(checked, isListed) {
				checked = append(checked, r)
			}
		}
		if len(checked) >= schema.MaxReadings {
			return checked[:schema.MaxReadings]
		}
	}
	return checked
}

// planReading plans the table again with the options of reading.
func (t *table) planReading(reading schema.Reading) error {
	rd := *t.reader
	rd.opts.Layout, rd.opts.Columns = Layout(reading.Layout), reading.Columns
	trial := *t
	trial.reader, trial.profiles, trial.checkDepth = &rd, nil, t.checkDepth+1
	if t.topRows != nil {
		return trial.planRows()
	}
	return trial.planLayout()
}
