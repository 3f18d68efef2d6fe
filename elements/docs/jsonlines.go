package docs

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// The default keys of an object's id and main text, as [words.Key]s in order of precedence.
// Studies store ids and offsets that depend on this order.
var (
	idKeys   = []string{"id", "docid", "docno", "documentid", "pid", "passageid"}
	textKeys = []string{"text", "contents", "content", "body", "passage"}
)

func (*walker) detectJSONLines(p *probe) bool {
	if !strings.HasPrefix(p.head, "{") {
		return false
	}
	firstLine, _, _ := strings.Cut(p.head, "\n")
	if p.named && hasTextExtension(p.extension) {
		return strings.HasPrefix(strings.TrimSpace(firstLine[1:]), `"`)
	}
	isIndented := strings.TrimSpace(firstLine) == "{" // as in a file of metadata
	return p.named || p.extension == ".jsonl" || p.extension == ".ndjson" || p.extension == ".json" && !isIndented
}

// jsonRecord is a line of JSON Lines.
type jsonRecord struct {
	line   int
	object map[string]jsontext.Value
	err    error
}

// parseJSONRecord parses a line, and adds the values of the dotted paths among columns as members.
func parseJSONRecord(text []byte, line int, columns []Column) jsonRecord {
	record := jsonRecord{line: line}
	if err := json.Unmarshal(text, &record.object); err != nil {
		return jsonRecord{line: line, err: fmt.Errorf("not a JSON object on one line: %w", err)}
	}
	for _, column := range columns {
		if _, isMember := record.object[column.Header]; isMember || !strings.Contains(column.Header, ".") {
			continue
		}
		value := jsontext.Value(text)
		for key := range strings.SplitSeq(column.Header, ".") {
			var members map[string]jsontext.Value
			_ = json.Unmarshal(value, &members) // A value that is not an object has no members.
			value = members[key]
		}
		if value != nil {
			record.object[column.Header] = value
		}
	}
	return record
}

// getText returns the member's string or number, or "".
func (r jsonRecord) getText(key string) (text string) {
	switch value := r.object[key]; value.Kind() {
	case '0':
		return string(value)
	case '"':
		_ = json.Unmarshal(value, &text) // parseJSONRecord has validated it.
	}
	return text
}

// jsonLayout has the keys that override the defaults, or "".
type jsonLayout struct {
	idKey, textKey, titleKey string
	ignoredKeys              []string
}

// readJSONLines visits each line's object as <doc>, with an element for each string and number.
func (w *walker) readJSONLines(p *probe) error {
	var layout *jsonLayout
	var pending []jsonRecord
	pendingSize := 0
	visitPending := func() (err error) {
		if layout == nil {
			if layout, err = w.resolveKeys(p.Name, pending); err != nil {
				return &input.Error{File: p.Name, Err: err}
			}
		}
		for _, record := range pending {
			if err := w.visitJSONRecord(p.source, layout, record); err != nil {
				return err
			}
		}
		pending = pending[:0]
		return nil
	}
	err := w.scan(p.entry, bufio.ScanLines, func(text []byte, line int) error {
		if len(bytes.TrimSpace(text)) == 0 {
			return nil
		}
		pending, pendingSize = append(pending, parseJSONRecord(text, line, w.Columns)), pendingSize+len(text)
		if layout == nil && len(pending) < schema.SampleRowCount && pendingSize < sampleSize {
			return nil
		}
		return visitPending()
	})
	if err != nil {
		return err
	}
	return visitPending()
}

// buildKeyTable returns records as a table whose header has their keys.
func buildKeyTable(records []jsonRecord, columns []Column) (table schema.Table) {
	isKey := map[string]bool{}
	for _, record := range records {
		for key := range record.object {
			isNamed := func(c Column) bool { return words.Key(c.Header) == words.Key(key) }
			if !isKey[key] && len(isKey) < maxColumnCount && (collectionSchema.IsKnownHeader(key) || slices.ContainsFunc(columns, isNamed)) {
				isKey[key] = true
			}
		}
	}
	table.Header = slices.Sorted(maps.Keys(isKey))
	for _, record := range records {
		if record.err != nil {
			continue
		}
		cells := make([]string, len(table.Header))
		for index, key := range table.Header {
			cells[index] = record.getText(key)
		}
		table.Rows = append(table.Rows, sheet.Row{Line: record.line, Cells: cells})
	}
	return table
}

