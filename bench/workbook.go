package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"

	atomic "github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/xlsx"
)

func init() {
	benchmarks["workbook"] = workbook
	helpers["bare-workbook"], helpers["xrel-workbook"] = bareWorkbook, xrelWorkbook
}

const workbookColumns = 10

func workbook(l *lab) {
	rows := strconv.Itoa(100_000 * l.size)
	l.race(fmt.Sprintf("A workbook of %dM cells, half text and half numbers", l.size),
		contender{"excelize's stream writer alone", self("bare-workbook", l.path("bare.xlsx"), rows)},
		contender{"xrel's xlsx package", self("xrel-workbook", l.path("xrel.xlsx"), rows)})
}

func cellText(row, column int) string { return "doc" + strconv.Itoa(row/(column+1)) }

func cellNumber(row, column int) float64 { return float64(row) / float64(1000+column) }

func bareWorkbook(args []string) error {
	rows, _ := strconv.Atoi(args[1])
	f := excelize.NewFile()
	defer f.Close()
	stream, err := f.NewStreamWriter("Sheet1")
	values := make([]any, workbookColumns)
	for row := 0; row < rows && err == nil; row++ {
		for i := 0; i < workbookColumns; i += 2 {
			values[i], values[i+1] = cellText(row, i), cellNumber(row, i)
		}
		err = stream.SetRow("A"+strconv.Itoa(row+1), values)
	}
	return cmp.Or(err, stream.Flush(), f.SaveAs(args[0]))
}

func xrelWorkbook(args []string) error {
	rows, _ := strconv.Atoi(args[1])
	t := &reports.Table{Name: "cells", Rows: func(yield func([]reports.Cell) bool) {
		cells := make([]reports.Cell, workbookColumns)
		for row := range rows {
			for i := 0; i < workbookColumns; i += 2 {
				cells[i], cells[i+1] = reports.Str(cellText(row, i)), reports.Num(cellNumber(row, i))
			}
			if !yield(cells) {
				return
			}
		}
	}}
	for i := 0; i < workbookColumns; i += 2 {
		t.Columns = append(t.Columns, reports.Column{Name: fmt.Sprint("text", i)}, reports.Column{Name: fmt.Sprint("number", i), Kind: reports.Number})
	}
	return atomic.File(args[0], func(w io.Writer) error { return xlsx.Write(w, &reports.Report{Tables: []*reports.Table{t}}) })
}
