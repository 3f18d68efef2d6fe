package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// testCampaign is a study in a directory of its own, with a server in a process of its own.
type testCampaign struct {
	*testing.T
	dir, address string
	server       *exec.Cmd
}

const hostileText = `<img src=x onerror="document.title='broken'">`

// newCampaign pools the given lines of a run, on documents d0 to d59.
func newCampaign(t *testing.T, runLines string, poolFlags ...string) *testCampaign {
	c := &testCampaign{T: t, dir: t.TempDir(), address: "127.0.0.1:0"}
	for i := range 60 {
		c.write(fmt.Sprintf("docs/d%d.xml", i), "<a><s><p>😀 Bees make <b>honey</b> from nectar.</p>\n<p>Cafe\u0301s sell it. Wasps do not.</p></s><s>"+html.EscapeString(hostileText)+"</s></a>")
	}
	c.write("topics.txt", "1. honey bees\n")
	c.write("a.run", runLines)
	stdoutOf(t, "index", c.path("docs"), "--index", c.path("idx"))
	stdoutOf(t, append([]string{"pool", c.path("a.run"), "--depth", "100", "--db", c.path("study.db"), "--topics", c.path("topics.txt")}, poolFlags...)...)
	c.start()
	t.Cleanup(c.kill)
	return c
}

func (c *testCampaign) must(err error) {
	if c.Helper(); err != nil {
		c.Fatal(err)
	}
}

func (c *testCampaign) path(name string) string { return filepath.Join(c.dir, name) }

func (c *testCampaign) write(name, text string) {
	c.must(os.MkdirAll(filepath.Dir(c.path(name)), 0o777))
	c.must(os.WriteFile(c.path(name), []byte(text), 0o666))
}

// start starts the server, on the port that it had before.
func (c *testCampaign) start() {
	c.server = exec.Command("xrel", "serve", "--db", c.path("study.db"), "--index", c.path("idx"), "--addr", c.address)
	c.server.Stderr = os.Stderr
	out, err := c.server.StdoutPipe()
	c.must(cmp.Or(err, c.server.Start()))
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if link, err := url.Parse(strings.TrimSpace(lines.Text())); err == nil && link.Host != "" {
			c.address = link.Host
			return
		}
	}
	c.Fatal("the server gave no link")
}

func (c *testCampaign) kill() {
	c.server.Process.Kill()
	c.server.Wait()
}

func (c *testCampaign) links(flags ...string) map[string]string {
	links := map[string]string{}
	for _, r := range tablesOf(c.T, append([]string{"links", "--db", c.path("study.db"), "--url", "http://" + c.address}, flags...)...)["links"] {
		links[r["name"].(string)], _ = r["link"].(string)
	}
	return links
}

