package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/words"
)

func (t *table) planLong() error {
	t.layout = Long
	if err := t.resolveColumns(judgmentSchema); err != nil {
		return err
	}
	if err := t.confirmDocument(); err != nil {
		return err
	}
	if t.opts.Layout == Long || t.isExplicit(Grade) || !t.Has(Grade) || t.hasPoint() {
		return nil
	}
	return t.confirmGrade()
}

// confirmDocument fails if the document column counts the rows, while another column has items
// that several assessors share.
func (t *table) confirmDocument() error {
	if !t.Has(Document, Assessor) || t.isExplicit(Document) || !t.isRowCounter(t.Index[Document]) {
		return nil
	}
	rivals := slices.DeleteFunc(t.listDocumentCandidates(), func(column int) bool {
		isShared := 4*t.getSchemaTable().CountDistinct([]int{t.Index[Topic], column}) <= 3*len(t.sample)
		return !isShared || len(t.sample) < minEvidenceRows && !itemIDSchema.IsKnownHeader(t.getHeader(column))
	})
	if len(rivals) == 0 {
		return nil
	}
	reason := fmt.Sprintf("the column %s counts the rows, so it may not be the document", words.Quote(t.getName(t.Index[Document])))
	return t.newAmbiguityError(reason, t.listFieldReadings(Document, append(rivals, t.Index[Document])))
}

// confirmGrade fails if the values contradict the grade or the assessor column, or other columns
// may be the assessors of a wide table.
func (t *table) confirmGrade() error {
	column := t.Index[Grade]
	grades, name := t.getProfile(column), words.Quote(t.getName(column))
	match, _ := judgmentSchema.MatchHeader(t.getHeader(column))
	others := t.listUnboundCandidates()
	isContradicted := len(t.sample) > 2 && (len(grades.counts) < 2 || grades.isTimestamp()) || len(t.sample) >= minEvidenceRows && t.isRowCounter(column)
	rivals := slices.DeleteFunc(slices.Clone(others), func(other int) bool {
		otherMatch, ok := judgmentSchema.MatchHeader(t.getHeader(other))
		p := t.getProfile(other)
		return !isContradicted || len(t.sample) < minEvidenceRows || !ok || otherMatch.Field != Grade || len(p.counts) < 2 || p.isVaried()
	})
	reason := ""
	switch {
	case len(rivals) > 0:
		reason = fmt.Sprintf("the grades may be in %s, or in %s", name, words.Quote(t.getName(rivals[0])))
	case t.Has(Assessor) && t.mayAssessorHoldGrades():
		reason = fmt.Sprintf("the column %s holds grades, as %s does", words.Quote(t.getName(t.Index[Assessor])), name)
	case !t.Has(Assessor), !t.isExplicit(Assessor) && len(others) > 1 && t.getSchemaTable().IsKey(t.listItemColumns()):
		reason = t.findWideEvidence(others, isContradicted || match.Tier > 1)
	}
	if reason == "" {
		return nil
	}
	return t.newAmbiguityError(reason, t.listFieldReadings(Grade, append(rivals, column)), t.listWideReadings())
}

// findWideEvidence returns why columns may be assessors beside the grade column, or "".
func (t *table) findWideEvidence(columns []int, isGradeDoubtful bool) string {
	grades, name := t.getProfile(t.Index[Grade]), words.Quote(t.getName(t.Index[Grade]))
	columns = slices.DeleteFunc(columns, func(column int) bool {
		return classifyHeader(t.getHeader(column)) != otherHeader || len(t.sample) > 2 && t.isRowCounter(column)
	})
	for _, group := range t.listGradeGroups(columns) {
		if len(group) > 1 && t.outweighsGrade(group, isGradeDoubtful) {
			return fmt.Sprintf("the grades may be in %s, or in %s", name, words.List(t.listNames(group)))
		}
	}
	for _, column := range columns {
		if !t.Has(Assessor) && t.getProfile(column).usesValuesOf(grades) && !t.isRowCounter(column) {
			return fmt.Sprintf("the column %s holds grades, as %s does", words.Quote(t.getName(column)), name)
		}
	}
	return ""
}

