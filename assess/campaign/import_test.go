package campaign_test

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/topics"
)

const csvHeader = "topic,document,path,assessor,grade,comment\n"

func TestConflictPolicies(t *testing.T) {
	for policy, expected := range map[campaign.ConflictPolicy][]string{
		campaign.RefuseConflicts: {"ann d0 3", "ann d1 0"},
		campaign.KeepStored:      {"ann d0 3", "ann d1 0", "ann d2 2"},
		campaign.OverwriteStored: {"ann d0 1", "ann d1 0", "ann d2 2"},
	} {
		f := newFixture(t)
		f.addPool(formatDocumentRun(2), campaign.PoolOptions{Assessors: []string{"ann"}})
		f.submit("ann", "d0", newAnswer("", "3"))
		f.submit("ann", "d1", newAnswer("", "0"))
		result, err := f.importCSV(csvHeader+"1,d0,,ann,1,\n1,d1,,ann,0,\n1,d2,,ann,2,\n", campaign.ImportOptions{OnConflict: policy})
		_, isConflict := errors.AsType[*campaign.ImportConflictError](err)
		if isConflict != (policy == campaign.RefuseConflicts) || result == nil {
			t.Fatalf("policy %d returned %v", policy, err)
		}
		assertEqual(t, "added, unchanged, unassigned, conflicts", []int{result.AddedCount, result.UnchangedCount, result.UnassignedCount, len(result.Conflicts)}, []int{1, 1, 1, 1})
		conflict := result.Conflicts[0]
		assertEqual(t, "conflict", []string{conflict.Item.Document, conflict.Stored, conflict.New, filepath.Base(conflict.Source)}, []string{"d0", "3", "1", "judgments.csv:2"})
		f.assertJudgments(expected...)
	}
}

func TestInvalidImportStoresNothing(t *testing.T) {
	f := newFixture(t)
	f.addPool(elementRun, campaign.PoolOptions{Assessors: []string{"ann"}})
	for row, expected := range map[string]error{
		"1,d1,/a[1]/s[9],ann,EA,\n": campaign.ErrInvalidJudgment,
		"1,missing,/a[1],ann,EA,\n": elements.ErrNotFound,
		"1,d1,/a[1],ANN,EA,\n":      campaign.ErrInvalidName,
	} {
		result, err := f.importCSV(csvHeader+"1,d0,/a[1],ben,EA,\n"+row, campaign.ImportOptions{})
		assertErrorIs(t, err, expected)
		assertEqual(t, "result", result, nil)
	}
	set, err := load.Judgments([]string{"-"}, load.Options{Stdin: strings.NewReader("1 0 d0 2\n1 0 d1 0\n")})
	requireNoError(t, err)
	_, err = f.Import(t.Context(), set, campaign.ImportOptions{})
	assertErrorIs(t, err, campaign.ErrImportedGrade)
	f.assertJudgments()
}

func TestDryRunChangesNothing(t *testing.T) {
	f := newFixture(t)
	const table = csvHeader + "1,d0,/a[1],ann,EA,\n1,d1,/a[1],ann,NR,\n"
	result, err := f.importCSV(table, campaign.ImportOptions{DryRun: true})
	requireNoError(t, err)
	assertEqual(t, "added", result.AddedCount, 2)
	_, err = os.Stat(f.path)
	assertErrorIs(t, err, fs.ErrNotExist)
	f.addPool(elementRun, campaign.PoolOptions{Assessors: []string{"ann"}})
	_, err = f.importCSV(table, campaign.ImportOptions{DryRun: true})
	requireNoError(t, err)
	f.assertJudgments()
}

