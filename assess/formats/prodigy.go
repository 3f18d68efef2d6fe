package formats

import (
	"cmp"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/words"
)

// Prodigy is the output of Prodigy's db-out, with a record for each answer.
const Prodigy Format = "prodigy"

func init() {
	register(declaration{name: Prodigy, stage: signatureStage, detect: isProdigy, read: (*reader).readProdigy})
}

func isProdigy(p *probe) bool {
	return p.hasKeys("_task_hash", "answer") || p.hasKeys("_input_hash", "answer")
}

func (rd *reader) readProdigy(p *probe) error {
	e := export{tool: "Prodigy export", idKey: "_task_hash", assessorKeys: []string{"_annotator_id", "_session_id"}, hasContentIDs: true}
	// Naming the key answer reads the decisions on all labels as one question.
	mergesLabels := strings.EqualFold(rd.getColumnHeader(Grade), "answer")
	return rd.readJSONExport(p, e, func(t *task, record jsontree.Value) error { return convertProdigyRecord(t, record, mergesLabels) })
}

func convertProdigyRecord(t *task, record jsontree.Value, mergesLabels bool) error {
	t.addFields(record, "_task_hash", "_annotator_id", "_session_id", "_timestamp", "_view_id", "answer", "config")
	view := record.Get("_view_id").Text()
	isChoice := record.Has("options") || record.Has("accept")
	hasManualSpans := strings.HasSuffix(view, "_manual") && record.Has("text") ||
		(view == "" || view == "blocks" || view == "review") && record.Has("tokens") && !record.Has("label")
	// The task hash covers suggested spans and options, which may differ between assessors.
	if hasManualSpans || t.id == "" {
		t.id = cmp.Or(record.Get("_input_hash").TrimmedText(), t.id)
	}
	s := submission{assessor: cmp.Or(record.Get("_annotator_id").TrimmedText(), record.Get("_session_id").TrimmedText()), isComplete: hasManualSpans}
	if view == "review" {
		s.origin = assess.Adjudicated
	}
	isBinary := mergesLabels || !isChoice && !hasManualSpans
	decision := strings.ToLower(record.Get("answer").TrimmedText())
	switch {
	case decision == "ignore":
		s.exclusion = "ignored task"
	case decision == "":
		s.exclusion = "unanswered task"
	case decision != "accept" && decision != "reject":
		return record.Errorf("the answer %s is not accept, reject or ignore", words.Quote(decision))
	case decision == "reject" && !isBinary:
		s.exclusion = "rejected task"
	}
	if isBinary {
		question := "answer"
		if !mergesLabels {
			question = cmp.Or(record.Get("label").TrimmedText(), question)
		}
		t.question = question
		t.addSubmission(s)
		grade := "no"
		if decision == "accept" {
			grade = "yes"
		}
		t.addAnswer(answer{question: question}, grade)
		return nil
	}
	t.addSubmission(s)
	t.addJSONAnswer(answer{question: "accept"}, record.Get("accept"))
	if !hasManualSpans {
		return nil
	}
	for entity := range record.Get("spans").Elements() {
		template := span{quote: entity.Get("text").Text(), textField: "text"}
		t.addJSONAnswer(newSpanAnswer("spans", entity.Get("start"), entity.Get("end"), template), entity.Get("label"))
	}
	return nil
}
