package terms

import (
	"testing"

	"github.com/xrel/xrel/elements/nexi"
)

func TestRefine(t *testing.T) {
	const more = `+fee +"X ray"`
	for query, want := range map[string]string{
		"parking ":                          "parking " + more,
		"//sec[about(., a) or about(., b)]": "//sec[(about(., a) or about(., b)) and about(., " + more + ")]",
		"//article[about(., a)]//sec":       "//article[about(., a)]//sec[about(., " + more + ")]",
	} {
		got := Refine(query, []string{"fee", `X-"ray`})
		if _, err := nexi.Parse(got); got != want || nexi.Is(query) && err != nil {
			t.Errorf("got %s, want %s: %v", got, want, err)
		}
	}
}
