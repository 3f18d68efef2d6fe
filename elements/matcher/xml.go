package matcher

import (
	"bufio"
	"encoding/hex"
	"encoding/xml"
	"io"
	"slices"
	"strconv"
	"strings"
)

// XMLWriter writes results as notes with score attributes. The notes of one context can
// be read again, and then start from those scores.
type XMLWriter struct {
	out  *bufio.Writer
	tags map[string]string // by the name of the field
}

// NewXMLWriter starts the document.
func NewXMLWriter(out io.Writer) XMLWriter {
	w := XMLWriter{bufio.NewWriter(out), map[string]string{}}
	w.out.WriteString(xml.Header + "<matches version=\"1\">\n")
	return w
}

// Add writes and flushes the result for a context. The writer keeps its first error.
func (w XMLWriter) Add(r *Result) error {
	w.out.WriteString("  <context")
	w.attribute("id", r.Context)
	w.out.WriteString(">\n")
	for i, m := range r.Matches {
		w.note(i+1, m)
	}
	for _, list := range r.Lists {
		w.out.WriteString("    <list")
		w.attribute("name", list.Name)
		w.attribute("field", list.Field)
		w.out.WriteString(">\n")
		for _, entry := range list.Entries {
			w.out.WriteString("      <entry")
			w.attribute("note", entry.Note.ID)
			w.number("score", entry.FieldScore)
			w.out.WriteString("/>\n")
		}
		w.out.WriteString("    </list>\n")
	}
	w.out.WriteString("  </context>\n")
	return w.out.Flush()
}

func (w XMLWriter) note(rank int, m Match) {
	w.out.WriteString("    <note")
	w.attribute("id", m.Note.ID)
	if m.Part != nil && m.Part.Path != "" {
		w.attribute("path", string(m.Part.Path))
	}
	w.number("rank", float64(rank))
	w.number("score", m.Score)
	w.out.WriteString(">\n")
	for i := range m.Note.Fields {
		f := &m.Note.Fields[i]
		var marks Marks
		if f.Marks != nil {
			marks = *f.Marks
		}
		if marks.hasAxes && marks.Kind == 0 {
			marks.Kind = Plane // the text has no axis names to show that
		}
		for _, scored := range slices.Backward(m.Fields) {
			if scored.Field == f {
				marks.Score = &scored.Score
				break
			}
		}
		if w.tags[f.Name] == "" {
			w.tags[f.Name] = xmlName(f.Name)
		}
		w.out.WriteString("      <" + w.tags[f.Name])
		if marks.Score != nil {
			w.number("score", clamp(*marks.Score))
		}
		if marks.Weight != nil {
			w.number("weight", *marks.Weight)
		}
		if marks.Kind != 0 {
			w.attribute("type", marks.Kind.String())
		}
		w.out.WriteString(">")
		xml.EscapeText(w.out, []byte(f.Value))
		w.out.WriteString("</" + w.tags[f.Name] + ">\n")
	}
	w.out.WriteString("    </note>\n")
}

// xmlName makes a tag of a name, which SGML or a program may have given.
func xmlName(name string) string {
	if _, err := xml.NewDecoder(strings.NewReader("<" + name + ">")).RawToken(); err == nil && !strings.ContainsAny(name, " \t\r\n>/!?:") {
		return name
	}
	return "_" + hex.EncodeToString([]byte(name))
}

func (w XMLWriter) attribute(name, value string) {
	w.out.WriteString(" " + name + `="`)
	xml.EscapeText(w.out, []byte(value))
	w.out.WriteString(`"`)
}

func (w XMLWriter) number(name string, value float64) {
	w.attribute(name, strconv.FormatFloat(value, 'g', -1, 64))
}

// Close ends the document. It does not close the underlying writer.
func (w XMLWriter) Close() error {
	w.out.WriteString("</matches>\n")
	return w.out.Flush()
}
