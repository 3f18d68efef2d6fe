package hasse

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/xrel/xrel/elements/lattice"
	"github.com/xrel/xrel/reports"
)

// WriteDOT writes a diagram for Graphviz, with the concepts numbered from 1.
func WriteDOT(to io.Writer, d *lattice.Diagram, labels []Label) error {
	w, quote := bufio.NewWriter(to), strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\u00a0", " ")
	w.WriteString("digraph lattice {\n  node [shape=box, style=rounded, fontname=Helvetica];\n  edge [dir=none];\n")
	for i, label := range labels {
		text, shape := quote.Replace(reports.Printable(label.Title)), ""
		if label.Note != "" && text != "" {
			text += `\n`
		}
		if text += quote.Replace(reports.Printable(label.Note)); text == "" {
			shape = ", shape=circle, width=0.15"
		} else if !label.IsMeet {
			shape = `, style="rounded,filled", fillcolor="#e9f1fb"`
		}
		fmt.Fprintf(w, "  %d [label=\"%s\"%s];\n", i+1, text, shape)
	}
	for _, e := range d.Edges {
		fmt.Fprintf(w, "  %d -> %d;\n", e.Upper+1, e.Lower+1)
	}
	w.WriteString("}\n")
	return w.Flush()
}
