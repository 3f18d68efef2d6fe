package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/jsontree"
)

// LabelStudio is Label Studio's JSON, JSON-MIN, CSV or TSV export.
const LabelStudio Format = "label-studio"

func init() {
	register(declaration{
		name: LabelStudio, stage: signatureStage,
		detect: func(p *probe) bool { return isLabelStudioJSON(p) || isLabelStudioMin(p) || isLabelStudioTable(p) },
		read:   (*reader).readLabelStudio,
	})
}

func isLabelStudioJSON(p *probe) bool {
	return slices.ContainsFunc(p.getFirstRecords(), func(record jsontree.Value) bool {
		if !record.Get("data").IsObject() {
			return false
		}
		return record.Has("annotations", "total_annotations") || slices.ContainsFunc([]string{"annotations", "completions", "predictions"}, func(key string) bool {
			return record.Get(key).At(0).Get("result").IsArray()
		})
	})
}

func (rd *reader) readLabelStudio(p *probe) error {
	e := export{tool: "Label Studio export", idKey: "id", assessorKeys: []string{"completed_by", "annotator", "email"}}
	switch {
	case !p.isJSON():
		return rd.readLabelStudioTable(p, e)
	case isLabelStudioMin(p):
		return rd.readLabelStudioMin(p, e)
	}
	return rd.readJSONExport(p, e, convertLabelStudioTask)
}

func convertLabelStudioTask(t *task, record jsontree.Value) error {
	for key, value := range record.Members() {
		switch key {
		case "data":
			t.addFields(value)
		case "annotations", "completions":
			for annotation := range value.Elements() {
				addLabelStudioAnnotation(t, annotation)
			}
		case "predictions":
			addLabelStudioPredictions(t, value)
		case "drafts":
			for range value.Elements() {
				t.addSubmission(submission{exclusion: "draft"})
			}
		}
	}
	return nil
}

func addLabelStudioAnnotation(t *task, annotation jsontree.Value) {
	s := submission{isComplete: true, line: annotation.Line()}
	var results jsontree.Value
	for key, value := range annotation.Members() {
		switch key {
		case "completed_by":
			s.assessor = value.TrimmedText()
			if value.IsObject() {
				s.assessor = cmp.Or(value.Get("email").TrimmedText(), value.Get("id").TrimmedText())
			}
		case "was_cancelled", "skipped":
			if value.IsTrue() {
				s.exclusion = "cancelled annotation"
			}
		case "result":
			results = value
		}
	}
	t.addSubmission(s)
	addLabelStudioResults(t, results)
}

// addLabelStudioPredictions adds the last prediction of each model version.
func addLabelStudioPredictions(t *task, predictions jsontree.Value) {
	indexByModel := map[string]int{}
	for prediction := range predictions.Elements() {
		if !prediction.IsObject() {
			t.addSubmission(submission{exclusion: "bare prediction id"})
			continue
		}
		name := formatModelName(prediction.Get("model_version").TrimmedText())
		if earlier, ok := indexByModel[name]; ok {
			t.submissions[earlier].exclusion = "superseded prediction"
		}
		indexByModel[name] = len(t.submissions)
		t.addSubmission(submission{assessor: name, isModel: true, isComplete: true, line: prediction.Line()})
		addLabelStudioResults(t, prediction.Get("result"))
	}
}

// formatModelName returns an assessor name that cannot be a person's id.
func formatModelName(version string) string {
	if version == "" {
		return assess.RoleModel
	}
	return assess.RoleModel + ":" + version
}

func addLabelStudioResults(t *task, results jsontree.Value) {
	for result := range results.Elements() {
		question := result.Get("from_name").Text()
		if question == "" {
			question = result.Get("type").Text() // a relation has no name
		}
		addLabelStudioValue(t, question, result.Get("value"), result.Get("to_name").Text())
	}
}

// addLabelStudioValue adds the value of one result. Its keys tell the control that produced it.
func addLabelStudioValue(t *task, question string, value jsontree.Value, textField string) {
	a := answer{question: question, kind: unsupportedAnswer}
	var labels jsontree.Value
	isRegion := false
	for key, member := range value.Members() {
		switch key {
		case "choices", "rating", "number", "selected":
			a.kind, labels = choiceAnswer, member
		case "text":
			if member.IsArray() {
				a.kind, labels = textAnswer, member
			}
		case "taxonomy":
			a.kind, labels = untypedAnswer, member
		case "start", "x", "points":
			isRegion = true
		}
	}
	// Spans in audio are in seconds and have a channel; those in HTML start at an XPath.
	isTextSpan := isRegion && value.Get("start").IsNumber() && value.Has("labels") && !value.Has("channel")
	switch {
	case isTextSpan:
		template := span{quote: value.Get("text").Text(), textField: textField}
		t.addJSONAnswer(newSpanAnswer(question, value.Get("start"), value.Get("end"), template), value.Get("labels"))
	case isRegion:
		t.addAnswer(answer{question: question, kind: unsupportedAnswer})
	case a.kind == untypedAnswer:
		for path := range labels.Elements() {
			var names []string
			for name := range path.Elements() {
				names = append(names, name.Text())
			}
			t.addAnswer(answer{question: question}, strings.Join(names, "/"))
		}
	default:
		t.addJSONAnswer(a, labels)
	}
}
