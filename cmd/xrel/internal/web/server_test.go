package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/topics"
)

// faultyCollection calls injectFault, if it is set, before it searches or reads a document.
type faultyCollection struct {
	search.Collection
	injectFault func() error
}

func (c *faultyCollection) checkFault() error {
	if c.injectFault == nil {
		return nil
	}
	return c.injectFault()
}

func (c *faultyCollection) Visit(ctx context.Context, ids []string, visit func(*docs.Parsed) error) error {
	if err := c.checkFault(); err != nil {
		return err
	}
	return c.Collection.Visit(ctx, ids, visit)
}

// testServer serves a study in which ann and ben both judge d0 on the scale 0-3, and u1 is a user.
type testServer struct {
	t           *testing.T
	handler     http.Handler
	campaign    *campaign.Campaign
	collection  *faultyCollection
	directory   string
	tokenByName map[string]string
	logs        bytes.Buffer
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTestServer(t *testing.T) *testServer {
	s := &testServer{t: t, directory: t.TempDir(), tokenByName: map[string]string{"guesser": "AAAAAAAAAAAAAAAAAAAAAAAAAA"}}
	documentDirectory, indexDirectory := t.TempDir(), filepath.Join(s.directory, "index")
	for _, name := range []string{"d0.xml", "d1.xml"} {
		requireNoError(t, os.WriteFile(filepath.Join(documentDirectory, name), []byte("<a><p>Bees make honey.</p></a>"), 0o666))
	}
	_, err := index.Build(t.Context(), indexDirectory, docs.Collection{Paths: []string{documentDirectory}}, index.BuildOptions{Settings: index.DefaultSettings()})
	requireNoError(t, err)
	ix, err := index.Open(indexDirectory)
	requireNoError(t, err)
	t.Cleanup(func() { ix.Close() })
	s.collection = &faultyCollection{Collection: search.New(ix)}
	s.campaign, err = campaign.Open(t.Context(), filepath.Join(s.directory, "study.db"), campaign.Options{Collection: s.collection, Create: true})
	requireNoError(t, err)
	t.Cleanup(func() { s.campaign.Close() })
	run, runErr := runs.Read(t.Context(), "-", runs.Options{Stdin: strings.NewReader("1 Q0 d0 1 1 x\n")})
	topicList, topicErr := topics.Parse("topics", "1. honey")
	requireNoError(t, cmp.Or(runErr, topicErr))
	_, err = s.campaign.AddPool(t.Context(), []*runs.Run{run}, campaign.PoolOptions{Depth: 1, Assessors: []string{"ann", "ben"}, SecondAssessorShare: 1, Topics: campaign.TopicUpdate{Topics: topicList}})
	requireNoError(t, err)
	people, err := s.campaign.UpdateLinks(t.Context(), campaign.LinkChanges{AddUsers: []string{"u1"}})
	requireNoError(t, err)
	for _, person := range people {
		s.tokenByName[person.Name] = person.Token
	}
	s.handler = newServer(Config{Campaign: s.campaign, Collection: s.collection, Address: &url.URL{Scheme: "http", Host: "localhost"}, Logger: log.New(&s.logs, "", 0)}).buildHandler()
	return s
}

// newRequest returns a request of the named person. route is a method and a path below /api/.
func (s *testServer) newRequest(name, route, body string) *http.Request {
	method, path, _ := strings.Cut(route, " ")
	request := httptest.NewRequestWithContext(s.t.Context(), method, "http://localhost/api/"+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+s.tokenByName[name])
	return request
}

func (s *testServer) send(request *http.Request) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	s.handler.ServeHTTP(response, request)
	return response
}

func (s *testServer) assertStatus(expected int, name, route, body string) *httptest.ResponseRecorder {
	s.t.Helper()
	response := s.send(s.newRequest(name, route, body))
	if response.Code != expected {
		s.t.Errorf("%s, %.80s: status %d, expected %d: %s", name, route, response.Code, expected, response.Body)
	}
	return response
}

// assertJSON checks that the response has the members of expectedJSON, with exactly their values.
func assertJSON(t *testing.T, response *httptest.ResponseRecorder, expectedJSON string) {
	t.Helper()
	var actual, expected map[string]any
	requireNoError(t, cmp.Or(json.Unmarshal(response.Body.Bytes(), &actual), json.Unmarshal([]byte(expectedJSON), &expected)))
	for key, value := range expected {
		if actualValue, exists := actual[key]; !exists || !reflect.DeepEqual(actualValue, value) {
			t.Errorf("%s: got %v, expected %v", key, actualValue, value)
		}
	}
}

