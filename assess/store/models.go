package store

import (
	"github.com/xrel/xrel/assess"
)

// ModelJudge is the configuration behind an assessor with the role model.
type ModelJudge struct {
	assess.ModelJudge
	// RequestedParameters are the parameters before the server rejected any.
	RequestedParameters string
}

// ListModelJudges returns the model judges in insertion order.
func (tx *Tx) ListModelJudges() (judges []ModelJudge) {
	var j ModelJudge
	for range tx.rowSince(4, "SELECT name, model, prompt_hash, parameters, requested_parameters FROM model_judges JOIN people ON person = id ORDER BY id").
		each(&j.Assessor, &j.Model, &j.PromptHash, &j.Parameters, &j.RequestedParameters) {
		judges = append(judges, j)
	}
	return judges
}

// InsertModelJudge stores the configuration of a person. promptDefinition is what its hash covers.
func (tx *Tx) InsertModelJudge(personID int64, j ModelJudge, promptDefinition string) {
	tx.exec("INSERT INTO model_judges VALUES (?, ?, ?, ?, ?, ?)", personID, j.Model, j.PromptHash, j.Parameters, j.RequestedParameters, promptDefinition)
}

// FindModelReply returns the stored reply to a request.
func (tx *Tx) FindModelReply(requestHash string) (reply string, exists bool) {
	exists = tx.rowSince(4, "SELECT reply FROM model_replies WHERE request_hash = ?", requestHash).into(&reply)
	return reply, exists
}

// HasModelReplies reports whether any reply is stored.
func (tx *Tx) HasModelReplies() bool {
	return tx.rowSince(4, "SELECT 1 FROM model_replies LIMIT 1").into(new(int))
}

// InsertModelReply stores a reply, unless the request has one.
func (tx *Tx) InsertModelReply(requestHash, reply string) {
	tx.exec("INSERT OR IGNORE INTO model_replies VALUES (?, ?)", requestHash, reply)
}
