package runs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSizeLimitAppliesToOneTopic(t *testing.T) {
	defer func(size, limit int) { chunkSize, maxTopicBytes = size, limit }(chunkSize, maxTopicBytes)
	var text strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, "%d Q0 d%03d %03d %d name\n", i/100, i, i%100+1, 999-i)
	}
	path, topicBytes := filepath.Join(t.TempDir(), "run"), text.Len()/3
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	chunkSize, maxTopicBytes = 64, topicBytes+50
	if run, err := Read(t.Context(), path, Options{}); err != nil || len(run.Topics) != 3 {
		t.Errorf("topics below the limit: got %v", err)
	}
	maxTopicBytes = topicBytes - 1
	if _, err := Read(t.Context(), path, Options{}); err == nil || !strings.Contains(err.Error(), "one topic is larger than the limit") {
		t.Errorf("topics past the limit: got %v", err)
	}
}
