package formats

import (
	"bytes"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
)

func TestExcludeGeneratedSheets(t *testing.T) {
	for _, test := range []struct{ creator, tabs, expected string }{
		{"xrel", "summary,pairs", ""},
		{"xrel", "summary,judgments,pairs,added", "judgments,added"},
		{"other", "summary,judgments,judgments (2),pairs", "judgments,judgments (2)"},
		{"xrel", "renamed,guide,texts,added", "renamed,added"},
		{"other", "judgments,guide,texts", "judgments"},
		{"other", "guide,texts", "guide,texts"},
		{"xrel", "pairs", ""},
	} {
		source := excelize.NewFile()
		source.SetDocProps(&excelize.DocProperties{Creator: test.creator})
		for tab := range strings.SplitSeq(test.tabs, ",") {
			source.NewSheet(tab)
		}
		source.DeleteSheet("Sheet1")
		source.SetSheetRow("summary", "A3", &[]string{"Sheet", "What it shows"})
		source.SetSheetCol("summary", "A4", &[]string{"judgments", "pairs", "", "added"})
		data, _ := source.WriteToBuffer()
		file, err := input.NewFile("f", bytes.NewReader(data.Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		book, err := sheet.OpenWorkbook(file)
		if err != nil {
			t.Fatal(err)
		}
		var actual []string
		for _, s := range excludeGeneratedSheets(book) {
			actual = append(actual, s.Tab)
		}
		if strings.Join(actual, ",") != test.expected {
			t.Errorf("%s by %s: got %q, expected %s", test.tabs, test.creator, actual, test.expected)
		}
	}
}
