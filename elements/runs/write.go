package runs

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"path/filepath"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// Format is a way to write a run.
type Format string

// The formats. The first four are lines of "topic Q0 document rank score name".
const (
	TREC        Format = "trec"
	WithPaths   Format = "paths"   // and then the element's path
	WithOffsets Format = "offsets" // and then an offset and a length
	WithEntries Format = "entries" // and then an offset
	INEX        Format = "inex"    // <inex-submission>
	JSON        Format = "json"    // {topic: {document: score}}
	Parquet     Format = "parquet"
)

// Formats lists the formats.
var Formats = []Format{TREC, WithPaths, WithOffsets, WithEntries, INEX, JSON, Parquet}

// Format returns the text format that holds results of the kind.
func (k Kind) Format() Format { return Formats[k&3] }

// Writer writes a run, a topic at a time. Scores keep their full precision.
type Writer struct {
	out    *bufio.Writer
	format Format
	name   string
	line   []byte
	// writtenTopics is set for JSON, and parquet for Parquet.
	writtenTopics map[string]bool
	parquet       *parquet.GenericWriter[parquetRow]
}

// NewWriter starts a run. task is INEX's name for it, such as "Focused"; only that
// format has a place for it.
func NewWriter(out io.Writer, format Format, name, task string) *Writer {
	w := &Writer{out: bufio.NewWriterSize(out, 64<<10), format: format, name: name}
	switch format {
	case JSON:
		w.writtenTopics = map[string]bool{}
		w.out.WriteByte('{')
	case Parquet:
		w.parquet = newParquetWriter(w.out)
	case INEX:
		fmt.Fprintf(w.out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<inex-submission participant-id=\"0\" run-id=\"%s\" task=\"%s\">\n", html.EscapeString(name), html.EscapeString(task))
	}
	return w
}

// Write adds a topic, whose results are in order of rank.
func (w *Writer) Write(t Topic) error {
	switch {
	case w.format == INEX:
		return w.writeXML(t)
	case len(t.Results) == 0:
		return nil
	case w.format == JSON:
		return w.writeJSON(t)
	case w.format == Parquet:
		return w.writeParquet(t)
	}
	lines, err := w.AppendLines(w.line[:0], t)
	if err != nil {
		return err
	}
	w.line = lines
	return w.WriteLines(lines)
}

// ChooseFormat returns the default format of a run file: that of the extension .xml, .json or
// .parquet, and otherwise the text format of the kind.
func ChooseFormat(path string, kind Kind) Format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".xml":
		return INEX
	case ".json":
		return JSON
	case ".parquet":
		return Parquet
	}
	return kind.Format()
}

// WriteTopics writes all the topics of r to w.
func (r *Run) WriteTopics(w *Writer) error {
	for _, topic := range r.Topics {
		if err := w.Write(topic); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) writeXML(t Topic) error {
	fmt.Fprintf(w.out, "  <topic topic-id=\"%s\">\n", html.EscapeString(t.ID))
	for i, r := range t.Results {
		place := ""
		if r.Path != "" {
			place = "<path>" + html.EscapeString(string(r.Path)) + "</path>"
		} else if t.Kind == EntryPoints {
			place = fmt.Sprintf(`<fol offset="%d"/>`, r.Offset)
		} else if t.Kind == Passages {
			place = fmt.Sprintf(`<fol offset="%d" length="%d"/>`, r.Offset, r.Length)
		}
		fmt.Fprintf(w.out, "    <result><file>%s</file>%s<rank>%d</rank><rsv>%v</rsv></result>\n", html.EscapeString(r.Document), place, i+1, r.Score)
	}
	_, err := w.out.WriteString("  </topic>\n")
	return err
}

// Flush sends the topics so far to the underlying writer.
func (w *Writer) Flush() error { return w.out.Flush() }

// Close ends the run. It does not close the underlying writer.
func (w *Writer) Close() error {
	switch w.format {
	case JSON:
		w.out.WriteString("\n}\n")
	case Parquet:
		if err := w.parquet.Close(); err != nil {
			return err
		}
	case INEX:
		w.out.WriteString("</inex-submission>\n")
	}
	return w.out.Flush()
}
