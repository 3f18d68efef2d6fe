package xlsx

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/xrel/xrel/reports"
)

func report(ids ...string) *reports.Report {
	var rows [][]reports.Cell
	for i, id := range ids {
		rows = append(rows, []reports.Cell{reports.Str(id), reports.Ratio(1, i+3)})
	}
	columns := []reports.Column{{Name: "id"}, {Name: "share", Kind: reports.Share, Shade: reports.ByAmount}}
	r := &reports.Report{Title: "Test", Warnings: []reports.Warning{{Message: "=A note"}}}
	for _, name := range []string{"first", "second", "third"} {
		r.Tables = append(r.Tables, &reports.Table{Name: name, Columns: columns, Rows: slices.Values(rows)})
	}
	return r
}

func open(t *testing.T, r *reports.Report, rowLimit int) *excelize.File {
	t.Helper()
	var b bytes.Buffer
	if err := write(&b, r, rowLimit); err != nil {
		t.Fatal(err)
	}
	f, err := excelize.OpenReader(&b)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestCellsKeepTheirKind(t *testing.T) {
	ids := []string{"007", "1E10", "12345678901234567", "=1+1", "a_x0041_b", "<b>&"}
	f := open(t, report(ids...), maxRows)
	columns, _ := f.GetCols("first")
	if diff := cmp.Diff(ids, columns[0][1:]); diff != "" {
		t.Error(diff)
	}
	formula, _ := f.GetCellFormula("first", "A5")
	stored, _ := f.GetCellValue("first", "B2", excelize.Options{RawCellValue: true})
	if formula != "" || !strings.HasPrefix(stored, "0.333333333333333") || columns[1][1] != "33.33%" {
		t.Errorf("got the formula %q, and a share stored as %s and shown as %s", formula, stored, columns[1][1])
	}
	panes, _ := f.GetPanes("first")
	shades, _ := f.GetConditionalFormats("first")
	if !panes.Freeze || panes.YSplit != 1 || len(shades["B2:B7"]) != 1 {
		t.Errorf("got the panes %+v and the shades %+v", panes, shades)
	}
}

func TestLongTablesContinue(t *testing.T) {
	r := report("a", "b", "c", "d", "e")
	r.Tables = r.Tables[:1]
	f, got := open(t, r, 3), map[string]string{}
	for _, sheet := range f.GetSheetList()[1:] {
		columns, _ := f.GetCols(sheet)
		got[sheet] = strings.Join(columns[0], " ")
	}
	if diff := cmp.Diff(map[string]string{"first": "id a b", "first (2)": "id c d", "first (3)": "id e"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTextIsNeverCut(t *testing.T) {
	for _, text := range []string{strings.Repeat("x", maxCellUnits+1), strings.Repeat("\a", maxCellUnits)} {
		if err := Write(io.Discard, report(text)); err == nil {
			t.Errorf("%.10q was accepted", text)
		}
	}
}

func TestSameBytesEveryTime(t *testing.T) {
	seen := map[string]bool{}
	for range 8 {
		var b bytes.Buffer
		if err := Write(&b, report("a")); err != nil {
			t.Fatal(err)
		}
		seen[b.String()] = true
	}
	if len(seen) != 1 {
		t.Errorf("got %d different files", len(seen))
	}
}

func TestATableCalledSummaryKeepsItsRows(t *testing.T) {
	table := &reports.Table{Name: "summary", Columns: []reports.Column{{Name: "run"}}, Rows: slices.Values([][]reports.Cell{{reports.Str("bm25")}})}
	var out bytes.Buffer
	if err := Write(&out, &reports.Report{Title: "Runs", Tables: []*reports.Table{table}}); err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	if cell, _ := book.GetCellValue("summary_table", "A2"); cell != "bm25" {
		t.Errorf("the cell holds %q", cell)
	}
}
