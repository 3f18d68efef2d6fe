package adapt_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess/adapt"
	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
)

// clickLog has one preference, of permits over fines.
const clickLog = "query,document,clicks\nparking,fines,0\nparking,permits,1\n"

// buildIndex indexes the documents fines and permits.
func buildIndex(ctx context.Context, directory string) (*index.Index, error) {
	if _, err := index.Build(ctx, directory, docs.Collection{Paths: []string{"testdata"}}, index.BuildOptions{Settings: index.DefaultSettings()}); err != nil {
		return nil, err
	}
	return index.Open(directory)
}

// For n equal preferences at the cost C, the SVM's minimum is at ±4nC/(1+4nC): here 0.4/1.4.
func Example() {
	ctx := context.Background()
	directory, err := os.MkdirTemp("", "index")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(directory)
	ix, err := buildIndex(ctx, directory)
	if err != nil {
		log.Fatal(err)
	}
	defer ix.Close()

	result, err := adapt.LearnWeights(ctx, search.New(ix), []string{"-"}, adapt.Options{Stdin: strings.NewReader(clickLog)})
	if err != nil {
		log.Fatal(err)
	}
	if err := result.Weights.Save(ctx, filepath.Join(directory, clicks.FileName)); err != nil {
		log.Fatal(err)
	}
	for _, weight := range result.Weights.All {
		fmt.Printf("%s on %s: %+.2f\n", weight.Term, weight.Document, weight.Weight)
	}
	// Output:
	// parking on fines: -0.29
	// parking on permits: +0.29
}

func openCollection(t *testing.T) search.Collection {
	ix, err := buildIndex(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ix.Close() })
	return search.New(ix)
}

func writeFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALogGivenTwiceCountsOnce(t *testing.T) {
	path := writeFile(t, "clicks.csv", clickLog)
	result, err := adapt.LearnWeights(t.Context(), openCollection(t), []string{path, filepath.Dir(path)}, adapt.Options{Cost: 1})
	if err != nil {
		t.Fatal(err)
	}
	if expected := []clicks.LogFile{{Name: path, SearchCount: 1}}; !slices.Equal(result.Logs, expected) {
		t.Errorf("logs = %v, expected %v", result.Logs, expected)
	}
	if actual := result.Weights.All[1].Weight; math.Abs(actual-0.8) > 1e-3 {
		t.Errorf("weight = %g, expected 4/5", actual)
	}
}

func TestOptionsAndEarlierLogsAreChecked(t *testing.T) {
	collection := openCollection(t)
	first, err := adapt.LearnWeights(t.Context(), collection, []string{writeFile(t, "first.csv", clickLog)}, adapt.Options{})
	if err != nil {
		t.Fatal(err)
	}
	otherLog := strings.ReplaceAll(clickLog, "parking", "garage")
	for i, c := range []struct {
		log      string
		options  adapt.Options
		expected error
	}{
		{otherLog, adapt.Options{Previous: first.Weights}, adapt.ErrMissingLogs},
		{otherLog, adapt.Options{Previous: first.Weights, Replace: true}, nil},
		{otherLog, adapt.Options{Previous: first.Weights, IsDryRun: true}, nil},
		{clickLog + "garage,fines,0\n", adapt.Options{Previous: first.Weights}, nil},
		{strings.ReplaceAll(clickLog, "1", "0"), adapt.Options{}, adapt.ErrNoPreferences},
		{clickLog, adapt.Options{Cost: math.NaN()}, adapt.ErrInvalidCost},
	} {
		if _, err := adapt.LearnWeights(t.Context(), collection, []string{writeFile(t, "log.csv", c.log)}, c.options); !errors.Is(err, c.expected) {
			t.Errorf("case %d: error = %v, expected %v", i, err, c.expected)
		}
	}
}

func TestResetRemovesAnInvalidFileOnlyOnRequest(t *testing.T) {
	path := writeFile(t, "weights.json", "not weights")
	if _, err := adapt.ResetWeights(t.Context(), path, false); !errors.Is(err, clicks.ErrInvalidWeights) {
		t.Errorf("error = %v, expected ErrInvalidWeights", err)
	}
	if _, err := os.Stat(path); err != nil {
		t.Errorf("the file was removed: %v", err)
	}
	if _, err := adapt.ResetWeights(t.Context(), path, true); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the file was kept: %v", err)
	}
}