// resolveKeys returns the layout of a file that starts with records.
func (w *walker) resolveKeys(file string, records []jsonRecord) (*jsonLayout, error) {
	layout := &jsonLayout{}
	table := buildKeyTable(records, w.Columns)
	if len(table.Rows) == 0 {
		return layout, nil
	}
	for _, column := range w.Columns {
		if column.IsPosition() && !slices.Contains(table.Header, column.Header) {
			return nil, fmt.Errorf("the keys of JSON objects have no positions: name the key of the field %s", column.Field)
		}
	}
	binding, err := resolveColumns(table, w.Columns)
	if unknown, ok := errors.AsType[*schema.UnknownColumnError](err); ok {
		first := slices.IndexFunc(records, func(r jsonRecord) bool { return r.err == nil })
		unknown.Header = slices.Sorted(maps.Keys(records[first].object))
		return nil, unknown
	}
	w.recordUnmatchedColumns(file, binding)
	getKey := func(field schema.Field) string { return sheet.Row{Cells: table.Header}.Cell(binding.Index[field]) }
	for _, index := range binding.Ignored {
		layout.ignoredKeys = append(layout.ignoredKeys, table.Header[index])
	}
	if hasColumn(w.Columns, schema.Text) {
		layout.textKey = getKey(schema.Text)
	}
	if hasColumn(w.Columns, schema.Title) {
		layout.titleKey = getKey(schema.Title)
	}
	if hasColumn(w.Columns, schema.Document) {
		layout.idKey = getKey(schema.Document)
		return layout, nil
	}
	defaultIndex := findKey(table.Header, idKeys)
	hasGenericID := defaultIndex >= 0 && words.Key(table.Header[defaultIndex]) == "id" && hasUniqueValues(table, defaultIndex)
	// The default precedence decides between two consistent keys.
	if w.idPath != nil || hasGenericID || err != nil && defaultIndex >= 0 {
		return layout, nil
	}
	if index := binding.Index[schema.Document]; index >= 0 && index != defaultIndex && (defaultIndex < 0 || hasUniqueValues(table, index)) {
		layout.idKey = table.Header[index]
	}
	return layout, err
}

// findKey returns the index of the key that matches the earliest of names, or -1.
func findKey(keys, names []string) int {
	for _, name := range names {
		if index := slices.IndexFunc(keys, func(key string) bool { return words.Key(key) == name }); index >= 0 {
			return index
		}
	}
	return -1
}

func (w *walker) visitJSONRecord(file Source, layout *jsonLayout, record jsonRecord) error {
	if record.err != nil {
		return w.visitMalformed(file, record.line, record.err)
	}
	keys := slices.Sorted(maps.Keys(record.object))
	keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(layout.ignoredKeys, key) })
	takeKey := func(chosenKey string, defaultNames []string) (key, text string) {
		var index int
		if chosenKey != "" {
			index = slices.Index(keys, chosenKey)
		} else {
			index = findKey(keys, defaultNames)
		}
		if index < 0 {
			return "", ""
		}
		key = keys[index]
		keys = slices.Delete(keys, index, index+1)
		return key, record.getText(key)
	}
	idKey, id := takeKey(layout.idKey, idKeys)
	if idKey == w.ID {
		file.idPath, file.Inside = nil, false // The key is an attribute, which the expression would not find.
	}
	if strings.TrimSpace(id) == "" && file.idPath == nil {
		return w.visitMalformed(file, record.line, ErrNoID.Errorf("the object has no id: no key is called id"))
	}
	fields := make([]field, 0, len(keys))
	if key, text := takeKey(layout.textKey, textKeys); layout.textKey != "" {
		fields = append(fields, field{"text", text})
	} else if tag := strings.ReplaceAll(key, " ", "_"); isName(tag) {
		fields = append(fields, field{tag, text})
	}
	for _, key := range keys {
		tag := strings.ReplaceAll(key, " ", "_")
		if key == layout.titleKey && key != "" {
			tag = "title"
		}
		if isName(tag) {
			fields = append(fields, field{tag, record.getText(key)})
		}
	}
	return w.visitRecord(file, record.line, id, fields)
}
