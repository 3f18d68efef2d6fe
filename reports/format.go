package reports

import (
	"bufio"
	"fmt"
	"io"
)

// Format is a way to write a report as text.
type Format string

// The text formats. CSV, TSV and JSONL hold one table: the report's first.
const (
	Terminal Format = "table"
	JSON     Format = "json"
	JSONL    Format = "jsonl"
	CSV      Format = "csv"
	TSV      Format = "tsv"
	Markdown Format = "markdown"
	LaTeX    Format = "latex"
)

// Parquet is a binary format that holds one table. The publish package writes it; [Report.Write] does not.
const Parquet Format = "parquet"

// Formats lists the text formats.
var Formats = []Format{Terminal, JSON, JSONL, CSV, TSV, Markdown, LaTeX}

// OneTable reports whether the format has room for one table only.
func (f Format) OneTable() bool { return f == CSV || f == TSV || f == JSONL || f == Parquet }

// Write writes the report in a text format, or in that of one of its Exports.
func (r *Report) Write(out io.Writer, format Format) error {
	if export := r.FindExport(format); export != nil {
		return export.Write(out)
	}
	return r.WriteBuffered(bufio.NewWriterSize(out, 64<<10), format)
}

// WriteBuffered writes the report to w in a text format, and flushes w. In JSON, each row is in
// w before the next is requested, so the producer of the rows can stream them by flushing w.
func (r *Report) WriteBuffered(w *bufio.Writer, format Format) error {
	// A bufio.Writer keeps its first error, so the writers need not check each call.
	if format.OneTable() && len(r.Tables) == 0 {
		return nil
	}
	switch format {
	case Terminal:
		r.writeTerminal(w)
	case JSON:
		r.writeJSON(w)
	case JSONL:
		writeObjects(w, r.Tables[0], "", "\n", "\n")
	case CSV:
		writeDelimited(w, r.Tables[0], ',')
	case TSV:
		writeDelimited(w, r.Tables[0], '\t')
	case Markdown:
		r.writeMarkdown(w)
	case LaTeX:
		r.writeLaTeX(w)
	default:
		return fmt.Errorf("unknown format %q", format)
	}
	return w.Flush()
}
