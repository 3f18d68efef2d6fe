package formats

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

const surveyDescription = "each row is an assessor and each column an item"

// Headers, as [words.Key]s, that Google Forms, Microsoft Forms and Qualtrics add to the questions.
const (
	// respondentHeaders are in order of preference.
	respondentHeaders     = "emailaddress email username recipientemail name yourname fullname respondent respondentid externalreference responseid"
	surveyMetadataHeaders = "timestamp score totalscore id starttime completiontime lastmodifiedtime language totalpoints quizfeedback gradepostedtime" +
		" startdate enddate status ipaddress progress durationinseconds finished recordeddate recipientlastname recipientfirstname" +
		" locationlatitude locationlongitude distributionchannel userlanguage"
)

var (
	// getAuxiliaryPattern matches the columns that accompany a question: points, timing, display order and free text.
	getAuxiliaryPattern = compileLazily(`^(Points|Feedback) - |\[(Score|Feedback)\]$|_(First Click|Last Click|Page Submit|Click Count|TEXT|DO|DO_.*)$|^Q_\D`)
	getItemPattern      = compileLazily(`^(doc|document|item|q|question|unit|passage|case|subject)\d+$`)
	getGridPattern      = compileLazily(`(?s)^(.*?)\s*\[(.+)\]$`)
	getTopicPattern     = compileLazily(`(?i)^(?:topic|query)[ :#]+(\S*\d\S*?)[:.]?(?:\s|$)`)
)

// hasSurveySignature reports whether header is that of Microsoft Forms or Qualtrics.
func hasSurveySignature(header []string) bool {
	hasAll := func(a, b string) bool { return findCell(header, a) >= 0 && findCell(header, b) >= 0 }
	return hasAll("Start time", "Completion time") || hasAll("StartDate", "ResponseId")
}

// countSurveySigns counts the signs of a row for each assessor: a leading timestamp, a column
// of respondents, and headers that name items.
func (t *table) countSurveySigns() (count int) {
	if t.header == nil || t.hasItem() && words.Key(t.getHeader(t.Index[Document])) != "id" {
		return 0
	}
	if hasSurveySignature(t.header) {
		return 3
	}
	if t.findCountsGrid().hasExtraColumns() {
		return 0
	}
	hasItemHeaders := t.hasItemHeaders(func(header string) bool {
		return getGridPattern().MatchString(header) || strings.Contains(header, "?") || getItemPattern().MatchString(words.Key(header))
	})
	if t.isLong() && !hasItemHeaders {
		return 0
	}
	timeColumn := 0
	if t.Index[Document] == 0 {
		timeColumn = 1
	}
	timeProfile := t.getProfile(timeColumn)
	hasTimestamp := timeProfile.isTimestamp() && !timeProfile.isNumeric() || findCell(t.header, "Timestamp") == timeColumn ||
		hasItemHeaders && findCell(t.header, "Timestamp") >= 0
	hasRespondent := slices.ContainsFunc([]int{t.Index[Assessor], t.findEmailColumn(), findCell(t.header, "Username")}, func(column int) bool {
		return column >= 0 && (hasItemHeaders || !t.getProfile(column).isGradeLike() && t.getSchemaTable().IsKey([]int{t.Index[Topic], column}))
	})
	for _, isPresent := range []bool{hasTimestamp, hasRespondent, hasItemHeaders} {
		if isPresent {
			count++
		}
	}
	// Alone, these signs are as likely in a wide table: one with an id, a date, or "ann [expert]".
	isWeak := t.hasItem() || hasTimestamp && findCell(t.header, "Timestamp") < 0 || hasItemHeaders && t.hasOnlyUnrelatedBrackets()
	if count == 1 && isWeak {
		return 0
	}
	return count
}

// hasOnlyUnrelatedBrackets reports whether headers have brackets, and no two are rows of one grid question.
func (t *table) hasOnlyUnrelatedBrackets() bool {
	isSeen := map[string]bool{}
	for _, header := range t.header {
		if match := getGridPattern().FindStringSubmatch(header); match != nil {
			if isSeen[match[1]] {
				return false
			}
			isSeen[match[1]] = true
		}
	}
	return len(isSeen) > 0
}