// outweighsGrade reports whether columns of one scale are as likely to hold the grades as the
// grade column: that is doubtful, a flag, a measurement, or a function of them.
func (t *table) outweighsGrade(group []int, isGradeDoubtful bool) bool {
	grades, p, source := t.getProfile(t.Index[Grade]), newProfile(t.sample, group...), t.getSchemaTable()
	if isGradeDoubtful {
		return p.isGradeLike() || len(p.counts) > 1
	}
	if len(t.sample) < minEvidenceRows || len(p.counts) < 2 || t.getProfile(group[0]).isVaried() {
		return false
	}
	isDerived := source.CountDistinct(group)+minEvidenceRows <= len(t.sample) && source.Determines(group, t.Index[Grade])
	return isDerived || len(grades.counts) == 2 && (p.isGradeLike() || len(p.counts) > 2) || grades.isVaried()
}

// mayAssessorHoldGrades reports whether each row is another item, and the column whose header
// proposes the assessor holds grades, as in a wide table of "human" and "judge".
func (t *table) mayAssessorHoldGrades() bool {
	column := t.Index[Assessor]
	p, key := t.getProfile(column), words.Key(t.getHeader(column))
	if t.isExplicit(Assessor) || len(t.sample) < 2 || strings.HasSuffix(key, "id") || !t.getSchemaTable().IsKey(t.listItemColumns()) && t.hasItem() {
		return false
	}
	if !t.Has(Grade) {
		return slices.ContainsFunc(t.listGradeGroups(t.listCandidates()), func(group []int) bool { return len(group) > 1 && slices.Contains(group, column) })
	}
	// Numbered assessors may happen to be within the grades' range, but a model is not called 2.
	match, _ := judgmentSchema.MatchHeader(key)
	grades := t.getProfile(t.Index[Grade])
	return len(p.counts) > 1 && (p.usesValuesOf(grades) && grades.usesValuesOf(p) || match.Tier > 1 && (p.isGradeLike() || p.usesValuesOf(grades)))
}

// listUnboundCandidates returns the columns without a field that could hold grades.
func (t *table) listUnboundCandidates() []int {
	if len(t.ListUnbound(t.width)) == 0 {
		return nil
	}
	return slices.DeleteFunc(t.listCandidates(), func(column int) bool { return t.IsBound(column) || t.getProfile(column).isTimestamp() })
}

// listDocumentCandidates returns the unbound columns that identify a row within its topic and assessor.
func (t *table) listDocumentCandidates() []int {
	return slices.DeleteFunc(t.ListUnbound(t.width), func(column int) bool {
		p := t.getProfile(column)
		return p.filled < len(t.sample)*9/10 || p.filled == 0 || p.fractionCount > 0 || p.isTimestamp() && !p.isNumeric() ||
			!t.getSchemaTable().IsKey([]int{t.Index[Topic], t.Index[Assessor], column})
	})
}

// listsHighlights reports whether the table has passages, and no column that could hold grades.
func (t *table) listsHighlights() bool {
	if !t.Has(Document) || !t.hasPassage() {
		return false
	}
	// In the wide tables that xrel writes, a column is an assessor whatever its header.
	if t.isOwnWide() && !t.Has(Assessor) {
		return !slices.ContainsFunc(t.ListUnbound(t.width), func(column int) bool { return !t.getProfile(column).isProse() })
	}
	return !slices.ContainsFunc(t.listUnboundCandidates(), func(column int) bool {
		return classifyHeader(t.getHeader(column)) == otherHeader || judgmentSchema.IsKnownHeader(t.getHeader(column))
	})
}

// listHighlightReadings returns the reading of a table of passages as highlights.
func (t *table) listHighlightReadings() []schema.Reading {
	if !t.Has(Document) || !t.hasPassage() {
		return nil
	}
	return []schema.Reading{t.newReading("each row is a highlight", "", t.nameColumns(Ignore, t.listUnboundCandidates())...)}
}
