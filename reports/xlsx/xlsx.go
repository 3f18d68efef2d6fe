// Package xlsx writes a report as a workbook: a summary sheet, native charts, and a sheet
// for each table with real numbers, frozen headers, filters and colour scales.
package xlsx

import (
	"cmp"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/xrel/xrel/reports"
)

// Excel's limits.
const (
	maxRows      = excelize.TotalRows
	maxColumns   = excelize.MaxColumns
	maxCellUnits = excelize.TotalCellChars
)

const summarySheet = "summary"

// Write writes the report to w. The same report gives the same bytes. A table
// with more rows than a sheet holds continues on sheets "name (2)" and so on.
func Write(w io.Writer, r *reports.Report) error { return write(w, r, maxRows) }

// book is a workbook being written.
type book struct {
	*excelize.File
	textEscaper
	styles   styles
	rowLimit int
	contents []entry
}

// entry is a line of the summary's list of sheets.
type entry struct {
	sheet, caption string
	rows           int
}

func write(w io.Writer, r *reports.Report, rowLimit int) error {
	b := &book{File: excelize.NewFile(), rowLimit: rowLimit}
	defer b.Close()
	b.SetZipWriter(b.newArchive)
	if err := b.SetSheetName(b.GetSheetName(0), summarySheet); err != nil {
		return err
	}
	if err := b.SetDocProps(&excelize.DocProperties{Creator: "xrel", Title: r.Title}); err != nil {
		return err
	}
	if err := b.addStyles(); err != nil {
		return err
	}
	figures := slices.DeleteFunc(r.Figures(), func(f *reports.Figure) bool { return f.Kind == reports.Diagram })
	if len(figures) > 0 {
		if err := b.addFigures(figures); err != nil {
			return err
		}
	}
	for _, t := range r.Tables {
		if err := b.addTable(t); err != nil {
			return err
		}
	}
	if err := b.addSummary(r); err != nil {
		return err
	}
	return b.Write(w)
}

// cellName is excelize.CoordinatesToCellName for coordinates, from 1, that are
// known to be within a sheet.
func cellName(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column, row)
	return name
}

// prepare makes a sheet ready to be streamed, and to print across a landscape page.
func (b *book) prepare(sheet string) error {
	return cmp.Or(
		// A stream would state its size as one cell, and some readers believe that.
		b.SetSheetDimension(sheet, ""),
		b.SetSheetProps(sheet, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		b.SetPageLayout(sheet, &excelize.PageLayoutOptions{Orientation: new("landscape"), FitToWidth: new(1), FitToHeight: new(0)}),
		b.SetHeaderFooter(sheet, &excelize.HeaderFooterOptions{OddFooter: "&L&A&R&P"}),
	)
}
