package formats

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// iterationField is the name under which the second column of qrels is carried.
const iterationField = "iteration"

var errNotQrels = errors.New("not qrels")

// isIteration recognises the second column of qrels: Q0, or a small number.
func isIteration(cell string) bool {
	value, ok := scales.Number(strings.TrimLeft(cell, "Qq"))
	return ok && value >= 0 && value < 100
}

// isConsensusLine recognises a line of qrels whose second column marks a consensus.
// Evaluation programs ignore that column.
func isConsensusLine(row sheet.Row) bool {
	if row.Cell(1) != assess.ConsensusName {
		return false
	}
	_, hasGrade := scales.Number(row.Cell(3))
	return hasGrade
}

// planQrels returns errNotQrels unless the rows are TREC qrels, or one of the
// files that are mistaken for them. With forced set, four columns are enough.
func (t *table) planQrels(rows []sheet.Row, forced bool) error {
	rows = slices.DeleteFunc(slices.Clone(rows), isComment)
	isLine := func(row sheet.Row) bool {
		return extent(row) >= 4 && (isIteration(row.Cell(1)) || isConsensusLine(row))
	}
	start := slices.IndexFunc(rows, isLine)
	if forced && len(rows) > 0 && (start < 0 || extent(rows[0]) == 4 && isGradeLike(rows[0].Cell(3))) {
		start = 0
	}
	if start < 0 || start >= maxTitleRows {
		return errNotQrels
	}
	// A broken first line is an error, not a title.
	for start > 0 && rows[start-1].Cell(1) == rows[start].Cell(1) {
		start--
	}
	above := rows[:start]
	rows = rows[start:]
	t.first, t.width = rows[0].Line, 4
	iterations, documents, lines := map[string]bool{}, map[string]bool{}, 0
	for _, row := range rows {
		if isLine(row) {
			iteration := strings.ToUpper(row.Cells[1])
			if isConsensusLine(row) && isPassageLine(row) {
				iteration = "Q0"
			} else if isConsensusLine(row) {
				iteration = "0"
			}
			iterations[iteration], documents[row.Cells[2]] = true, true
			lines++
		}
	}
	hasQ0 := iterations["Q0"] && len(iterations) == 1
	switch width := usualWidth(rows); {
	case (hasQ0 || forced || iterations["0"] && len(iterations) == 1 && len(above) == 0 && slices.ContainsFunc(rows, hasPassages)) && width > 4 && isPassageQrels(rows):
		t.layout = passageLayout
		return nil
	case width >= 6 && (hasQ0 || forced):
		return input.Errorf(t.sheet.Name, rows[0].Line, "%w (its fields are topic, Q0, document, rank, score and name)", ErrRun)
	case width > 4 && hasQ0:
		return nil // reading it names the faulty line
	case forced:
		return nil
	case width != 4 || 10*lines < 8*len(rows) && len(rows)-lines > 1:
	case hasQ0:
		return nil
	case slices.ContainsFunc(above, func(row sheet.Row) bool { return row.Filled() == 4 && !isQrelsHeader(row) }):
		// A header of other names makes it a table whose second column is small numbers.
	case len(iterations) == 1 && iterations["0"]:
		return nil
	case len(t.opts.Columns) == 0 && !t.opts.NoHeader && len(iterations) <= 20 && !isSmallNumbers(documents):
		if err := t.checkIterations(rows); err != nil || 2*len(documents) > lines {
			return err
		}
	}
	t.width = usualWidth(rows)
	return errNotQrels
}

func isQrelsHeader(row sheet.Row) bool {
	return slices.Contains([]string{"q0", "iter", "iteration", "0"}, words.Key(row.Cell(1)))
}

// isSmallNumbers reports whether the values could all be grades or assessors' numbers.
func isSmallNumbers(values map[string]bool) bool {
	for text := range values {
		if value, ok := scales.Number(text); !ok || value > 10 {
			return false
		}
	}
	return true
}

