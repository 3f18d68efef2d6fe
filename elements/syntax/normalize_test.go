package syntax

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// The shortcuts for ordinary text must not change any result.
func TestShortcutsEqualFullParsing(t *testing.T) {
	fragments := []string{"rye", "x", "OR", "AND", "NEAR3", "AROUND(2)", "20", "é", "漢字", "\u0301", " ", " ", " ", "\u00a0", "\t", "+", "-", `"`, "“", "(", ")", "?", "."}
	random := rand.New(rand.NewPCG(1, 2))
	shortcutCount, filteredMatchCount := 0, 0
	for range 20_000 {
		var builder strings.Builder
		for range 1 + random.IntN(9) {
			builder.WriteString(fragments[random.IntN(len(fragments))])
		}
		query := builder.String()
		if !mayHaveOperator(query) {
			shortcutCount++
		}
		for _, dialect := range []Dialect{Typed, Title, Keywords, Prose} {
			if actual, expected := Normalize(query, dialect), normalizeTokens(query, dialect); actual != expected {
				t.Fatalf("Normalize(%q, %d) = %q, expected %q", query, dialect, actual, expected)
			}
		}
		for _, r := range getRules() {
			if r.substrings == nil || !r.pattern.MatchString(query) {
				continue
			}
			filteredMatchCount++
			if !containsAny(query, r.substrings...) {
				t.Fatalf("%s matches %q, which has none of %q", r.pattern, query, r.substrings)
			}
		}
	}
	if shortcutCount < 1000 || filteredMatchCount == 0 {
		t.Errorf("%d queries took the shortcut, and %d matched a rule with substrings", shortcutCount, filteredMatchCount)
	}
}
