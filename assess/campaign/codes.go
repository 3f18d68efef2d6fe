package campaign

import "github.com/xrel/xrel/internal/diag"

// The codes of errors in options.
const (
	// ErrPoolSize is the code for a negative depth or budget, or for neither being set.
	ErrPoolSize diag.Code = "campaign.pool-size"
	// ErrNoAssessors is the code for an operation that assigns documents and has no assessors.
	ErrNoAssessors diag.Code = "campaign.no-assessors"
	// ErrInvalidAssignment is the code for a repeated assessor or an impossible SecondAssessorShare.
	ErrInvalidAssignment diag.Code = "campaign.invalid-assignment"
	// ErrHighlightsWithScale is the code for pool options that set both Highlights and Scale.
	ErrHighlightsWithScale diag.Code = "campaign.highlights-with-scale"
	// ErrNoCollection is the code for an operation that reads documents and has no collection.
	ErrNoCollection diag.Code = "campaign.no-collection"
)

// The codes of errors in settings, topics and people.
const (
	// ErrNoScale is the code for a study whose scale has not been chosen.
	ErrNoScale diag.Code = "campaign.no-scale"
	// ErrContinuousScale is the code for a pool on a scale without a list of grades.
	ErrContinuousScale diag.Code = "campaign.continuous-scale"
	// ErrHighlightForms is the code for forms in a study that is judged by highlights.
	ErrHighlightForms diag.Code = "campaign.highlight-forms"
	// ErrSettingsMismatch is the code for settings or judgments that do not fit the stored judgments.
	ErrSettingsMismatch diag.Code = "campaign.settings-mismatch"
	// ErrNoTopicText is the code for a pooled topic without a text.
	ErrNoTopicText diag.Code = "campaign.no-topic-text"
	// ErrInvalidName is the code for a name that is empty, reserved, or another person's in different case.
	ErrInvalidName diag.Code = "campaign.invalid-name"
	// ErrRoleMismatch is the code for a person who has another role. The suggestion is ROLE=NAME as stored.
	ErrRoleMismatch diag.Code = "campaign.role-mismatch"
	// ErrUnknownPerson is the code for a name that the study does not have.
	ErrUnknownPerson diag.Code = "campaign.unknown-person"
	// ErrInvalidToken is the code for a token that belongs to no link.
	ErrInvalidToken diag.Code = "campaign.invalid-token"
)

// The codes of errors in judging and searching.
const (
	// ErrInvalidJudgment is the code for a grade, comment, path or highlight that cannot be stored.
	ErrInvalidJudgment diag.Code = "campaign.invalid-judgment"
	// ErrImportedGrade is the code for an imported grade that is not on the study's scale.
	ErrImportedGrade diag.Code = "campaign.imported-grade"
	// ErrNotAssigned is the code for a document that the person may not judge for the topic.
	ErrNotAssigned diag.Code = "campaign.not-assigned"
	// ErrNoAssignment is the code for a position outside the person's queue.
	ErrNoAssignment diag.Code = "campaign.no-assignment"
	// ErrItemNotJudged is the code for an adjudication of an item that has no grade.
	ErrItemNotJudged diag.Code = "campaign.item-not-judged"
	// ErrNoJudgments is the code for an analysis of a study without an assessor's judgments.
	ErrNoJudgments diag.Code = "campaign.no-judgments"
	// ErrUnknownSearch is the code for a search or a result that is not the user's own.
	ErrUnknownSearch diag.Code = "campaign.unknown-search"
	// ErrInvalidClick is the code for a click on a path that the document does not have.
	ErrInvalidClick diag.Code = "campaign.invalid-click"
)

// The codes of warnings.
const (
	// ErrNoPromptText is the code for a topic that a model must judge and whose text the study lacks.
	ErrNoPromptText diag.Code = "campaign.no-prompt-text"
	// WarnEmptyQueue is the code for an assessor to whom nothing is assigned. Its suggestion is a number of assessors per document.
	WarnEmptyQueue diag.Code = "campaign.empty-queue"
	// WarnTopicReplaced is the code for judged topics whose text was replaced.
	WarnTopicReplaced diag.Code = "campaign.topic-replaced"
)
