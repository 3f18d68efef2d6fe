package formats

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// maxFields is the most distinct fields that the sampled tasks of an export may have.
const maxFields = 2000

// itemSchema has the fields that a task's data may hold.
var itemSchema = schema.Schema{Name: "judgments", Fields: []schema.Field{schema.Topic, schema.Document}}

// TaskIndex matches the tasks of several exports by their data, where that has no document id.
// Tools number the tasks of each project independently. The zero value is ready to use.
type TaskIndex struct {
	// documents has the document ids that the earlier exports gave to each fingerprint.
	documents map[uint64][]string
	// owners has the fingerprint and the file of each of those ids.
	owners map[string]taskOwner
}

type taskOwner struct {
	fingerprint uint64
	file        string
}

// itemResolver finds the topic, document and assessor of an export's tasks.
type itemResolver struct {
	export
	name    string
	columns []Column
	// topicField, documentField and assessorField name fields of the data, or are "".
	topicField, documentField, assessorField string
	// isExplicit says that the user named the document.
	isExplicit bool
	// textField is the field with the longest values.
	textField string

	// fingerprints has the fingerprint of each hashed pair of topic and documentField.
	fingerprints map[uint64]uint64

	// index is nil unless task ids have to be matched with those of other exports.
	index        *TaskIndex
	documentByID map[string]string
	matchCounts  map[uint64]int
	newTasks     []newTask
}

type newTask struct {
	id          string
	fingerprint uint64
}

func (rd *reader) newItemResolver(name string, e export, sample []task) (*itemResolver, error) {
	r := &itemResolver{export: e, name: name, columns: rd.opts.Columns, fingerprints: map[uint64]uint64{}}
	table, err := tabulateFields(sample, e.idKey)
	if err != nil {
		return nil, input.Wrap(name, err)
	}
	r.textField = findLongestColumn(table)
	columns, usesTaskID := r.convertColumns(rd.opts.Columns, table)
	// Under a general name such as "passage", free text is content and not an id.
	for index, header := range table.Header {
		match, ok := itemSchema.MatchHeader(header)
		isEmpty := !slices.ContainsFunc(table.Rows, func(row sheet.Row) bool { return row.Cell(index) != "" })
		if ok && (isEmpty || match.Field == schema.Document && (usesTaskID || match.Tier > 0 && holdsText(table, index))) {
			columns = slices.Insert(columns, 0, schema.Column{Field: schema.Ignore, Header: header})
		}
	}
	binding, err := itemSchema.Resolve(table, columns)
	if err != nil {
		return nil, &input.Error{File: name, Line: sample[0].line, Err: err}
	}
	if binding.Has(schema.Topic) {
		r.topicField = table.Header[binding.Index[schema.Topic]]
	}
	if binding.Has(schema.Document) {
		r.documentField = table.Header[binding.Index[schema.Document]]
	}
	if header := rd.getColumnHeader(Assessor); header != "" && !(Column{Header: header}).IsPosition() && !r.isAssessorKey(header) {
		index := findField(table, header)
		if index < 0 {
			return nil, input.Wrap(name, &schema.UnknownColumnError{
				Schema: itemSchema.Name, Column: schema.Column{Field: schema.Assessor, Header: header}, Header: slices.Concat(e.assessorKeys, table.Header),
			})
		}
		r.assessorField = table.Header[index]
	}
	if r.documentField == "" && !r.isExplicit && !e.hasContentIDs {
		r.index, r.documentByID, r.matchCounts = rd.opts.Tasks, map[string]string{}, map[uint64]int{}
	}
	return r, nil
}

func (r *itemResolver) isAssessorKey(header string) bool {
	return findCell(r.assessorKeys, header[strings.LastIndexByte(header, '.')+1:]) >= 0
}

// convertColumns returns the user's columns that concern the item, under the headers of table.
// usesTaskID says that the user named the task's id as the document.
func (r *itemResolver) convertColumns(given []Column, table schema.Table) (columns []schema.Column, usesTaskID bool) {
	for _, c := range given {
		column, err := itemSchema.NewColumn(c.Field.String(), c.Header)
		if err != nil || c.IsPosition() { // a position is meant for another file
			continue
		}
		if c.Field == Document && strings.EqualFold(c.Header, r.idKey) {
			r.isExplicit, usesTaskID = true, true
			continue
		}
		if index := findField(table, c.Header); index >= 0 {
			column.Header = table.Header[index]
			r.isExplicit = r.isExplicit || c.Field == Document
		}
		columns = append(columns, column)
	}
	return columns, usesTaskID
}

// findField returns the column of table for header, which may have a prefix such as "data.", or -1.
func findField(table schema.Table, header string) int {
	if index := table.FindIndex(header); index >= 0 {
		return index
	}
	return findCell(table.Header, header[strings.LastIndexByte(header, '.')+1:])
}

// tabulateFields returns the fields of the distinct tasks as a table.
func tabulateFields(sample []task, idKey string) (table schema.Table, err error) {
	indexByName, isSeen := map[string]int{}, map[string]bool{}
	table.Header = []string{}
	for _, t := range sample {
		if t.id != "" && isSeen[t.id] {
			continue
		}
		isSeen[t.id] = true
		cells := make([]string, len(table.Header))
		for _, field := range t.fields {
			if field.Name == idKey {
				continue
			}
			if _, ok := indexByName[field.Name]; !ok {
				indexByName[field.Name] = len(table.Header)
				table.Header, cells = append(table.Header, field.Name), append(cells, "")
			}
			index := indexByName[field.Name]
			cells[index] = cmp.Or(cells[index], strings.TrimSpace(field.Value))
		}
		if len(table.Header) > maxFields {
			return table, fmt.Errorf("the tasks have more than the limit of %s", words.Count(maxFields, "different field"))
		}
		table.Rows = append(table.Rows, sheet.Row{Line: t.line, Cells: cells})
	}
	return table, nil
}

