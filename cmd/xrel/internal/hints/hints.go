// Package hints adds to the library's errors and warnings the flags that resolve them.
package hints

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/internal/diag"
)

// hint has the remedies for one code or sentinel error. In text, {} stands for the first
// suggestion, and {1}, {2} and so on for those after it.
// The text of an error's hint is a clause, and that of a warning's hint a sentence. A semicolon
// or a full stop separates remedies, each of which [Formatter] keeps or omits on its own.
type hint struct {
	cause error
	text  string
	// unlessSet is a flag, such as "--scale", with which text cannot help.
	unlessSet string
	// isUsage marks an error in the options themselves, and not in the data.
	isUsage bool
	// isMethod marks a warning that is of the same kind as [diag.Method].
	isMethod bool
}

// area has the hints for some packages.
type area struct {
	hints []hint
	// getTypedHint returns the hint for an error of a struct type, or "". It may be nil.
	getTypedHint func(err error) string
	// isJudgmentReader says that the hints name the flags that configure the reading of judgments.
	isJudgmentReader bool
}

func listAreas() []area {
	return []area{getInputArea(), getExportArea(), getAgreementArea(), getConsensusArea(), getEvaluationArea(), getCampaignArea(), getModelJudgeArea(), getQueueArea(), getSamplingArea(), getRetrievalArea(), getFeedbackArea(), getLearningArea(), getReportArea()}
}

// conversionAdvice follows a hint on reading judgments in a command that lacks its flags.
const conversionAdvice = "These are flags of xrel convert: convert the file first."

// IsMethodNote reports whether a warning only records how a result was computed, and so needs no action.
func IsMethodNote(warning diag.Warning) bool {
	h, _ := findHint(warning.Code)
	return warning.Code == diag.Method || h.isMethod
}

// FormatWarning returns a warning's message, followed by its remedy if it has one.
func (f Formatter) FormatWarning(warning diag.Warning) string {
	h, a := findHint(warning.Code)
	text := f.fillHint(h, warning.Suggestion)
	if a.isJudgmentReader && f.lacksReaderFlags(text) {
		return warning.Message
	}
	if text = f.selectRemedies(text); text != "" {
		return warning.Message + " " + text
	}
	return warning.Message
}

// FormatError returns an error's text, followed by its remedy if it has one.
func (f Formatter) FormatError(err error) string {
	if text := f.getErrorHint(err); text != "" {
		return err.Error() + ": " + text
	}
	return err.Error()
}

// getErrorHint returns the hint of the outermost error in err's tree that has one.
func (f Formatter) getErrorHint(err error) string {
	if err == nil {
		return ""
	}
	if text := f.getOwnHint(err); text != "" {
		return text
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return f.getErrorHint(errors.Unwrap(err))
	}
	for _, cause := range joined.Unwrap() {
		if text := f.getErrorHint(cause); text != "" {
			return text
		}
	}
	return ""
}

func (f Formatter) getOwnHint(err error) string {
	if malformed, ok := err.(*index.MalformedError); ok {
		return f.getMalformedHint(malformed)
	}
	text, a := f.findErrorHint(err)
	if (a.isJudgmentReader || isJudgmentSchemaError(err)) && f.lacksReaderFlags(text) {
		return text + "\n" + conversionAdvice
	}
	return f.selectRemedies(text)
}

// findErrorHint returns all the remedies for err itself, and their area.
func (f Formatter) findErrorHint(err error) (string, area) {
	if coded, ok := err.(*diag.Error); ok {
		if h, a := findHint(coded.Code); h.text != "" {
			return f.fillHint(h, coded.Suggestions...), a
		}
	}
	for _, a := range listAreas() {
		if a.getTypedHint == nil {
			continue
		}
		if text := a.getTypedHint(err); text != "" {
			return text, area{}
		}
	}
	h, a := findHint(err)
	return f.fillHint(h), a
}

func findHint(cause error) (hint, area) {
	for _, a := range listAreas() {
		if i := slices.IndexFunc(a.hints, func(h hint) bool { return h.cause == cause }); i >= 0 {
			return a.hints[i], a
		}
	}
	return hint{}, area{}
}

func (f Formatter) fillHint(h hint, suggestions ...string) string {
	if h.unlessSet != "" && f.isSet(h.unlessSet) {
		return ""
	}
	return fillPlaceholders(h.text, suggestions)
}

func fillPlaceholders(text string, suggestions []string) string {
	var pairs []string
	for i, suggestion := range suggestions {
		placeholder := "{}"
		if i > 0 {
			placeholder = fmt.Sprintf("{%d}", i)
		}
		pairs = append(pairs, placeholder, suggestion)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// IsUsageError reports whether err is an error in the options themselves.
func IsUsageError(err error) bool {
	for _, a := range listAreas() {
		if slices.ContainsFunc(a.hints, func(h hint) bool { return h.isUsage && errors.Is(err, h.cause) }) {
			return true
		}
	}
	return false
}
