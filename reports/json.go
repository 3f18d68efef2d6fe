package reports

import (
	"bufio"
	"encoding/json"
)

// writeJSON writes {"tables": {"NAME": [{"column": value}]}, "notes": ["…"]},
// with a row on each line.
func (r *Report) writeJSON(w *bufio.Writer) {
	w.WriteString(`{"tables": {`)
	separator := "\n  "
	for _, t := range r.Tables {
		if t.Layout && !r.picked {
			continue
		}
		w.WriteString(separator)
		w.Write(appendString(nil, t.Name))
		w.WriteString(": [")
		writeObjects(w, t, "\n    ", ",\n    ", "\n  ")
		w.WriteString("]")
		separator = ",\n  "
	}
	w.WriteString("\n}, \"notes\": [")
	separator = "\n  "
	for _, note := range r.AllNotes() {
		w.WriteString(separator)
		w.Write(appendString(nil, note))
		separator = ",\n  "
	}
	w.WriteString("\n]}\n")
}

// writeObjects writes each row as an object, with the given text before the
// first, between them, and after the last.
func writeObjects(w *bufio.Writer, t *Table, before, between, after string) {
	keys := make([][]byte, len(t.Columns))
	for i, c := range t.Columns {
		keys[i] = append(appendString([]byte(", "), c.Heading()), ": "...)
	}
	if len(keys) > 0 {
		keys[0] = keys[0][len(", "):]
	}
	var line []byte
	for row := range t.Rows {
		line = append(append(line[:0], before...), '{')
		for i, cell := range row {
			switch line = append(line, keys[i]...); {
			case cell.isNumber:
				line = cell.appendNumber(line)
			case cell.isBool:
				line = append(line, cell.text...)
			case cell.text == "":
				line = append(line, "null"...)
			default:
				line = appendString(line, cell.text)
			}
		}
		line, before = append(line, '}'), between
		if _, err := w.Write(line); err != nil {
			return
		}
	}
	if line != nil {
		w.WriteString(after)
	}
}

func appendString(b []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' {
			quoted, _ := json.Marshal(s) // a string always can be
			return append(b, quoted...)
		}
	}
	return append(append(append(b, '"'), s...), '"')
}
