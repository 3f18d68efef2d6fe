package formats

import (
	"bufio"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// NestedJSON is the qrels of ranx and pytrec_eval: {topic: {document: grade}}.
const NestedJSON Format = "nested-json"

// ErrAmbiguousNestedJSON is the code for JSON that has the shape of [NestedJSON] and may be a run or a data frame.
const ErrAmbiguousNestedJSON diag.Code = "ambiguous-nested-json"

func init() {
	register(declaration{name: NestedJSON, detect: detectNestedJSON, read: (*reader).readNestedJSON})
}

// detectNestedJSON accepts a single object whose members are objects of mostly numbers.
func detectNestedJSON(p *probe) bool {
	if len(p.getFirstRecords()) != 1 {
		return false
	}
	topicCount, numberCount, otherCount := 0, 0, 0
	for _, documents := range p.getFirstRecord().Members() {
		if !documents.IsObject() {
			return false
		}
		if topicCount++; topicCount > probeCount && numberCount > 0 {
			break
		}
		for _, grade := range documents.Members() {
			if _, isNumber := scales.Number(grade.Text()); isNumber {
				numberCount++
			} else if !grade.IsNull() {
				otherCount++
			}
		}
	}
	return numberCount > 2*otherCount
}

func (rd *reader) readNestedJSON(p *probe) error {
	if rd.opts.Format == "" {
		if err := checkNestedJSON(p.getFirstRecord()); err != nil {
			return err
		}
	}
	rd.startTestCollection(p.name, "nested JSON qrels")
	rd.describeKeys("outer keys", "topic", "inner keys", "document", "values", "grade")
	emptyCount := 0
	for root, err := range p.readRecords() {
		if err != nil {
			return err
		}
		if !root.IsObject() {
			return root.Errorf("expected an object of the form {topic: {document: grade}}")
		}
		for topic, documents := range root.Members() {
			if !documents.IsObject() {
				return documents.Errorf("the value of the topic %s is not an object of the form {document: grade}", words.Quote(topic))
			}
			count, err := rd.addRatings(assess.Record{Topic: topic, Assessor: rd.owner.Name}, documents, "")
			if err != nil {
				return err
			}
			if count == 0 {
				emptyCount++
			}
		}
	}
	rd.b.Exclude(emptyCount, "topic", "no document is listed")
	return nil
}

// checkNestedJSON refuses runs and pandas data frames, which have the same shape as qrels.
func checkNestedJSON(root jsontree.Value) error {
	if hasFieldNames(root) || hasFieldNames(root.At(0)) || isIndexedByRow(root) {
		return root.Errorf("%w", ErrAmbiguousNestedJSON.Errorf("the keys may be the columns and row numbers of a data frame, rather than topics and documents"))
	}
	for _, documents := range root.Members() {
		for _, grade := range documents.Members() {
			if value, ok := scales.Number(grade.Text()); ok && value != math.Trunc(value) {
				return grade.Errorf("%w", ErrAmbiguousNestedJSON.Errorf("%w: the value %s is not an integer, as the grades of nested JSON are", ErrRun, grade.Text()))
			}
		}
	}
	return nil
}

// hasFieldNames reports whether the keys of object name two different fields of a judgment.
func hasFieldNames(object jsontree.Value) bool {
	fields := schema.Schema{Fields: []schema.Field{schema.Topic, schema.Document, schema.Assessor, schema.Grade}}
	found, keyCount := map[schema.Field]bool{}, 0
	for key := range object.Members() {
		if match, ok := fields.MatchHeader(key); ok {
			found[match.Field] = true
		}
		if keyCount++; keyCount == probeCount {
			break
		}
	}
	return len(found) > 1
}

// isIndexedByRow reports whether root has several members, none with a number as its key, whose
// own keys all count from 0.
func isIndexedByRow(root jsontree.Value) bool {
	columnCount := 0
	for name, column := range root.Members() {
		rowCount := 0
		for key := range column.Members() {
			if key != strconv.Itoa(rowCount) {
				return false
			}
			rowCount++
		}
		if isDigits(name) || rowCount < 2 {
			return false
		}
		columnCount++
	}
	return columnCount > 1
}

// buildNestedJSONFiles returns a file of nested JSON for each assessor.
func buildNestedJSONFiles(set *assess.Set) ([]File, error) {
	rowsByAssessor, err := groupQrelsRows(set, func(j assess.Judgment) error {
		if j.Topic == "" {
			return fmt.Errorf("nested JSON cannot hold judgments without a topic: add a topic column, or write a table")
		}
		if value := set.Scale().Value(j.Grade); value != math.Trunc(value) {
			return ErrNonNumericGrades.Errorf("nested JSON cannot hold the grade %s, only integers", set.Label(j.Grade))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	names := NewFileNames()
	var files []File
	for assessor, rows := range rowsByAssessor {
		files = append(files, File{
			Name:  names.Of(set.Assessors()[assessor].Name) + ".json",
			Write: func(out io.Writer) error { return writeNestedJSON(out, set, rows) },
		})
	}
	return files, nil
}

// writeNestedJSON writes topics in the order of their first rows.
func writeNestedJSON(out io.Writer, set *assess.Set, rows []assess.Row) error {
	var topics []string
	rowsByTopic := map[string][]assess.Row{}
	for _, row := range rows {
		topic := set.VerbatimJudgment(row).Topic
		if rowsByTopic[topic] == nil {
			topics = append(topics, topic)
		}
		rowsByTopic[topic] = append(rowsByTopic[topic], row)
	}
	buffer := bufio.NewWriter(out)
	encoder := jsontext.NewEncoder(buffer, jsontext.WithIndent("  "))
	var err error
	writeTokens := func(tokens ...jsontext.Token) {
		for i := 0; i < len(tokens) && err == nil; i++ {
			err = encoder.WriteToken(tokens[i])
		}
	}
	writeTokens(jsontext.BeginObject)
	for _, topic := range topics {
		writeTokens(jsontext.String(topic), jsontext.BeginObject)
		for _, row := range rowsByTopic[topic] {
			j := set.VerbatimJudgment(row)
			writeTokens(jsontext.String(j.Item.Document), jsontext.Float(set.Scale().Value(j.Grade)))
		}
		writeTokens(jsontext.EndObject)
	}
	writeTokens(jsontext.EndObject)
	if err != nil {
		return err
	}
	return buffer.Flush()
}
