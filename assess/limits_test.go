package assess

import (
	"fmt"
	"strings"
	"testing"
)

func TestDocumentIDsPastTheLimitAreRefused(t *testing.T) {
	defer func(limit int64) { maxDocumentIDBytes = limit }(maxDocumentIDBytes)
	const idLength, documentCount = 20, 3 * itemBatch
	for limit, isRefused := range map[int64]bool{idLength * documentCount: false, idLength*documentCount - 1: true, idLength: true} {
		maxDocumentIDBytes = limit
		var b Builder
		for i := range documentCount {
			if err := b.Add(&Record{Document: fmt.Sprintf("%0*d", idLength, i), Assessor: "ann", Grade: "1"}); err != nil {
				t.Fatal(err)
			}
		}
		_, err := b.Build(Options{})
		if (err != nil) != isRefused || isRefused && !strings.Contains(err.Error(), "limit") {
			t.Errorf("limit %d: got %v, expected refusal: %t", limit, err, isRefused)
		}
	}
}
