package matcher

import (
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// Result is the answer to a context.
type Result struct {
	Context string
	// Matches are the best notes above the cut-off, and Total counts all that are.
	Matches  []Match
	Total    int
	Lists    []Listing
	Stages   []StageCount
	Readings []Reading
}

// Match is a note with its scores.
type Match struct {
	Note *Note
	// Part is what a reranked run has retrieved of the note; nil without one.
	Part  *elements.Item
	Score float64
	// Unclamped is the score had the note's never been held to 2. It orders equal scores;
	// after that, the order of the notes does.
	Unclamped float64
	// Lifted says that the note lies ahead.
	Lifted bool
	// Fields are in order of stage and then of name.
	Fields []FieldScore
}

// FieldScore is how a field of a note matched at a stage.
type FieldScore struct {
	*Field
	Stage int
	// Active is false for an optional field.
	Active        bool
	Score, Weight float64
}

// Listing is a [List] with its notes, best first.
type Listing struct {
	List
	Entries []Listed
}

// Listed is a match with its latest score in the field of a list.
type Listed struct {
	Match
	FieldScore float64
}

// StageCount says what became of the notes that came to a stage.
type StageCount struct {
	Stage int
	Mode  Mode
	// Of the Notes, some are dropped: for an active field that the target lacks (Absent),
	// for one that scores 0 (Missed), or as they are Below the threshold.
	Notes, Absent, Missed, Below int
}

// Kept returns the number of notes that go on.
func (c StageCount) Kept() int { return c.Notes - c.Absent - c.Missed - c.Below }

// Reading is a field of the context, before and after the preprocessor.
type Reading struct {
	Field
	// Used is the value that was matched.
	Used     string
	Changing bool
}

// remarks collects what the user should know of the matching so far.
type remarks struct {
	kinds, defaulted, unshared, unmatched, unranked, unscored []string
	// borrowed says that a context has reranked a topic with another id.
	borrowed bool
	noted    map[string]bool
}

// note adds a text to a list, once.
func (r *remarks) note(list *[]string, topic, text string) {
	if !r.noted[topic+text] {
		put(&r.noted, topic+text, true)
		*list = append(*list, text)
	}
}

// ListWarnings returns what has been assumed or excluded so far.
func (m *Matcher) ListWarnings() (warnings []diag.Warning) {
	say := func(code diag.Code, format string, list []string) {
		if len(list) > 0 {
			warnings = append(warnings, code.Warnf(format, words.List(slices.SortedFunc(slices.Values(list), words.Compare))))
		}
	}
	say(WarnInferredKinds, "Read by their spelling: %s.", m.kinds)
	say(WarnDefaultFormulas, "Scored by default formulas: %s.", m.defaulted)
	say(diag.Excluded, "Excluded, since no note has them: the contexts' fields %s.", m.unshared)
	say(diag.Caveat, "No field was matched for these contexts, so the notes keep their starting scores: %s.", m.unmatched)
	say(diag.Excluded, "The run has no topic for these contexts, so they have no matches: %s.", m.unranked)
	say(diag.Caveat, "A list is empty where no stage has scored its field: %s.", m.unscored)
	if run := m.opts.Candidates; m.borrowed {
		warnings = append(warnings, diag.Assumed.Warnf("The run has only the topic %s, so every context reranks that.", run.Topics[0].ID))
	}
	return warnings
}
