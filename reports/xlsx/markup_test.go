package xlsx

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/antchfx/xmlquery"
	"pgregory.net/rapid"

	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/scales"
)

// readCell returns a cell of the second row of a sheet.
func readCell(t *rapid.T, data *bytes.Buffer, sheetIndex, column int) string {
	file, err := input.NewFile("f", data)
	if err != nil {
		t.Fatal(err)
	}
	book, err := sheet.OpenWorkbook(file)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := book.Sheets[sheetIndex].Head(2)
	if err != nil {
		t.Fatal(err)
	}
	return rows[1].Cell(column)
}

func TestTextRoundTrip(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"_", "_x", "x0041", "_x000B_", "_x005F_", "\v", "\x00", "\u0085", "\uFDD0", "\uFFFF", "\U0001F600", "&", "\t"})
	rapid.Check(t, func(t *rapid.T) {
		expected := "a" + strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "") + "z"
		var table, form bytes.Buffer
		if err := Write(&table, report(expected)); err != nil {
			t.Fatal(err)
		}
		if actual := readCell(t, &table, 1, 0); actual != expected {
			t.Fatalf("table: got %q, expected %q", actual, expected)
		}
		if err := WriteForm(&form, record.Form{Scale: scales.Binary, Items: []record.FormItem{{Item: elements.Item{Document: expected}}}}); err != nil {
			t.Fatal(err)
		}
		const documentColumn = 5
		if actual := readCell(t, &form, 0, documentColumn); actual != expected {
			t.Fatalf("form: got %q, expected %q", actual, expected)
		}
	})
}

// The sequences are those of CT_ValAx and CT_CatAx in ECMA-376's dml-chart.xsd.
func TestAxesFollowTheChartSchema(t *testing.T) {
	const shared = "axId scaling delete axPos majorGridlines minorGridlines title numFmt majorTickMark minorTickMark tickLblPos spPr txPr crossAx crosses crossesAt "
	sequences := map[string]string{
		"valAx": shared + "crossBetween majorUnit minorUnit dispUnits extLst",
		"catAx": shared + "auto lblAlgn lblOffset tickLblSkip tickMarkSkip noMultiLvlLbl extLst",
	}
	values := []float64{0.25, 0.5}
	for _, kind := range []reports.FigureKind{reports.Bars, reports.Intervals, reports.Lines, reports.Scatter} {
		r := report("a")
		r.Tables[0].Figures = func() []*reports.Figure {
			return []*reports.Figure{{
				Kind: kind, X: "x", Y: "y", Unit: reports.Number, Labels: []string{"a", "b"},
				Series: []reports.Series{{At: values, Values: values, Low: values, High: values}},
			}}
		}
		markup, _ := open(t, r, maxRows).Pkg.Load("xl/charts/chart1.xml")
		chart, err := xmlquery.Parse(bytes.NewReader(markup.([]byte)))
		if err != nil {
			t.Fatal(err)
		}
		axes := xmlquery.Find(chart, "//valAx | //catAx")
		if len(axes) != 2 || xmlquery.FindOne(chart, "//xVal/strRef") != nil {
			t.Errorf("kind %d: got %d axes, or x values that are strings", kind, len(axes))
		}
		for _, axis := range axes {
			allowed := strings.Fields(sequences[axis.Data])
			for _, child := range xmlquery.Find(axis, "*") {
				index := slices.Index(allowed, child.Data)
				if index < 0 {
					t.Fatalf("kind %d: %s is not allowed at its position in %s", kind, child.Data, axis.Data)
				}
				allowed = allowed[index+1:]
			}
		}
	}
}
