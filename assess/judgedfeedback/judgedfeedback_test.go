package judgedfeedback_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/judgedfeedback"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
)

const judgments = `topic,document,offset,length,grade
1,a,,,1
1,a,4,5,1
1,b,,,1
1,absent,,,1
2,absent,,,1
`

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCollectItems(t *testing.T) {
	indexDirectory, path := t.TempDir(), filepath.Join(t.TempDir(), "judgments.csv")
	source := docs.Collection{Paths: []string{"-"}, Record: "doc", Stdin: strings.NewReader(`<all><doc id="a">rye flour</doc><doc id="b">oat</doc></all>`)}
	_, err := index.Build(t.Context(), indexDirectory, source, index.BuildOptions{Settings: index.DefaultSettings()})
	assertNoError(t, err)
	ix, err := index.Open(indexDirectory)
	assertNoError(t, err)
	defer ix.Close()
	assertNoError(t, os.WriteFile(path, []byte(judgments), 0o666))
	set, err := load.JudgmentsContext(t.Context(), []string{path}, load.Options{})
	assertNoError(t, err)
	qrels, err := eval.NewQrels(t.Context(), set, nil)
	assertNoError(t, err)

	itemsByTopic, warnings, err := judgedfeedback.CollectItems(t.Context(), qrels, search.New(ix), []pipeline.Query{{TopicID: "1"}, {TopicID: "3"}})
	assertNoError(t, err)
	expected := []feedback.Item{{Document: "a"}, {Document: "a", Offset: 4, Length: 5, Weight: 1}, {Document: "b", Weight: 1}}
	if len(itemsByTopic) != 1 || !slices.Equal(itemsByTopic["1"], expected) {
		t.Errorf("items = %#v, expected %#v for topic 1", itemsByTopic, expected)
	}
	if !slices.ContainsFunc(warnings, func(w diag.Warning) bool { return w.Code == diag.Excluded }) {
		t.Errorf("warnings = %v, expected one for the missing document", warnings)
	}
	for topicID, expectedErr := range map[string]error{"2": judgedfeedback.ErrNoJudgedDocuments, "3": judgedfeedback.ErrNoJudgedTopics} {
		if _, _, err := judgedfeedback.CollectItems(t.Context(), qrels, search.New(ix), []pipeline.Query{{TopicID: topicID}}); !errors.Is(err, expectedErr) {
			t.Errorf("topic %s: error = %v, expected %v", topicID, err, expectedErr)
		}
	}
}
