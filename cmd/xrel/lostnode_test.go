package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// pair is a cluster of two nodes that a test may kill.
type pair struct {
	*testing.T
	dir, engine string
}

func (p *pair) script(verb string, args ...string) string {
	p.Helper()
	out, err := exec.Command(filepath.Join("..", "..", ".ci", "opensearch"), append([]string{verb, p.dir}, args...)...).CombinedOutput()
	if err != nil {
		p.Fatalf("%v: %s", err, out)
	}
	return strings.TrimSpace(string(out))
}

func (p *pair) get(path string, into any) {
	first, _, _ := strings.Cut(p.engine, ",")
	response, err := http.Get(first + path)
	if err != nil {
		p.Fatal(err)
	}
	defer response.Body.Close()
	json.NewDecoder(response.Body).Decode(into)
}

// start starts the nodes that are down, and waits until every shard has its copies.
func (p *pair) start() {
	p.engine = p.script("start", "2")
	var health struct{ Status string }
	if p.get("/_cluster/health?wait_for_status=green&timeout=60s", &health); health.Status != "green" {
		p.Fatalf("the cluster is %s", health.Status)
	}
}

// work counts the records written to the indexes of a name, and the queries on them.
func (p *pair) work(name string) (writes, queries int) {
	var stats struct {
		All struct {
			Total struct{ Indexing, Search map[string]any }
		} `json:"_all"`
	}
	p.get("/"+name+"@*/_stats/indexing,search", &stats)
	written, _ := stats.All.Total.Indexing["index_total"].(float64)
	asked, _ := stats.All.Total.Search["query_total"].(float64)
	return int(written), int(asked)
}

func (p *pair) await(what string, happened func() bool) {
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("%s did not begin", what)
		}
	}
}

// How long an xrel waits for the cluster.
const hasty, patient = "1s", "30s"

// background is an xrel that is running.
type background struct {
	*exec.Cmd
	stdin  io.WriteCloser
	stderr bytes.Buffer
}

func (p *pair) launch(patience string, args ...string) *background {
	b := &background{Cmd: exec.CommandContext(p.Context(), "xrel", append(args, "--engine", p.engine)...)}
	b.Env, b.Stderr = append(os.Environ(), "XREL_ENGINE_PATIENCE="+patience), &b.stderr
	if patience == hasty { // a write waits for ever for a manager
		b.Env = append(b.Env, "XREL_ENGINE_TIMEOUT=12s")
	}
	b.stdin, _ = b.StdinPipe()
	if err := b.Start(); err != nil {
		p.Fatal(err)
	}
	return b
}

// load returns when the cluster has some of the documents. The last stay back until the
// function returned is called.
func (p *pair) load(name, replicas, patience, documents string) (finish func() *background) {
	b, cut := p.launch(patience, "index", "-", "--index", name, "--replicas", replicas), len(documents)*7/8
	io.WriteString(b.stdin, documents[:cut])
	p.await("loading", func() bool { writes, _ := p.work(name); return writes > 100 })
	return func() *background {
		io.WriteString(b.stdin, documents[cut:])
		b.stdin.Close()
		return b
	}
}

func (p *pair) expectSuccess(b *background) {
	if p.Helper(); b.Wait() != nil {
		p.Fatalf("%v: %s", b.Args, &b.stderr)
	}
}

func (p *pair) expectFailure(b *background) {
	if p.Helper(); b.Wait() == nil || !strings.Contains(b.stderr.String(), "the engine failed: ") {
		p.Fatalf("%v should fail, and says: %s", b.Args, &b.stderr)
	}
	p.Log(&b.stderr)
}

// ranking returns a run without its scores, whose last digits differ between engines.
func (p *pair) ranking(path string) (lines string) {
	data, err := os.ReadFile(path)
	if err != nil {
		p.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		lines += strings.Join(strings.Fields(line)[:4], " ") + "\n"
	}
	return lines
}