// expectExport compares the export, with the given columns and its rows sorted.
func (c *testCampaign) expectExport(columns string, want ...string) {
	c.Helper()
	var got []string
	for _, r := range tablesOf(c.T, "export", "--db", c.path("study.db"))["judgments"] {
		var cells []string
		for column := range strings.FieldsSeq(columns) {
			if r[column] != nil {
				cells = append(cells, fmt.Sprint(r[column]))
			}
		}
		got = append(got, strings.Join(cells, " "))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		c.Errorf("the export has\n%s\nnot\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// call returns the status, which is 0 without a whole answer, and the answer.
func call(link, method, path, body string, headers ...string) (int, row) {
	base, secret, _ := strings.Cut(link, "#")
	request, _ := http.NewRequest(method, base+"api/"+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+secret)
	for pair := range slices.Chunk(headers, 2) {
		if request.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil
	}
	defer response.Body.Close()
	var answer row
	if json.NewDecoder(response.Body).Decode(&answer) != nil {
		return 0, nil
	}
	return response.StatusCode, answer
}

func save(document string, version int, request, grade string) string {
	return fmt.Sprintf(`{"topic": "1", "document": %q, "version": %d, "request": %q, "grades": {"": {"grade": %q, "comment": %[3]q}}}`, document, version, request, grade)
}

func documentRun(n int) (lines string) {
	for i := range n {
		lines += fmt.Sprintf("1 Q0 d%d %[1]d -%[1]d x\n", i)
	}
	return lines
}

func TestNoAcknowledgedGradeIsLostToAKill(t *testing.T) {
	const clients, kills, documents = 50, 20, 5
	var names []string
	for i := range clients {
		names = append(names, fmt.Sprint("a", i))
	}
	c := newCampaign(t, documentRun(1), "--assessors", "first")
	links := c.links("--add-users", strings.Join(names, ","))
	var stop atomic.Bool
	var acknowledged sync.Map
	var count atomic.Int64
	var group sync.WaitGroup
	for _, name := range names {
		group.Go(func() {
			for n := 0; !stop.Load(); {
				request := fmt.Sprint(name, "-", n)
				switch status, answer := call(links[name], "PUT", "sheet", save(fmt.Sprint("d", n%documents), n/documents, request, fmt.Sprint(n%4))); status {
				case http.StatusOK:
					acknowledged.Store(request, fmt.Sprint(name, " d", n%documents, " ", n%4))
					count.Add(1)
					n++
				case 0:
					time.Sleep(20 * time.Millisecond)
				default:
					t.Errorf("%s: status %d: %v", request, status, answer)
					return
				}
			}
		})
	}
	for range kills {
		for enough := count.Load() + 60; count.Load() < enough && !t.Failed(); {
			time.Sleep(time.Millisecond)
		}
		c.kill()
		c.start()
	}
	stop.Store(true)
	group.Wait()
	c.kill()
	stored := map[string]string{}
	for _, r := range tablesOf(t, "export", "--db", c.path("study.db"), "--log", "history")["history"] {
		stored[r["comment"].(string)] += fmt.Sprint(r["assessor"], " ", r["document"], " ", r["grade"])
	}
	for request, want := range acknowledged.Range {
		if stored[request.(string)] != want {
			t.Errorf("%s is stored as %q, not once as %q", request, stored[request.(string)], want)
		}
	}
	t.Logf("%d grades were acknowledged", count.Load())
}

func TestWhoMayDoWhat(t *testing.T) {
	c := newCampaign(t, documentRun(2), "--assessors", "ann,ben")
	links := c.links("--add-users", "u1,u2")
	_, sheet := call(links["ann"], "GET", "sheet", "")
	anns := sheet["document"].(map[string]any)["id"].(string)
	links["nobody"], links["guesser"] = "http://"+c.address+"/#", "http://"+c.address+"/#AAAAAAAAAAAAAAAAAAAAAAAAAA"
	for _, step := range []struct {
		want                    int
		who, method, path, body string
		headers                 []string
	}{
		{200, "ann", "PUT", "sheet", save(anns, 0, "one", "3"), nil},
		{200, "ann", "PUT", "sheet", save(anns, 0, "one", "3"), nil},
		{409, "ann", "PUT", "sheet", save(anns, 0, "other tab", "0"), nil},
		{400, "ann", "PUT", "sheet", save(anns, 1, "two", "7"), nil},
		{413, "ann", "PUT", "sheet", strings.Repeat(" ", 4<<20+1), nil},
		{403, "ben", "PUT", "sheet", save(anns, 0, "three", "0"), nil},
		{403, "ann", "GET", "overview", "", nil},
		{403, "ann", "GET", "workbook", "", nil},
		{403, "ann", "GET", "search?q=honey", "", nil},
		{403, "ann", "POST", "links", `{"name": "ben"}`, nil},
		{403, "u1", "POST", "adjudications", "{}", nil},
		{401, "nobody", "GET", "session", "", nil},
		{401, "guesser", "GET", "search?q=honey", "", nil},
		{403, "ann", "GET", "sheet", "", []string{"Host", "elsewhere.example"}},
		{403, "ann", "GET", "sheet", "", []string{"Sec-Fetch-Site", "cross-site"}},
		{403, "ann", "PUT", "sheet", save(anns, 1, "four", "0"), []string{"Origin", "http://elsewhere.example"}},
		{200, "u1", "GET", "search?q=honey&topic=1", "", nil},
		{403, "u2", "POST", "clicks", `{"search": 1, "rank": 1}`, nil},
		{200, "u1", "POST", "clicks", `{"search": 1, "rank": 1}`, nil},
		{200, "organiser", "POST", "links", `{"name": "ben", "revoke": true}`, nil},
		{401, "ben", "GET", "sheet", "", nil},
	} {
		if got, answer := call(links[step.who], step.method, step.path, step.body, step.headers...); got != step.want {
			t.Errorf("%s, %s %s %v: got %d (%v), want %d", step.who, step.method, step.path, step.headers, got, answer["error"], step.want)
		}
	}
	c.expectExport("assessor grade", "ann 3")
	if _, seen := call(links["u1"], "GET", "sheet?topic=1&document="+anns, ""); len(seen["grades"].(map[string]any)) > 0 {
		t.Errorf("a user sees the grades %v", seen["grades"])
	}
	_, answer := call(links["u1"], "GET", "inspect?term=honey&term=bees", "")
	if want := tablesOf(t, "inspect", "--index", c.path("idx"), "--term", "honey", "--term", "bees"); fmt.Sprint(answer["tables"]) != fmt.Sprint(want) {
		t.Errorf("the API gives %v, and the command %v", answer["tables"], want)
	}

	// A judged document whose text has changed is refused.
	c.write("docs/"+anns+".xml", "<a>Another text</a>")
	stdoutOf(t, "index", c.path("docs"), "--index", c.path("other"))
	for _, args := range [][]string{{"serve", "--index", c.path("other"), "--addr", "127.0.0.1:0"}, {"export", "--docs", c.path("other")}} {
		var stderr strings.Builder
		if run(t.Context(), append(args, "--db", c.path("study.db")), nil, io.Discard, &stderr); !strings.Contains(stderr.String(), "text has changed") {
			t.Errorf("%s says %q", args[0], &stderr)
		}
	}
}
