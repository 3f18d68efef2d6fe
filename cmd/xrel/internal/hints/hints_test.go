package hints

import (
	"errors"
	"fmt"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/scales"
)

func TestFormatErrorFindsTheHintOfAWrappedError(t *testing.T) {
	// A suggestion is the user's text, so a placeholder inside it stays as it is.
	err := fmt.Errorf("j.csv:1: %w", scales.ErrAmbiguousNA.Errorf("two candidates").Suggest("{1}", 2))
	if actual, expected := newFormatter(t, "scale unjudged input-format").FormatError(err), "j.csv:1: two candidates: pass --scale {1} for the first, or --unjudged 2 for the second"; actual != expected {
		t.Errorf("%q, expected %q", actual, expected)
	}
	if actual := (Formatter{}).FormatError(errors.New("no hint")); actual != "no hint" {
		t.Errorf("%q, expected the error's own text", actual)
	}
	if IsUsageError(err) || !IsUsageError(fmt.Errorf("reading: %w", load.ErrScaleRequired.Errorf("no scale"))) {
		t.Error("only the error in the options is a usage error")
	}
}

func TestFormatWarningAppendsASentence(t *testing.T) {
	if actual, expected := newFormatter(t, "scale input-format").FormatWarning(assess.WarnInferredScale.Warnf("Read as 0-3.")), "Read as 0-3. --scale declares another."; actual != expected {
		t.Errorf("%q, expected %q", actual, expected)
	}
}

// Codes are compared by value, so two packages must not use one value.
func TestEachCauseHasOneHint(t *testing.T) {
	texts := map[error]string{}
	for _, a := range listAreas() {
		for _, h := range a.hints {
			if earlier, ok := texts[h.cause]; ok {
				t.Errorf("%q has the hints %q and %q", h.cause, earlier, h.text)
			}
			texts[h.cause] = h.text
		}
	}
}
