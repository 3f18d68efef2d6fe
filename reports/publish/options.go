package publish

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports"
)

// Options says which tables of a report are written, and where.
type Options struct {
	// Paths are the files and report directories to write; see [Write].
	Paths []string
	// Tables names the tables to write. If it is empty, all are written.
	Tables []string
	// Format is the format of [Options.Print]; the terminal's if empty.
	Format reports.Format
	// ExportFormats are those of the report's [reports.Report.Exports], for [Options.Validate].
	ExportFormats []reports.Format
	// Inputs are the files that no output may replace.
	Inputs []string
	// Version is the version of xrel that the files record. If it is empty, they record none.
	Version string
	// Hints, if not nil, replace the report's.
	Hints *reports.Hints
}

// Validate checks the options against each other, and not against existing files.
func (o Options) Validate() error {
	holdsOneTable := o.Format.OneTable()
	for i, path := range o.Paths {
		if err := Check(path, o.ExportFormats...); err != nil {
			return err
		}
		if err := CheckDistinct(path, o.Paths[:i]); err != nil {
			return err
		}
		if !IsFolder(path) && !strings.Contains(path, Each) {
			holdsOneTable = holdsOneTable || getTableFormat(path).OneTable()
		}
	}
	if holdsOneTable && len(slices.Compact(slices.Clone(o.Tables))) > 1 {
		return ErrTooManyTables.Errorf("CSV, TSV, JSON Lines and Parquet hold one table")
	}
	return nil
}

// Check is [Options.Validate], and also fails if a path would replace an input, a study, an
// index or a user's file in a report directory. Call it before computing the report. The
// paths that [Each] expands to are checked when the report is staged.
func (o Options) Check() error {
	if err := o.Validate(); err != nil {
		return err
	}
	for _, path := range o.Paths {
		if err := checkTarget(path, o.Inputs); err != nil {
			return err
		}
	}
	return nil
}

func checkTarget(path string, inputs []string) error {
	if IsFolder(path) {
		return CheckDirectory(path)
	}
	return output.Protect(path, inputs)
}

// CheckDistinct returns an [ErrDuplicateOutput] if one of otherPaths also writes to path.
// Empty paths are ignored.
func CheckDistinct(path string, otherPaths []string) error {
	isSamePath := func(target string) bool { return output.IsSamePath(target, path) }
	for _, other := range otherPaths {
		if path != "" && other != "" && slices.ContainsFunc(append(Targets(other), other), isSamePath) {
			return ErrDuplicateOutput.Errorf("%s is named for two outputs", path)
		}
	}
	return nil
}

// SelectTables returns a copy of r with only the tables in Tables, and with Hints.
func (o Options) SelectTables(r *reports.Report) (*reports.Report, error) {
	picked, err := r.Pick(o.Tables)
	if err != nil {
		return nil, ErrUnknownTable.Errorf("%w", err)
	}
	selected := *picked
	if o.Hints != nil {
		selected.Hints = *o.Hints
	}
	return &selected, nil
}

// prepareReport returns r as the files contain it.
func (o Options) prepareReport(r *reports.Report) (*reports.Report, error) {
	selected, err := o.SelectTables(r)
	if err != nil {
		return nil, err
	}
	if o.Version != "" {
		selected.Facts = append(slices.Clip(selected.Facts), reports.Fact{Name: "Made with", Value: "xrel " + o.Version})
	}
	return selected, nil
}

// DescribePaths returns Paths for a message, in which a report directory is named by its page.
func (o Options) DescribePaths() []string {
	descriptions := slices.Clone(o.Paths)
	for i, path := range o.Paths {
		if IsFolder(path) {
			descriptions[i] = filepath.Join(path, mainFileNames[0]) + ", with the workbook, tables and figures beside it"
		}
	}
	return descriptions
}

// Print writes the selected tables of r to w in Format. It writes nothing if there is no
// Format, and Tables are selected for Paths: the files have those tables already.
func (o Options) Print(w io.Writer, r *reports.Report) error {
	if o.Format == "" && len(o.Tables) > 0 && slices.ContainsFunc(o.Paths, func(path string) bool { return showsTables(r, path) }) {
		return nil
	}
	selected, err := o.SelectTables(r)
	if err != nil {
		return err
	}
	format := o.Format
	if format == "" {
		format = reports.Terminal
	}
	if err := WriteFormat(w, selected, format); err != nil {
		return fmt.Errorf("cannot print the report: %w", err)
	}
	return nil
}

// showsTables reports whether the file at path depends on the selected tables of r. An export
// and a diagram do not.
func showsTables(r *reports.Report, path string) bool {
	if _, isFigure := figureFormat(path); isFigure {
		return !slices.ContainsFunc(r.Figures(), func(f *reports.Figure) bool { return f.Kind == reports.Diagram })
	}
	return r.FindExport(GetExportFormat(path)) == nil
}
