package opensearch

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/xrel/xrel/elements/search"
)

func mock(t *testing.T, config Config, server *httptest.Server) *Cluster {
	t.Cleanup(server.Close)
	config.URLs, config.Patience = append(config.URLs, server.URL), 30*time.Millisecond
	c, err := Connect(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		io.WriteString(w, body)
	}
}

const wholeAnswer = `{"_shards": {"total": 2, "successful": 2}}`

func expectFault(t *testing.T, err error, want string) {
	if t.Helper(); !errors.Is(err, search.ErrEngine) || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, and should say %q", err, want)
	}
}

func TestPartialAnswersAreErrors(t *testing.T) {
	for body, want := range map[string]string{
		`{"timed_out": true, "_shards": {"total": 2, "successful": 2}}`:                                                      "ran out of time",
		`{"_shards": {"total": 2, "successful": 1}}`:                                                                         "only 1 of 2 shards",
		`{"_shards": {"total": 2, "successful": 1, "failed": 1, "failures": [{"reason": {"type": "x", "reason": "disk"}}]}}`: "x: disk",
		`{}`:            "not OpenSearch's",
		`<html></html>`: "not OpenSearch's",
	} {
		_, err := mock(t, Config{}, httptest.NewServer(answering(200, body))).search(t.Context(), "a", nil)
		expectFault(t, err, want)
	}
	_, err := mock(t, Config{}, httptest.NewServer(answering(200, `{"docs": [{"error": {"type": "no_shard_available_action_exception"}}]}`))).get(t.Context(), "a", []string{"d"})
	expectFault(t, err, "cannot be read")
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	_, err = mock(t, Config{Timeout: 20 * time.Millisecond}, silent).search(t.Context(), "a", nil)
	expectFault(t, err, "no answer in 20ms")
}

func TestGoesOnWithAnotherNode(t *testing.T) {
	broken := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer broken.Close()
	for range 5 { // the client shuffles the nodes
		c := mock(t, Config{URLs: []string{broken.URL}}, httptest.NewServer(answering(200, wholeAnswer)))
		for range 3 {
			if _, err := c.search(t.Context(), "a", nil); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestWaitsOnceForAFailedCluster(t *testing.T) {
	var requests atomic.Int64
	c := mock(t, Config{}, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	})))
	_, err := c.search(t.Context(), "a", nil)
	expectFault(t, err, "503")
	c.config.Patience = time.Hour
	retried := requests.Swap(0)
	if _, err = c.search(t.Context(), "a", nil); err == nil || retried < 2 || requests.Load() != 1 {
		t.Errorf("%d requests and then %d: %v", retried, requests.Load(), err)
	}
}

func TestVerifiesCertificatesAndKeepsSecrets(t *testing.T) {
	var requests atomic.Int64
	start := func() *httptest.Server {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			switch user, password, _ := r.BasicAuth(); {
			case user != "ann" || password != "s3cret":
				answering(401, "no such user: "+user+password)(w, r)
			case r.URL.Path == "/echo/_search":
				answering(400, fmt.Sprintf(`{"error": {"type": "echo", "reason": "%s %s"}}`, password, r.Header.Get("Authorization")))(w, r)
			default:
				answering(200, wholeAnswer)(w, r)
			}
		}))
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		return server
	}
	configure := func() Config {
		config, err := FromEnvironment("")
		if config.URLs = nil; err != nil {
			t.Fatal(err)
		}
		return config
	}
	t.Setenv("XREL_ENGINE_USER", "ann")
	t.Setenv("XREL_ENGINE_PASSWORD", "s3cret")
	t.Setenv("XREL_ENGINE_CA", "")
	config, server := configure(), start()
	_, err := mock(t, config, server).search(t.Context(), "a", nil)
	if expectFault(t, err, "certificate cannot be trusted"); requests.Load() > 0 {
		t.Error("the password went to a server that is not trusted")
	}
	authorities := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authorities, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("XREL_ENGINE_CA", authorities)
	config = configure()
	c := mock(t, config, start())
	if _, err := c.search(t.Context(), "a", nil); err != nil {
		t.Error(err)
	}
	_, err = c.search(t.Context(), "echo", nil)
	expectFault(t, err, "echo: *** Basic ***")
	config.Password = "wr0ng"
	_, err = mock(t, config, start()).search(t.Context(), "a", nil)
	if expectFault(t, err, "does not accept the credentials"); strings.Contains(err.Error(), "wr0ng") {
		t.Error(err)
	}
}

func TestChecksURLs(t *testing.T) {
	for url, want := range map[string]string{
		"https://ann:s3cret@host.invalid":   "must hold no credentials",
		"ann:s3cret@host.invalid:9200":      "must hold no credentials",
		"https://host.invalid/?key=s3cret":  "must look like",
		"host.invalid:9200":                 "must look like",
		"":                                  "must look like",
		"http://host.invalid:9200":          "could be overheard",
		"https://host.invalid:9200/prefix/": "",
	} {
		_, err := checkURL(url, true)
		if text := fmt.Sprint(err); (err == nil) != (want == "") || !strings.Contains(text, want) || strings.Contains(text, "s3cret") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