func formatSubmission(document string, version int, requestID, grade string) string {
	return fmt.Sprintf(`{"topic": "1", "document": %q, "version": %d, "request": %q, "milliseconds": 1500, "grades": {"": {"grade": %q}}}`, document, version, requestID, grade)
}

func TestJudgingAndAdjudicating(t *testing.T) {
	s := newTestServer(t)
	assertJSON(t, s.assertStatus(200, "ann", "GET session", ""), `{"name": "ann", "page": "judge", "highlights": false, "topics": null}`)
	assertJSON(t, s.assertStatus(200, "organiser", "GET overview", ""), `{"findings": null, "tables": null}`)
	assertJSON(t, s.assertStatus(200, "ann", "GET sheet", ""), `{
		"topic": {"id": "1", "title": "honey", "description": "", "narrative": ""}, "pooled": [""], "version": 0, "done": false,
		"grades": {}, "highlights": [], "entry": null, "violations": {}, "queue": {"position": 1, "next": 1, "finished": 0, "assigned": 1}}`)
	assertJSON(t, s.assertStatus(200, "ann", "PUT sheet", formatSubmission("d0", 0, "a", "3")),
		`{"version": 1, "done": true, "grades": {"": {"grade": "3"}}, "queue": {"position": 1, "next": 0, "finished": 1, "assigned": 1}}`)
	assertJSON(t, s.assertStatus(200, "ben", "GET sheet", ""), `{"grades": {}}`)
	s.assertStatus(200, "ben", "PUT sheet", formatSubmission("d0", 0, "b", "1"))
	s.assertStatus(200, "organiser", "POST adjudications", `{"topic": "1", "document": "d0", "path": "", "grade": "2"}`)
	s.assertStatus(200, "organiser", "POST links", `{"name": "ben", "revoke": true}`)
	s.assertStatus(401, "ben", "GET sheet", "")
	if workbook := s.assertStatus(200, "organiser", "GET workbook", ""); !strings.HasPrefix(workbook.Body.String(), "PK") {
		t.Error("the workbook is not a ZIP archive")
	}
}

func TestClientErrorsKeepTheirStatusAndAreNotLogged(t *testing.T) {
	s := newTestServer(t)
	var manyWords strings.Builder
	for number := range search.MaxClauses + 1 {
		fmt.Fprintf(&manyWords, "w%d+", number)
	}
	for _, test := range []struct {
		status            int
		name, route, body string
	}{
		{401, "guesser", "GET session", ""},
		{401, "nobody", "GET search?q=honey", ""},
		{403, "ann", "GET overview", ""},
		{403, "ann", "GET search?q=honey", ""},
		{403, "organiser", "PUT sheet", formatSubmission("d0", 0, "a", "1")},
		{403, "ann", "PUT sheet", formatSubmission("d1", 0, "a", "1")},
		{403, "ann", "PUT sheet", formatSubmission("missing", 0, "a", "1")},
		{404, "u1", "PUT sheet", formatSubmission("missing", 0, "a", "1")},
		{409, "ann", "PUT sheet", formatSubmission("d0", 5, "a", "1")},
		{400, "ann", "PUT sheet", formatSubmission("d0", 0, "a", "7")},
		{400, "ann", "PUT sheet", formatSubmission("d0", 0, "", "1")},
		{400, "ann", "PUT sheet", `{"version": "one"}`},
		{400, "ann", "PUT sheet", ""},
		{413, "ann", "PUT sheet", strings.Repeat(" ", maxBody+1)},
		{404, "ann", "GET sheet?position=2", ""},
		{403, "u1", "GET sheet?topic=9&document=d0", ""},
		{400, "organiser", "GET final?format=csv", ""},
		{404, "organiser", "POST adjudications", `{"topic": "1", "document": "d0", "grade": "1"}`},
		{400, "organiser", "POST adjudications", `{"topic": "1", "document": "d0", "path": "/["}`},
		{404, "organiser", "POST links", `{"name": "nobody"}`},
		{404, "organiser", "POST links", `{"name": "organiser", "revoke": true}`},
		{403, "u1", "POST clicks", `{"search": 1, "rank": 1}`},
		{403, "u1", "GET search?q=honey&after=7", ""},
		{404, "u1", "GET document?id=missing", ""},
		{404, "u1", "GET inspect?document=missing", ""},
		{400, "u1", "GET inspect?xpath=" + url.QueryEscape("//["), ""},
		{400, "u1", "GET inspect?xpath=" + url.QueryEscape("sum('a')"), ""},
		{400, "u1", "GET inspect?table=missing", ""},
		{400, "u1", "GET search?q=honey&after=x", ""},
	} {
		s.assertStatus(test.status, test.name, test.route, test.body)
	}
	for _, parameters := range []string{
		"", "q=honey&k=0", "q=honey&task=none", "q=honey&literal=maybe", "q=honey&model=none", "q=honey&unit=missing", "q=honey&unit=p&task=document",
		"q=author:honey", "q=" + url.QueryEscape("//a[about("), "q=" + manyWords.String(),
		"q=honey&model=" + url.QueryEscape("bm25f(missing=2)"),
	} {
		s.assertStatus(400, "u1", "GET search?"+parameters, "")
		s.assertStatus(400, "u1", "GET lattice?"+parameters, "")
	}
	if s.logs.Len() > 0 {
		t.Errorf("client errors were logged: %s", &s.logs)
	}
}

