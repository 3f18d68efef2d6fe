package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/input"
)

func rowsOf(data []byte) ([]Row, error) {
	file, err := input.NewFile("f", bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return FirstSheet(file)
}

// pack makes a workbook of the markup of its shared strings and its one sheet.
func pack(shared, sheet string) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for name, text := range map[string]string{
		"_rels/.rels":                `<Relationships><Relationship Id="a" Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook xmlns:r="r"><sheets><sheet name="old" state="hidden" r:id="x"/><sheet name="s" r:id="b"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="b" Type="x/worksheet" Target="/xl/s.xml"/><Relationship Id="c" Type="x/sharedStrings" Target="t.xml"/></Relationships>`,
		"xl/t.xml":                   "<sst>" + shared + "</sst>",
		"xl/s.xml":                   `<?xml version="1.0"?><worksheet>` + sheet + "</worksheet>",
	} {
		part, _ := w.CreateHeader(&zip.FileHeader{Name: name})
		part.Write([]byte(text))
	}
	w.Close()
	return data.Bytes()
}

const (
	oddShared = `<si><t/></si><si/><si><r><rPr><b/></rPr><t xml:space="preserve"> a &amp; </t></r><r><t>b > c</t></r><rPh sb="0"><t>no</t></rPh></si>
		<si><t><![CDATA[<&amp;>]]>_x005F_x0041__x0042_</t></si>`
	oddSheet = `<x:sheetData><!-- <row><c><v>no</v></c></row> -->
		<x:row r = '3' note="a > b"><x:c t='s'><x:v>2</x:v></x:c> <x:c s="1"/><x:c t="s"><x:v>3</x:v></x:c></x:row>
		<row/><row><c r="A5" t="s"><v>1</v></c><c r="B5" t="str"><f>IF(A1&lt;1,"")</f><v></v></c></row>
		<row><c r="B6"><f>1+0.1</f><v>1.1000000000000001</v></c><c t="inlineStr"><is><t>1.1000000000000001</t></is></c></row></x:sheetData>`
)

func TestMarkupOfOtherWriters(t *testing.T) {
	rows, err := rowsOf(pack(oddShared, oddSheet))
	want := []Row{{3, []string{"a & b > c", "", "<&amp;>_x0041_B"}}, {6, []string{"", "1.1", "1.1000000000000001"}}}
	if diff := cmp.Diff(want, rows); diff != "" || err != nil {
		t.Error(diff, err)
	}
	for cell, want := range map[string]string{
		`<c r="XFE1"><v>1</v></c>`: "damaged", `<c t="s"><v>0</v></c>`: "damaged", `<c r="B1"><f>A1</f><v/></c>`: "f[s]:1: cell B1 has a formula",
	} {
		if _, err := rowsOf(pack("", "<row>"+cell+"</row>")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", cell, err, want)
		}
	}
}

func TestMergedCellsOfALargeSheet(t *testing.T) {
	const n = 30_000
	var sheet strings.Builder
	sheet.WriteString(`<row><c><v>title</v></c></row><row><c><v>7</v></c></row>`)
	for i := range n {
		fmt.Fprintf(&sheet, `<row><c r="B%d"><v>%d</v></c></row>`, i+3, i)
	}
	fmt.Fprintf(&sheet, `<mergeCells><mergeCell ref="A2:A%d"/><mergeCell ref="A1:B1"/></mergeCells>`, n+1)
	rows, err := rowsOf(pack("", sheet.String()))
	if err != nil {
		t.Fatal(err)
	}
	want := []Row{{1, []string{"title"}}, {n + 1, []string{"7", fmt.Sprint(n - 2)}}, {n + 2, []string{"", fmt.Sprint(n - 1)}}}
	if diff := cmp.Diff(want, []Row{rows[0], rows[n], rows[n+1]}); diff != "" {
		t.Error(diff)
	}
}

func TestReadsWhatExcelizeWrites(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "é", " ", "<", ">", "&amp;", `"`, "\n", "]]>", "mergeCells", "1"})
	rapid.Check(t, func(t *rapid.T) {
		want := []string{"x" + strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "") + "x", "", "y"}
		book := excelize.NewFile()
		book.SetSheetRow("Sheet1", "A2", &want)
		data, _ := book.WriteToBuffer()
		if rows, err := rowsOf(data.Bytes()); err != nil || len(rows) != 1 || rows[0].Line != 2 || !slices.Equal(rows[0].Cells, want) {
			t.Fatalf("%q read as %v, %v", want, rows, err)
		}
	})
}

func FuzzWorkbook(f *testing.F) {
	f.Add(oddShared, oddSheet+`<mergeCells><mergeCell ref="A3:B6"/></mergeCells>`)
	f.Fuzz(func(t *testing.T, shared, sheet string) {
		rows, _ := rowsOf(pack(shared, sheet))
		for _, row := range rows {
			if row.Filled() == 0 || len(row.Cells) > maxColumns {
				t.Errorf("line %d has %d cells, %d filled", row.Line, len(row.Cells), row.Filled())
			}
		}
	})
}
