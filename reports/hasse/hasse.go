// Package hasse lays a lattice out as a layered diagram, with each concept above those that
// it contains. The layout is made once, for files and the search page alike.
package hasse

import (
	"fmt"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/xrel/xrel/elements/lattice"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/internal/typeface"
)

// MaxConcepts is the most that can be laid out, and far more than can be read.
const MaxConcepts = 1000

// Label is the text of a concept.
type Label struct {
	// Title has its attributes, and Note, in smaller type, its objects or their number. A
	// line may break at any space, and does at a newline.
	Title, Note string
	// IsMeet marks a concept with no attribute of its own: it only joins others.
	IsMeet bool
}

// Labels names each attribute at the highest concept that has it, and each object at the lowest.
func Labels(d *lattice.Diagram) []Label {
	labels := make([]Label, len(d.Nodes))
	some := func(all []string, places []int, most int) string {
		if len(places) > most {
			return fmt.Sprintf("%s and %s more", strings.Join(lattice.Names(all, places[:most-1]), ", "), words.Thousands(len(places)-most+1))
		}
		return strings.Join(lattice.Names(all, places), ", ")
	}
	for i, n := range d.Nodes {
		labels[i] = Label{some(d.Attributes, n.OwnAttributes, 12), some(d.Objects, n.OwnObjects, 6), len(n.OwnAttributes) == 0}
	}
	return labels
}

// QueryLabels names the concepts of a query's lattice by their terms, and counts their results.
func QueryLabels(d *lattice.Diagram, query string) []Label {
	labels := make([]Label, len(d.Nodes))
	for i, n := range d.Nodes {
		labels[i] = Label{strings.Join(d.NameNode(i), "\n+\u00a0"), words.Thousands(len(n.Extent)), len(n.OwnAttributes) == 0 && i > 0}
		if i == 0 {
			labels[i].Title, labels[i].Note = runewidth.Truncate(query, 70, "…"), words.Count(len(n.Extent), "result")
		}
	}
	return labels
}

const (
	titleLineHeight, noteLineHeight = 15, 13
	padding                         = 4
	// emptyBoxSize is the width and height of a box without text.
	emptyBoxSize = 14
)

// newBox returns the box of a label, with its lines wrapped at maxWidth.
func newBox(label Label, maxWidth float64) reports.DiagramBox {
	box := reports.DiagramBox{IsMeet: label.IsMeet, Height: padding}
	addText := func(text string, fontSize, lineHeight float64, isNote bool) {
		for _, line := range wrapText(text, fontSize, maxWidth) {
			box.Width, box.Height = max(box.Width, typeface.MeasureText(line, fontSize)), box.Height+lineHeight
			box.Texts = append(box.Texts, reports.DiagramText{Text: line, Y: box.Height - 3, IsNote: isNote})
		}
	}
	for line := range strings.SplitSeq(label.Title, "\n") {
		addText(line, reports.DiagramTitleSize, titleLineHeight, false)
	}
	addText(label.Note, reports.DiagramNoteSize, noteLineHeight, true)
	if box.Texts == nil {
		return reports.DiagramBox{Width: emptyBoxSize, Height: emptyBoxSize, IsMeet: label.IsMeet, Texts: []reports.DiagramText{}}
	}
	box.Width, box.Height = math.Ceil(max(box.Width+4*padding, 40)), box.Height+padding
	return box
}

// wrapText breaks text at spaces, and truncates long words.
func wrapText(text string, fontSize, maxWidth float64) (lines []string) {
	for word := range strings.FieldsFuncSeq(reports.Printable(text), func(r rune) bool { return r == ' ' }) {
		word = runewidth.Truncate(word, 32, "…")
		if last := len(lines) - 1; last >= 0 && typeface.MeasureText(lines[last]+" "+word, fontSize) <= maxWidth {
			lines[last] += " " + word
			continue
		}
		lines = append(lines, word)
	}
	return lines
}
