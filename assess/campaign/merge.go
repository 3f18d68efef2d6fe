package campaign

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/overlap"
)

// documentMerger merges the imported rows of one document into its stored assignments.
type documentMerger struct {
	*importer
	tx     *store.Tx
	plan   *documentPlan
	change store.DocumentChange
	// document is nil if the import has no documents.
	document *elements.Document
	// personIndex and stored are those of the person whose rows are being merged.
	personIndex int
	stored      store.Assignment
}

// convertRow validates a row of the set, and returns its judgment.
func (m *documentMerger) convertRow(row assess.Row) (j record.Judgment, err error) {
	source := m.set.Judgment(row)
	j = record.Judgment{Path: source.Item.Path, Offset: source.Item.Offset, Length: source.Item.Length, Grade: m.labelByGrade[source.Grade], Origin: source.Origin, Details: m.set.Details(row)}
	if j.Grade == "" {
		j.Grade, err = normalizeGrade(m.settings.Scale, m.set.Label(source.Grade))
		if err != nil {
			return j, ErrImportedGrade.Errorf("%s: %w, which is the study's", m.set.Place(row), err)
		}
		m.labelByGrade[source.Grade] = j.Grade
	}
	if source.Assessor.Name == record.OrganiserName {
		j.Origin = assess.Adjudicated
	}
	if m.document != nil && (!hasElement(m.document, j.Path) || j.Offset+j.Length > countCharacters(m.document)) {
		return j, ErrInvalidJudgment.Errorf("%s: %s is not in the document", m.set.Place(row), source.Item)
	}
	var extras []assess.Field
	for index, name := range m.set.ExtraNames() {
		value := m.set.Extra(row, index)
		if strings.EqualFold(name, record.CommentColumn) {
			j.Comment = value
		} else if value != "" && name != record.TopicTextColumn && name != record.ItemTextColumn {
			extras = append(extras, assess.Field{Name: name, Value: value})
		}
	}
	j.ExtraJSON = encodeExtras(extras)
	return j, nil
}

// mergeRows merges one person's imported rows for one document into the stored assignment.
func (m *documentMerger) mergeRows(rows []assess.Row) error {
	imported, sourceRows := m.importedBuffer[:0], m.sourceRowBuffer[:0]
	for _, row := range rows {
		j, err := m.convertRow(row)
		if err != nil {
			return err
		}
		if j.Grade == "" {
			m.plan.ungradedCount++
		}
		if j.Grade != "" || j.Comment != "" {
			imported, sourceRows = append(imported, j), append(sourceRows, row)
		}
	}
	m.importedBuffer, m.sourceRowBuffer = imported, sourceRows
	merged := slices.Clone(m.stored.Judgments)
	if m.settings.Highlights {
		if len(imported) == 1 && imported[0].Location() == (record.Location{}) && imported[0].Grade == relevantGrade {
			return ErrInvalidJudgment.Errorf("%s: %s is relevant and has no highlights, in a study that is judged by them", m.set.Place(sourceRows[0]), m.plan.document)
		}
		// The highlights of a document are one value: nobody gave the union of two answers.
		storedText, newText := formatHighlights(merged), formatHighlights(imported)
		if storedText != "" && newText != "" && storedText != newText {
			if !m.resolveConflict(sourceRows[0], elements.Item{Document: m.plan.document}, storedText, newText) {
				return nil
			}
			merged = nil
			m.plan.addedCount-- // one row counts as replaced
		}
	}
	indexByLocation := map[record.Location]int{}
	for index, j := range merged {
		indexByLocation[j.Location()] = index
	}
	for importedIndex, j := range imported {
		if index, exists := indexByLocation[j.Location()]; exists {
			merged[index] = m.mergeJudgment(merged[index], j, sourceRows[importedIndex])
			continue
		}
		merged = append(merged, j)
		if j.Grade != "" {
			m.plan.addedCount++
		}
	}
	if !slices.Equal(merged, m.stored.Judgments) {
		m.addAssignmentChange(merged, imported)
	}
	return nil
}

// addAssignmentChange adds the merged judgments to the change. In a queue, it repeats the inference.
func (m *documentMerger) addAssignmentChange(merged, imported []record.Judgment) {
	person, isComplete := m.people[m.personIndex], false
	if m.stored.Position > 0 {
		r := rules{m.settings, person.Role, m.tx.ListPooledPaths(m.plan.topic, m.plan.document), m.document}
		merged, isComplete = r.infer(removeInferredGrades(merged, imported))
		if !isComplete {
			m.plan.incompleteCount++
		}
	} else if person.AssignedCount > 0 {
		m.plan.unassignedCount++
	}
	m.plan.changedPeople = append(m.plan.changedPeople, int32(m.personIndex))
	m.change.Assignments = append(m.change.Assignments, store.AssignmentChange{PersonIndex: m.personIndex, Stored: m.stored, Judgments: merged, Done: isComplete})
}

// removeInferredGrades removes from judgments the inferred grades that were not imported. It keeps their comments.
func removeInferredGrades(judgments, imported []record.Judgment) []record.Judgment {
	isImported := map[record.Location]bool{}
	for _, j := range imported {
		if j.Grade != "" {
			isImported[j.Location()] = true
		}
	}
	for index, j := range judgments {
		if j.Origin == assess.Inferred && !isImported[j.Location()] {
			judgments[index].Grade, judgments[index].Origin = "", assess.Direct
		}
	}
	return slices.DeleteFunc(judgments, func(j record.Judgment) bool { return j.Grade == "" && j.Comment == "" })
}

