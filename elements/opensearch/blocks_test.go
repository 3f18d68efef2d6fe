package opensearch_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/xrel/xrel/elements/opensearch"
	"github.com/xrel/xrel/internal/testenv"
)

func connectWithShortRetry(t *testing.T, url string) *opensearch.Cluster {
	cluster := must(opensearch.Connect(opensearch.Config{URLs: []string{url}, Patience: 300 * time.Millisecond}))(t)
	t.Cleanup(func() { cluster.Close() })
	return cluster
}

func loadPart(t *testing.T, cluster *opensearch.Cluster, name string, part int) (*opensearch.Loaded, error) {
	opts := options(name)
	opts.Part, opts.Parts, opts.Edition, opts.Shards = part, 2, "a", 1
	return cluster.Load(t.Context(), records(fmt.Sprintf("<doc id='d%d'>bees</doc>", part)), opts)
}

func TestBlockedIndexFailsTheLoad(t *testing.T) {
	url, name := testenv.Engine(t)
	must(loadPart(t, connect(t, url), name, 1))(t)
	setBlock := func(block, value string) {
		if status, answer := direct(t, "PUT", url+"/"+name+"@a/_settings", `{"index.blocks.`+block+`": `+value+`}`); status != http.StatusOK {
			t.Fatalf("setting %s: %s", block, answer)
		}
	}
	// The flood-stage watermark sets read_only_allow_delete.
	for block, reason := range map[string]string{"write": "index write (api)", "read_only": "index read-only (api)", "read_only_allow_delete": "flood-stage watermark"} {
		setBlock(block, "true")
		for part := 1; part <= 2; part++ {
			_, err := loadPart(t, connectWithShortRetry(t, url), name, part)
			expectError(t, err, reason)
		}
		setBlock(block, "null")
	}
	if loaded := must(loadPart(t, connect(t, url), name, 2))(t); loaded.Documents != 2 || loaded.Missing != nil {
		t.Errorf("without a block, the load gives %+v", loaded)
	}
}

// The mock accepts a new edition, and refuses the requests whose path contains blockedPath.
func TestBlockReasonIsReported(t *testing.T) {
	for _, c := range []struct {
		blockedPath, kind, reason string
		status                    int
	}{
		{"/_doc/", "cluster_block_exception", "blocked by: [FORBIDDEN/8/index write (api)]", 403},
		{"/_doc/", "cluster_block_exception", "blocked by: [FORBIDDEN/6/cluster read-only (api)]", 403},
		{"/_doc/", "cluster_block_exception", "disk usage exceeded flood-stage watermark", 429},
		{"/_bulk", "cluster_block_exception", "blocked by: [FORBIDDEN/8/index write (api)]", 403},
		{"/_bulk", "cluster_block_exception", "disk usage exceeded flood-stage watermark", 429},
		{"/web@a", "index_create_block_exception", "blocked by: [FORBIDDEN/10/cluster create-index blocked (api)]", 403},
	} {
		refusal, definition := fmt.Sprintf(`{"status": %d, "error": {"type": %q, "reason": %q}}`, c.status, c.kind, c.reason), "{}"
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			switch path := r.URL.Path; {
			case strings.HasSuffix(path, "/_bulk"):
				fmt.Fprintf(w, `{"items": [{"create": %s}]}`, refusal)
			case strings.Contains(path, c.blockedPath):
				w.WriteHeader(c.status)
				io.WriteString(w, refusal)
			case path == "/web@a" && r.Method == http.MethodPut:
				definition = string(body)
				io.WriteString(w, "{}")
			case path == "/web@a":
				fmt.Fprintf(w, `{"web@a": %s}`, definition)
			case path == "/web":
				io.WriteString(w, "{}")
			case strings.HasSuffix(path, "/_mget"):
				io.WriteString(w, `{"docs": [{"found": false}, {"found": false}]}`)
			default:
				io.WriteString(w, `{"_shards": {"total": 1, "successful": 1}}`)
			}
		}))
		_, err := loadPart(t, connectWithShortRetry(t, server.URL), "web", 2)
		expectError(t, err, c.reason)
		server.Close()
	}
}
