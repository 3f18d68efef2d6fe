package convert

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/publish"
	"github.com/xrel/xrel/reports/tables"
	"github.com/xrel/xrel/scales"
)

// Options says how and where judgments are written.
type Options struct {
	// Output has the paths. Its Format is that of a table in Writer.
	Output publish.Options
	// Writer, if set, also gets the judgments.
	Writer io.Writer
	// DefaultFormat is used if Output.Format is empty, and defaults to CSV. Unlike Output.Format,
	// it does not conflict with a Target that is no table.
	DefaultFormat reports.Format
	// Target is the form to write. If it is empty, a path that ends in .qrels gets qrels, one
	// that ends in .xml gets INEX assessments, and every other output gets the long table.
	Target formats.Target
	// Documents is needed only by the XML formats of highlights.
	Documents elements.Documents
	// Report, if set, is written in place of the long table.
	Report *reports.Report
}

// Check returns the error that [WriteJudgments] would give for any judgments, because of
// the paths, Target or Output.Format. Call it before reading the judgments.
func (o Options) Check() error {
	if o.Target != "" && !o.Target.IsTable() && o.Output.Format != "" {
		return ErrFormatConflict.Errorf("%s is a format of its own, and cannot be written as %s", o.Target, o.Output.Format)
	}
	tableOutput := o.Output
	tableOutput.Paths = nil
	for _, path := range o.Output.Paths {
		target, extension := o.chooseTarget(path, nil, false), getExtension(path)
		switch {
		case target.IsTable() && extension == ".txt":
			return ErrAmbiguousExtension.Errorf("the extension of %s does not say which format to write", path)
		case target.IsTable():
			tableOutput.Paths = append(tableOutput.Paths, path)
			continue
		case target == formats.ToNestedJSON && extension == ".json":
		case target == formats.ToNestedJSON && extension != ".txt" && slices.Contains(reportExtensions, extension):
			return ErrTargetMismatch.Errorf("%s cannot go into %s: name a file such as out.json, or a directory", target, path)
		case extension != ".txt" && slices.Contains(reportExtensions, extension):
			return ErrTargetMismatch.Errorf("%s cannot go into %s: name a file such as out.qrels or out.xml, or a directory", target, path)
		}
		if err := output.Protect(path, o.Output.Inputs); err != nil {
			return err
		}
	}
	return tableOutput.Check()
}

var reportExtensions = strings.Fields(publish.Extensions)

func getExtension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// chooseTarget returns Target, or else the form that the extension of path implies for
// judgments on scale.
func (o Options) chooseTarget(path string, scale *scales.Scale, hasHighlights bool) formats.Target {
	extension := getExtension(path)
	switch {
	case o.Target != "":
		return o.Target
	case extension == ".qrels" && hasHighlights:
		return formats.ToINEX2010
	case extension == ".qrels":
		return formats.ToQrels
	case extension == ".xml" && hasHighlights:
		return formats.ToINEX2007
	case extension == ".xml" && scale == scales.Coverage:
		return formats.ToINEX2002
	case extension == ".xml":
		return formats.ToINEX2004
	}
	return formats.ToLong
}

// buildTable returns the report that a table of set in the form target is written from.
func (o Options) buildTable(set *assess.Set, target formats.Target) (*reports.Report, error) {
	if target == formats.ToLong && o.Report != nil {
		return o.Output.SelectTables(o.Report)
	}
	report, err := tables.Judgments(set, target)
	if err != nil {
		return nil, err
	}
	return o.Output.SelectTables(report)
}
