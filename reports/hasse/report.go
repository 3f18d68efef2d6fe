package hasse

import (
	"fmt"
	"io"
	"sync"

	"github.com/xrel/xrel/elements/lattice"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
)

// MaxDOTConcepts is the most concepts in a DOT file. Graphviz needs minutes for fewer.
const MaxDOTConcepts = 50_000

// DOTFormats are the names of the export for Graphviz.
var DOTFormats = []reports.Format{"dot", "gv"}

// TooLargeError is a lattice with more concepts than a format can draw.
type TooLargeError struct {
	ConceptCount, Limit int
	// MinSupport is a minimum support that leaves a readable diagram.
	MinSupport int
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s are too many to draw, as the limit is %s", words.Count(e.ConceptCount, "concept"), words.Thousands(e.Limit))
}

func checkSize(l *lattice.Lattice, limit int) error {
	const readableConceptCount = 60
	if l.Len() <= limit {
		return nil
	}
	return &TooLargeError{ConceptCount: l.Len(), Limit: limit, MinSupport: len(l.Concept(readableConceptCount).Extent) + 1}
}

// AddDiagram makes the diagram of l the figure "lattice" of each table of r, and adds the
// export for Graphviz. The diagram is laid out only if it is written. Past [MaxConcepts], r gets
// a [*TooLargeError] as its FigureError instead of the figure.
func AddDiagram(r *reports.Report, l *lattice.Lattice, caption string, getLabels func(*lattice.Diagram) []Label) {
	const name = "lattice"
	getDiagram := sync.OnceValue(l.Diagram)
	r.Exports = append(r.Exports, reports.Export{Name: name, Formats: DOTFormats, Write: func(w io.Writer) error {
		if err := checkSize(l, MaxDOTConcepts); err != nil {
			return err
		}
		return WriteDOT(w, getDiagram(), getLabels(getDiagram()))
	}})
	r.FigureError = checkSize(l, MaxConcepts)
	if r.FigureError != nil {
		return
	}
	figure := &reports.Figure{Name: name, Caption: caption, Kind: reports.Diagram}
	figure.GetLayout = sync.OnceValue(func() *reports.DiagramLayout { return Lay(getDiagram(), getLabels(getDiagram())) })
	for _, table := range r.Tables {
		table.Figures = func() []*reports.Figure { return []*reports.Figure{figure} }
	}
}
