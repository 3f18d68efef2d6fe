// Package words orders names as people do, and phrases counts and lists for
// messages.
package words

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Compare orders strings with runs of digits as numbers, so that sec[2] comes
// before sec[10]. Only equal strings compare as 0.
func Compare(a, b string) int {
	x, y := a, b
	for x != "" && y != "" {
		if !isDigit(x[0]) || !isDigit(y[0]) {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		var m, n string
		m, x = cutNumber(x)
		n, y = cutNumber(y)
		if c := cmp.Or(cmp.Compare(len(m), len(n)), strings.Compare(m, n)); c != 0 {
			return c
		}
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(a, b))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// cutNumber splits off the leading digits, less their leading zeros.
func cutNumber(s string) (digits, rest string) {
	end := 0
	for end < len(s) && isDigit(s[end]) {
		end++
	}
	return strings.TrimLeft(s[:end], "0"), s[end:]
}

// Key reduces a name to its lower-case letters and digits, so that "Doc ID"
// and "doc_id" meet.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Thousands spells n with commas: 4,423.
func Thousands(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && isDigit(s[i-1]); i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count spells "1 item" or "4,423 items". The noun must take a plain s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Thousands(n) + " " + noun + "s"
}

// List joins names with commas, and counts those past the first few.
func List(names []string) string {
	const most = 12
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(names[:most-2], ", "), Thousands(len(names)-most+2))
}

// Quote quotes a user's text for a message, cut to a readable length.
func Quote(s string) string {
	const most = 60
	for i := range s {
		if i >= most {
			return strconv.Quote(s[:i] + "…")
		}
	}
	return strconv.Quote(s)
}
