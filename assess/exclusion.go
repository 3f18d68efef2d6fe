package assess

import (
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// BuildWarning returns the warning that a set has for an exclusion from the named source.
func (e Exclusion) BuildWarning(sourceName string) Warning {
	verb := "were"
	if e.Count == 1 {
		verb = "was"
	}
	return diag.Excluded.Warnf("%s: %s %s excluded: %s.", sourceName, words.Count(e.Count, e.Unit), verb, e.Reason)
}