// mergeJudgment returns the judgment to store for an item that is both stored and imported.
// An imported grade replaces an inferred one without a conflict.
func (m *documentMerger) mergeJudgment(stored, imported record.Judgment, row assess.Row) record.Judgment {
	item := m.set.Judgment(row).Item
	shouldReplace := func(field, storedValue, newValue string) bool {
		return m.resolveConflict(row, item, field+" "+storedValue, field+" "+newValue)
	}
	merged := imported
	merged.Comment, merged.Details = cmp.Or(imported.Comment, stored.Comment), cmp.Or(imported.Details, stored.Details)
	merged.ExtraJSON = mergeExtras(stored.ExtraJSON, imported.ExtraJSON, func(_, _, _ string) bool { return true })
	isReplaceable := stored.Grade == "" || stored.Origin == assess.Inferred && imported.Origin != assess.Inferred
	if imported.Grade != "" && imported.Grade != stored.Grade && !isReplaceable {
		if m.resolveConflict(row, item, stored.Grade, imported.Grade) {
			return merged
		}
		return stored
	}
	if stored.Comment != "" && merged.Comment != stored.Comment && !shouldReplace("comment", words.Quote(stored.Comment), words.Quote(merged.Comment)) {
		merged.Comment = stored.Comment
	}
	if imported.Grade == stored.Grade {
		merged.ExtraJSON = mergeExtras(stored.ExtraJSON, imported.ExtraJSON, shouldReplace)
		merged.Details = mergeDetails(stored.Details, merged.Details, shouldReplace)
	}
	switch {
	case imported.Grade == "":
		stored.Comment = merged.Comment
		return stored
	case isReplaceable || imported.Origin == assess.Adjudicated && stored.Origin != assess.Adjudicated:
		m.plan.addedCount++
	default:
		m.plan.unchangedCount++
		merged.Origin = stored.Origin
	}
	return merged
}

// resolveConflict records a conflict at row, and reports whether newValue replaces storedValue.
func (m *documentMerger) resolveConflict(row assess.Row, item elements.Item, storedValue, newValue string) bool {
	j := m.set.Judgment(row)
	m.plan.conflicts = append(m.plan.conflicts, record.Conflict{Topic: j.Topic, Assessor: j.Assessor.Name, Item: item, Stored: storedValue, New: newValue, Source: m.set.Place(row)})
	m.conflictCount++
	if m.opts.OnConflict != OverwriteStored {
		return false
	}
	if m.isProtected[m.stored.ID] {
		m.plan.protectedCount++
		return false
	}
	m.plan.replacedCount++
	return true
}

// conflictResolver reports whether newValue replaces storedValue in field. The values are formatted for display.
type conflictResolver func(field, storedValue, newValue string) bool

// encodeExtras returns the value of [record.Judgment.ExtraJSON] for fields.
func encodeExtras(fields []assess.Field) string {
	if len(fields) == 0 {
		return ""
	}
	// These options give the bytes that released studies hold, so equal fields compare equal as text.
	text, _ := json.Marshal(fields, jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true)) // strings always marshal
	return string(text)
}

// mergeExtras returns the union of two values of [record.Judgment.ExtraJSON].
func mergeExtras(stored, imported string, shouldReplace conflictResolver) string {
	if stored == "" || imported == "" || stored == imported {
		return cmp.Or(imported, stored)
	}
	var storedFields, importedFields []assess.Field
	if cmp.Or(json.Unmarshal([]byte(stored), &storedFields), json.Unmarshal([]byte(imported), &importedFields)) != nil {
		return imported
	}
	merged := slices.Clone(storedFields)
	for _, field := range importedFields {
		index := slices.IndexFunc(merged, func(f assess.Field) bool { return f.Name == field.Name })
		if index < 0 {
			merged = append(merged, field)
		} else if merged[index] != field && shouldReplace(field.Name, words.Quote(merged[index].Value), words.Quote(field.Value)) {
			merged[index] = field
		}
	}
	if slices.Equal(merged, storedFields) {
		return stored
	}
	return encodeExtras(merged)
}

// mergeDetails keeps the stored details that imported omits. A different exhaustivity or entry
// point is a conflict.
func mergeDetails(stored, imported assess.Details, shouldReplace conflictResolver) assess.Details {
	merged := stored
	merged.Characters = cmp.Or(imported.Characters, stored.Characters)
	if imported.Exhaustivity != 0 && imported.Exhaustivity != stored.Exhaustivity {
		if stored.Exhaustivity == 0 || shouldReplace("exhaustivity", fmt.Sprint(stored.Exhaustivity), fmt.Sprint(imported.Exhaustivity)) {
			merged.Exhaustivity = imported.Exhaustivity
		}
	}
	if imported.HasEntryPoint && (!stored.HasEntryPoint || imported.EntryPoint != stored.EntryPoint) {
		if !stored.HasEntryPoint || shouldReplace("entry", fmt.Sprint(stored.EntryPoint), fmt.Sprint(imported.EntryPoint)) {
			merged.EntryPoint, merged.HasEntryPoint = imported.EntryPoint, true
		}
	}
	return merged
}

// formatHighlights returns the entry point and the merged highlights, or "" if nothing is graded.
func formatHighlights(judgments []record.Judgment) string {
	var spans overlap.Set
	var parts []string
	for _, j := range judgments {
		if j.IsPassage() {
			spans.Add(overlap.Interval{Start: j.Offset, End: j.Offset + j.Length})
		} else if j.HasEntryPoint {
			parts = append(parts, fmt.Sprint("entry ", j.EntryPoint))
		}
	}
	for _, span := range spans {
		parts = append(parts, fmt.Sprintf("%d:%d", span.Start, span.Len()))
	}
	if parts == nil && slices.ContainsFunc(judgments, func(j record.Judgment) bool { return j.Grade != "" }) {
		return "no highlights"
	}
	return strings.Join(parts, " ")
}