// checkIterations refuses qrels whose second column may be an assessor or a subtopic.
func (t *table) checkIterations(rows []sheet.Row) error {
	sample := &sheet.Sheet{Rows: func(yield func(sheet.Row, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}}
	if repeat, _ := findRepeatedDocument(sample, 0); repeat != nil {
		return repeat.newError(t.sheet.Name)
	}
	return nil
}

// variation records whether a column has more than one value, apart from empty cells before the first.
type variation struct {
	first    string
	isVaried bool
}

func (v *variation) add(value string) {
	if v.first == "" {
		v.first = value
	}
	v.isVaried = v.isVaried || value != v.first
}

func (v *variation) merge(other variation) {
	if other.first != "" {
		v.add(other.first)
	}
	v.isVaried = v.isVaried || other.isVaried
}

func (t *table) readQrels(fallback string) error {
	t.startTestCollection(t.sheet.Name, "TREC qrels")
	t.b.Grow(t.lines)
	t.width = 1 << 30 // the message below is the better one for qrels
	firstRecord, iterations := t.b.Len(), variation{}
	err := t.convertRows(func(b *assess.Builder) rowConverter {
		r := assess.Record{Assessor: t.assessor("", false, fallback)}
		var ownIterations variation
		addRow := func(row sheet.Row) error {
			if n := extent(row); n != 4 && (n < 4 || !strings.HasPrefix(row.Cells[4], "#")) {
				return input.Errorf(t.sheet.Name, row.Line, "a line of qrels has 4 fields (topic, 0, document, grade), and this has %d", n)
			}
			r.Topic, r.Document, r.Grade, r.Line = row.Cells[0], row.Cells[2], row.Cells[3], row.Line
			ownIterations.add(row.Cells[1])
			r.Origin = getOriginOfName(row.Cells[1])
			if r.Extra = r.Extra[:0]; t.opts.KeepExtras && r.Origin == assess.Direct && row.Cells[1] != "0" && row.Cells[1] != "Q0" {
				r.Extra = append(r.Extra, assess.Field{Name: iterationField, Value: row.Cells[1]})
			}
			return b.Add(&r)
		}
		return rowConverter{addRow, func() { iterations.merge(ownIterations) }}
	})
	if err != nil || !iterations.isVaried || !t.b.HasRepeatedItem(firstRecord) {
		return err
	}
	return t.checkSubtopics(t.sheet, t.first)
}

// groupQrelsRows returns each assessor's graded rows. It fails unless all items are documents,
// all grades are numbers and check accepts every judgment.
func groupQrelsRows(set *assess.Set, check func(assess.Judgment) error) ([][]assess.Row, error) {
	if !set.Scale().Numeric() {
		return nil, ErrNonNumericGrades.Errorf("qrels cannot hold the grades of %s, only numbers", assess.Describe(set.Scale()))
	}
	byAssessor := make([][]assess.Row, len(set.Assessors()))
	for row, j := range set.All() {
		if j.Item.Path != "" || j.Item.IsPassage() {
			return nil, ErrElementQrels.Errorf("qrels cannot hold element paths or passages, such as %s at %s", j.Item, set.Place(row))
		} else if err := check(j); err != nil {
			return nil, fmt.Errorf("%s: %w", set.Place(row), err)
		} else if j.Grade >= 0 {
			byAssessor[set.Assessor(row)] = append(byAssessor[set.Assessor(row)], row)
		}
	}
	return byAssessor, nil
}

// qrelsFiles returns a file of qrels for each assessor.
func qrelsFiles(set *assess.Set) ([]File, error) {
	byAssessor, err := groupQrelsRows(set, func(j assess.Judgment) error { return checkQrelsIDs(j.Topic, j.Item.Document) })
	if err != nil {
		return nil, err
	}
	values := make([]string, set.Scale().Len())
	for g := range values {
		values[g] = set.Scale().FormatValue(scales.Grade(g))
	}
	iteration := slices.Index(set.ExtraNames(), iterationField)
	names := NewFileNames()
	var files []File
	for who, rows := range byAssessor {
		files = append(files, File{Name: names.Of(set.Assessors()[who].Name) + ".qrels", Write: func(out io.Writer) error {
			w := bufio.NewWriter(out)
			for _, row := range rows {
				j, second := set.VerbatimJudgment(row), "0"
				if j.Origin == assess.Consensus {
					second = assess.ConsensusName
				} else if iteration >= 0 && isIteration(set.Extra(row, iteration)) {
					second = set.Extra(row, iteration)
				}
				w.WriteString(j.Topic + " " + second + " " + j.Item.Document + " " + values[j.Grade] + "\n")
			}
			return w.Flush()
		}})
	}
	return files, nil
}