// For every combination of grades on a section and its paragraphs, both ways of writing must
// store the same grades, inferences and completeness.
func TestImportAndSubmissionStoreTheSame(t *testing.T) {
	labels, paths := []string{"", "NR", "PA", "EA"}, []elements.Path{sectionPath, paragraph1Path, paragraph2Path}
	combinationCount := len(labels) * len(labels) * len(labels)
	// Each combination is a topic, which both assessors judge. Topic 0 would have no grade.
	opts := campaign.PoolOptions{Depth: 3, Assessors: []string{"browser", "file"}, SecondAssessorShare: 1}
	runText, table, answers := "", csvHeader, map[string]campaign.Answer{}
	for combination := 1; combination < combinationCount; combination++ {
		topic := fmt.Sprint(combination)
		opts.Topics.Topics = append(opts.Topics.Topics, topics.Topic{ID: topic})
		answers[topic] = campaign.Answer{Grades: map[elements.Path]campaign.Grade{}}
		for index, path := range paths {
			runText += fmt.Sprintf("%s Q0 d0 %d -%[2]d x %s\n", topic, index+1, path)
			if label := labels[combination>>(2*index)&3]; label != "" {
				answers[topic].Grades[path] = campaign.Grade{Label: label}
				table += fmt.Sprintf("%s,d0,%s,file,%s,\n", topic, path, label)
			}
		}
	}
	f := newFixture(t)
	_, err := f.AddPool(t.Context(), parseRun(t, runText), opts)
	requireNoError(t, err)
	_, err = f.importCSV(table, campaign.ImportOptions{})
	requireNoError(t, err)
	doneCount := 0
	for topic, answer := range answers {
		submitted, submitErr := f.SubmitJudgments(t.Context(), "browser", campaign.Submission{Topic: topic, Document: "d0", Answer: answer})
		imported, err := f.GetAssignment(t.Context(), "file", topic, "d0")
		requireNoError(t, cmp.Or(submitErr, err))
		assertEqual(t, "answer of topic "+topic, imported.Answer, submitted.Answer)
		assertEqual(t, "completeness of topic "+topic, imported.Done, submitted.Done)
		if submitted.Done {
			doneCount++
		}
	}
	if doneCount == 0 || doneCount == len(answers) {
		t.Errorf("%d of %d combinations are complete, expected some", doneCount, len(answers))
	}
}

func TestImportKeepsCommentsAndExtraColumns(t *testing.T) {
	f := newFixture(t)
	f.addPool(formatDocumentRun(1), campaign.PoolOptions{Assessors: []string{"ann"}})
	const table = "topic,document,assessor,grade,comment,batch,item_text\n1,d0,ann,2,why?,<A&B>,skipped\n"
	for range 2 {
		_, err := f.importCSV(table, campaign.ImportOptions{})
		requireNoError(t, err)
	}
	assertEqual(t, "change count", f.countChanges(), 1)
	assignment, err := f.GetAssignmentAt(t.Context(), "ann", 1)
	requireNoError(t, err)
	assertEqual(t, "grade", assignment.Grades[""], campaign.Grade{Label: "2", Comment: "why?"})
	f.submit("ann", "d0", newAnswer("", "3"))

	set, err := load.Judgments([]string{f.path}, load.Options{Read: formats.Options{KeepExtras: true}})
	requireNoError(t, err)
	assertEqual(t, "extra columns", set.ExtraNames(), []string{"batch"})
	assertEqual(t, "batch", set.Extra(0, 0), "<A&B>")
	result, _ := f.importCSV("topic,document,assessor,grade,batch\n1,d0,ann,3,C\n", campaign.ImportOptions{})
	assertEqual(t, "new value", result.Conflicts[0].New, `batch "C"`)
}

func TestTextOfJudgedTopicConflicts(t *testing.T) {
	f := newFixture(t)
	f.addPool(formatDocumentRun(1), campaign.PoolOptions{Assessors: []string{"ann"}})
	importTitle := func(title string, policy campaign.ConflictPolicy) (*record.ImportResult, error) {
		return f.ImportFiles(t.Context(), nil, load.Options{}, campaign.ImportOptions{Topics: newTopicUpdate(title), OnConflict: policy})
	}
	_, err := importTitle("bees", campaign.RefuseConflicts)
	requireNoError(t, err)
	f.submit("ann", "d0", newAnswer("", "1"))
	result, err := importTitle("wasps", campaign.RefuseConflicts)
	if _, ok := errors.AsType[*campaign.TopicConflictError](err); !ok {
		t.Fatalf("the error is %v, expected a TopicConflictError", err)
	}
	assertEqual(t, "conflicts", result.Conflicts, []record.Conflict{{Topic: "1", Stored: "title: bees", New: "title: wasps", Source: "topics.txt"}})
	_, keepErr := importTitle("ants", campaign.KeepStored)
	_, overwriteErr := importTitle("hives", campaign.OverwriteStored)
	versions, err := f.ReadTopicHistory(t.Context())
	requireNoError(t, cmp.Or(keepErr, overwriteErr, err))
	var titles []string
	for _, version := range versions {
		titles = append(titles, version.Title)
	}
	assertEqual(t, "titles", titles, []string{"honey", "bees", "hives"})
}
