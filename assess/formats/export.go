package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/words"
)

// export is the file of an annotation tool, as a sequence of tasks. A tool's own file
// converts its records; [reader.readExport] selects the question and identifies the items.
type export struct {
	// tool is the name of the format in messages.
	tool string
	// idKey is the tool's name for the id of a task, and assessorKeys those for the assessor.
	idKey        string
	assessorKeys []string
	// hasContentIDs says that task ids are hashes, which are equal in every export.
	hasContentIDs bool
	// forEachTask calls visit on each task from the start, until it returns an error.
	// The task is valid during the call.
	forEachTask func(visit func(*task) error) error
	// hasColumn reports whether the file, read as a plain table, has the column.
	hasColumn func(header string) bool
	// readPlain reads the file as a plain table.
	readPlain func() error
}

// task is one item as it was presented, with what assessors submitted for it.
type task struct {
	id   string
	line int
	// question, if not "", is the only question that the task asks.
	question string
	// fields are the data that the user imported into the tool.
	fields      []assess.Field
	submissions []submission
	// answers is the storage of the submissions' answers, and labels that of their labels.
	answers []answer
	labels  []string
}

// submission is one assessor's work on a task.
type submission struct {
	// assessor is "" if the export does not name one.
	assessor string
	isModel  bool
	origin   assess.Origin
	// exclusion, if not "", is the noun under which the submission is counted instead of read.
	exclusion string
	// isComplete says that the absence of spans means that the assessor highlighted nothing.
	isComplete bool
	line       int
	answers    []answer
}

// answerKind is the type of an answer.
type answerKind uint8

const (
	// choiceAnswer has labels from a fixed set, or a number.
	choiceAnswer answerKind = iota
	// untypedAnswer is a choiceAnswer or a textAnswer; the export does not say which.
	untypedAnswer
	// textAnswer is free text, which is read only if the user selects its question.
	textAnswer
	// spanAnswer is one highlighted span, with its labels.
	spanAnswer
	// unsupportedAnswer is anything else, such as a bounding box.
	unsupportedAnswer
)

type answer struct {
	question string
	kind     answerKind
	labels   []string
	span     span
}

func (t *task) reset(id string, line int) {
	*t = task{id: id, line: line, fields: t.fields[:0], submissions: t.submissions[:0], answers: t.answers[:0], labels: t.labels[:0]}
}

// addSubmission starts a submission, to which addAnswer then appends.
func (t *task) addSubmission(s submission) {
	s.line = cmp.Or(s.line, t.line)
	t.submissions = append(t.submissions, s)
}

// addAnswer appends an answer with those of labels that are not blank.
func (t *task) addAnswer(a answer, labels ...string) {
	start := len(t.labels)
	for _, label := range labels {
		if label = strings.TrimSpace(label); label != "" {
			t.labels = append(t.labels, label)
		}
	}
	a.labels = t.labels[start:]
	t.answers = append(t.answers, a)
	s := &t.submissions[len(t.submissions)-1]
	s.answers = t.answers[len(t.answers)-len(s.answers)-1:]
}

// addJSONAnswer appends an answer whose labels are a scalar or an array of scalars.
func (t *task) addJSONAnswer(a answer, value jsontree.Value) {
	labels := make([]string, 0, 4)
	if value.IsScalar() {
		labels = append(labels, value.Text())
	}
	for label := range value.Elements() {
		if !label.IsScalar() {
			a.kind = unsupportedAnswer
		}
		labels = append(labels, label.Text())
	}
	if value.IsObject() {
		a.kind = unsupportedAnswer
	}
	t.addAnswer(a, labels...)
}

// addFields appends the scalar members of object and of the objects in it, except for skippedKeys.
func (t *task) addFields(object jsontree.Value, skippedKeys ...string) {
	for key, value := range object.Members() {
		if slices.Contains(skippedKeys, key) {
			continue
		}
		if value.IsScalar() {
			t.fields = append(t.fields, assess.Field{Name: key, Value: value.Text()})
		} else if value.IsObject() {
			t.addFields(value)
		}
	}
}

func (t *task) getField(name string) string {
	for i := range t.fields {
		if t.fields[i].Name == name {
			return t.fields[i].Value
		}
	}
	return ""
}

