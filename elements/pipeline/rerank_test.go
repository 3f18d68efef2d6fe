package pipeline_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/facets"
	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
)

func writeModel(t *testing.T, model *learn.Model) string {
	var content strings.Builder
	if err := model.Write(&content); err != nil {
		t.Fatal(err)
	}
	return writeFile(t, "longest.json", content.String())
}

// writeLengthModel stores a model whose score is a result's length, with the sample of opts.
func writeLengthModel(t *testing.T, opts pipeline.Options) string {
	opts.FeatureFile = writeFile(t, "features.toml", `features = ["length"]`)
	extractor := must(pipeline.NewFeatureExtractor(t.Context(), openCollection(t, markup), opts))(t)
	return writeModel(t, &learn.Model{Width: 1, Schema: extractor.Schema(), Weights: []float64{1}})
}

func TestRerankerUsesTheSampleOfItsModel(t *testing.T) {
	model := writeLengthModel(t, pipeline.Options{SampleSize: 3, Task: search.WholeDocuments, Model: must(search.ParseModel("jm"))(t)})

	// The longest document is last in the first pass, so a sample of 3 lacks it.
	result := runSearch(t, pipeline.Options{RerankModel: model, K: 4}, "rye")
	assertResults(t, result.Answers[0], "a b c", 4, 4, 4)
	assertWarnings(t, result.Warnings, pipeline.WarnSmallSample)
	if r := result.Ranking; r.Task != search.WholeDocuments || r.Model.String() != "jm" || r.GetRunName() != "longest" {
		t.Errorf("ranking = %+v, expected the model's task, first pass and name", r)
	}

	result = runSearch(t, pipeline.Options{RerankModel: model, SampleSize: 4, Task: search.Focused}, "rye")
	assertResults(t, result.Answers[0], "d a b c", 8, 4, 4, 4)
	assertWarnings(t, result.Warnings, diag.Method)

	// The filter and the rewriters act before the sample is cut.
	recent := []facets.Condition{{Field: "@year", Operator: ">", Value: "2001"}}
	assertResults(t, runSearch(t, pipeline.Options{RerankModel: model, Conditions: recent}, "rye").Answers[0], "d b c")
	rewriters := []pipeline.Rewriter{appendClause(search.NewClause(1, "oat"))}
	assertResults(t, runSearch(t, pipeline.Options{RerankModel: model, Rewriters: rewriters}, "wheat").Answers[0], "d b")
}

func TestModelWithoutDefinitionNeedsAFeatureFile(t *testing.T) {
	opts := pipeline.Options{RerankModel: writeModel(t, &learn.Model{Width: 1, Weights: []float64{1}})}
	if _, err := pipeline.New(t.Context(), openCollection(t, markup), opts); !errors.Is(err, pipeline.ErrNoFeatureDefinition) {
		t.Errorf("error = %v, expected ErrNoFeatureDefinition", err)
	}
	opts.FeatureFile = writeFile(t, "features.toml", `features = ["length"]`)
	assertResults(t, runSearch(t, opts, "rye").Answers[0], "d a b c")
}

func TestOptionsOverrideTheFeatureFile(t *testing.T) {
	const rule = "cost(above=5)"
	collection := openCollection(t, markup)
	file := writeFile(t, "features.toml", "features = ['length']\n[sample]\nsize = 7\nmodel = 'pl2'\nfields = ['body']\ndocument-weight = 0.5\naggressiveness = 2\nselective = '"+rule+"'\n")
	for _, test := range []struct {
		opts     pipeline.Options
		expected features.Sampling
	}{
		{pipeline.Options{}, features.Sampling{Size: 7, Model: "pl2", Fields: []string{"body"}, DocumentWeight: 0.5, Aggressiveness: 2, Selective: rule}},
		{
			pipeline.Options{SampleSize: 9, Model: must(search.ParseModel("bm25"))(t), Fields: []string{}, Aggressiveness: 1, NoDocumentWeight: true, NoSelective: true, Task: search.WholeDocuments},
			features.Sampling{Size: 9, Model: "bm25", Fields: []string{}, Aggressiveness: 1, Documents: true},
		},
	} {
		test.opts.FeatureFile = file
		if actual := must(pipeline.NewFeatureExtractor(t.Context(), collection, test.opts))(t).Sample; !reflect.DeepEqual(actual, test.expected) {
			t.Errorf("sample = %+v, expected %+v", actual, test.expected)
		}
	}
}
