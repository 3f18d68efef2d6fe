package plot

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"

	"github.com/xrel/xrel/reports"
)

// writeSVG writes an element that is a whole file, and can also stand inside a page.
func (d *drawing) writeSVG(out io.Writer, title string) error {
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%.0fpt" height="%.0fpt" viewBox="0 0 %.0f %.0f" font-family="'Liberation Sans',Arial,Helvetica,sans-serif" stroke-linejoin="round"><title>`, d.scale*d.width, d.scale*d.height, d.width, d.height)
	xml.EscapeText(w, []byte(reports.Printable(title)))
	w.WriteString("</title>\n" + `<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	for _, p := range d.paths {
		w.WriteString(`<path d="M`)
		for _, at := range p.points {
			fmt.Fprintf(w, " %.2f,%.2f", at.x, at.y)
		}
		if p.width == 0 {
			fmt.Fprintf(w, `z" fill="#%06x"/>`+"\n", p.colour)
		} else {
			fmt.Fprintf(w, `" fill="none" stroke="#%06x" stroke-width="%g"/>`+"\n", p.colour, p.width)
		}
	}
	for _, edge := range d.edges {
		notation, _ := edge.MarshalText() // it cannot fail
		fmt.Fprintf(w, `<path d="%s" fill="none" stroke="#%06x"/>`+"\n", notation, edgeColour)
	}
	for i, n := range d.nodes {
		fmt.Fprintf(w, `<g id="concept-%d"><rect x="%g" y="%g" width="%g" height="%g" rx="%d" fill="#%06x" stroke="#%06x"/>`,
			i+1, n.left, n.top, n.right-n.left, n.bottom-n.top, cornerRadius, n.fill, n.border)
		for _, l := range n.labels {
			l.writeSVG(w)
		}
		w.WriteString("</g>\n")
	}
	for _, l := range d.labels {
		l.writeSVG(w)
		w.WriteByte('\n')
	}
	w.WriteString("</svg>\n")
	return w.Flush()
}

var anchorNames = map[anchor]string{start: "start", middle: "middle", end: "end"}

func (l label) writeSVG(w *bufio.Writer) {
	fmt.Fprintf(w, `<text x="%.2f" y="%.2f" font-size="%.3g" text-anchor="%s" fill="#%06x"`, l.at.x, l.baseline().y, l.size, anchorNames[l.anchor], l.colour)
	if l.angle != 0 {
		fmt.Fprintf(w, ` transform="rotate(%g %.2f %.2f)"`, -l.angle, l.at.x, l.at.y)
	}
	w.WriteString(">")
	xml.EscapeText(w, []byte(l.text))
	w.WriteString("</text>")
}
