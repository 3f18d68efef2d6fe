// Package publish writes a report to files, in the formats that their names ask for.
// The files of one call appear all or none, and never in place of a study or an index.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/html"
	"github.com/xrel/xrel/reports/parquet"
	"github.com/xrel/xrel/reports/plot"
	"github.com/xrel/xrel/reports/xlsx"
)

// Each stands in a path for the name of every table, or of every figure.
const Each = "{name}"

// Extensions lists what a path may end in, for messages.
const Extensions = ".xlsx .html .csv .tsv .json .jsonl .parquet .md .tex .txt .svg .pdf .png"

var textFormats = map[string]reports.Format{
	".json": reports.JSON, ".jsonl": reports.JSONL, ".csv": reports.CSV, ".tsv": reports.TSV,
	".md": reports.Markdown, ".tex": reports.LaTeX, ".txt": reports.Terminal,
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func figureFormat(path string) (plot.Format, bool) {
	format := plot.Format(strings.TrimPrefix(extension(path), "."))
	return format, slices.Contains(plot.Formats, format)
}

// TextFormat returns the text format that a path asks for, if it does.
func TextFormat(path string) (reports.Format, bool) {
	format, ok := textFormats[extension(path)]
	return format, ok
}

// IsFolder reports whether a path asks for a folder with every format: it ends in a
// slash, or is a folder already.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return path != "" && os.IsPathSeparator(path[len(path)-1]) || err == nil && info.IsDir()
}

// GetExportFormat returns the [reports.Export] format that the extension of path would name.
func GetExportFormat(path string) reports.Format {
	return reports.Format(strings.TrimPrefix(extension(path), "."))
}

// Check fails if a path asks for none of the common formats, and none of exportFormats.
func Check(path string, exportFormats ...reports.Format) error {
	extensions := Extensions
	for _, format := range exportFormats {
		extensions += " ." + string(format)
	}
	if !IsFolder(path) && !slices.Contains(strings.Fields(extensions), extension(path)) {
		return ErrUnknownExtension.Errorf("cannot write %s: the extension must be one of %s, or the name of a directory must end in /", path, extensions)
	}
	return nil
}

// file is one file to write.
type file struct {
	path  string
	write func(io.Writer) error
	// directory is the report directory that the file belongs to, if any.
	directory string
}

// Write writes the report to each of paths, or changes nothing. It fails if that would
// replace one of inputs, a study or an index.
//
// A format that holds one table or figure gets the first, unless the path has [Each]
// in it. A directory gets report.html, .xlsx, .tex and .md, the directories tables and
// figures, and a manifest. These replace its earlier report; see [Batch.Commit].
func Write(r *reports.Report, paths, inputs []string) error {
	_, err := WriteContext(context.Background(), r, Options{Paths: paths, Inputs: inputs})
	return err
}

// WriteContext is [Write] with options and a result. If ctx ends first, no file is changed.
func WriteContext(ctx context.Context, r *reports.Report, opts Options) (Result, error) {
	var batch Batch
	defer batch.Close()
	if err := batch.AddReport(ctx, r, opts); err != nil {
		return Result{}, err
	}
	return batch.Commit(ctx)
}

// PartPaths moves each of paths into a directory named part: inside it if it is a
// directory, and beside it if it is a file.
func PartPaths(paths []string, part string) (moved []string) {
	for _, path := range paths {
		directory, name := filepath.Split(path)
		if IsFolder(path) {
			directory, name = path, ""
		}
		moved = append(moved, filepath.Join(directory, part)+string(filepath.Separator)+name)
	}
	return moved
}

// plan lists the files to write.
type plan struct {
	tables, figures []file
	// directory is the report directory of the files that are being added.
	directory string
}