// hasItemHeaders reports whether most of the columns of grades have a header that names an item.
func (t *table) hasItemHeaders(namesItem func(header string) bool) bool {
	columns := t.listAllGradeColumns()
	itemColumns := slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return !namesItem(t.getHeader(column)) })
	return len(itemColumns) > 1 && 2*len(itemColumns) >= len(columns)
}

func (t *table) isSurvey() bool {
	// A form that is submitted once for each judgment is a long table.
	return t.countSurveySigns() >= 2 && (!t.hasGrade() || len(t.listAllGradeColumns()) > 1) && !t.isExplicit(Grade) && !t.isExplicit(Document)
}

// listSurveyReadings returns the reading as a survey, if the table has a sign of one.
func (t *table) listSurveyReadings() []schema.Reading {
	isItem := func(header string) bool { return getItemPattern().MatchString(words.Key(header)) }
	if t.countSurveySigns() == 0 && !t.hasItemHeaders(isItem) {
		return nil
	}
	trial := *t
	if err := trial.selectSurveyItems(); err != nil {
		if ambiguity, ok := errors.AsType[*AmbiguityError](err); ok {
			return ambiguity.Readings
		}
		return nil
	}
	return []schema.Reading{t.newReading(surveyDescription, Survey)}
}

func (t *table) findEmailColumn() int {
	const maxPosition = 20
	for column := range min(t.width, maxPosition) {
		if t.getProfile(column).isEmail() && !t.IsBound(column) {
			return column
		}
	}
	return -1
}

func (t *table) planSurvey() error {
	t.layout = Survey
	if t.header == nil {
		return t.errorf("a survey needs a header that names its items")
	}
	if err := t.checkUnmatched(); err != nil {
		return err
	}
	t.skipQualtricsHeaders()
	if err := t.extendSample(); err != nil {
		return err
	}
	if t.owner.Override && len(t.sample) > 1 {
		return t.errorf("a survey has a row for each assessor, so it cannot all be %s's: give the file without NAME=", t.owner.Name)
	}
	return t.selectSurveyItems()
}

// skipQualtricsHeaders moves past the rows of question texts and of import ids.
func (t *table) skipQualtricsHeaders() {
	dateColumn := findCell(t.header, "StartDate")
	for len(t.sample) > 0 && dateColumn >= 0 {
		cell := t.sample[0].Cell(dateColumn)
		if cell == "" || strings.ContainsAny(cell[:1], "0123456789") {
			return
		}
		if !strings.HasPrefix(cell, "{") {
			t.questionTexts = t.sample[0]
		}
		t.first, t.sample = t.sample[0].Line+1, t.sample[1:]
	}
}

// findRespondentColumn returns the column that names every respondent, or -1.
func (t *table) findRespondentColumn() int {
	isComplete := func(column int) bool {
		p := t.getProfile(column)
		return column >= 0 && p.filled == len(t.sample) && !p.hasValue("anonymous") && (len(p.counts) > 1 || p.filled == 1)
	}
	if t.isExplicit(Assessor) {
		return t.Index[Assessor]
	}
	var candidates []int
	if match, ok := judgmentSchema.MatchHeader(t.getHeader(t.Index[Assessor])); ok && match.Tier == 0 {
		candidates = append(candidates, t.Index[Assessor])
	}
	for key := range strings.FieldsSeq(respondentHeaders) {
		candidates = append(candidates, slices.IndexFunc(t.header, func(header string) bool { return words.Key(header) == key }))
	}
	candidates = append(candidates, t.findEmailColumn(), t.Index[Assessor])
	// As in a transposed wide table, the first column may hold the names.
	if first := t.getProfile(0); first.isUnique() && !first.isGradeLike() && !first.isTimestamp() && !first.isBoolean() && !first.usesValuesOf(t.getProfile(1)) {
		candidates = append(candidates, 0)
	}
	for _, column := range candidates {
		if isComplete(column) && !slices.Contains(t.Ignored, column) {
			return column
		}
	}
	return -1
}

