package feedback_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/opensearch"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/testenv"
)

// A cluster's scores have single precision, so the test compares each unit's score and not its rank.
func TestClusterEqualsEmbeddedEngine(t *testing.T) {
	url, name := testenv.Engine(t)
	random := rand.New(rand.NewPCG(1, 23))
	c := generateCorpus(random, 60, 0)
	cluster := must(opensearch.Connect(must(opensearch.FromEnvironment(url))(t)))(t)
	t.Cleanup(func() { cluster.Close() })
	must(cluster.Load(t.Context(), getSource(c.markup.String()), opensearch.LoadOptions{Name: name, Shards: 3, BuildOptions: getBuildOptions()}))(t)
	remote, embedded := must(cluster.Open(t.Context(), name))(t), openCollection(t, c.markup.String())
	resultCount := 0
	for round := range 30 {
		opts, firstPass := must(feedback.ParseOptions(c.drawSpec()))(t), drawFirstPass(t, random, opensearch.Models())
		query := must(search.ParseQuery(c.drawQuery(), embedded.Analyzer()))(t)
		judgedItems, _ := drawJudgedItems(c)
		computeScores := func(collection search.Collection) map[elements.Item]float64 {
			expander, items := must(feedback.NewExpander(t.Context(), collection, opts, firstPass))(t), judgedItems
			if round%3 > 0 {
				items = must(expander.RetrieveItems(t.Context(), query))(t)
			}
			expanded, _, err := expander.ExpandQuery(t.Context(), query, items)
			fullRanking := must(firstPass, err)(t)
			if fullRanking.K = len(c.units); firstPass.Task != search.WholeDocuments {
				fullRanking.Task = search.Thorough
			}
			scores := map[elements.Item]float64{}
			for _, result := range must(collection.SearchQuery(t.Context(), expanded, fullRanking))(t) {
				scores[result.Item] = result.Score
			}
			return scores
		}
		actual, expected := computeScores(remote), computeScores(embedded)
		if len(actual) != len(expected) {
			t.Fatalf("%s with %s on %q: %d results, expected %d", opts, firstPass.Model, query.Text, len(actual), len(expected))
		}
		for item, score := range expected {
			if math.Abs(actual[item]-score) > 1e-5*(1+math.Abs(score)) {
				t.Fatalf("%s with %s on %q: %s scores %v, expected %v", opts, firstPass.Model, query.Text, item, actual[item], score)
			}
		}
		resultCount += len(expected)
	}
	if resultCount < 500 {
		t.Errorf("only %d results were checked", resultCount)
	}
}
