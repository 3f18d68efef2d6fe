package main

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// filesIn returns the content of each file below a folder.
func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	succeeds(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, readErr := os.ReadFile(filepath.Join(dir, name))
			files[name], err = string(content), readErr
		}
		return err
	}))
	return files
}

func TestAStudyGivesTheSameBytesEveryTime(t *testing.T) {
	dir := t.TempDir()
	stdoutOf(t, "demo", filepath.Join(dir, "study"))
	t.Chdir(filepath.Join(dir, "study"))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	stdoutOf(t, "report", "study.toml", "-o", "../again/")
	first, again := filesIn(t, "study-report"), filesIn(t, "../again")
	if len(first) < 100 || len(first) != len(again) {
		t.Fatalf("there are %d files and then %d", len(first), len(again))
	}
	for name := range first {
		if first[name] != again[name] {
			t.Errorf("%s differs", name)
		}
	}
}

// writeCrowd writes random grades of ten items a topic, each by up to three people.
func writeCrowd(t *testing.T, people []string, topics int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	w.Write([]string{"topic", "document", "assessor", "grade"})
	for item := range 10 * topics {
		for _, who := range random.Perm(len(people))[:3] {
			w.Write([]string{strconv.Itoa(item / 10), strconv.Itoa(item), people[who], strconv.Itoa((item + random.IntN(3)/2) % 3)})
		}
	}
	w.Flush()
	path := filepath.Join(t.TempDir(), "crowd.csv")
	succeeds(t, os.WriteFile(path, text.Bytes(), 0o666))
	return path
}

// textsOf returns the text nodes of XML or HTML, and fails at a script or a formula.
func textsOf(t *testing.T, name, markup string) (texts []string) {
	for decoder := xml.NewDecoder(strings.NewReader(markup)); ; {
		decoder.Strict = filepath.Ext(name) != ".html"
		switch token, err := decoder.RawToken(); token := token.(type) {
		case nil:
			if err != io.EOF {
				t.Fatalf("%s: %v", name, err)
			}
			return texts
		case xml.CharData:
			texts = append(texts, string(token))
		case xml.StartElement:
			if token.Name.Local == "script" || token.Name.Local == "f" && strings.Contains(name, "worksheets") {
				t.Errorf("%s has the element %s", name, token.Name.Local)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	names := []string{"<script>", "=cmd|x", "a_b%"}
	dir := t.TempDir()
	stdoutOf(t, "report", writeCrowd(t, names, 3), "--title", "</title><script>", "-o", dir)
	files := filesIn(t, dir)
	book, err := zip.OpenReader(filepath.Join(dir, "report.xlsx"))
	succeeds(t, err)
	defer book.Close()
	var inBook []string
	for _, part := range book.File {
		content, err := fs.ReadFile(book, part.Name)
		succeeds(t, err)
		inBook = append(inBook, textsOf(t, part.Name, string(content))...)
	}
	for i, name := range names {
		for file, texts := range map[string][]string{
			"the workbook": inBook, "the page": textsOf(t, "report.html", files["report.html"]), "a figure": textsOf(t, "svg", files["figures/agree_pairs.svg"]),
		} {
			if !slices.Contains(texts, name) {
				t.Errorf("%s lacks %s", file, name)
			}
		}
		for file, spellings := range map[string][]string{
			"report.md":                  {"&lt;script&gt;", `=cmd\|x`, "a_b%"},
			"report.tex":                 {`\textless{}script\textgreater{}`, `=cmd\textbar{}x`, `a\_b\%`},
			"tables/agree_assessors.csv": {"\n<script>,", "\n'=cmd|x,", "\na_b%,"},
		} {
			if !strings.Contains(files[file], spellings[i]) {
				t.Errorf("%s lacks %s", file, spellings[i])
			}
		}
	}
	if !slices.ContainsFunc(book.File, func(part *zip.File) bool { return part.Name == "xl/charts/chart1.xml" }) {
		t.Error("the workbook has no chart")
	}
}

func TestALargeStudyStaysShort(t *testing.T) {
	var people []string
	for i := range 445 {
		people = append(people, fmt.Sprint("worker", i))
	}
	page := stdoutOf(t, "report", writeCrowd(t, people, 500), "--format", "markdown")
	if lines := strings.Count(page, "\n"); lines > 250 || !strings.Contains(page, "by 445 assessors on 500 topics") {
		t.Errorf("the report has %d lines:\n%s", lines, page)
	}
}

func succeeds(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}
