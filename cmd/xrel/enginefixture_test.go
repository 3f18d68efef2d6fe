package main

import (
	"encoding/json/v2"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xrel/xrel/internal/testenv"
)

func readFixture(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// replayRequests sends recorded requests to engine, for the index name in place of "fixture".
func replayRequests(t *testing.T, recording, engine, name string) {
	for line := range strings.Lines(strings.ReplaceAll(recording, "fixture", name)) {
		var recorded struct {
			Method string `json:"method"`
			Path   string `json:"path"`
			Body   string `json:"body"`
		}
		if err := json.Unmarshal([]byte(line), &recorded); err != nil {
			t.Fatal(err)
		}
		request, err := http.NewRequestWithContext(t.Context(), recorded.Method, engine+recorded.Path, strings.NewReader(recorded.Body))
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		answer, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil || response.StatusCode >= 300 {
			t.Fatalf("%s %s: %s, %v", recorded.Method, recorded.Path, answer, err)
		}
	}
}

// testdata/opensearch1 has the requests with which commit 327b072 loaded testdata/index2/docs,
// and the results of its search.
func TestEngineOpensFormat1(t *testing.T) {
	engine, name := testenv.Engine(t)
	clusterFixtures, fileFixtures := filepath.Join("..", "..", "testdata", "opensearch1"), filepath.Join("..", "..", "testdata", "index2")
	replayRequests(t, readFixture(t, filepath.Join(clusterFixtures, "requests.jsonl")), engine, name)
	study := filepath.Join(t.TempDir(), "study.db")
	if err := os.WriteFile(study, []byte(readFixture(t, filepath.Join(fileFixtures, "study.db"))), 0o600); err != nil {
		t.Fatal(err)
	}
	expectOutput := func(expectedPath string, args ...string) {
		t.Helper()
		if actual, expected := stdoutOf(t, append(args, "--engine", engine)...), readFixture(t, expectedPath); string(actual) != expected {
			t.Errorf("%q: expected\n%s\ngot\n%s", args, expected, actual)
		}
	}
	results, passages := filepath.Join(clusterFixtures, "search.csv"), filepath.Join(fileFixtures, "passages.csv")
	expectOutput(results, "search", "--index", name, "honey bees", "--task", "thorough", "--model", "bm25f", "--format", "csv")
	expectOutput(passages, "convert", study, "--docs", name, "--to-items", "passages")

	// The study also opens with a new load of the files, and with the edition that this replaces.
	stdoutOf(t, "index", filepath.Join(fileFixtures, "docs"), "--index", name, "--engine", engine)
	expectOutput(passages, "convert", study, "--docs", name, "--to-items", "passages")
	expectOutput(passages, "convert", study, "--docs", name+"@first", "--to-items", "passages")

	stdoutOf(t, "index", filepath.Join(fileFixtures, "idx"), "--index", name+"-copy", "--engine", engine)
	expectOutput(results, "search", "--index", name+"-copy", "honey bees", "--task", "thorough", "--model", "bm25f", "--format", "csv")
}
