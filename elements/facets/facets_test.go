package facets_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/facets"
)

func ExampleParseCondition() {
	c, err := facets.ParseCondition(`//date[@type="published"]/year >= 2005`)
	fmt.Println(c.Field, c.Operator, c.Value, err)
	// Output: //date[@type="published"]/year >= 2005 <nil>
}

func FuzzParseCondition(f *testing.F) {
	for _, seed := range []string{"a=b", "a!=b=c", `//a[@b="]="]<=1`, "=", "a==b", "a=", "(("} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := facets.ParseCondition(text)
		if err == nil && (c.Field == "" || c.Value == "" || !strings.HasPrefix(strings.TrimSpace(text), c.Field) || !strings.Contains(text, c.Operator)) {
			t.Fatalf("%q is read as %+v", text, c)
		}
	})
}
