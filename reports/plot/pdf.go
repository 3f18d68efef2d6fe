package plot

import (
	"io"
	"slices"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
)

func (d *drawing) writePDF(w io.Writer, title string) error {
	const family = "LiberationSans"
	pdf := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: d.width, Ht: d.height}})
	// A fixed date and order give the same bytes every time.
	pdf.SetCatalogSort(true)
	pdf.SetCreationDate(time.Unix(0, 0).UTC())
	pdf.SetModificationDate(time.Unix(0, 0).UTC())
	pdf.SetTitle(inTypeface(title), true)
	// The library pads the font's tables in place.
	pdf.AddUTF8FontFromBytes(family, "", slices.Clone(liberationsansregular.TTF))
	pdf.AddPage()
	pdf.SetLineJoinStyle("round")
	for _, p := range d.paths {
		style := "F"
		if p.width == 0 {
			pdf.SetFillColor(p.colour.rgb())
		} else {
			style = "D"
			pdf.SetDrawColor(p.colour.rgb())
			pdf.SetLineWidth(p.width)
		}
		pdf.MoveTo(p.points[0].x, p.points[0].y)
		for _, at := range p.points[1:] {
			pdf.LineTo(at.x, at.y)
		}
		pdf.DrawPath(style)
	}
	for _, l := range d.labels {
		l.text = inTypeface(l.text)
		pdf.SetFont(family, "", l.size)
		pdf.SetTextColor(l.colour.rgb())
		pdf.TransformBegin()
		pdf.TransformRotate(l.angle, l.at.x, l.at.y)
		pdf.Text(l.baseline().x, l.baseline().y, l.text)
		pdf.TransformEnd()
	}
	return pdf.Output(w)
}
