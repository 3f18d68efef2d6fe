package formats

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

func (t *table) readLong(fallback string) error {
	if t.Has(Coverage) && !t.Has(Grade) {
		t.Index[Coverage] = -1
	}
	t.startSource(t.kind+", long table", "")
	t.describeKnownTable(t.header)
	t.b.Grow(t.lines)
	extras := t.selectExtraColumns()
	emptyRowCount := 0
	hasOrigin, hasPlainGrade := t.Has(Origin) || t.Has(Inferred), t.Has(Grade) && !t.hasPoint() && !t.Has(Coverage) && t.sheet.Delimiter != 0
	hasDetails := t.Has(TextLength) || t.Has(EntryPoint) || t.Has(Exhaustivity2005)
	// A column of assessors that was left blank is as good as none.
	named := t.Has(Assessor) && slices.ContainsFunc(t.sample, func(row sheet.Row) bool { return row.Cell(t.Index[Assessor]) != "" })
	err := t.convertRows(func(b *assess.Builder) rowConverter {
		var r assess.Record
		emptyCount := 0
		addRow := func(row sheet.Row) error {
			if row.Cell(t.Index[Document]) == "" && t.lacksItemAndGrade(row) {
				if !t.continuesItemText(row) {
					emptyCount++
				}
				return nil
			}
			err := t.fillItem(&r, row, extras)
			if hasPlainGrade {
				r.Grade = row.Cell(t.Index[Grade])
			} else if err == nil {
				r.Grade, err = t.grade(row)
			}
			if err == nil && hasDetails {
				r.Details, err = t.details(row)
			}
			if err == nil && hasOrigin {
				r.Origin, err = parseOrigin(row.Cell(t.Index[Origin]), row.Cell(t.Index[Inferred]))
			}
			if err == nil && len(row.Cells) <= t.Index[Grade] && len(row.Cells) < t.width-1 && t.sheet.Delimiter != 0 {
				err = fmt.Errorf("the row has %s, and the table %d", words.Count(len(row.Cells), "cell"), t.width)
			}
			if err != nil {
				return &input.Error{File: t.sheet.Name, Line: row.Line, Err: err}
			}
			who := row.Cell(t.Index[Assessor])
			r.Assessor, r.Role = t.assessor(who, named || who != "", fallback), row.Cell(t.Index[Role])
			// The name marks a consensus even where NAME=FILE replaces it.
			if !hasOrigin {
				r.Origin = getOriginOfName(who)
			}
			return b.Add(&r)
		}
		return rowConverter{addRow, func() { emptyRowCount += emptyCount }}
	})
	t.b.Exclude(emptyRowCount, "row", "neither a document nor a grade")
	return err
}

// lacksItemAndGrade reports whether a row of full width is empty in those columns, as for a query without results.
func (t *table) lacksItemAndGrade(row sheet.Row) bool {
	isTruncated := t.sheet.Delimiter != 0 && len(row.Cells) < t.width-1
	return !isTruncated && !slices.ContainsFunc([]Field{Document, Path, Offset, Grade, Exhaustivity, Specificity}, func(field Field) bool { return row.Cell(t.Index[field]) != "" })
}

// continuesItemText reports whether row holds only the rest of a long text, as in a judging workbook.
func (t *table) continuesItemText(row sheet.Row) bool {
	for column, cell := range row.Cells {
		if cell != "" && t.getHeader(column) != record.ItemTextColumn {
			return false
		}
	}
	return true
}

// fillItem sets the parts of r that say what was judged.
func (t *table) fillItem(r *assess.Record, row sheet.Row, extras []int) (err error) {
	r.Line = row.Line
	r.Topic, r.Document, r.Path = t.topic, row.Cell(t.Index[Document]), row.Cell(t.Index[Path])
	if t.Index[Topic] >= 0 {
		r.Topic = row.Cell(t.Index[Topic])
	}
	r.Extra = r.Extra[:0]
	for _, column := range extras {
		r.Extra = append(r.Extra, assess.Field{Name: t.getName(column), Value: row.Cell(column)})
	}
	if t.Index[Offset] < 0 {
		return nil
	}
	offset, length := row.Cell(t.Index[Offset]), row.Cell(max(t.Index[Length], t.Index[End]))
	if r.Offset, r.Length = 0, 0; scales.IsMissing(offset) && scales.IsMissing(length) {
		return nil
	}
	if r.Offset, err = wholeNumber("offset", offset); err != nil {
		return err
	}
	if t.Has(End) {
		end, err := wholeNumber("end", length)
		if r.Length = end - r.Offset; err == nil && r.Length < 1 {
			return fmt.Errorf("the end %d is not greater than the start %d: it is the offset after the passage", end, r.Offset)
		}
		return err
	}
	if r.Length, err = wholeNumber("length", length); err == nil && r.Length == 0 {
		return fmt.Errorf("a passage needs a length from 1")
	}
	return err
}

func (t *table) details(row sheet.Row) (d assess.Details, err error) {
	if text := row.Cell(t.Index[TextLength]); !scales.IsMissing(text) {
		d.Characters, err = wholeNumber("text length", text)
	}
	if text := row.Cell(t.Index[EntryPoint]); !scales.IsMissing(text) && text != "-1" && err == nil {
		d.HasEntryPoint = true
		d.EntryPoint, err = wholeNumber("entry point", text)
	}
	var ok bool
	if d.Exhaustivity, ok = assess.ParseExhaustivity(row.Cell(t.Index[Exhaustivity2005])); !ok {
		err = errors.New("the exhaustivity of INEX 2005 is 1, 2 or ?")
	}
	return d, err
}

