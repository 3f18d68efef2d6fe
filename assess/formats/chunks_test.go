package formats_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/testenv"
)

// describeReading returns all that reading content twice shows, with the order of its ids, or the error.
func describeReading(content []byte) (description string, err error) {
	var b assess.Builder
	for _, name := range []string{"first", "second"} {
		if err := formats.Read(&b, name, bytes.NewReader(content), formats.Owner{Name: name}, formats.Options{KeepExtras: true}); err != nil {
			return "", err
		}
	}
	set, err := b.Build(assess.Options{Duplicates: assess.KeepFirst})
	if err != nil {
		return "", err
	}
	description = fmt.Sprintln(set.Warnings, set.Inputs(), set.ExtraNames(), set.Scale(), set.Assessors())
	for topic := range set.Topics() {
		description += fmt.Sprintln(set.Items(topic))
	}
	for row, judgment := range set.All() {
		description += fmt.Sprintln(judgment, set.Place(row), set.Details(row))
		for field := range set.ExtraNames() {
			description += set.Extra(row, field) + "\n"
		}
	}
	return description, nil
}

// drawRows returns a header and rows with the same columns.
func drawRows(t *rapid.T) [][]string {
	draw := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "cell") }
	rows := [][]string{{"topic", "document", "assessor", "grade", "role", "path", "origin", "comment"}}
	for i := range rapid.IntRange(8, 40).Draw(t, "rowCount") {
		assessor, role := draw("ann", "bob", "Zoë", "Zoe\u0308"), ""
		if assessor == "bob" {
			role = draw("", "user", "Users")
		}
		rows = append(rows, []string{
			draw("2", "1", "10"), fmt.Sprint(draw("d", "é", "a-long-document-"), i/3), assessor, draw("0", "1", "2", ""), role,
			draw("", "", "/a", "/a[1]/b[2]"), draw("", "", "", "inferred"), draw("", "ok", "a\nb", "\n1,d9,ann,2\n\n", `5" disk`, "\",\"\n\",\""),
		})
	}
	width := rapid.IntRange(4, len(rows[0])).Draw(t, "width")
	for i := range rows {
		rows[i] = rows[i][:width]
	}
	return rows
}

func formatLine(format string, header, cells []string) string {
	switch format {
	case "qrels":
		return fmt.Sprintf("%s %d %s 0%s", cells[0], len(cells[2])/5, cells[1], cells[3])
	case "json":
		var members []string
		for i, cell := range cells {
			if cell != "" {
				members = append(members, fmt.Sprintf("%q: %q", header[i], cell))
			}
		}
		return "{" + strings.Join(members, ", ") + "}"
	}
	quoted := make([]string, len(cells))
	for i, cell := range cells {
		if quoted[i] = cell; format == "R" || strings.Contains(cell, "\n") {
			quoted[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
	}
	return strings.Join(quoted, strings.Replace(format, "R", ",", 1))
}

func drawFile(t *rapid.T) []byte {
	format := rapid.SampledFrom([]string{",", "\t", "R", "json", "qrels"}).Draw(t, "format")
	rows := drawRows(t)
	var lines []string
	for i, row := range rows {
		if i > 0 || format != "json" && format != "qrels" {
			lines = append(lines, formatLine(format, rows[0], row))
		}
	}
	// A table's first rows are checked before it is read in chunks, so the irregular lines follow them.
	lines = append(lines, strings.Repeat(lines[len(lines)-1]+"\n", 1000*rapid.IntRange(0, 1).Draw(t, "hasPadding")))
	roleConflict := formatLine(format, rows[0], []string{"1", "d", "bob", "1", "model", "", "", ""}[:len(rows[0])])
	irregular := []string{"", "# note", lines[0], lines[1], lines[2], roleConflict, `"open`, "1,d,ann,1,,,,,,x", "{\n}", `{"Topic": 1, "topic": 2}`}
	lines = append(lines, rapid.SliceOfN(rapid.SampledFrom(irregular), 0, 3).Draw(t, "irregular")...)
	lines = append(lines, lines[3:6]...)
	text := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "bom") + strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
	if !rapid.Bool().Draw(t, "isCompressed") {
		return []byte(text)
	}
	var compressed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&compressed, gzip.BestSpeed)
	writer.Write([]byte(text))
	writer.Close()
	return compressed.Bytes()
}

func TestChunksAndCoresChangeNothing(t *testing.T) {
	defer func(size, coreCount int) { sheet.ChunkSize = size; runtime.GOMAXPROCS(coreCount) }(sheet.ChunkSize, runtime.GOMAXPROCS(0))
	validCount, invalidCount := 0, 0
	testenv.Check(t, func(t *rapid.T) {
		content := drawFile(t)
		sheet.ChunkSize = 1 << 24
		expected, expectedErr := describeReading(content)
		sheet.ChunkSize = rapid.IntRange(1, 120).Draw(t, "chunkSize")
		runtime.GOMAXPROCS(rapid.IntRange(1, 4).Draw(t, "coreCount"))
		if actual, err := describeReading(content); actual != expected || fmt.Sprint(err) != fmt.Sprint(expectedErr) {
			t.Fatalf("got %s, %v\nexpected %s, %v", actual, err, expected, expectedErr)
		}
		if expectedErr == nil {
			validCount++
		} else {
			invalidCount++
		}
	})
	if t.Logf("%d valid and %d invalid files", validCount, invalidCount); validCount == 0 || invalidCount == 0 {
		t.Error("the files do not cover both cases")
	}
}