// readJSONExport reads e, whose tasks convertRecord fills from the JSON records of p.
func (rd *reader) readJSONExport(p *probe, e export, convertRecord func(*task, jsontree.Value) error) error {
	e.forEachTask = func(visit func(*task) error) error {
		var t task
		for record, err := range p.readRecords() {
			if err != nil {
				return err
			}
			if !record.IsObject() {
				return record.Errorf("a record must be a JSON object")
			}
			t.reset(record.Get(e.idKey).TrimmedText(), record.Line())
			if err := convertRecord(&t, record); err != nil {
				return err
			}
			if err := visit(&t); err != nil {
				return err
			}
		}
		return nil
	}
	e.hasColumn = func(header string) bool { return findPath(collectPaths(p.getFirstRecords()), header) != nil }
	e.readPlain = func() error { return rd.readJSON(p) }
	return rd.readExport(p.name, e)
}

// readExport adds the answers to one question of e.
func (rd *reader) readExport(name string, e export) error {
	if rd.opts.Layout != "" || slices.ContainsFunc(rd.opts.Columns, func(c Column) bool {
		return !slices.Contains([]Field{Topic, Document, Assessor, Grade, Ignore}, c.Field) && e.hasColumn(c.Header)
	}) {
		return e.readPlain()
	}
	gradeHeader := rd.getColumnHeader(Grade)
	questions := newQuestionSet(gradeHeader, rd.opts.Columns)
	sample, err := sampleTasks(e, questions)
	if err != nil {
		return err
	}
	selected, err := questions.selectQuestion(e.tool)
	if gradeHeader != "" && !selected.isExplicit && e.hasColumn(gradeHeader) {
		return e.readPlain()
	}
	if err != nil {
		return input.Wrap(name, err)
	}
	items, err := rd.newItemResolver(name, e, sample)
	if err != nil {
		return err
	}
	rd.b.Source(name, e.tool)
	r := &exportReader{reader: rd, name: name, questions: questions, selected: selected, items: items, exclusions: map[string]int{}}
	if err := e.forEachTask(r.addTask); err != nil {
		return err
	}
	if err := r.checkQuestions(e.tool); err != nil {
		return input.Wrap(name, err)
	}
	items.finish()
	r.addWarnings(e.tool)
	r.describeSource()
	return nil
}

// getColumnHeader returns the last header that the user gave for field, or "".
func (rd *reader) getColumnHeader(field Field) (header string) {
	for _, column := range rd.opts.Columns {
		if column.Field == field {
			header = column.Header
		}
	}
	return header
}

// newReading returns the user's columns with field mapped to header.
func newReading(description string, given []Column, field Field, header string) schema.Reading {
	reading := schema.Reading{Description: description}
	kept := slices.DeleteFunc(slices.Clone(given), func(c Column) bool { return c.Field == field })
	for _, c := range append(kept, Column{Field: field, Header: header}) {
		if column, err := nestedSchema.NewColumn(c.Field.String(), c.Header); err == nil {
			reading.Columns = append(reading.Columns, column)
		}
	}
	return reading
}

// exportReader turns the tasks of one export into records.
type exportReader struct {
	*reader
	name      string
	questions *questionSet
	selected  selection
	items     *itemResolver
	// exclusions counts the excluded submissions by noun.
	exclusions map[string]int
	// answerCount counts people's answers with labels, and multiLabelCount those with several.
	answerCount, multiLabelCount int
	spans                        []span
}

