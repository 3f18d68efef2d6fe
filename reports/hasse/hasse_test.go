package hasse

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/lattice"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/plot"
)

func TestBoxesStandApartAndLinesRunDown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		c := &lattice.Context{}
		for a := range 1 + random.IntN(7) {
			c.Attributes = append(c.Attributes, strings.Repeat("<&\x00 word", 1+a%3))
		}
		for object := range random.IntN(12) {
			c.Objects, c.Rows = append(c.Objects, fmt.Sprint("thing ", object)), append(c.Rows, nil)
			for a := range int32(len(c.Attributes)) {
				if random.IntN(2) == 0 {
					c.Rows[object] = append(c.Rows[object], a)
				}
			}
		}
		l, _ := lattice.New(c, lattice.Options{})
		d := Lay(l.Diagram(), Labels(l.Diagram()))
		for i, a := range d.Boxes {
			if a.X < a.Width/2 || a.X+a.Width/2 > d.Width || a.Y < a.Height/2 || a.Y+a.Height/2 > d.Height {
				t.Fatalf("%v is not within %v by %v", a, d.Width, d.Height)
			}
			for _, b := range d.Boxes[:i] {
				if math.Abs(a.X-b.X) < (a.Width+b.Width)/2 && math.Abs(a.Y-b.Y) < (a.Height+b.Height)/2 {
					t.Fatalf("%v overlaps %v", a, b)
				}
			}
		}
		for _, line := range d.Lines {
			if d.Boxes[line.Upper].Y >= d.Boxes[line.Lower].Y {
				t.Fatalf("%v does not run down", line)
			}
		}
		var file bytes.Buffer
		var parsed struct {
			Paths []struct{} `xml:"path"`
		}
		figure := &reports.Figure{Caption: "a\x00<", Kind: reports.Diagram, GetLayout: func() *reports.DiagramLayout { return d }}
		if plot.Write(&file, figure, plot.SVG) != nil || xml.Unmarshal(file.Bytes(), &parsed) != nil || len(parsed.Paths) != l.CountEdges() {
			t.Fatalf("the file is not XML with %d lines:\n%s", l.CountEdges(), &file)
		}
	}
}

func TestAChainOfMeetsHasNoCrossing(t *testing.T) {
	c := &lattice.Context{Objects: make([]string, 4), Attributes: strings.Fields("a b c d e"), Rows: [][]int32{{0, 3}, {1, 4}, {3, 1}, {4, 2}}}
	l, _ := lattice.New(c, lattice.Options{MinSupport: 1})
	d := Lay(l.Diagram(), Labels(l.Diagram()))
	for _, a := range d.Lines {
		for _, b := range d.Lines {
			if box := d.Boxes; box[a.Upper].Layer == box[b.Upper].Layer && box[a.Upper].X < box[b.Upper].X && box[a.Lower].X > box[b.Lower].X {
				t.Errorf("%v crosses %v", a, b)
			}
		}
	}
}
