package diag

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestWrappedErrorKeepsItsCodeAndCause(t *testing.T) {
	const truncated Code = "truncated"
	err := fmt.Errorf("a.csv: %w", truncated.Errorf("row %d: %w", 3, io.EOF).Suggest("tsv"))
	if !errors.Is(err, truncated) || !errors.Is(err, io.EOF) || errors.Is(err, Excluded) {
		t.Errorf("%v matches the wrong targets", err)
	}
	if coded, ok := errors.AsType[*Error](err); !ok || coded.Suggestions[0] != "tsv" || err.Error() != "a.csv: row 3: EOF" {
		t.Errorf("unexpected error %#v with the text %q", coded, err)
	}
}
