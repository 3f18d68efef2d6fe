package docs

import (
	"strings"

	"github.com/xrel/xrel/internal/input"
)

// field is a named text of a record, such as a cell of a row.
type field struct{ tag, text string }

// formatRecord returns <doc> with an element for each field that has text. Callers put the main
// text first, so that offsets in the document are offsets in that text.
func formatRecord(id string, fields []field) string {
	size := len(`<doc id=""></doc>`) + len(id)
	for _, f := range fields {
		size += len("<></>") + 2*len(f.tag) + len(f.text)
	}
	var markup strings.Builder
	markup.Grow(size)
	markup.WriteString(`<doc id="` + textEscaper.Replace(id) + `">`)
	for _, f := range fields {
		if f.text == "" {
			continue
		}
		markup.WriteString("<" + f.tag + ">")
		markup.WriteString(textEscaper.Replace(replaceNULs(f.text)))
		markup.WriteString("</" + f.tag + ">")
	}
	markup.WriteString("</doc>")
	return markup.String()
}

func replaceNULs(text string) string { return strings.ReplaceAll(text, "\x00", "\ufffd") }

// visitRecord visits the record at a line of file, unless it repeats an earlier one. It retains neither id nor fields.
func (w *walker) visitRecord(file Source, line int, id string, fields []field) error {
	file.Line, file.isNormalized = line, true
	file.ID = strings.Clone(replaceNULs(strings.TrimSpace(id)))
	file.markup.Text = formatRecord(file.ID, fields)
	if w.repeats.isRepeat(&file) {
		return nil
	}
	return w.visit(&file)
}

// visitMalformed visits a record for which [Parser.Read] returns err.
func (w *walker) visitMalformed(file Source, line int, err error) error {
	file.Line, file.ID, file.Inside = line, "", true
	file.err = &input.Error{File: file.File, Line: line, Err: err}
	return w.visit(&file)
}