func (r *exportReader) addTask(t *task) error {
	if len(t.submissions) == 0 {
		r.exclusions["unannotated task"]++
		return nil
	}
	if t.question != "" && t.question != r.selected.question {
		r.questions.addSubmission(&t.submissions[0], false)
		return nil
	}
	topic, document, err := r.items.identifyTask(t)
	if err != nil {
		return &input.Error{File: r.name, Line: t.line, Err: err}
	}
	for i := range t.submissions {
		s := &t.submissions[i]
		if s.exclusion != "" {
			r.exclusions[s.exclusion]++
			continue
		}
		r.questions.addSubmission(s, false)
		record := assess.Record{Topic: topic, Document: document, Assessor: s.assessor, Origin: s.origin, Line: s.line}
		if s.isModel {
			record.Role = assess.RoleModel
		} else {
			named := r.items.getAssessor(t, s)
			record.Assessor = r.assessor(named, named != "", r.owner.Name)
		}
		if r.selected.isSpans {
			err = r.addSpans(&record, t, s)
		} else {
			err = r.addChoice(&record, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *exportReader) addChoice(record *assess.Record, s *submission) error {
	labelCount, hasSelectedLabel := 0, false
	for i := range s.answers {
		a := &s.answers[i]
		if a.question != r.selected.question || a.kind > textAnswer || len(a.labels) == 0 {
			continue
		}
		labelCount, record.Grade = labelCount+len(a.labels), a.labels[0]
		hasSelectedLabel = hasSelectedLabel || slices.Contains(a.labels, r.selected.label)
	}
	if labelCount == 0 && s.isModel {
		r.exclusions["empty prediction"]++
		return nil
	}
	if labelCount > 0 && !s.isModel {
		r.answerCount++
	}
	switch {
	case labelCount > 0 && r.selected.label != "":
		record.Grade = formatBinaryGrade(hasSelectedLabel)
	case labelCount > 1 && s.isModel:
		r.exclusions["multi-label prediction"]++
		return nil
	case labelCount > 1:
		r.multiLabelCount++
		r.exclusions["multi-label answer"]++
		return nil
	}
	return r.b.Add(record)
}

func formatBinaryGrade(isPositive bool) string {
	if isPositive {
		return "1"
	}
	return "0"
}

func (r *exportReader) addSpans(record *assess.Record, t *task, s *submission) error {
	r.spans = r.spans[:0]
	isRead := s.isComplete
	for _, a := range s.answers {
		if a.question != r.selected.question || a.kind != spanAnswer {
			continue
		}
		isRead = true
		if r.selected.label == "" || slices.Contains(a.labels, r.selected.label) {
			r.spans = append(r.spans, a.span)
		}
	}
	if !isRead {
		return r.b.Add(record)
	}
	passages, textLength, err := locateSpans(r.spans, t, r.selected.textField)
	if err != nil {
		return &input.Error{File: r.name, Line: s.line, Err: err}
	}
	record.Characters = textLength
	return r.addHighlights(*record, passages, len(passages) > 0)
}

// checkQuestions refuses what only the whole export shows: a further question or span
// label, or a question that takes several labels.
func (r *exportReader) checkQuestions(tool string) error {
	if r.selected.isExplicit {
		return nil
	}
	if _, err := r.questions.selectQuestion(tool); err != nil {
		return err
	}
	// Up to a tenth are slips in a single-label project.
	if r.multiLabelCount <= max(1, r.answerCount/10) {
		return nil
	}
	return r.questions.newLabelsError(r.questions.byName[r.selected.question], words.Thousands(r.multiLabelCount)+" answers have several labels", "those answers are to be excluded")
}

// describeSource records the keys that were read.
func (r *exportReader) describeSource() {
	if r.items.topicField != "" {
		r.b.AddColumns(assess.SourceColumn{Name: r.items.topicField, Role: "topic"})
	}
	r.b.AddColumns(
		assess.SourceColumn{Name: cmp.Or(r.items.documentField, r.items.idKey), Role: "document"},
		assess.SourceColumn{Name: r.selected.getHeader(), Role: "grade"})
	for _, question := range r.questions.listOthers(r.selected.question) {
		r.b.AddColumns(assess.SourceColumn{Name: question, Role: assess.ColumnUnused})
	}
}

func (r *exportReader) addWarnings(tool string) {
	r.b.Warn(diag.Assumed, "Read as %s: the grade is %s, and %s.", tool, words.Quote(r.selected.getHeader()), r.items.describe())
	var counts []string
	for noun, count := range r.exclusions {
		counts = append(counts, words.Count(count, noun))
	}
	if slices.SortFunc(counts, words.Compare); len(counts) > 0 {
		r.b.Warn(diag.Excluded, "Excluded from %s: %s.", r.name, strings.Join(counts, ", "))
	}
	if others := r.questions.listOthers(r.selected.question); len(others) > 0 {
		r.b.Warn(diag.Excluded, "Questions not read: %s.", words.List(others))
	}
}
