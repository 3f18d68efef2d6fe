package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

func init() { benchmarks["judging"] = judging }

const judges = 50

// serve starts a server, and returns the link that it prints.
func serve(l *lab, flags ...string) (link string, stop func()) {
	server := exec.Command(l.xrel, append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...)...)
	out, err := server.StdoutPipe()
	must(cmp.Or(err, server.Start()))
	lines := bufio.NewScanner(out)
	for lines.Scan() && !strings.Contains(lines.Text(), "http://") {
	}
	return strings.TrimSpace(lines.Text()), func() {
		server.Process.Signal(os.Interrupt)
		server.Wait()
	}
}

// campaign is a study that is being served, with its people's links by name.
type campaign struct {
	links     map[string]string
	importing time.Duration
	stop      func()
}

// newCampaign imports so many judgments, and pools articles for the judges.
func newCampaign(l *lab, judgments int) (c campaign) {
	index, study, run := l.path("judging-index"), l.path("judging.db"), l.path("judging.run")
	topics := l.generate("topics.txt", func(w *bufio.Writer) {
		for topic := range 200 {
			fmt.Fprintf(w, "%d. history of the first %d years\n", topic, topic)
		}
	})
	if _, err := os.Stat(run); err != nil {
		output(l.xrel, "index", l.corpora()[0], "--index", index)
		output(l.xrel, "search", "--index", index, "--topics", topics, "--task", "document", "-k", "200", "--run", run)
	}
	stored := l.generate(fmt.Sprintf("judging-%d.csv", judgments), func(w *bufio.Writer) { writeJudgments(w, judgments/5, true, true) })
	for _, suffix := range []string{"", "-wal", "-shm"} {
		os.Remove(study + suffix)
	}
	start := time.Now()
	output(l.xrel, "import", "--db", study, stored, "--scale", "0-3")
	c.importing = time.Since(start)
	var names []string
	for i := range judges {
		names = append(names, fmt.Sprint("judge", i))
	}
	output(l.xrel, "pool", run, "--depth", "200", "--db", study, "--topics", topics, "--assessors", strings.Join(names, ","))
	organiser, stop := serve(l, "--db", study, "--index", index)
	base, _, _ := strings.Cut(organiser, "#")
	c.links, c.stop = map[string]string{}, stop
	for _, row := range regexp.MustCompile(`(?m)^(\w+),.*,(http.*)$`).FindAllStringSubmatch(output(l.xrel, "links", "--db", study, "--add-users", "user", "--url", base, "--format", "csv"), -1) {
		c.links[row[1]] = row[2]
	}
	return c
}

// judging times what a page waits for after a key: the save, and then the grades of the next
// document, whose text it has fetched ahead.
func judging(l *lab) {
	c := newCampaign(l, 1_000_000*l.size)
	defer c.stop()
	fmt.Printf("\nImporting %dM judgments took %.1f s.\n", l.size, c.importing.Seconds())
	c.timeLoads()
}

func (c campaign) timeLoads() {
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = 2 * judges

	fmt.Printf("\n| %d people | Grades a second | Median ms | 95th percentile | 99th |\n|---|--:|--:|--:|--:|\n", judges)
	for _, load := range []struct {
		name    string
		pause   time.Duration
		watched bool
	}{{"A grade a second each", time.Second, false}, {"The same, while the organiser's page works", time.Second, true}, {"No pause", 0, false}} {
		const duration = 10 * time.Second
		var group sync.WaitGroup
		waits, end := make([][]float64, judges), time.Now().Add(duration)
		if load.watched {
			group.Go(func() { exchange(c.links["organiser"], "GET", "overview", "") })
		}
		for i := range judges {
			group.Go(func() { waits[i] = judge(c.links[fmt.Sprint("judge", i)], load.pause, end) })
		}
		group.Wait()
		all := slices.Sorted(slices.Values(slices.Concat(waits...)))
		fmt.Printf("| %s | %.0f | %.1f | %.1f | %.1f |\n", load.name, float64(len(all))/duration.Seconds(), median(all), all[len(all)*95/100], all[len(all)*99/100])
	}
}

type sheet struct {
	Topic, Document struct{ ID string }
	Version         int
	Queue           struct{ Next int }
}

func exchange(link, method, path, body string) (s sheet) {
	base, secret, _ := strings.Cut(link, "#")
	request, err := http.NewRequest(method, base+"api/"+path, strings.NewReader(body))
	must(err)
	request.Header.Set("Authorization", "Bearer "+secret)
	response, err := http.DefaultClient.Do(request)
	must(err)
	defer response.Body.Close()
	if must(json.NewDecoder(response.Body).Decode(&s)); response.StatusCode != http.StatusOK {
		log.Fatalf("%s %s: %s", method, path, response.Status)
	}
	return s
}

// judge grades documents until the end, and returns the milliseconds that each took.
func judge(link string, pause time.Duration, end time.Time) (waits []float64) {
	for s := exchange(link, "GET", "sheet", ""); time.Now().Before(end); {
		ahead := exchange(link, "GET", fmt.Sprint("sheet?position=", s.Queue.Next), "")
		time.Sleep(rand.N(2*pause + 1))
		start := time.Now()
		s = exchange(link, "PUT", "sheet", fmt.Sprintf(`{"topic": %q, "document": %q, "version": %d, "request": "%d", "grades": {"": {"grade": "2"}}}`, s.Topic.ID, s.Document.ID, s.Version, start.UnixNano()))
		s = exchange(link, "GET", fmt.Sprint("sheet?position=", s.Queue.Next, "&has=", url.QueryEscape(ahead.Document.ID)), "")
		s.Document = ahead.Document
		waits = append(waits, time.Since(start).Seconds()*1000)
	}
	return waits
}
