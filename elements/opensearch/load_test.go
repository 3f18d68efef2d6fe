package opensearch_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/opensearch"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/testenv"
)

// direct sends a request past xrel.
func direct(t *testing.T, method, url, body string) (status int, answer []byte) {
	request, _ := http.NewRequest(method, url, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err)
		return http.StatusBadGateway, nil
	}
	defer response.Body.Close()
	answer, _ = io.ReadAll(response.Body)
	return response.StatusCode, answer
}

func expectIndexes(t *testing.T, url, name string, want ...string) {
	_, answer := direct(t, "GET", url+"/_cat/indices/"+name+"*?h=index&s=index", "")
	if t.Helper(); !slices.Equal(strings.Fields(strings.ReplaceAll(string(answer), name+"@", "")), want) {
		t.Errorf("the cluster has %s, not %v", answer, want)
	}
}

var everything = search.Request{Query: `w1 w2 w9 "w1 w3"`, Task: search.Thorough, K: 100_000}

func TestLoadsInParts(t *testing.T) {
	url, name := testenv.Engine(t)
	random, cluster := rand.New(rand.NewPCG(3, 4)), connect(t, url)
	parts := []string{randomDocuments(random, 0, 40), randomDocuments(random, 40, 80), randomDocuments(random, 80, 120)}
	load := func(edition string, part int, markup string) (*opensearch.Loaded, error) {
		opts := options(name)
		opts.Part, opts.Parts, opts.Edition = part, 3, edition
		return cluster.Load(t.Context(), records(markup), opts)
	}
	// A first try at part 1 has other documents, which must leave no trace.
	if loaded := must(load("a", 1, randomDocuments(random, 20, 90)))(t); !slices.Equal(loaded.Missing, []int{2, 3}) {
		t.Errorf("the missing parts are %v", loaded.Missing)
	}
	_, err := cluster.Open(t.Context(), name)
	expectError(t, err, "no index called "+name+" is live")
	_, err = load("a", 2, parts[1])
	expectError(t, err, ` é", as has stdin:`)
	other := options(name)
	other.Part, other.Parts, other.Edition, other.MinWords = 2, 3, "a", 9
	_, err = cluster.Load(t.Context(), records(parts[1]), other)
	expectError(t, err, "with other options")

	must(load("a", 1, parts[0]))(t)
	var wg sync.WaitGroup
	for part := 2; part <= 3; part++ {
		wg.Go(func() {
			if _, err := load("a", part, parts[part-1]); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	first, whole := must(cluster.Open(t.Context(), name))(t), embedded(t, strings.Join(parts, ""), options(name))
	if loaded := must(load("a", 2, parts[1]))(t); loaded.Documents != 120 || loaded.Missing != nil {
		t.Errorf("loading a part again gives %+v", loaded)
	}
	_, err = load("a", 2, parts[2])
	expectError(t, err, "is complete, and has other documents")
	if _, inOrder := expectSame(t, everything, first, whole); !inOrder {
		t.Error("ties are not in the order of the parts")
	}

	// The old edition answers until the new one is whole, and those who have it open after that.
	next := options(name)
	next.Edition = "b"
	_, err = cluster.Load(t.Context(), records(parts[0]+"<doc id='x'><p></doc>"), next)
	if _, ok := errors.AsType[*index.MalformedError](err); !ok {
		t.Errorf("error = %v, expected a MalformedError", err)
	}
	expectSame(t, everything, must(cluster.Open(t.Context(), name))(t), whole)
	must(cluster.Load(t.Context(), records(parts[0]), next))(t)
	expectSame(t, everything, must(cluster.Open(t.Context(), name))(t), embedded(t, parts[0], next))
	expectSame(t, everything, first, whole)
	_, err = load("a", 2, parts[1])
	expectError(t, err, "cannot go live")
	next.Edition, next.DiscardPrevious = "c", true
	must(cluster.Load(t.Context(), records(parts[1]), next))(t)
	expectIndexes(t, url, name, "b", "c")
	_, err = first.Search(t.Context(), everything)
	expectError(t, err, "was replaced or removed")
	_, err = first.Document(t.Context(), "d/1 é")
	expectError(t, err, "was replaced or removed")

	direct(t, "PUT", url+"/"+name+"/_settings", `{"blocks.write": false}`)
	direct(t, "POST", url+"/"+name+"/_delete_by_query?refresh=true&max_docs=1", `{"query": {"match_all": {}}}`)
	_, err = cluster.Open(t.Context(), name)
	expectError(t, err, "load it again")
}

func TestReportsEveryRejectedElement(t *testing.T) {
	url, name := testenv.Engine(t)
	cluster, opts := connect(t, url), options(name)
	var rejected []string
	opts.Rejected = func(err error) { rejected = append(rejected, err.Error()) }
	long := strings.Repeat("x", 40_000) // the server's limit for an id is 32,766 bytes
	_, err := cluster.Load(t.Context(), records("<doc id='a"+long+"'>bees</doc>\n<doc id='b'>wax</doc>\n<doc id='c"+long+"'>hives</doc>"), opts)
	expectError(t, err, "2 elements could not be stored")
	if len(rejected) != 2 || !strings.HasPrefix(rejected[0], "stdin:1: axx") || !strings.HasPrefix(rejected[1], "stdin:3: cxx") {
		t.Errorf("the reports are %q", rejected)
	}
	expectIndexes(t, url, name)
}

func TestLeavesOtherIndexesAlone(t *testing.T) {
	url, name := testenv.Engine(t)
	cluster, opts := connect(t, url), options(name)
	direct(t, "PUT", url+"/"+name+"@theirs", "")
	direct(t, "PUT", url+"/"+name+"-theirs", "")
	for _, opts.Edition = range []string{"a", "b", "c"} {
		must(cluster.Load(t.Context(), records("<doc id='a'>bees</doc>"), opts))(t)
	}
	expectIndexes(t, url, name, name+"-theirs", "b", "c", "theirs")
	opts.Edition = "theirs"
	_, err := cluster.Load(t.Context(), records("<doc id='a'>bees</doc>"), opts)
	expectError(t, err, "xrel did not make it")
	_, err = cluster.Load(t.Context(), records("<doc id='a'>bees</doc>"), options(name+"-theirs"))
	expectError(t, err, "xrel did not make it")
	_, err = cluster.Load(t.Context(), records("<doc id='a'>bees</doc>"), options(name+"*"))
	expectError(t, err, "cannot be an index's name")
}

// A proxy stands before the server. It loses every third answer after the work is done, is too
// busy for every fifth request, and has room for only 150 records of a bulk request.
func TestLoadsThroughAFaultyNetwork(t *testing.T) {
	url, name := testenv.Engine(t)
	var requests, turnedAway atomic.Int64
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		n, lines := requests.Add(1), bytes.SplitAfter(body, []byte("\n"))
		if n > 1 && n%5 == 0 {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		status, answer := direct(t, r.Method, url+r.RequestURI, string(bytes.Join(lines[:min(len(lines), 300)], nil)))
		if n%3 == 0 {
			panic(http.ErrAbortHandler)
		} else if strings.HasSuffix(r.URL.Path, "/_bulk") {
			var bulk struct {
				Items []json.RawMessage `json:"items"`
			}
			json.Unmarshal(answer, &bulk)
			for len(bulk.Items) < len(lines)/2 {
				bulk.Items = append(bulk.Items, json.RawMessage(`{"create": {"status": 429, "error": {"type": "rejected_execution_exception"}}}`))
				turnedAway.Add(1)
			}
			answer, _ = json.Marshal(bulk)
		}
		w.WriteHeader(status)
		w.Write(answer)
	}))
	defer proxy.Close()
	markup, cluster := randomDocuments(rand.New(rand.NewPCG(5, 6)), 0, 100), connect(t, proxy.URL)
	must(cluster.Load(t.Context(), records(markup), options(name)))(t)
	if results, _ := expectSame(t, everything, must(cluster.Open(t.Context(), name))(t), embedded(t, markup, options(name))); results == 0 || turnedAway.Load() == 0 {
		t.Errorf("%d results, and %d records turned away", results, turnedAway.Load())
	}
}

// A process that dies after sealing an edition leaves the rest to the next.
func TestResumesAfterSealing(t *testing.T) {
	url, name := testenv.Engine(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		status, answer := http.StatusBadRequest, []byte(nil)
		if !strings.HasSuffix(r.URL.Path, "/_mapping") {
			status, answer = direct(t, r.Method, url+r.RequestURI, string(body))
		}
		w.WriteHeader(status)
		w.Write(answer)
	}))
	defer proxy.Close()
	opts, markup := options(name), "<doc id='a'>w1</doc>"
	opts.Edition = "a"
	if _, err := connect(t, proxy.URL).Load(t.Context(), records(markup), opts); !errors.Is(err, search.ErrEngine) {
		t.Fatal(err)
	}
	cluster := connect(t, url)
	if loaded := must(cluster.Load(t.Context(), records(markup), opts))(t); !strings.Contains(fmt.Sprint(loaded.Warnings), "none was sent") {
		t.Errorf("the notes are %q", loaded.Warnings)
	}
	expectSame(t, everything, must(cluster.Open(t.Context(), name))(t), embedded(t, markup, opts))
}