func TestRequestsFromOtherSitesAreRefused(t *testing.T) {
	s := newTestServer(t)
	for name, modify := range map[string]func(*http.Request){
		"host":   func(r *http.Request) { r.Host = "elsewhere.example" },
		"origin": func(r *http.Request) { r.Header.Set("Origin", "http://elsewhere.example") },
		"site":   func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "cross-site") },
	} {
		request := s.newRequest("ann", "GET sheet", "")
		modify(request)
		if response := s.send(request); response.Code != http.StatusForbidden {
			t.Errorf("another %s: status %d, expected 403", name, response.Code)
		}
	}
}

func TestServerFailuresAreLoggedAndNotSent(t *testing.T) {
	const detail = "/srv/private/index"
	s := newTestServer(t)
	s.assertStatus(200, "ann", "PUT sheet", formatSubmission("d0", 0, "a", "3"))
	s.assertStatus(200, "ben", "PUT sheet", formatSubmission("d0", 0, "b", "1"))
	assertFailure := func(status int, name, route, body, expectedLog string) *httptest.ResponseRecorder {
		t.Helper()
		s.logs.Reset()
		response := s.assertStatus(status, name, route, body)
		if strings.Contains(response.Body.String(), expectedLog) || strings.Contains(response.Body.String(), "goroutine") {
			t.Errorf("%s: the response has internals: %s", route, response.Body)
		}
		if logs := s.logs.String(); !strings.Contains(logs, expectedLog) || strings.Contains(logs, s.tokenByName[name]) {
			t.Errorf("%s: the log is %q, expected %q and no token", route, logs, expectedLog)
		}
		return response
	}
	s.collection.injectFault = func() error { return errors.New("cannot read " + detail) }
	if position := assertFailure(500, "ann", "GET sheet", "", detail).Header().Get(positionHeader); position != "1" {
		t.Errorf("the position is %q, expected 1", position)
	}
	assertFailure(500, "ann", "PUT sheet", formatSubmission("d0", 1, "c", "2"), detail)
	assertFailure(500, "u1", "GET document?id=d0", "", detail)
	assertFailure(200, "organiser", "POST review", `{"list": "disputes"}`, detail) // a dispute is shown without its text
	s.collection.injectFault = func() error { panic(detail) }
	assertFailure(500, "u1", "GET document?id=d0", "", detail)
	s.collection.injectFault = func() error { return fmt.Errorf("%w: %s", search.ErrEngine, detail) }
	assertFailure(503, "u1", "GET document?id=d0", "", detail)
	requireNoError(t, s.campaign.Close())
	assertFailure(503, "ann", "GET sheet", "", s.directory)
}

func TestCancelledRequestIsNotLogged(t *testing.T) {
	s := newTestServer(t)
	ctx, cancel := context.WithCancel(t.Context())
	s.collection.injectFault = func() error {
		cancel()
		return ctx.Err()
	}
	if response := s.send(s.newRequest("u1", "GET document?id=d0", "").WithContext(ctx)); response.Code == http.StatusOK || s.logs.Len() > 0 {
		t.Errorf("status %d, with the log %q", response.Code, &s.logs)
	}
}

func TestSearchPageWithoutCampaignRequiresItsToken(t *testing.T) {
	s := newTestServer(t)
	s.handler = newServer(Config{Collection: s.collection, Address: &url.URL{Host: "localhost"}, Token: s.tokenByName["u1"]}).buildHandler()
	s.assertStatus(401, "guesser", "GET search?q=honey", "")
	assertJSON(t, s.assertStatus(200, "u1", "GET search?q=wasps", ""), `{"query": "wasps", "results": []}`)
	s.assertStatus(404, "u1", "GET overview", "")
}
