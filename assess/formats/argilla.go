package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/jsontree"
)

// Argilla is Argilla's records as JSON: nested, flattened, or as its server returns them.
const Argilla Format = "argilla"

func init() {
	register(declaration{name: Argilla, stage: signatureStage, detect: isArgilla, read: (*reader).readArgilla})
}

const argillaUsersSuffix = ".responses.users"

func isArgilla(p *probe) bool {
	record := p.getFirstRecord()
	return record.Get("fields").IsObject() && record.Has("responses") ||
		record.Has("id") && slices.ContainsFunc(record.Keys(), func(key string) bool { return strings.HasSuffix(key, argillaUsersSuffix) })
}

func (rd *reader) readArgilla(p *probe) error {
	return rd.readJSONExport(p, export{tool: "Argilla export", idKey: "id", assessorKeys: []string{"user_id", "users"}}, convertArgillaRecord)
}

// argillaResponse is one value, which the export lists by question.
type argillaResponse struct {
	submission
	question string
	value    jsontree.Value
}

func newArgillaResponse(question string, value, user, status jsontree.Value) argillaResponse {
	response := argillaResponse{submission{assessor: user.TrimmedText()}, question, value}
	switch status.Text() {
	case "draft":
		response.exclusion = "draft"
	case "discarded":
		response.exclusion = "discarded response"
	}
	return response
}

func newArgillaSuggestion(question string, value, agent jsontree.Value) argillaResponse {
	return argillaResponse{submission{assessor: formatModelName(agent.TrimmedText()), isModel: true}, question, value}
}

func convertArgillaRecord(t *task, record jsontree.Value) error {
	var responses []argillaResponse
	textField := "text"
	if fields := record.Get("fields"); fields.IsObject() {
		t.addFields(fields)
		if len(t.fields) == 1 {
			textField = t.fields[0].Name
		} else {
			textField = "" // the export does not say which field a span refers to
		}
		t.addFields(record.Get("metadata"))
		responses = listNestedResponses(record)
	} else {
		var err error
		if responses, err = listFlattenedResponses(t, record); err != nil {
			return err
		}
	}
	slices.SortStableFunc(responses, func(a, b argillaResponse) int { return strings.Compare(a.assessor, b.assessor) })
	for i, response := range responses {
		if i == 0 || response.assessor != responses[i-1].assessor {
			t.addSubmission(response.submission)
		}
		addArgillaValue(t, response.question, response.value, textField)
	}
	return nil
}

func listNestedResponses(record jsontree.Value) (responses []argillaResponse) {
	for question, list := range record.Get("responses").Members() {
		for response := range list.Elements() {
			responses = append(responses, newArgillaResponse(question, response.Get("value"), response.Get("user_id"), response.Get("status")))
		}
	}
	for response := range record.Get("responses").Elements() {
		user, status := response.Get("user_id"), response.Get("status")
		responses = append(responses, newArgillaResponse("", jsontree.Value{}, user, status))
		for question, value := range response.Get("values").Members() {
			responses = append(responses, newArgillaResponse(question, value.Get("value"), user, status))
		}
	}
	for question, suggestion := range record.Get("suggestions").Members() {
		responses = append(responses, newArgillaSuggestion(question, suggestion.Get("value"), suggestion.Get("agent")))
	}
	for range record.Get("suggestions").Elements() {
		// The server names a suggestion's question by an id that the export does not resolve.
		responses = append(responses, argillaResponse{submission: submission{assessor: assess.RoleModel, exclusion: "server-side suggestion"}})
	}
	return responses
}

// listFlattenedResponses reads the keys Q.responses and Q.suggestion, and adds the other keys to t's fields.
func listFlattenedResponses(t *task, record jsontree.Value) (responses []argillaResponse, err error) {
	if record.Len() > maxFields {
		return nil, record.Errorf("the record has more than the limit of %d keys", maxFields)
	}
	for key, value := range record.Members() {
		if question, ok := strings.CutSuffix(key, ".responses"); ok {
			users := slices.Collect(record.Get(key + ".users").Elements())
			statuses := slices.Collect(record.Get(key + ".status").Elements())
			if len(users) != value.Len() {
				return nil, record.Errorf("%s has %d values, and %s.users has %d", key, value.Len(), key, len(users))
			}
			statuses = append(statuses, make([]jsontree.Value, len(users))...)
			for i, response := range slices.Collect(value.Elements()) {
				responses = append(responses, newArgillaResponse(question, response, users[i], statuses[i]))
			}
		} else if question, ok := strings.CutSuffix(key, ".suggestion"); ok && !value.IsNull() {
			responses = append(responses, newArgillaSuggestion(question, value, record.Get(key+".agent")))
		} else if value.IsScalar() && !strings.Contains(key, ".suggestion.") && !slices.Contains([]string{"id", "status", "_server_id", "inserted_at", "updated_at"}, key) {
			t.fields = append(t.fields, assess.Field{Name: key, Value: value.Text()})
		}
	}
	return responses, nil
}

func addArgillaValue(t *task, question string, value jsontree.Value, textField string) {
	if value.IsArray() && value.Len() == 0 {
		t.submissions[len(t.submissions)-1].isComplete = true
	}
	if !value.At(0).Has("start", "end") {
		t.addJSONAnswer(answer{question: question, kind: untypedAnswer}, value)
		return
	}
	for entity := range value.Elements() {
		t.addJSONAnswer(newSpanAnswer(question, entity.Get("start"), entity.Get("end"), span{textField: textField}), entity.Get("label"))
	}
}
