package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/diag"
)

// chooseWideCode returns the code of the warning that lists a wide table's assessors. They are
// no guess if the options list them, or if their names differ only in a final number.
func (t *table) chooseWideCode(names []string) diag.Code {
	getPrefix := func(name string) string { return strings.TrimRight(name, "0123456789") }
	isOutsideSeries := func(name string) bool { return getPrefix(name) == name || getPrefix(name) != getPrefix(names[0]) }
	if len(t.listed) > 0 || !slices.ContainsFunc(names, isOutsideSeries) {
		return diag.Method
	}
	return diag.Assumed
}
