package topics

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// maxKeyCount is the limit for the distinct keys of a file's topics.
const maxKeyCount = 2000

func detectJSON(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// readJSON reads objects as the rows of a table. The objects may be in an array, on lines, under
// their ids, or inside containers such as SQuAD's.
func (r *reader) readJSON(text string) ([]Topic, error) {
	b := &tableBuilder{reader: r, indexByKey: map[string]int{}}
	for record, err := range jsontree.Records(r.name, text) {
		if err == nil {
			err = b.addValue(record)
		}
		if err != nil {
			return nil, err
		}
	}
	topics, err := r.readTable(b.table)
	for i := range topics {
		topics[i].isProse = topics[i].isProse || b.hasTextsByID
	}
	return topics, err
}

// tableBuilder collects the topics of JSON as a table.
type tableBuilder struct {
	*reader
	table schema.Table
	// indexByKey has the column of each key in lower case.
	indexByKey   map[string]int
	hasTextsByID bool
}

// containerKeys name the members that hold topics, or further containers.
var containerKeys = []string{"tables", "topics", "queries", "questions", "data", "paragraphs", "qas", "examples"}

// findContainer returns the member of object that holds its topics, if there is one.
func findContainer(object jsontree.Value) (container jsontree.Value) {
	bestRank := len(containerKeys)
	for key, value := range object.Members() {
		if !value.IsObject() && !(value.IsArray() && (value.At(0).IsObject() || !value.At(0).Exists())) {
			continue
		}
		if rank := slices.Index(containerKeys, strings.ToLower(key)); rank >= 0 && rank < bestRank {
			container, bestRank = value, rank
		}
	}
	return container
}

// addValue adds the topics of an object or of an array of objects.
func (b *tableBuilder) addValue(value jsontree.Value) error {
	if value.IsArray() {
		for element := range value.Elements() {
			if err := b.addValue(element); err != nil {
				return err
			}
		}
		return nil
	}
	if !value.IsObject() {
		return value.Errorf("a topic must be a JSON object")
	}
	hasText, hasQuery, hasID, hasOnlyWordKeys := false, false, false, true
	for key, member := range value.Members() {
		hasQuery = hasQuery || member.IsString() && isQueryHeader(key)
		// The title of a SQuAD article is not a topic's.
		isArticleTitle := key == "title" && value.Has("paragraphs")
		hasText = hasText || !isArticleTitle && isTextHeader(key) && (member.IsScalar() || !slices.Contains(containerKeys, strings.ToLower(key)))
		hasID = hasID || isIDHeader(key) || b.isMappedHeader(key)
		hasOnlyWordKeys = hasOnlyWordKeys && !hasDigit(key)
	}
	if hasQuery || hasText && hasID {
		return b.addRow(value, "")
	}
	if container := findContainer(value); container.Exists() && !b.hasMappedPath(value) {
		return b.addValue(container)
	}
	if hasText || hasID || hasOnlyWordKeys && !hasOnlyProseValues(value) {
		return b.addRow(value, "")
	}
	return b.addTopicsByID(value)
}

// hasMappedPath reports whether a mapped column, such as data.text, starts at a member of object.
func (b *tableBuilder) hasMappedPath(object jsontree.Value) bool {
	return slices.ContainsFunc(b.Columns, func(c Column) bool {
		key, _, _ := strings.Cut(c.Header, ".")
		return object.Has(key)
	})
}

func hasOnlyProseValues(object jsontree.Value) bool {
	for _, value := range object.Members() {
		if !value.IsString() || !strings.Contains(value.Raw(), " ") {
			return false
		}
	}
	return true
}

// addTopicsByID adds an object whose keys are ids, and whose values are texts or objects.
func (b *tableBuilder) addTopicsByID(object jsontree.Value) error {
	for id, value := range object.Members() {
		var err error
		switch {
		case value.IsObject():
			err = b.addRow(value, id)
		case value.IsString():
			row := sheet.Row{Line: value.Line()}
			b.setCell(&row, "id", strings.TrimSpace(id))
			b.setCell(&row, "query", value.Text())
			b.table.Rows, b.hasTextsByID = append(b.table.Rows, row), true
		default:
			err = value.Errorf("the value of the topic id %s is neither a text nor an object", words.Quote(id))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addRow adds an object as a row. id is "" unless the object is the value of its id.
func (b *tableBuilder) addRow(object jsontree.Value, id string) error {
	row := sheet.Row{Line: object.Line()}
	if id != "" {
		b.setCell(&row, "id", id)
	}
	for key, value := range object.Members() {
		if id != "" && strings.EqualFold(key, "id") {
			continue
		}
		if !b.setMember(&row, key, value) {
			return input.Errorf(b.name, row.Line, "the object has the key %s twice", words.Quote(key))
		}
		if len(b.table.Header) > maxKeyCount {
			return input.Errorf(b.name, row.Line, "the objects have more than the limit of %s", words.Count(maxKeyCount, "different key"))
		}
	}
	if row.Filled() > 0 {
		b.table.Rows = append(b.table.Rows, row)
	}
	return nil
}

// setMember sets the cell of a member. The members of an object that is a field or is on a mapped
// path get dotted names, as in question.text. It reports false if the cell was set before.
func (b *tableBuilder) setMember(row *sheet.Row, key string, value jsontree.Value) bool {
	if !value.IsObject() {
		return b.setCell(row, key, value.TrimmedText())
	}
	isOnMappedPath := slices.ContainsFunc(b.Columns, func(c Column) bool { return strings.HasPrefix(c.Header, key+".") })
	if !isOnMappedPath && !isQueryHeader(key) {
		return true
	}
	for nestedKey, nestedValue := range value.Members() {
		if len(b.table.Header) <= maxKeyCount && !b.setMember(row, key+"."+nestedKey, nestedValue) {
			return false
		}
	}
	return true
}

func (b *tableBuilder) setCell(row *sheet.Row, key, text string) (isNew bool) {
	index, isKnown := b.indexByKey[strings.ToLower(key)]
	if !isKnown {
		index = len(b.table.Header)
		b.indexByKey[strings.ToLower(key)], b.table.Header = index, append(b.table.Header, key)
	}
	if text == "" {
		return true
	}
	for len(row.Cells) <= index {
		row.Cells = append(row.Cells, "")
	}
	isNew = row.Cells[index] == ""
	row.Cells[index] = text
	return isNew
}
