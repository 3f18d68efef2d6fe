package ids

import (
	"slices"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/testenv"
)

const composed, decomposed = "Caf\u00e9", "Cafe\u0301"

func TestResolvePrefersTheExactSpelling(t *testing.T) {
	for _, test := range []struct {
		known        []string
		id, expected string
	}{
		{[]string{decomposed}, composed, decomposed},
		{[]string{composed}, decomposed, composed},
		{[]string{composed, decomposed}, decomposed, decomposed},
		{[]string{composed}, "Cafe", "Cafe"},
		{nil, decomposed, decomposed},
	} {
		if actual := NewResolver(slices.Values(test.known)).Resolve(test.id); actual != test.expected {
			t.Errorf("Resolve(%+q) among %+q = %+q, expected %+q", test.id, test.known, actual, test.expected)
		}
	}
}

func TestListFormsEqualsTheNormalForms(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		id := rapid.StringOf(rapid.RuneFrom([]rune("ae_\u00e9\u0301\u0323\u212b\u4e2d\ud55c\u1112\u1161"))).Draw(t, "id")
		expected := slices.Compact(slices.Sorted(slices.Values([]string{id, norm.NFC.String(id), norm.NFD.String(id)})))
		actual := ListForms(id)
		if actual[0] != id || !slices.Equal(slices.Sorted(slices.Values(actual)), expected) {
			t.Fatalf("ListForms(%+q) = %+q, expected %+q", id, actual, expected)
		}
	})
}
