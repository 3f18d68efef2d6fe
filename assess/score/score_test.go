package score_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/score"
)

type (
	gradeMap = map[string]map[string]int
	scoreMap = map[string]map[string]float64
)

func TestMapsEqualsFiles(t *testing.T) {
	qrelsPath, runPath := filepath.Join(t.TempDir(), "a.qrels"), filepath.Join(t.TempDir(), "a.run")
	rapid.Check(t, func(rt *rapid.T) {
		grades, scores := gradeMap{}, scoreMap{}
		var qrelsText, runText []byte
		lowestGrade := rapid.IntRange(0, 1).Draw(rt, "lowestGrade")
		for _, topic := range []string{"1", "2", "10"} {
			grades[topic], scores[topic] = map[string]int{}, map[string]float64{}
			for _, document := range []string{"a", "b", "c", "d"} {
				grades[topic][document] = rapid.IntRange(lowestGrade, 3).Draw(rt, "grade")
				scores[topic][document] = float64(rapid.IntRange(0, 3).Draw(rt, "score"))
				qrelsText = fmt.Appendln(qrelsText, topic, 0, document, grades[topic][document])
				runText = fmt.Appendln(runText, topic, "Q0", document, 0, scores[topic][document], "run")
			}
		}
		if err := errors.Join(os.WriteFile(qrelsPath, qrelsText, 0o600), os.WriteFile(runPath, runText, 0o600)); err != nil {
			rt.Fatal(err)
		}
		fromMaps, mapsErr := score.Maps(t.Context(), grades, scores)
		fromFiles, filesErr := score.Files(t.Context(), qrelsPath, runPath)
		if err := errors.Join(mapsErr, filesErr); err != nil {
			rt.Fatal(err)
		}
		if len(fromMaps.Means) != 5 || !reflect.DeepEqual(fromMaps.Topics, fromFiles.Topics) {
			rt.Fatalf("Maps returns %v, and Files %v", fromMaps.Topics, fromFiles.Topics)
		}
	})
}

func TestMapsRejectsInvalidInput(t *testing.T) {
	grades, scores := gradeMap{"1": {"a": 1}}, scoreMap{"1": {"a": 1}}
	for _, test := range []struct {
		grades   gradeMap
		scores   scoreMap
		expected string
	}{
		{nil, scores, "no judgments"},
		{grades, nil, "run has no results"},
		{grades, scoreMap{"1": {}}, "run has no results"},
		{grades, scoreMap{"1": {"a": math.NaN()}}, `topic "1", document "a": the score is NaN`},
		{grades, scoreMap{"1": {"": 1}}, "an id is empty"},
		{grades, scoreMap{"2": {"a": 1}}, "run has none of the judged topics"},
	} {
		if _, err := score.Maps(t.Context(), test.grades, test.scores); err == nil || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("%v, %v: error %v, expected %q", test.grades, test.scores, err, test.expected)
		}
	}
	if _, err := score.Maps(t.Context(), grades, scores, "AP", "absent"); !errors.Is(err, eval.ErrUnknownMeasure) {
		t.Errorf("error %v, expected ErrUnknownMeasure", err)
	}
}