func TestLostNodes(t *testing.T) {
	if os.Getenv("XREL_OPENSEARCH") == "" {
		t.Skip("XREL_OPENSEARCH is not set")
	}
	t.Setenv("OPENSEARCH_JAVA_OPTS", "-XX:TieredStopAtLevel=1") // which starts sooner
	// The nodes may run as another user, whom the test's own folder would keep out.
	dir, err := os.MkdirTemp("", "xrel-nodes")
	if err != nil || os.Chmod(dir, 0o755) != nil {
		t.Fatal(err)
	}
	p, c := &pair{T: t, dir: dir}, &testCampaign{T: t, dir: t.TempDir()}
	t.Cleanup(func() {
		p.script("stop")
		os.RemoveAll(dir)
	})
	var documents, topics strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	for doc := range 4000 {
		fmt.Fprintf(&documents, "<DOC><DOCNO>d%d</DOCNO>", doc)
		for range 20 + random.IntN(40) {
			fmt.Fprint(&documents, " w", random.IntN(600))
		}
		// Loading starts after 4 MiB, which spaces reach with little work for the nodes.
		fmt.Fprintf(&documents, "%2000s</DOC>\n", "")
	}
	for topic := range 600 {
		fmt.Fprintf(&topics, "%d w%[1]d\n", topic)
	}
	c.write("docs.trec", documents.String())
	c.write("topics.txt", topics.String())
	searchFor := func(name string) []string {
		os.Remove(c.path(name + ".run"))
		return []string{"search", "--index", name, "--topics", c.path("topics.txt"), "-k", "20", "--run", c.path(name + ".run")}
	}
	stdoutOf(t, "index", c.path("docs.trec"), "--index", c.path("idx"))
	stdoutOf(t, append(searchFor("local"), "--index", c.path("idx"))...)
	expectWholeRun := func(b *background, name string) {
		if p.expectSuccess(b); p.ranking(c.path(name+".run")) != p.ranking(c.path("local.run")) {
			t.Fatalf("the run on %s is not that of the embedded index", name)
		}
	}
	startRun := func(name, patience string) *background {
		_, before := p.work(name)
		b := p.launch(patience, searchFor(name)...)
		p.await("the run", func() bool { _, queries := p.work(name); return queries > before+20 })
		return b
	}
	killDuringRun := func(node, name string) {
		p.script("kill", node)
		if _, err := os.Stat(c.path(name + ".run")); err == nil {
			t.Fatal("the run ended before the node did")
		}
	}

	t.Log("A data node dies during loading, with replicas and without.")
	p.start()
	safe, bare := p.load("safe", "1", patient, documents.String()), p.load("bare", "0", hasty, documents.String())
	p.script("kill", "2")
	p.expectSuccess(safe())
	p.expectFailure(bare())
	expectWholeRun(p.launch(patient, searchFor("safe")...), "safe")
	if b := p.launch(hasty, searchFor("bare")...); b.Wait() == nil || !strings.Contains(b.stderr.String(), "no index called bare is live") {
		t.Fatalf("a load that failed gives: %s", &b.stderr)
	}

	t.Log("It dies during a run.")
	p.start()
	p.expectSuccess(p.load("bare", "0", patient, documents.String())())
	bareRun, safeRun := startRun("bare", hasty), startRun("safe", patient)
	killDuringRun("2", "safe")
	expectWholeRun(safeRun, "safe")
	if p.expectFailure(bareRun); !os.IsNotExist(os.Remove(c.path("bare.run"))) {
		t.Fatal("a run that failed left a file")
	}

	t.Log("The only manager dies during loading and a run. The edition that was live stays so.")
	p.start()
	writes, _ := p.work("safe")
	safe = p.load("safe", "1", hasty, documents.String())
	p.await("loading", func() bool { now, _ := p.work("safe"); return now > writes+100 })
	safeRun = startRun("safe", patient)
	killDuringRun("1", "safe")
	loading := safe()
	expectWholeRun(safeRun, "safe")
	p.expectFailure(loading)
	expectWholeRun(p.launch(patient, searchFor("safe")...), "safe")
}
