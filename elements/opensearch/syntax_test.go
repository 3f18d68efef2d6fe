package opensearch

import (
	"errors"
	"testing"

	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/syntax"
)

// The index has no cluster, so the query must be rejected before any request.
func TestSearchRejectsUnsupportedSyntax(t *testing.T) {
	_, err := new(Index).Search(t.Context(), search.Request{Query: "bread*"})
	if _, ok := errors.AsType[*syntax.UnsupportedError](err); !ok {
		t.Errorf("error = %v, expected an UnsupportedError", err)
	}
}