// selectSurveyItems binds the respondent, and selects the columns that are items. With few rows,
// values say little about one column, so columns whose headers form a series are taken together.
func (t *table) selectSurveyItems() error {
	respondent, topic, role := t.findRespondentColumn(), t.Index[Topic], t.Index[Role]
	t.Index = bind(nil, 0, nil).Index
	t.Index[Assessor], t.Index[Topic], t.Index[Role] = respondent, topic, role
	series, singles := t.groupQuestions()
	items, suspects := t.classifyQuestions(series, singles)
	t.gradeColumns = slices.Sorted(slices.Values(slices.Concat(items, slices.Concat(suspects...))))
	if len(t.gradeColumns) == 0 {
		return t.locateError(ErrNoGradeColumn.Errorf("%w: no question of the survey holds grades", ErrNoJudgments))
	}
	if len(suspects) == 0 || t.opts.Layout == Survey {
		return nil
	}
	newReading := func(excluded []int) schema.Reading {
		description := surveyDescription
		if len(excluded) > 0 {
			description += ", except " + words.List(t.listNames(excluded))
		}
		return t.newReading(description, Survey, t.nameColumns(Ignore, excluded)...)
	}
	all := slices.Sorted(slices.Values(slices.Concat(suspects...)))
	readings := []schema.Reading{newReading(all), newReading(nil)}
	for _, suspect := range suspects[:min(len(suspects), schema.MaxReadings)] {
		readings = append(readings, newReading(subtract(all, suspect)))
	}
	return t.newAmbiguityError(fmt.Sprintf("the column %s is unlike the survey's other questions, so it may not be an item", words.Quote(t.getName(all[0]))), readings)
}

// groupQuestions returns the columns of answers: those whose headers form a series, such as the
// rows of a grid question, and the others.
func (t *table) groupQuestions() (series [][]int, singles []int) {
	var stems []string
	columnsByStem := map[string][]int{}
	isMetadata := map[string]bool{"": true}
	for key := range strings.FieldsSeq(respondentHeaders + " " + surveyMetadataHeaders) {
		isMetadata[key] = true
	}
	for _, column := range t.ListUnbound(t.width) {
		header := t.getHeader(column)
		if isMetadata[words.Key(header)] || getAuxiliaryPattern().MatchString(header) || t.getProfile(column).isTimestamp() {
			continue
		}
		stem := getHeaderStem(header)
		if match := getGridPattern().FindStringSubmatch(header); match != nil {
			stem = "[" + getHeaderStem(match[1])
		} else if question, _, isMatrix := t.splitMatrixQuestion(column); isMatrix {
			stem = "[" + getHeaderStem(question)
		}
		if columnsByStem[stem] == nil {
			stems = append(stems, stem)
		}
		columnsByStem[stem] = append(columnsByStem[stem], column)
	}
	for _, stem := range stems {
		if columns := columnsByStem[stem]; len(columns) > 1 {
			series = append(series, columns)
		} else {
			singles = append(singles, columns[0])
		}
	}
	return series, singles
}

// classifyQuestions returns the columns that are items, and groups of those that may be.
// The largest series, or else the largest group of one scale, sets the scale.
func (t *table) classifyQuestions(series [][]int, singles []int) (items []int, suspects [][]int) {
	isFreeText := func(columns []int) bool {
		p := newProfile(t.sample, columns...)
		return !p.isNumeric() && (p.isProse() || p.isEmail() || len(columns) > 1 && p.isUnique() && p.filled > 4)
	}
	series = slices.DeleteFunc(series, isFreeText)
	singles = slices.DeleteFunc(singles, func(column int) bool {
		return isFreeText([]int{column}) || t.getProfile(column).filled == 0 || classifyHeader(t.getHeader(column)) == metadataHeader
	})
	isMetadataSeries := func(columns []int) bool {
		question, _, _ := strings.Cut(cmp.Or(t.questionTexts.Cell(columns[0]), t.getHeader(columns[0])), "[")
		return classifyHeader(question) != otherHeader
	}
	slices.SortStableFunc(series, func(a, b []int) int { return len(b) - len(a) })
	isMostlySeries := len(series) > 0 && len(slices.Concat(series...)) >= len(singles)
	questions := series
	if isMostlySeries {
		for _, column := range singles {
			questions = append(questions, []int{column})
		}
	} else {
		all := slices.DeleteFunc(slices.Concat(append(series, singles)...), func(column int) bool { return t.getProfile(column).filled == 0 })
		questions = t.groupByScale(slices.Sorted(slices.Values(all)))
	}
	if len(questions) == 0 {
		return nil, nil
	}
	items = slices.Clone(questions[0])
	grades := newProfile(t.sample, items...)
	for _, columns := range questions[1:] {
		p := newProfile(t.sample, columns...)
		sharesValues := p.countCells(grades.hasValue) > 0
		switch {
		case p.filled == 0, !p.isNumeric() && !sharesValues && (grades.isNumeric() || p.isUnique()):
		case len(columns) > 1 && sharesValues && p.usesValuesOf(grades) && isMetadataSeries(columns) == isMetadataSeries(questions[0]):
			items = append(items, columns...)
		default:
			suspects = append(suspects, columns)
		}
	}
	return items, suspects
}

