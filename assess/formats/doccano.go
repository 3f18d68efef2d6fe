package formats

import (
	"slices"

	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/schema"
)

// Doccano is doccano's JSON Lines or JSON export, which has a file for each assessor.
const Doccano Format = "doccano"

func init() {
	register(declaration{name: Doccano, stage: signatureStage, detect: isDoccano, read: (*reader).readDoccano})
}

// doccanoQuestions are the keys that hold labels, in the different types of project.
var doccanoQuestions = []string{"label", "labels", "cats", "entities"}

func isDoccano(p *probe) bool {
	return slices.ContainsFunc(p.getFirstRecords(), isDoccanoRecord) && !isLabelStudioMin(p) && !isProdigy(p)
}

func isDoccanoRecord(record jsontree.Value) bool {
	hasContent := record.Has("text") || record.Get("data").IsString() || record.Has("filename")
	if !record.Has("id") || !hasContent || !record.Has("Comments") && hasPlainGrade(record) {
		return false
	}
	return record.Has("annotations", "annotation_approver") || slices.ContainsFunc(doccanoQuestions, func(key string) bool {
		labels := record.Get(key)
		first := labels.At(0)
		return labels.IsArray() && (first.IsNull() || first.IsString() || first.IsArray() || first.Has("start_offset"))
	})
}

// hasPlainGrade reports whether record is a row of a long table, whatever lists it also has.
func hasPlainGrade(record jsontree.Value) bool {
	for key, value := range record.Members() {
		if match, ok := gradeSchema.MatchHeader(key); ok && match.Field == schema.Grade && match.Tier < 2 && value.IsScalar() {
			return true
		}
	}
	return false
}

func (rd *reader) readDoccano(p *probe) error {
	return rd.readJSONExport(p, export{tool: "doccano export", idKey: "id", assessorKeys: []string{"user"}}, convertDoccanoRecord)
}

func convertDoccanoRecord(t *task, record jsontree.Value) error {
	t.addFields(record, "id", "annotation_approver", "label", "Comments")
	textField := "text"
	if !record.Has(textField) {
		textField = "data"
	}
	// The browser reports offsets in UTF-16 code units, and the export keeps them.
	template := span{unit: offsetUnit{isUTF16: true}, textField: textField}
	addSpanObject := func(question string, entity jsontree.Value) {
		t.addJSONAnswer(newSpanAnswer(question, entity.Get("start_offset"), entity.Get("end_offset"), template), entity.Get("label"))
	}
	if annotations := record.Get("annotations"); annotations.IsArray() {
		// Exports of version 1.2 and earlier list every user's labels.
		var users []string
		byUser := map[string][]jsontree.Value{}
		for annotation := range annotations.Elements() {
			user := annotation.Get("user").TrimmedText()
			if byUser[user] == nil {
				users = append(users, user)
			}
			byUser[user] = append(byUser[user], annotation)
		}
		for _, user := range users {
			t.addSubmission(submission{assessor: user})
			for _, annotation := range byUser[user] {
				if annotation.Has("start_offset") {
					addSpanObject("label", annotation)
				} else {
					t.addJSONAnswer(answer{question: "label"}, annotation.Get("label"))
				}
			}
		}
		return nil
	}
	t.addSubmission(submission{})
	for _, question := range doccanoQuestions {
		labels := record.Get(question)
		if question == "label" && labels.IsScalar() {
			t.addJSONAnswer(answer{question: question}, labels)
		}
		for label := range labels.Elements() {
			switch {
			case label.IsArray():
				t.addJSONAnswer(newSpanAnswer(question, label.At(0), label.At(1), template), label.At(2))
			case label.Has("start_offset"):
				addSpanObject(question, label)
			default:
				t.addJSONAnswer(answer{question: question}, label)
			}
		}
	}
	return nil
}
