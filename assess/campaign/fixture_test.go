package campaign_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/topics"
)

// documentXML has 34 characters of text, of which the first paragraph has 16.
const documentXML = "<a><s><p>Bees make honey.</p><p>Wasps do not.</p></s><s>Cafés</s></a>"

const (
	rootPath       elements.Path = "/a[1]"
	sectionPath    elements.Path = "/a[1]/s[1]"
	paragraph1Path elements.Path = "/a[1]/s[1]/p[1]"
	paragraph2Path elements.Path = "/a[1]/s[1]/p[2]"
)

// elementRun retrieves the first section of d0 and its paragraphs.
const elementRun = "1 Q0 d0 1 3 x /a[1]/s[1]/p[2]\n1 Q0 d0 2 2 x /a[1]/s[1]\n1 Q0 d0 3 1 x /a[1]/s[1]/p[1]\n"

// formatDocumentRun returns a run that retrieves d0, d1 and so on for topic 1.
func formatDocumentRun(documentCount int) (text string) {
	for index := range documentCount {
		text += fmt.Sprintf("1 Q0 d%d %[1]d -%[1]d x\n", index)
	}
	return text
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertErrorIs(t *testing.T, err, expected error) {
	t.Helper()
	if !errors.Is(err, expected) {
		t.Errorf("the error is %v, expected %v", err, expected)
	}
}

func assertEqual[T any](t *testing.T, name string, actual, expected T) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("%s: got %+v, expected %+v", name, actual, expected)
	}
}

// buildCollection indexes the documents d0 to d9, which all have the given XML.
func buildCollection(t *testing.T, xml string) search.Collection {
	documentDirectory, indexDirectory := t.TempDir(), filepath.Join(t.TempDir(), "index")
	for number := range 10 {
		requireNoError(t, os.WriteFile(filepath.Join(documentDirectory, fmt.Sprintf("d%d.xml", number)), []byte(xml), 0o666))
	}
	_, err := index.Build(t.Context(), indexDirectory, docs.Collection{Paths: []string{documentDirectory}}, index.BuildOptions{Settings: index.DefaultSettings()})
	requireNoError(t, err)
	ix, err := index.Open(indexDirectory)
	requireNoError(t, err)
	t.Cleanup(func() { ix.Close() })
	return search.New(ix)
}

func parseRun(t *testing.T, text string) []*runs.Run {
	run, err := runs.Read(t.Context(), "-", runs.Options{Stdin: strings.NewReader(text)})
	requireNoError(t, err)
	return []*runs.Run{run}
}

func newTopicUpdate(title string) campaign.TopicUpdate {
	return campaign.TopicUpdate{Source: "topics.txt", Topics: []topics.Topic{{ID: "1", Text: map[topics.Field]string{topics.Title: title}}}}
}

// fixture is a campaign whose study is created by its first change.
type fixture struct {
	*campaign.Campaign
	t    *testing.T
	path string
}

func newFixture(t *testing.T) *fixture {
	path := filepath.Join(t.TempDir(), "study.db")
	c, err := campaign.Open(t.Context(), path, campaign.Options{Collection: buildCollection(t, documentXML), Create: true})
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, c.Close()) })
	return &fixture{c, t, path}
}

// addPool pools runText to depth 100, with a text for topic 1.
func (f *fixture) addPool(runText string, opts campaign.PoolOptions) *campaign.PoolResult {
	f.t.Helper()
	opts.Depth, opts.Topics = 100, newTopicUpdate("honey")
	result, err := f.AddPool(f.t.Context(), parseRun(f.t, runText), opts)
	requireNoError(f.t, err)
	return result
}

// submit replaces the assessor's answer for a document of topic 1.
func (f *fixture) submit(assessor, document string, answer campaign.Answer) *campaign.Assignment {
	f.t.Helper()
	current, err := f.GetAssignment(f.t.Context(), assessor, "1", document)
	requireNoError(f.t, err)
	stored, err := f.SubmitJudgments(f.t.Context(), assessor, campaign.Submission{Topic: "1", Document: document, Version: current.Version, Answer: answer, Finished: true})
	requireNoError(f.t, err)
	return stored
}

func newAnswer(path elements.Path, label string) campaign.Answer {
	return campaign.Answer{Grades: map[elements.Path]campaign.Grade{path: {Label: label}}}
}

// importCSV imports a long table.
func (f *fixture) importCSV(text string, opts campaign.ImportOptions) (*record.ImportResult, error) {
	path := filepath.Join(f.t.TempDir(), "judgments.csv")
	requireNoError(f.t, os.WriteFile(path, []byte(text), 0o666))
	return f.ImportFiles(f.t.Context(), []string{path}, load.Options{}, opts)
}

// assertJudgments compares all judgments, each as "assessor document path grade origin" without the empty fields.
func (f *fixture) assertJudgments(expected ...string) {
	f.t.Helper()
	set, err := f.ReadJudgments(f.t.Context())
	if len(expected) == 0 {
		assertErrorIs(f.t, err, campaign.ErrNoJudgments)
		return
	}
	requireNoError(f.t, err)
	var actual []string
	for _, j := range set.All() {
		fields := fmt.Sprintln(j.Assessor.Name, j.Item.Document, j.Item.Path, set.Label(j.Grade), j.Origin)
		actual = append(actual, strings.Join(strings.Fields(fields), " "))
	}
	assertEqual(f.t, "judgments", slices.Sorted(slices.Values(actual)), slices.Sorted(slices.Values(expected)))
}

// listProgress returns "name done/assigned" for each person who has a queue.
func (f *fixture) listProgress() (progress []string) {
	people, err := f.ListPeople(f.t.Context())
	requireNoError(f.t, err)
	for _, person := range people {
		if person.AssignedCount > 0 {
			progress = append(progress, fmt.Sprintf("%s %d/%d", person.Name, person.DoneCount, person.AssignedCount))
		}
	}
	return slices.Sorted(slices.Values(progress))
}

func (f *fixture) countChanges() int64 {
	count, err := f.CountChanges(f.t.Context())
	requireNoError(f.t, err)
	return count
}