// splitMatrixQuestion returns the parts of the text "question - item" of Qualtrics' column Q1_2.
func (t *table) splitMatrixQuestion(column int) (question, item string, ok bool) {
	question, item, ok = strings.CutLast(t.questionTexts.Cell(column), " - ")
	return question, item, ok && strings.Contains(t.getHeader(column), "_") && item != "Selected Choice"
}

// listSurveyItems returns the topic and document of each of t.gradeColumns.
func (t *table) listSurveyItems() []assess.Record {
	items := make([]assess.Record, len(t.gradeColumns))
	isQuestion := map[string]bool{}
	for i, column := range t.gradeColumns {
		items[i].Document = t.getHeader(column)
		if match := getGridPattern().FindStringSubmatch(items[i].Document); match != nil {
			items[i].Topic, items[i].Document = match[1], match[2]
		} else if question, item, isMatrix := t.splitMatrixQuestion(column); isMatrix {
			items[i].Topic, items[i].Document = question, item
		}
		isQuestion[items[i].Topic] = true
	}
	occurrences := map[[2]string]int{}
	for i := range items {
		item := &items[i]
		if match := getTopicPattern().FindStringSubmatch(item.Topic); match != nil {
			item.Topic = match[1]
		} else if len(isQuestion) == 1 {
			item.Topic = t.topic
		}
		// A form may repeat one question under different pictures or section texts.
		key := [2]string{item.Topic, item.Document}
		if occurrences[key]++; occurrences[key] > 1 {
			item.Document += fmt.Sprintf(" (%d)", occurrences[key])
		}
	}
	return items
}

// isTestResponse reports whether a value of Qualtrics' column Status marks a preview, a test or spam.
func isTestResponse(status string) bool {
	return slices.Contains([]string{"1", "2", "8", "9", "12", "17"}, status) ||
		strings.Contains(status, "Preview") || strings.Contains(status, "Test") || strings.Contains(status, "Spam")
}

func (t *table) readSurvey() error {
	t.startSource(t.kind+", survey", assess.ColumnItemGrades)
	items := t.listSurveyItems()
	respondents := "numbered by row"
	if t.Has(Assessor) {
		respondents = "named in " + words.Quote(t.getName(t.Index[Assessor]))
	}
	t.b.Warn(diag.Assumed, "%s was read as a survey of %s, with the assessors %s.", t.sheet.Name, words.Count(len(items), "item"), respondents)
	t.warnUnusedColumns(t.listUnusedColumns())
	statusColumn := -1
	if findCell(t.header, "ResponseId") >= 0 {
		statusColumn = findCell(t.header, "Status")
	}
	rowCount, testCount, summaryCount := 0, 0, 0
	err := t.each(func(row sheet.Row) error {
		switch rowCount++; {
		case isTestResponse(row.Cell(statusColumn)):
			testCount++
			return nil
		case t.isTrailingSummary(row):
			summaryCount++
			return nil
		}
		name := t.sheet.Name + "#" + strconv.Itoa(rowCount)
		return t.addSurveyRow(row, t.assessor(row.Cell(t.Index[Assessor]), t.Has(Assessor), name), items)
	})
	t.b.Exclude(testCount, "response", "previews, tests or spam")
	t.b.Exclude(summaryCount, "row", "statistics of the other rows")
	return err
}

func (t *table) addSurveyRow(row sheet.Row, assessor string, items []assess.Record) error {
	for i, record := range items {
		if record.Grade = row.Cell(t.gradeColumns[i]); record.Grade == "" {
			continue
		}
		if err := t.checkPlain(record.Grade); err != nil {
			return &input.Error{File: t.sheet.Name, Line: row.Line, Err: err}
		}
		record.Topic = cmp.Or(record.Topic, row.Cell(t.Index[Topic]))
		record.Assessor, record.Role, record.Line = assessor, row.Cell(t.Index[Role]), row.Line
		if err := t.b.Add(&record); err != nil {
			return err
		}
	}
	return nil
}
