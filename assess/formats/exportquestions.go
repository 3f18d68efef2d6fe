package formats

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

const (
	// maxQuestions is the most questions that an export may have.
	maxQuestions = 2000
	// maxLabelLength, in code points, and maxChoiceCount tell a set of labels from free text.
	maxLabelLength = 80
	maxChoiceCount = 20
	// Fewer values are free text too if minSentenceCount of them, of minSentenceWords, hardly repeat.
	minSentenceCount = 6
	minSentenceWords = 4
)

// question summarises the answers under one name.
type question struct {
	name string
	kind answerKind
	// isAnsweredByPerson is false if only models answered.
	isAnsweredByPerson bool
	// textField names the text that a span question's first span refers to.
	textField string
	// labels are the distinct labels of the people's answers, up to one more than maxChoiceCount.
	labels []string
	// values profiles the sampled answers of an untyped question.
	values valueProfile
}

// valueProfile tells labels and numbers from free text.
type valueProfile struct {
	count, numberCount, longCount, sentenceCount int
	distinct                                     map[string]bool
}

func (p *valueProfile) add(value string) {
	if p.distinct == nil {
		p.distinct = map[string]bool{}
	}
	p.count++
	p.distinct[value] = true
	if _, isNumber := scales.Number(value); isNumber {
		p.numberCount++
	} else if utf8.RuneCountInString(value) > maxLabelLength {
		p.longCount++
	} else if strings.Count(value, " ") >= minSentenceWords-1 {
		p.sentenceCount++
	}
}

func (p *valueProfile) isFreeText() bool {
	isVaried := len(p.distinct) > maxChoiceCount && 2*len(p.distinct) > p.count
	hasUniqueSentences := p.count >= minSentenceCount && 2*(p.sentenceCount+p.longCount) > p.count && 4*len(p.distinct) > 3*p.count
	return 2*p.numberCount < p.count && (isVaried || hasUniqueSentences || 2*p.longCount > p.count)
}

// isCommentName reports whether a question's name asks for a comment.
func isCommentName(name string) bool {
	parts := schema.SplitHeader(name)
	return len(parts) > 0 && slices.Contains(
		[]string{"comment", "feedback", "note", "remark", "reason", "rationale", "explanation", "justification"},
		strings.TrimSuffix(parts[len(parts)-1], "s"))
}

// isGradable reports whether the answers are grades or highlights.
func (q *question) isGradable() bool {
	if q.kind == untypedAnswer {
		return !q.values.isFreeText() && !isCommentName(q.name)
	}
	return q.kind == choiceAnswer || q.kind == spanAnswer
}

// selection is the question to read.
type selection struct {
	question string
	// label, if not "", is the one label whose presence is the grade, or whose spans are read.
	label     string
	isSpans   bool
	textField string
	// isExplicit says that the user named the question.
	isExplicit bool
}

func (s selection) getHeader() string {
	if s.label == "" {
		return s.question
	}
	return s.question + "." + s.label
}

// questionSet collects the questions of an export.
type questionSet struct {
	// header is the user's QUESTION or QUESTION.LABEL, or "".
	header  string
	columns []Column
	byName  map[string]*question
	ordered []*question
	// requested is what header selects, once an answer has matched it.
	requested selection
}

func newQuestionSet(header string, columns []Column) *questionSet {
	return &questionSet{header: header, columns: columns, byName: map[string]*question{}}
}

// addSubmission records the questions that s answers, and reports whether there is one.
func (set *questionSet) addSubmission(s *submission, isSample bool) (hasAnswer bool) {
	for i := range s.answers {
		a := &s.answers[i]
		if len(a.labels) == 0 && a.kind < spanAnswer {
			continue
		}
		hasAnswer = true
		q := set.byName[a.question]
		if q == nil {
			if len(set.ordered) > maxQuestions {
				continue // selectQuestion reports it
			}
			q = &question{name: a.question, kind: unsupportedAnswer}
			set.byName[q.name], set.ordered = q, append(set.ordered, q)
		}
		if q.kind == unsupportedAnswer {
			q.kind, q.textField = a.kind, a.span.textField
		}
		if set.header != "" && !set.requested.isExplicit {
			set.matchHeader(q, a)
		}
		if s.isModel {
			continue
		}
		q.isAnsweredByPerson = true
		for _, label := range a.labels {
			if len(q.labels) <= maxChoiceCount && !slices.Contains(q.labels, label) {
				q.labels = append(q.labels, label)
			}
			if isSample && q.kind == untypedAnswer {
				q.values.add(label)
			}
		}
	}
	return hasAnswer
}

// matchHeader sets set.requested if the user's header names the question of a, or one of its labels.
func (set *questionSet) matchHeader(q *question, a *answer) {
	if a.kind == unsupportedAnswer {
		return
	}
	match := selection{question: q.name, isSpans: q.kind == spanAnswer, textField: q.textField, isExplicit: true}
	if isNameOf(set.header, q.name) {
		set.requested = match
		return
	}
	for _, label := range a.labels {
		if isNameOf(set.header, q.name+"."+label) {
			match.label = label
			set.requested = match
		}
	}
}

// isNameOf reports whether the user's header is name, in any letter case. Mechanical Turk's
// prefix is optional, and commas, which separate the user's columns, are omitted.
func isNameOf(header, name string) bool {
	header, name = removeCommas(header), removeCommas(name)
	return strings.EqualFold(header, name) || strings.EqualFold(header, strings.TrimPrefix(name, turkAnswerPrefix))
}

