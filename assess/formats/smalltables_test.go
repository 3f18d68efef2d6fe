package formats_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
)

// generateGrades returns a row for each item. Each assessor gives the true grade with a
// probability of 70 to 90%, and otherwise another grade.
func generateGrades(random *rand.Rand, itemCount, assessorCount, gradeCount int) (rows [][]int) {
	accuracy := 0.7 + 0.2*random.Float64()
	for range itemCount {
		truth, row := random.IntN(gradeCount), make([]int, assessorCount)
		for i := range row {
			if row[i] = truth; random.Float64() > accuracy {
				row[i] = (truth + 1 + random.IntN(gradeCount-1)) % gradeCount
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func formatGrades(header string, rows [][]int) string {
	var text strings.Builder
	text.WriteString(header)
	for i, row := range rows {
		fmt.Fprintf(&text, "\nd%d", i)
		for _, grade := range row {
			fmt.Fprintf(&text, ",%d", grade)
		}
	}
	return text.String() + "\n"
}

func readTable(content string, layout formats.Layout) error {
	return formats.Read(new(assess.Builder), "f", strings.NewReader(content), formats.Owner{Name: "me"}, formats.Options{Layout: layout})
}

// measureRefusalRate returns the percentage of seeded tables that are refused.
func measureRefusalRate(generateTable func(random *rand.Rand) string) float64 {
	const tableCount = 1000
	refusalCount := 0
	for seed := range uint64(tableCount) {
		if readTable(generateTable(rand.New(rand.NewPCG(seed, 3))), "") != nil {
			refusalCount++
		}
	}
	return 100 * float64(refusalCount) / tableCount
}

func TestSmallTablesOfAssessorsAreSeldomRefused(t *testing.T) {
	for _, c := range []struct {
		header     string
		gradeCount int
		isSorted   bool // by one assessor's grade
		maxRate    float64
	}{
		{"item,human1,human2,gpt4", 2, false, 2},
		{"item,human,gpt3,gpt4", 2, false, 2},
		{"item,ann,bob,cy", 4, true, 2},
		{"name,ann,bob,cy", 4, false, 2},
		{"fruit,ann,bob,cy,di,ed,flo", 2, false, 2},
	} {
		rate := measureRefusalRate(func(random *rand.Rand) string {
			rows := generateGrades(random, 3+random.IntN(28), strings.Count(c.header, ","), c.gradeCount)
			if column := random.IntN(len(rows[0])); c.isSorted {
				slices.SortStableFunc(rows, func(a, b []int) int { return a[column] - b[column] })
			}
			return formatGrades(c.header, rows)
		})
		if rate > c.maxRate {
			t.Errorf("%s: %.1f%% are refused, expected at most %g%%", c.header, rate, c.maxRate)
		}
	}
}

func TestBatchColumnsAreRefused(t *testing.T) {
	rate := measureRefusalRate(func(random *rand.Rand) string {
		batchSize := 4 + random.IntN(12)
		rows := generateGrades(random, 3*batchSize, 3, 4)
		for i := range rows {
			rows[i] = append(rows[i], 1+i/batchSize)
		}
		return formatGrades("doc,ann,bob,cy,grp", rows)
	})
	if t.Logf("%.1f%% refused", rate); rate < 85 {
		t.Error("expected at least 85% refused")
	}
}

func TestBatchAndTransposedReadings(t *testing.T) {
	const transposedRows = ",a,b,c,d,e\nann,2,0,3,1,0\nbob,2,0,2,1,1\ncy,1,0,3,0,0\n"
	const bothReadings = "survey  | assessor=a,assessor=b,assessor=c,assessor=d,assessor=e"
	for _, c := range []struct{ name, content, expected string }{
		{
			"a batch column", formatGrades("doc,x,y,grp", [][]int{{2, 2, 1}, {0, 0, 1}, {3, 2, 1}, {0, 1, 2}, {2, 2, 2}, {3, 3, 2}, {0, 0, 3}, {3, 2, 3}, {1, 1, 3}}),
			"assessor=x,assessor=y | assessor=x,assessor=y,assessor=grp",
		},
		{"a row for each name", "Name" + transposedRows, bothReadings},
		{"an unknown first header", "Prüfer" + transposedRows, bothReadings},
		{"an empty first header", transposedRows, bothReadings},
		{"a header for items", "doc" + transposedRows, "/ann/a=2"},
		{"transposed labels", "Participant,a,b,c\nann,good,bad,bad\nbob,good,bad,good\n", "survey  | assessor=a"},
		{"few named items", "Name,a,b,c,d\nfig,0,0,1,0\nkiwi,3,3,2,3\n", "/fig/a=0"},
	} {
		if actual := formatReadings(c.content); !strings.HasPrefix(actual, c.expected) {
			t.Errorf("%s: got %s, expected %s", c.name, actual, c.expected)
		}
	}
}

func TestCountsByItemAreRejected(t *testing.T) {
	const rows = "\n1,0,1,3\n2,4,0,0\n3,1,2,1\n4,0,4,0\n5,2,0,2\n6,1,3,0\n"
	for _, content := range []string{
		"item,bad,fair,good" + rows, "subject,1,2,3" + rows, ",1,2,3" + rows, "case,0,1,2" + rows, "doc,relevant,partial,irrelevant" + rows,
		"subject,1,2,3\n1,0,1,3\n2,4,0,0\n3,1,2,1\n",
	} {
		if err := readTable(content, ""); !errors.Is(err, formats.ErrItemCounts) {
			t.Errorf("%q: got %v, expected ErrItemCounts", content, err)
		}
		if readTable(content, formats.Counts) == nil {
			t.Errorf("%q: the layout counts accepts rows of items", content)
		}
		if err := readTable(content, formats.Wide); err != nil {
			t.Errorf("%q: the layout wide gives %v", content, err)
		}
	}
	for _, content := range []string{",1,2\n1,8,2\n2,3,7\n", "gold,1,2\n1,8,2\n2,3,7\n3,1,9\n", `a \ b,1,2,3` + rows} {
		if err := readTable(content, formats.Counts); err != nil {
			t.Errorf("%q: two assessors' counts give %v", content, err)
		}
	}
}