// holdsText reports whether most values of a column are too long for ids, or have several words.
func holdsText(table schema.Table, index int) bool {
	balance := 0
	for _, row := range table.Rows {
		cell := row.Cell(index)
		if strings.Contains(cell, " ") || len(cell) > maxLabelLength && !strings.Contains(cell, "/") {
			balance++
		} else if cell != "" {
			balance--
		}
	}
	return balance > 0
}

func findLongestColumn(table schema.Table) (header string) {
	longest := 0
	for index, name := range table.Header {
		length := 0
		for _, row := range table.Rows {
			length += len(row.Cell(index))
		}
		if length > longest {
			header, longest = name, length
		}
	}
	return header
}

var getHashSeed = sync.OnceValue(maphash.MakeSeed)

// computeFingerprint hashes the values of a task's fields in any order. Numbers are left out
// beside other values, since they are often a row number, a rank or a score.
func computeFingerprint(t *task) uint64 {
	var textSum, numberSum uint64
	for _, field := range t.fields {
		value := strings.TrimSpace(field.Value)
		if value == "" {
			continue
		}
		hash := maphash.String(getHashSeed(), value) * (maphash.String(getHashSeed(), field.Name) | 1)
		if strings.Trim(value, "0123456789.-") == "" {
			numberSum += hash
		} else {
			textSum += hash
		}
	}
	if textSum == 0 {
		return numberSum
	}
	return textSum
}

func (r *itemResolver) getAssessor(t *task, s *submission) string {
	if r.assessorField != "" {
		return strings.TrimSpace(t.getField(r.assessorField))
	}
	return s.assessor
}

func (r *itemResolver) identifyTask(t *task) (topic, document string, err error) {
	if r.topicField != "" {
		if topic = strings.TrimSpace(t.getField(r.topicField)); topic == "" {
			return "", "", fmt.Errorf("the task has no value for %s, which is the topic", words.Quote(r.topicField))
		}
	}
	if r.documentField == "" {
		document, err = r.matchTask(t)
		return topic, document, err
	}
	if document = strings.TrimSpace(t.getField(r.documentField)); document == "" {
		return "", "", fmt.Errorf("the task has no value for %s, which is the document", words.Quote(r.documentField))
	}
	if r.isExplicit {
		return topic, document, nil
	}
	key, fingerprint := maphash.Comparable(getHashSeed(), [2]string{topic, document}), r.getFingerprint(t)
	if earlier, ok := r.fingerprints[key]; ok && earlier != fingerprint {
		return "", "", r.newAmbiguityError(fmt.Sprintf("an earlier task has the %s %s too, with other data", r.documentField, words.Quote(document)), r.idKey, r.documentField)
	}
	r.fingerprints[key] = fingerprint
	return topic, document, nil
}

// newAmbiguityError returns an error with a reading for each of documentHeaders.
func (r *itemResolver) newAmbiguityError(reason string, documentHeaders ...string) error {
	err := &schema.AmbiguityError{Schema: itemSchema.Name, Reason: reason}
	for _, header := range documentHeaders {
		if header != "" {
			err.Readings = append(err.Readings, newReading("tasks with equal "+words.Quote(header)+" are one item", r.columns, Document, header))
		}
	}
	return err
}

func (r *itemResolver) getFingerprint(t *task) uint64 {
	if r.hasContentIDs {
		return maphash.String(getHashSeed(), t.id)
	}
	if r.assessorField != "" {
		data := task{fields: slices.DeleteFunc(slices.Clone(t.fields), func(f assess.Field) bool { return f.Name == r.assessorField })}
		return computeFingerprint(&data)
	}
	return computeFingerprint(t)
}

// matchTask returns the id of the task with the same data in an earlier export, or else its own.
func (r *itemResolver) matchTask(t *task) (string, error) {
	if t.id == "" {
		return "", errors.New("the task has no " + r.idKey)
	}
	if r.index == nil {
		return t.id, nil
	}
	if document, ok := r.documentByID[t.id]; ok {
		return document, nil
	}
	fingerprint, document := r.getFingerprint(t), t.id
	owner, isTaken := r.index.owners[t.id]
	unmatched := r.index.documents[fingerprint][r.matchCounts[fingerprint]:]
	switch {
	case isTaken && owner.fingerprint == fingerprint:
	case len(unmatched) > 0 && fingerprint != 0:
		document = unmatched[0]
		r.matchCounts[fingerprint]++
	case isTaken:
		return "", r.newAmbiguityError(fmt.Sprintf("the task %s has other data here than in %s", words.Quote(t.id), owner.file), r.textField, r.idKey)
	default:
		r.newTasks = append(r.newTasks, newTask{strings.Clone(t.id), fingerprint})
	}
	r.documentByID[t.id] = document
	return document, nil
}

// finish adds the export's new tasks to the index.
func (r *itemResolver) finish() {
	if r.index == nil {
		return
	}
	if r.index.owners == nil {
		r.index.owners, r.index.documents = map[string]taskOwner{}, map[uint64][]string{}
	}
	for _, t := range r.newTasks {
		r.index.owners[t.id] = taskOwner{t.fingerprint, r.name}
		r.index.documents[t.fingerprint] = append(r.index.documents[t.fingerprint], t.id)
	}
}

// describe returns a clause that says what identifies an item.
func (r *itemResolver) describe() string {
	clause := "the document is the task's " + r.idKey
	if r.documentField != "" {
		clause = "the document is " + words.Quote(r.documentField)
	}
	if r.topicField != "" {
		clause += " under the topic " + words.Quote(r.topicField)
	}
	return clause
}
