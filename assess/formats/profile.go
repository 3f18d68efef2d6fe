package formats

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// minEvidenceRows is the fewest values from which a column's distribution counts as evidence.
const minEvidenceRows = 8

// profile summarises the values of one or more columns in a table's sample.
type profile struct {
	filled, byteCount                             int
	gradeCount, fractionCount, timeCount, atCount int
	counts                                        map[string]int // by normalizeValue
	numbers                                       []float64      // sorted
}

// getProfile returns the cached profile of a column.
func (t *table) getProfile(column int) *profile {
	if t.profiles == nil {
		t.profiles = map[int]*profile{}
	}
	if t.profiles[column] == nil {
		t.profiles[column] = newProfile(t.sample, column)
	}
	return t.profiles[column]
}

func newProfile(rows []sheet.Row, columns ...int) *profile {
	cellCounts := map[string]int{}
	for _, row := range rows {
		for _, column := range columns {
			if cell := row.Cell(column); cell != "" {
				cellCounts[cell]++
			}
		}
	}
	p := &profile{counts: map[string]int{}}
	for cell, count := range cellCounts {
		p.add(cell, count)
	}
	slices.Sort(p.numbers)
	return p
}

func (p *profile) add(cell string, count int) {
	value := normalizeValue(cell)
	if value == "" {
		return
	}
	p.filled += count
	p.byteCount += count * len(cell)
	p.counts[value] += count
	if isGradeLike(cell) {
		p.gradeCount += count
	}
	number, isNumber := scales.Number(cell)
	if isNumber {
		p.numbers = append(p.numbers, slices.Repeat([]float64{number}, count)...)
	}
	const minUnixTime = 1e8
	switch {
	case number >= minUnixTime, !isNumber && cell[0] <= '9' && getTimestampPattern().MatchString(cell):
		p.timeCount += count
	case number != math.Trunc(number):
		p.fractionCount += count
	case strings.Contains(cell, "@") && !strings.Contains(cell, " "):
		p.atCount += count
	}
}

var getTimestampPattern = compileLazily(`^(\d{4}[-/.]\d\d?[-/.]\d|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d?:\d\d)`)

func compileLazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// normalizeValue returns one spelling for equal values, and "" for a cell without a grade.
func normalizeValue(cell string) string {
	if scales.IsMissing(cell) || cell == assess.CannotJudgeLabel {
		return ""
	}
	if number, ok := scales.Number(cell); ok && len(cell) > 1 {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return strings.ToLower(cell)
}

// isGradeLike reports whether a cell is a number or one of INEX's grades.
func isGradeLike(cell string) bool {
	if _, ok := scales.Number(cell); ok || len(cell) > 24 {
		return ok
	}
	_, isFive := scales.Five.Grade(cell)
	_, isCoverage := scales.Coverage.Grade(cell)
	return isFive || isCoverage
}

func (p *profile) isGradeLike() bool { return 2*p.gradeCount > p.filled }

// isNumeric reports whether the values are numbers, apart from a minority or a code such as "skip".
func (p *profile) isNumeric() bool {
	if 2*len(p.numbers) > p.filled || len(p.numbers) == 0 {
		return len(p.numbers) > 0
	}
	return len(p.counts) == len(slices.Compact(slices.Clone(p.numbers)))+1
}

func (p *profile) isBoolean() bool {
	return p.filled == p.countCells(func(value string) bool { _, ok := scales.Binary.Grade(value); return ok })
}

func (p *profile) isTimestamp() bool { return 2*p.timeCount > p.filled }

func (p *profile) isEmail() bool { return 2*p.atCount > p.filled }

func (p *profile) isUnique() bool { return p.filled > 1 && len(p.counts) == p.filled }

// isVaried reports whether most values occur once, as measurements and ids do.
func (p *profile) isVaried() bool { return p.filled >= minEvidenceRows && 2*len(p.counts) > p.filled }

// isProse reports whether the cells are too long and varied to be grades.
func (p *profile) isProse() bool { return p.byteCount > 40*p.filled && 2*len(p.counts) > p.filled }

func (p *profile) hasValue(value string) bool { return p.counts[value] > 0 }

// countCells returns the number of cells whose value satisfies matches.
func (p *profile) countCells(matches func(value string) bool) (total int) {
	for value, count := range p.counts {
		if matches(value) {
			total += count
		}
	}
	return total
}

// usesValuesOf reports whether the column varies, and four fifths of its cells have a value of other.
func (p *profile) usesValuesOf(other *profile) bool {
	return p.filled > 0 && 5*p.countCells(other.hasValue) >= 4*p.filled && (len(p.counts) > 1 || len(other.counts) == 1)
}

func (p *profile) getMaximum() float64 { return p.numbers[len(p.numbers)-1] }

// isInRangeOf reports whether the numbers, without the extreme tenths, lie near those of other.
func (p *profile) isInRangeOf(other *profile) bool {
	margin, trimmed := max(2, (other.getMaximum()-other.numbers[0])/2), (len(p.numbers)+5)/10
	return p.numbers[trimmed] >= other.numbers[0]-margin && p.numbers[len(p.numbers)-1-trimmed] <= other.getMaximum()+margin
}

// isSameNumericScale reports whether two numeric columns could hold grades of one scale.
// other is the one with more evidence.
func (p *profile) isSameNumericScale(other *profile) bool {
	if len(p.counts) == 1 || p.filled < min(minEvidenceRows, other.filled) {
		return p.isInRangeOf(other) || max(p.getMaximum(), other.getMaximum()) <= 10
	}
	coarse, fine := p, other
	if len(coarse.counts) > len(fine.counts) {
		coarse, fine = fine, coarse
	}
	isMuchFiner := len(fine.counts) > 2*len(coarse.counts)
	if isMuchFiner && fine.fractionCount > 0 && coarse.fractionCount == 0 {
		return false
	}
	return p.isInRangeOf(other) && other.isInRangeOf(p) || !isMuchFiner && max(p.getMaximum(), other.getMaximum()) <= 2*min(p.getMaximum(), other.getMaximum())+5
}

// headerKind says whether a header names metadata, and so no assessor.
type headerKind uint8

const (
	otherHeader         headerKind = iota
	maybeMetadataHeader            // "ann_confidence", but also a name that contains such a word
	metadataHeader
)

const metadataWords = " comment comments note notes remark remarks text title snippet description reason why rationale" +
	" explanation url link date time timestamp seconds duration rank order position index row iteration iter q0 pool inpool" +
	" inconsistant year confidence prob probability total sum mean average avg median majority consensus agree agreed" +
	" agreement disagree same match difference diff count length size words category group batch round fold split id no nr number "

func classifyHeader(header string) headerKind {
	parts, metadataCount := schema.SplitHeader(strings.ToLower(header)), 0
	prefix, _, hasPrefix := strings.Cut(header, "_")
	for _, part := range parts {
		if strings.Contains(metadataWords, " "+part+" ") {
			metadataCount++
		}
	}
	switch {
	case header == "#", len(parts) > 0 && (metadataCount == len(parts) || parts[0] == "unnamed"):
		return metadataHeader
	case metadataCount > 0, hasPrefix && slices.Contains([]string{"n", "num", "is", "has"}, prefix),
		slices.Contains([]string{"final", "adjudicated", "flag", "score", "vote", "answer", "response"}, words.Key(header)):
		return maybeMetadataHeader
	}
	return otherHeader
}

var getSummaryPattern = compileLazily(`(?i)^(((grand|overall) )?(totals?|sum|mean|average|avg|median|mode|count|min|max|minimum|maximum|var|variance|sd|std|st(d|andard)?\.? ?dev(iation)?)( [a-z]+)?[.:]?|(25|50|75)%)$`)

// isSummary reports whether cell names a statistic of the other rows or columns.
func isSummary(cell string) bool {
	return len(cell) > 1 && len(cell) < 30 && (cell[len(cell)-1] > '9' || cell[len(cell)-1] == '%') && getSummaryPattern().MatchString(cell)
}
