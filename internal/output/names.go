package output

import (
	"cmp"
	"strings"
	"unicode"
)

// SafeName makes a name safe for a file on any system. Names may become alike.
func SafeName(name string) string {
	safe := []rune(cmp.Or(name, "_"))
	for i, r := range safe {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (i == 0 || !strings.ContainsRune("-_.+ ", r)) {
			safe[i] = '_'
		}
	}
	return string(safe[:min(len(safe), 60)])
}
