package formats_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
)

// randomStudy has the grades of each item by each assessor, as indices into labels.
type randomStudy struct {
	names, labels []string
	grades        [][]int
}

func newRandomStudy(random *rand.Rand) randomStudy {
	s := randomStudy{
		names:  pickOne(random, []string{"r1", "r2", "r3", "r4", "r5"}, []string{"ann", "bob", "cy", "di", "ed"})[:2+random.IntN(4)],
		labels: pickOne(random, []string{"0", "1"}, []string{"0", "1", "2", "3"}, []string{"1", "2", "3", "4", "5"}, []string{"poor", "fair", "good"}),
	}
	accuracy := 0.2 + 0.4*random.Float64()
	for range 40 + random.IntN(40) {
		truth, row := random.IntN(len(s.labels)), make([]int, len(s.names))
		for i := range row {
			if row[i] = truth; random.Float64() > accuracy {
				row[i] = random.IntN(len(s.labels))
			}
		}
		s.grades = append(s.grades, row)
	}
	return s
}

func pickOne[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// generatedTable is a study in one layout. rowGrades are the grades that each row holds.
type generatedTable struct {
	rows      [][]string // with the header
	rowGrades [][]int
	// expected has "topic/document/assessor=grade" for each judgment.
	expected []string
}

func (s randomStudy) writeLayout(layout formats.Layout) (table generatedTable) {
	addRow := func(grades []int, cells ...string) {
		table.rows, table.rowGrades = append(table.rows, cells), append(table.rowGrades, grades)
	}
	getLabels := func(grades []int) (labels []string) {
		for _, grade := range grades {
			labels = append(labels, s.labels[grade])
		}
		return labels
	}
	for item, grades := range s.grades {
		for i, label := range getLabels(grades) {
			table.expected = append(table.expected, fmt.Sprintf("7/d%d/%s=%s", item, s.names[i], label))
		}
	}
	switch layout {
	case formats.Long:
		addRow(nil, "topic", "doc", "assessor", "grade")
		for item, grades := range s.grades {
			for i, label := range getLabels(grades) {
				addRow(grades[i:i+1], "7", fmt.Sprint("d", item), s.names[i], label)
			}
		}
	case formats.Wide:
		addRow(nil, append([]string{"topic", "doc"}, s.names...)...)
		for item, grades := range s.grades {
			addRow(grades, append([]string{"7", fmt.Sprint("d", item)}, getLabels(grades)...)...)
		}
	case formats.Survey:
		addRow(nil, "Timestamp", "Username")
		for item := range s.grades {
			table.rows[0] = append(table.rows[0], fmt.Sprintf("Topic 7 [d%d]", item))
		}
		for i, name := range s.names {
			var grades []int
			for _, row := range s.grades {
				grades = append(grades, row[i])
			}
			addRow(grades, append([]string{"2026/05/01 10:10:00", name}, getLabels(grades)...)...)
		}
	case formats.Counts:
		table.expected = nil
		addRow(nil, append([]string{`a \ b`}, s.labels...)...)
		for a, label := range s.labels {
			cells := []string{label}
			for b := range s.labels {
				count := len(slices.DeleteFunc(slices.Clone(s.grades), func(row []int) bool { return row[0] != a || row[1] != b }))
				for range count {
					item := len(table.expected)/2 + 1
					table.expected = append(table.expected, fmt.Sprintf("/%d/a=%s", item, label), fmt.Sprintf("/%d/b=%s", item, s.labels[b]))
				}
				cells = append(cells, strconv.Itoa(count))
			}
			addRow([]int{a}, cells...)
		}
	}
	slices.Sort(table.expected)
	return table
}

// newDistractor returns the cell of a random kind of column for each row.
func (s randomStudy) newDistractor(random *rand.Rand, canDerive bool) func(row int, grades []int) string {
	constant, first := pickOne(random, "0", "1", "3", "2026", "en", "TRUE"), random.IntN(2)
	flags := pickOne(random, []string{"0", "1"}, []string{"FALSE", "TRUE"}, []string{"no", "yes"})
	if len(s.labels) == 2 {
		flags = []string{"FALSE", "TRUE"} // nothing tells random 0s and 1s from a binary assessor
	}
	getSum := func(grades []int) (sum int) {
		for _, grade := range grades {
			sum += grade
		}
		return sum
	}
	kinds := []func(row int, grades []int) string{
		func(row int, _ []int) string { return strconv.Itoa(row + first) },
		func(int, []int) string { return constant },
		func(int, []int) string { return flags[random.IntN(2)] },
		func(row int, _ []int) string { return fmt.Sprintf("2026-05-01 10:%02d:%02d", row/60, row%60) },
		func(row int, _ []int) string { return strconv.Itoa(1_777_000_000 + 31*row + random.IntN(30)) },
	}
	derived := []func(row int, grades []int) string{
		func(_ int, grades []int) string { return s.labels[slices.Max(grades)] },
		func(_ int, grades []int) string { return s.labels[slices.Min(grades)] },
		func(_ int, grades []int) string { return s.labels[slices.Sorted(slices.Values(grades))[len(grades)/2]] },
		func(_ int, grades []int) string { return strconv.Itoa(getSum(grades)) },
		func(_ int, grades []int) string {
			return fmt.Sprintf("%.2f", float64(getSum(grades))/float64(len(grades)))
		},
		func(_ int, grades []int) string {
			return strconv.Itoa(1 - min(1, slices.Max(grades)-slices.Min(grades)))
		},
		func(_ int, grades []int) string { return s.labels[len(s.labels)-1-grades[0]] },
	}
	if canDerive && random.IntN(2) == 0 {
		return pickOne(random, derived...)
	}
	return pickOne(random, kinds...)
}

func (s randomStudy) addDistractors(random *rand.Rand, table *generatedTable) {
	names := []string{"zq", "status", "kappa", "x_7", "Wert", "checked", "final", "n_raters", "label", "score", "model", "id", "batch", "gold", "v"}
	for i, nameIndex := range random.Perm(len(names))[:1+random.IntN(3)] {
		getCell, position := s.newDistractor(random, i == 0), random.IntN(len(table.rows[0])+1)
		table.rows[0] = slices.Insert(table.rows[0], position, names[nameIndex])
		for row := 1; row < len(table.rows); row++ {
			table.rows[row] = slices.Insert(table.rows[row], position, getCell(row-1, table.rowGrades[row]))
		}
	}
}

func (table generatedTable) format(rowCount int) string {
	var text strings.Builder
	for _, row := range table.rows[:min(rowCount, len(table.rows))] {
		text.WriteString(strings.Join(row, ",") + "\n")
	}
	return text.String()
}

// readJudgments returns the sorted judgments of table, in the form of [generatedTable.expected].
func (table generatedTable) readJudgments(opts formats.Options) (judgments []string, err error) {
	var b assess.Builder
	if err := formats.Read(&b, "f", strings.NewReader(table.format(len(table.rows))), formats.Owner{Name: "me"}, opts); err != nil {
		return nil, err
	}
	set, err := b.Build(assess.Options{})
	if err != nil {
		return nil, nil // a reading that stops at the scale gives no figures
	}
	for _, j := range set.All() {
		judgments = append(judgments, fmt.Sprintf("%s/%s/%s=%s", j.Topic, j.Item, j.Assessor.Name, set.Label(j.Grade)))
	}
	return slices.Sorted(slices.Values(judgments)), nil
}

// checkReading reports whether table was refused. Its error says why that, or the result, is wrong.
func (table generatedTable) checkReading() (isRefused bool, err error) {
	actual, err := table.readJudgments(formats.Options{})
	if err == nil && !slices.Equal(actual, table.expected) {
		return false, fmt.Errorf("read %d judgments, which are not the expected %d", len(actual), len(table.expected))
	}
	ambiguity, ok := errors.AsType[*formats.AmbiguityError](err)
	if !ok {
		return err != nil, err
	}
	hasExpected := false
	for _, reading := range ambiguity.Readings {
		actual, err := table.readJudgments(formats.Options{Layout: formats.Layout(reading.Layout), Columns: reading.Columns})
		if _, ok := errors.AsType[*formats.AmbiguityError](err); ok {
			return true, fmt.Errorf("the reading %v gives: %w", reading, err)
		}
		hasExpected = hasExpected || slices.Equal(actual, table.expected)
	}
	if !hasExpected {
		return true, fmt.Errorf("%w: no reading gives the expected judgments: %v", err, ambiguity.Readings)
	}
	return true, nil
}

// A study with distractor columns gives the clean judgments, or a refusal of which one reading does.
func TestDistractorColumns(t *testing.T) {
	const studyCount = 200
	for _, layout := range []formats.Layout{formats.Long, formats.Wide, formats.Survey, formats.Counts} {
		cleanRefusalCount, refusalCount := 0, 0
		for seed := range uint64(studyCount) {
			random := rand.New(rand.NewPCG(seed, 17))
			study := newRandomStudy(random)
			table := study.writeLayout(layout)
			for _, count := range []*int{&cleanRefusalCount, &refusalCount} {
				isRefused, err := table.checkReading()
				if err != nil {
					t.Errorf("%s, seed %d: %v\n%s", layout, seed, err, table.format(4))
				}
				if isRefused {
					*count++
				}
				study.addDistractors(random, &table)
			}
		}
		t.Logf("%s: of %d studies, %d are refused when clean and %d with distractors", layout, studyCount, cleanRefusalCount, refusalCount)
		if cleanRefusalCount > studyCount/100 {
			t.Errorf("%s: %d clean studies are refused", layout, cleanRefusalCount)
		}
	}
}
