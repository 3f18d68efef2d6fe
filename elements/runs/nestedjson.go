package runs

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// Nested JSON is the run of ranx, pytrec_eval and BEIR: {topic: {document: score}}.
func init() {
	register(declaration{name: "nested-json", stage: syntaxStage, detect: detectNestedJSON, read: (*scanner).readNestedJSON})
}

// detectNestedJSON accepts JSON whose first record has only objects as its members.
func detectNestedJSON(p *probe) bool {
	if !startsAsJSON(p.getText()) {
		return false
	}
	roots, _ := p.getFirstRecords() // the reader of JSON records reports the error
	if len(roots) == 0 {
		return false
	}
	for _, documents := range roots[0].Members() {
		if !documents.IsObject() {
			return false
		}
	}
	return true
}

func (s *scanner) readNestedJSON(p *probe) error {
	roots, err := p.getFirstRecords()
	if err != nil {
		return err
	}
	if hasFieldKeys(roots[0]) || hasFieldKeys(roots[0].At(0)) {
		return roots[0].Errorf(`the keys are the columns and the index of a data frame, not topics and documents: write it with orient="records"`)
	}
	records := func(yield func(*record, error) bool) {
		if len(roots) < schema.SampleRowCount {
			for i := 0; i < len(roots) && yieldNestedRecords(roots[i], yield); i++ {
			}
			return
		}
		for root, err := range jsontree.Records(s.File, p.getText()) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yieldNestedRecords(root, yield) {
				return
			}
		}
	}
	var sample []sheet.Row
	for r, err := range records {
		if err != nil || len(sample) == schema.SampleRowCount {
			break
		}
		sample = append(sample, sheet.Row{Cells: []string{r.topic, r.score}})
	}
	if s.Order != ByScore && holdsGrades(sample, 0, 1) {
		return &input.Error{File: s.File, Err: newGradesError()}
	}
	if classifyValues(sample, 1) != rankValues {
		return s.visitRecords(records)
	}
	// Values that count 1, 2, 3 down each topic may be ranks. As both rank and score they
	// contradict each other, so the order has to be stated.
	return s.visitRecords(func(yield func(*record, error) bool) {
		for r, err := range records {
			if err == nil {
				r.rank = r.score
			}
			if !yield(r, err) {
				return
			}
		}
	})
}

// hasFieldKeys reports whether the first keys of object name two of the topic, document, rank and score.
func hasFieldKeys(object jsontree.Value) bool {
	const maxKeyCount = 100
	isFound, keyCount := map[schema.Field]bool{}, 0
	for key := range object.Members() {
		if match, ok := runSchema.MatchHeader(key); ok && match.Tier <= 1 {
			isFound[match.Field] = true
		}
		if keyCount++; keyCount == maxKeyCount {
			break
		}
	}
	return (isFound[schema.Topic] || isFound[schema.Document]) && (isFound[schema.Score] || isFound[schema.Rank])
}

// yieldNestedRecords yields the results in root, and reports whether to continue.
func yieldNestedRecords(root jsontree.Value, yield func(*record, error) bool) bool {
	if !root.IsObject() {
		yield(nil, root.Errorf("expected an object of the form {topic: {document: score}}"))
		return false
	}
	var r record
	for topic, documents := range root.Members() {
		if !documents.IsObject() {
			yield(nil, documents.Errorf("the value of the topic %s is not an object of the form {document: score}", words.Quote(topic)))
			return false
		}
		r.topic = strings.TrimSpace(topic)
		for document, score := range documents.Members() {
			if !score.IsScalar() {
				yield(nil, score.Errorf("expected {topic: {document: score}}, but the value of %s in %s is not a number", words.Quote(document), words.Quote(topic)))
				return false
			}
			r.line, r.document, r.score = score.Line(), strings.TrimSpace(document), score.TrimmedText()
			if !yield(&r, nil) {
				return false
			}
		}
	}
	return true
}

// writeJSON writes a topic as a member of the outer object, with a line for each result.
func (w *Writer) writeJSON(t Topic) (err error) {
	if w.writtenTopics[t.ID] {
		return fmt.Errorf("nested JSON cannot hold topic %s twice", t.ID)
	}
	text := w.line[:0]
	if len(w.writtenTopics) > 0 {
		text = append(text, ',')
	}
	w.writtenTopics[strings.Clone(t.ID)] = true
	if text, err = jsontext.AppendQuote(append(text, "\n  "...), t.ID); err != nil {
		return fmt.Errorf("topic %q: %w", t.ID, err)
	}
	text = append(text, ": {"...)
	isWritten := make(map[string]bool, len(t.Results))
	for i, r := range t.Results {
		switch {
		case t.Kind != Documents:
			return ErrDocumentsOnlyFormat.Errorf("nested JSON holds whole documents, and topic %s has %s", t.ID, t.Kind)
		case isWritten[r.Document]:
			return fmt.Errorf("nested JSON cannot hold the document %s twice in topic %s", r.Document, t.ID)
		case math.IsInf(r.Score, 0) || math.IsNaN(r.Score):
			return fmt.Errorf("JSON cannot hold the score %v of the document %s in topic %s", r.Score, r.Document, t.ID)
		}
		isWritten[r.Document] = true
		if i > 0 {
			text = append(text, ',')
		}
		if text, err = jsontext.AppendQuote(append(text, "\n    "...), r.Document); err != nil {
			return fmt.Errorf("document %q: %w", r.Document, err)
		}
		text = appendJSONFloat(append(text, ": "...), r.Score)
	}
	w.line = append(text, "\n  }"...)
	_, err = w.out.Write(w.line)
	return err
}

// appendJSONFloat writes 2 as 2.0, so that Python loads a float.
func appendJSONFloat(text []byte, value float64) []byte {
	start := len(text)
	text = strconv.AppendFloat(text, value, 'g', -1, 64)
	if !bytes.ContainsAny(text[start:], ".e") {
		text = append(text, ".0"...)
	}
	return text
}
