package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/xrel/xrel/internal/input"
)

func openTestSheet(t *testing.T, markup string) *Sheet {
	t.Helper()
	file, err := input.NewFile("f", bytes.NewReader(pack("", markup)))
	if err != nil {
		t.Fatal(err)
	}
	book, err := OpenWorkbook(file)
	if err != nil {
		t.Fatal(err)
	}
	return book.Sheets[0]
}

func TestInvalidCells(t *testing.T) {
	for name, test := range map[string]struct {
		markup   string
		expected map[string]string
	}{
		"text formula without a value": {`<row><c t="str"><f>B1</f></c></row>`, map[string]string{"A1": uncalculated}},
		"empty text result":            {`<row><c t="str"><f>""</f><v/></c></row>`, map[string]string{}},
		"empty numeric result":         {`<row><c t="n"><f t="shared" si="0"/><v></v></c></row>`, map[string]string{"A1": uncalculated}},
		"error value":                  {`<row r="7"><c r="AB7" t="e"><f>1/0</f><v>#DIV/0!</v></c></row>`, map[string]string{"AB7": "#DIV/0!"}},
		"array formula": {
			`<row><c><f t="array" ref="A1:B2">D1:E2</f></c><c><v>0</v></c></row><row><c><v>0</v></c></row><row><c><v>1</v></c></row>`,
			map[string]string{"A1": uncalculated, "B1": uncalculated, "A2": uncalculated, "B2": uncalculated},
		},
		"merged error value": {
			`<row><c t="e"><v>#REF!</v></c></row><row><c r="B2"><v>1</v></c></row><mergeCells><mergeCell ref="A1:A2"/></mergeCells>`,
			map[string]string{"A1": "#REF!", "A2": "#REF!"},
		},
	} {
		s, actual := openTestSheet(t, test.markup), map[string]string{}
		rows, err := s.WithInvalidCellHandler(func(_ Row, cell CellError) (string, error) {
			actual[cell.Reference()] = cell.Code
			return "", nil
		}).Head(-1)
		if diff := cmp.Diff(test.expected, actual); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
		for _, row := range rows {
			if row.Cells[len(row.Cells)-1] != "1" {
				t.Errorf("%s: line %d has the cells %q", name, row.Line, row.Cells)
			}
		}
		_, err = s.Head(-1)
		if _, isRejected := errors.AsType[*CellError](err); isRejected != (len(test.expected) > 0) {
			t.Errorf("%s: the default handler returned %v", name, err)
		}
	}
}

func TestSkipUnusedColumns(t *testing.T) {
	const invalid, number = `<c t="e"><v>#N/A</v></c>`, `<c><v>1</v></c>`
	const header = `<row><c t="str"><v>id</v></c><c t="str"><v>query</v></c><c t="str"><v>note</v></c></row>`
	isUsed := func(name string) bool { return name == "id" || name == "query" }
	for markup, isValid := range map[string]bool{
		"<row>" + invalid + "</row>" + header + "<row>" + number + number + invalid + "</row>": true,
		header + "<row>" + number + invalid + "</row>":                                         false,
		"<row>" + number + number + invalid + "</row>":                                         false,
	} {
		if _, err := openTestSheet(t, markup).SkipUnusedColumns(isUsed).Head(-1); (err == nil) != isValid {
			t.Errorf("%s: got the error %v", markup, err)
		}
	}
}

func TestTextDecoding(t *testing.T) {
	for encoded, expected := range map[string]string{
		"_xD83D__xDE00_":       "\U0001F600",
		"_xD83D__x0041_":       "\uFFFDA",
		"a&#133;&#x80;b":       "a\u0085\u0080b",
		"a_x000B_b":            "a\vb",
		"_x005F_x0041_":        "_x0041_",
		"&amp;#65; &amp;copy;": "&#65; &copy;",
		"_x00</t><t>41_":       "_x0041_",
	} {
		rows, err := openTestSheet(t, fmt.Sprintf(`<row><c t="inlineStr"><is><t>%s</t></is></c></row>`, encoded)).Head(-1)
		if err != nil || rows[0].Cells[0] != expected {
			t.Errorf("%s: got %#v and %v, expected %q", encoded, rows, err, expected)
		}
	}
}