func removeCommas(name string) string { return strings.ReplaceAll(name, ",", "") }

// listCandidates returns the questions that can be read by default.
func (set *questionSet) listCandidates() []*question {
	candidates := slices.DeleteFunc(slices.Clone(set.ordered), func(q *question) bool {
		return !q.isGradable() || slices.ContainsFunc(set.columns, func(c Column) bool { return c.Field == Ignore && isNameOf(c.Header, q.name) })
	})
	if slices.ContainsFunc(candidates, func(q *question) bool { return q.isAnsweredByPerson }) {
		return slices.DeleteFunc(candidates, func(q *question) bool { return !q.isAnsweredByPerson })
	}
	return candidates
}

// selectQuestion returns the question that the user named, or else the only candidate.
func (set *questionSet) selectQuestion(tool string) (selection, error) {
	if len(set.ordered) > maxQuestions {
		return selection{}, fmt.Errorf("the %s has more than the limit of %s", tool, words.Count(maxQuestions, "question"))
	}
	if set.requested.isExplicit {
		return set.requested, nil
	}
	candidates := set.listCandidates()
	if len(candidates) == 0 {
		return selection{}, set.newNoCandidateError(tool)
	}
	first := candidates[0]
	switch {
	case set.header != "" && !(Column{Header: set.header}).IsPosition():
		return selection{}, set.newQuestionsError(candidates, fmt.Sprintf("the %s has no question or label %s", tool, words.Quote(set.header)))
	case len(candidates) > 1:
		return selection{}, set.newQuestionsError(candidates, fmt.Sprintf("the %s has %d questions (%s)", tool, len(candidates), words.List(listQuestionNames(candidates))))
	case first.kind == spanAnswer && len(first.labels) > 1:
		return selection{}, set.newLabelsError(first, "the spans have several labels", "every span is a highlight")
	}
	return selection{question: first.name, isSpans: first.kind == spanAnswer, textField: first.textField}, nil
}

func (set *questionSet) newNoCandidateError(tool string) error {
	if len(set.ordered) == 0 {
		return fmt.Errorf("%w: the %s has no answers", ErrNoJudgments, tool)
	}
	cause := fmt.Sprintf("no question of the %s has choices, ratings or text spans (its questions are %s)", tool, words.List(listQuestionNames(set.ordered)))
	readable := slices.DeleteFunc(slices.Clone(set.ordered), func(q *question) bool { return q.kind == unsupportedAnswer })
	if len(readable) == 0 {
		return errors.New(cause)
	}
	return set.newQuestionsError(readable, cause)
}

// newQuestionsError returns an error with a reading for each of questions.
func (set *questionSet) newQuestionsError(questions []*question, reason string) error {
	err := &schema.AmbiguityError{Schema: itemSchema.Name, Reason: reason}
	for _, q := range questions[:min(len(questions), schema.MaxReadings)] {
		err.Readings = append(err.Readings, newReading(words.Quote(q.name)+" is the grade", set.columns, Grade, removeCommas(q.name)))
	}
	return err
}

// newLabelsError returns an error with a reading for each label of q, and one for all of them.
func (set *questionSet) newLabelsError(q *question, cause, allLabelsDescription string) error {
	err := &schema.AmbiguityError{Schema: itemSchema.Name, Reason: cause + " under " + words.Quote(q.name)}
	labels := slices.SortedFunc(slices.Values(q.labels), words.Compare)
	for _, label := range labels[:min(len(labels), schema.MaxReadings-1)] {
		err.Readings = append(err.Readings, newReading(words.Quote(label)+" marks what is relevant", set.columns, Grade, removeCommas(q.name+"."+label)))
	}
	err.Readings = append(err.Readings, newReading(allLabelsDescription, set.columns, Grade, removeCommas(q.name)))
	return err
}

func listQuestionNames(questions []*question) []string {
	names := make([]string, len(questions))
	for i, q := range questions {
		names[i] = q.name
	}
	return names
}

func (set *questionSet) listOthers(selected string) []string {
	return slices.DeleteFunc(listQuestionNames(set.ordered), func(name string) bool { return name == selected })
}

// errSampleComplete ends a pass over the tasks early.
var errSampleComplete = errors.New("the sample is complete")

// sampleTasks returns the ids and fields of the first tasks. It adds their questions to
// questions, and continues until it has seen one that can be read.
func sampleTasks(e export, questions *questionSet) ([]task, error) {
	var sample []task
	answeredCount := 0
	err := e.forEachTask(func(t *task) error {
		if len(sample) < sampleRows {
			sample = append(sample, task{id: t.id, line: t.line, fields: slices.Clone(t.fields)})
		}
		hasAnswer := false
		for i := range t.submissions {
			s := &t.submissions[i]
			if s.exclusion == "" && questions.addSubmission(s, answeredCount < 2*sampleRows) && !s.isModel {
				hasAnswer = true
			}
		}
		if !hasAnswer {
			return nil
		}
		if answeredCount++; answeredCount%sampleRows != 0 {
			return nil
		}
		if questions.requested.isExplicit || questions.header == "" && len(questions.listCandidates()) > 0 {
			return errSampleComplete
		}
		return nil
	})
	if err == errSampleComplete {
		return sample, nil
	}
	return sample, err
}