func newPlan(r *reports.Report, part string, paths []string) (*plan, error) {
	if part != "" && !isPlainName(part) {
		return nil, fmt.Errorf("part %q is not the name of a subdirectory", part)
	}
	var exportFormats []reports.Format
	for _, export := range r.Exports {
		exportFormats = append(exportFormats, export.Formats...)
	}
	p := &plan{}
	for _, path := range paths {
		if err := Check(path, exportFormats...); err != nil {
			return nil, err
		}
		p.directory = ""
		if IsFolder(path) {
			p.directory = path
		}
		if part != "" {
			path = PartPaths([]string{path}, part)[0]
		}
		add := p.add
		if p.directory != "" {
			add = p.addFolder
		}
		if err := add(r, path); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *plan) add(r *reports.Report, path string) error {
	format, isFigure := figureFormat(path)
	export := r.FindExport(GetExportFormat(path))
	switch {
	case export != nil:
		p.tables = append(p.tables, file{named(path, export.Name), export.Write, p.directory})
	case isFigure && r.FigureError != nil && p.directory == "":
		return fmt.Errorf("cannot write %s: %w", path, r.FigureError)
	case isFigure:
		figures := r.Figures()
		if !strings.Contains(path, Each) {
			if len(figures) == 0 {
				return fmt.Errorf("cannot write %s: these tables have no figure", path)
			}
			figures = figures[:1]
		}
		for _, f := range figures {
			p.figures = append(p.figures, file{named(path, f.Name), func(w io.Writer) error { return plot.Write(w, f, format) }, p.directory})
		}
	case strings.Contains(path, Each):
		for _, t := range tablesFor(r, path) {
			p.addWhole(r.Only(t), named(path, t.Name))
		}
	default:
		p.addWhole(r, path)
	}
	return nil
}

func named(path, name string) string { return strings.ReplaceAll(path, Each, output.SafeName(name)) }

// tablesFor gives the formats of papers the short tables of a joined report.
func tablesFor(r *reports.Report, path string) (tables []*reports.Table) {
	if format, _ := TextFormat(path); !r.IsJoined() || format != reports.LaTeX && format != reports.Markdown {
		return r.Tables
	}
	for _, s := range r.Sections() {
		tables = append(tables, s.Tables...)
	}
	return tables
}

func (p *plan) addWhole(r *reports.Report, path string) {
	p.tables = append(p.tables, file{path, func(w io.Writer) error {
		switch extension(path) {
		case ".xlsx":
			return xlsx.Write(w, r)
		case ".html":
			return html.Write(w, r)
		}
		return WriteFormat(w, r, getTableFormat(path))
	}, p.directory})
}

// getTableFormat returns the format for [WriteFormat] that path asks for, or "".
func getTableFormat(path string) reports.Format {
	if extension(path) == ".parquet" {
		return reports.Parquet
	}
	return textFormats[extension(path)]
}

// WriteFormat is [reports.Report.Write], and also writes the first table as [reports.Parquet].
func WriteFormat(w io.Writer, r *reports.Report, format reports.Format) error {
	if format != reports.Parquet {
		return r.Write(w, format)
	}
	if len(r.Tables) == 0 {
		return errors.New("there is no table to write as Parquet")
	}
	return parquet.Write(w, r.Tables[0])
}

// The folders inside that of a report.
const tableFolder, figureFolder = "tables", "figures"

// mainFileNames are the files at the top of a report directory, in the order of writing.
var mainFileNames = []string{"report.html", "report.xlsx", "report.tex", "report.md"}

// Targets returns the paths that one stands for: those in it, if it is a directory.
func Targets(path string) (paths []string) {
	if !IsFolder(path) {
		return []string{path}
	}
	for _, name := range mainFileNames {
		paths = append(paths, filepath.Join(path, name))
	}
	paths = append(paths, filepath.Join(path, tableFolder, Each+".csv"), filepath.Join(path, tableFolder, Each+".tex"))
	for _, format := range plot.Formats {
		paths = append(paths, filepath.Join(path, figureFolder, Each+"."+string(format)))
	}
	return paths
}

func (p *plan) addFolder(r *reports.Report, dir string) (err error) {
	illustrated := *r
	illustrated.FigureFolder = figureFolder
	for _, path := range Targets(dir) {
		if IsFolder(path) {
			err = cmp.Or(err, fmt.Errorf("cannot write %s: it is a directory", path))
		} else if r.IsJoined() || filepath.Base(path) != Each+".tex" {
			err = cmp.Or(err, p.add(&illustrated, path))
		}
	}
	return err
}
