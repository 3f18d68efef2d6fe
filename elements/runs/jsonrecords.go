package runs

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// JSON records are JSON Lines or an array. Each object is a result, or a topic with a list of results.
func init() {
	detect := func(p *probe) bool { return startsAsJSON(p.getText()) && !detectNestedJSON(p) }
	register(declaration{name: "json", stage: syntaxStage, detect: detect, read: (*scanner).readJSONRecords})
}

// maxJSONKeys is the most distinct keys that the records may have.
const maxJSONKeys = 2000

// jsonLayout maps the keys of records to the columns of a table.
type jsonLayout struct {
	columns []Column
	// header has the keys of the first records. Those of nested objects are joined with dots.
	header []string
	// listKey is the key of a record's list of results, or "".
	listKey string
	// record and result are the keys of a record, and of the objects in its list.
	record, result jsonKey
}

// jsonKey is a node of the tree of keys. An object has children, and any other value a column.
type jsonKey struct {
	// position is the column from 1, or 0.
	position int
	children map[string]*jsonKey
}

func (s *scanner) readJSONRecords(p *probe) error {
	sample, err := p.getFirstRecords()
	if err != nil {
		return err
	}
	layout := &jsonLayout{columns: s.Columns, listKey: findResultList(sample, s.Columns)}
	for _, object := range sample {
		layout.addKeys(&layout.record, object, "", false)
		for result := range object.Get(layout.listKey).Elements() {
			layout.addKeys(&layout.result, result, "", true)
		}
		if len(layout.header) > maxJSONKeys {
			return object.Errorf("the objects have more than %s", words.Count(maxJSONKeys, "different key"))
		}
	}
	return s.readNamedColumns(&sheet.Sheet{Rows: func(yield func(sheet.Row, error) bool) { layout.yieldRows(s.File, p.getText(), yield) }}, layout.header)
}

// findResultList returns the key of the first list whose objects name a document, or "".
func findResultList(records []jsontree.Value, columns []Column) string {
	for _, object := range records {
		for key, list := range object.Members() {
			if !list.IsArray() || !list.At(0).IsObject() {
				continue
			}
			isNamed := slices.ContainsFunc(columns, func(c Column) bool { return strings.HasPrefix(c.Header, key+".") })
			outer := runSchema.Propose(schema.Table{Header: object.Keys()}, columns)
			inner := runSchema.Propose(schema.Table{Header: list.At(0).Keys()}, columns)
			if isNamed || inner.Has(schema.Document) && !hasRequiredFields(&outer) {
				return key
			}
		}
	}
	return ""
}

// addKeys gives each new key of object a column. A key in the list of results has the list's key
// as a prefix only if the record has that key too, or if one of l.columns names it so.
func (l *jsonLayout) addKeys(parent *jsonKey, object jsontree.Value, prefix string, isInList bool) {
	for key, value := range object.Members() {
		if len(l.header) > maxJSONKeys {
			return
		}
		if parent == &l.record && key == l.listKey {
			continue
		}
		node := parent.children[key]
		if node == nil {
			if parent.children == nil {
				parent.children = map[string]*jsonKey{}
			}
			node = &jsonKey{}
			parent.children[key] = node
		}
		if value.IsObject() && len(parent.children) <= maxJSONKeys {
			l.addKeys(node, value, prefix+key+".", isInList)
			continue
		}
		if node.position > 0 {
			continue
		}
		name, qualified := prefix+key, l.listKey+"."+prefix+key
		if isInList && (slices.Contains(l.header, name) || slices.ContainsFunc(l.columns, func(c Column) bool { return c.Header == qualified })) {
			name = qualified
		}
		l.header = append(l.header, name)
		node.position = len(l.header)
	}
}

// fillCells copies the values of object to their cells. It fails on a key that is new after the
// first records and that names a field, since its values would be lost.
func (k *jsonKey) fillCells(object jsontree.Value, cells []string, isTopLevel bool) error {
	for key, value := range object.Members() {
		node := k.children[key]
		switch {
		case node == nil && isTopLevel && value.IsScalar() && runSchema.IsKnownHeader(key):
			return value.Errorf("the key %s is in none of the first %s: give all records the same keys", words.Quote(key), words.Count(schema.SampleRowCount, "record"))
		case node == nil:
		case value.IsObject():
			if err := node.fillCells(value, cells, false); err != nil {
				return err
			}
		case node.position == 0:
		case cells[node.position-1] != "":
			return value.Errorf("the object has the key %s twice", words.Quote(key))
		default:
			cells[node.position-1] = value.TrimmedText()
		}
	}
	return nil
}

// yieldRows yields a row for each result in text.
func (l *jsonLayout) yieldRows(fileName, text string, yield func(sheet.Row, error) bool) {
	recordCells, resultCells := make([]string, len(l.header)), make([]string, len(l.header))
	fill := func(keys *jsonKey, object jsontree.Value, cells []string) error {
		if !object.IsObject() {
			return object.Errorf("a record must be a JSON object")
		}
		return keys.fillCells(object, cells, true)
	}
	for object, err := range jsontree.Records(fileName, text) {
		clear(recordCells)
		if err == nil {
			err = fill(&l.record, object, recordCells)
		}
		if err == nil && l.listKey != "" && !object.Get(l.listKey).IsArray() {
			err = object.Errorf("the record has no list %s", words.Quote(l.listKey))
		}
		if err != nil {
			yield(sheet.Row{}, err)
			return
		}
		if l.listKey == "" {
			if !yield(sheet.Row{Line: object.Line(), Cells: recordCells}, nil) {
				return
			}
			continue
		}
		for result := range object.Get(l.listKey).Elements() {
			copy(resultCells, recordCells)
			err := fill(&l.result, result, resultCells)
			if !yield(sheet.Row{Line: result.Line(), Cells: resultCells}, err) || err != nil {
				return
			}
		}
	}
}