func wholeNumber(what, text string) (int, error) {
	if n, err := strconv.ParseUint(text, 10, 31); err == nil {
		return int(n), nil
	}
	value, ok := scales.Number(text)
	// "1,000" and "1.000" are a thousand to some and one to others.
	grouped := len(text) > 4 && strings.ContainsAny(text[len(text)-4:len(text)-3], ".,")
	if !ok || grouped || value < 0 || value > math.MaxInt32 || value != math.Trunc(value) {
		return 0, fmt.Errorf("the %s %s is not a whole number from 0, in plain digits", what, words.Quote(text))
	}
	return int(value), nil
}

func (t *table) grade(row sheet.Row) (string, error) {
	grade := row.Cell(t.Index[Grade])
	switch {
	case t.hasPoint():
		point, err := pointLabel(row.Cell(t.Index[Exhaustivity]), row.Cell(t.Index[Specificity]))
		if err == nil && point != "" && grade != "" && !agrees(grade, point) {
			err = ErrContradictoryColumns.Errorf("the grade is %s, but the other columns say %s", words.Quote(grade), point)
		}
		return cmp.Or(point, grade), err
	case !t.Has(Grade) && scales.IsMissing(row.Cell(t.Index[Offset])):
		return "0", nil // in a list of highlights, a document without any
	case !t.Has(Grade):
		return "1", nil
	case t.Has(Coverage):
		return coverageLabel(grade, row.Cell(t.Index[Coverage]))
	}
	return grade, t.checkPlain(grade)
}

// checkPlain refuses a JSON object or array as a grade.
func (t *table) checkPlain(grade string) error {
	if (t.kind == "JSON" || t.kind == "Parquet") && grade != "" && (grade[0] == '{' || grade[0] == '[') {
		return fmt.Errorf("the grade %s is an object or a list: give each judgment an object of its own, with a plain grade", words.Quote(grade))
	}
	return nil
}

// agrees reports whether grade is the E/S point, or its five-point grade.
func agrees(grade, point string) bool {
	scale := scales.Five
	if _, ok := scales.ES.Grade(grade); ok {
		scale = scales.ES
	}
	a, okA := scale.Grade(grade)
	b, okB := scale.Grade(point)
	return okA && okB && a == b
}

func isUngraded(text string) bool { return scales.IsMissing(text) || strings.EqualFold(text, "U") }

// pointLabel joins an exhaustivity and a specificity, such as 3 and S2.
func pointLabel(e, s string) (string, error) {
	if isUngraded(e) && isUngraded(s) {
		return "", nil
	}
	eValue, okE := scales.Number(strings.TrimLeft(e, "Ee"))
	sValue, okS := scales.Number(strings.TrimLeft(s, "Ss"))
	point := scales.Point{E: int(eValue), S: int(sValue)}
	if g, ok := point.Grade(); ok && okE && okS && float64(point.E) == eValue && float64(point.S) == sValue {
		return scales.ES.Label(g), nil
	}
	return "", fmt.Errorf("exhaustivity %s with specificity %s is not a point of the E/S scale: both run from 0 to 3, and one is 0 only when the other is", words.Quote(e), words.Quote(s))
}

// coverageLabel joins INEX 2002's relevance and coverage, such as 3 and E.
func coverageLabel(relevance, coverage string) (string, error) {
	if isUngraded(relevance) && isUngraded(coverage) {
		return "", nil
	}
	if g, ok := scales.Coverage.Grade(strings.TrimSuffix(relevance, ".0") + coverage); ok {
		return scales.Coverage.Label(g), nil
	}
	return "", fmt.Errorf("relevance %s with coverage %s is not a grade of INEX 2002: relevance runs from 0 to 3, coverage is N, S, L or E, and only 0 goes with N", words.Quote(relevance), words.Quote(coverage))
}

// getOriginOfName returns the origin that an assessor name in a file implies.
func getOriginOfName(name string) assess.Origin {
	if len(name) >= len(assess.ConsensusName) && assess.IsConsensusName(name) {
		return assess.Consensus
	}
	return assess.Direct
}

// parseOrigin reads a column that names the origin, or one that flags inferred grades.
func parseOrigin(origin, inferred string) (assess.Origin, error) {
	switch strings.ToLower(origin) {
	case "inferred":
		return assess.Inferred, nil
	case "adjudicated":
		return assess.Adjudicated, nil
	case "consensus":
		return assess.Consensus, nil
	case "", "direct":
	default:
		return 0, ErrUnknownOrigin.Errorf("the origin %s is not direct, inferred, adjudicated or consensus", words.Quote(origin))
	}
	flag, ok := scales.Binary.Grade(inferred)
	if !ok && !scales.IsMissing(inferred) {
		return 0, fmt.Errorf("inferred is %s, not true or false", words.Quote(inferred))
	} else if ok && flag == 1 {
		return assess.Inferred, nil
	}
	return assess.Direct, nil
}
