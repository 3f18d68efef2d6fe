package engine_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/engine"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/diag"
)

func newSource() docs.Collection {
	return docs.Collection{Paths: []string{"-"}, Record: "doc", Stdin: strings.NewReader(
		`<all><doc id="a"><p>The bees</p></doc><doc id="b"><p>Lime trees</p></doc></all>`)}
}

func Example() {
	ctx := context.Background()
	directory, err := os.MkdirTemp("", "index")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(directory)
	location := engine.Location{Index: directory} // with ClusterURLs, an index on OpenSearch
	built, err := engine.BuildIndex(ctx, location, newSource(), engine.BuildOptions{})
	if err != nil {
		log.Fatal(err)
	}
	collection, closer, err := engine.Open(ctx, location)
	if err != nil {
		log.Fatal(err)
	}
	defer closer.Close()
	results, err := collection.Search(ctx, search.Request{Query: "tree"})
	fmt.Println(built.Summary.Documents, built.Summary.Tokens, results[0].Document, err)
	// Output: 2 3 b <nil>
}

func buildIndex(t *testing.T, source docs.Collection, opts engine.BuildOptions) (directory string, settings index.Settings) {
	t.Helper()
	directory = t.TempDir()
	if _, err := engine.BuildIndex(t.Context(), engine.Location{Index: directory}, source, opts); err != nil {
		t.Fatal(err)
	}
	ix, err := index.Open(directory)
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	return directory, ix.Settings
}

func TestSettingsComeFromTheOptionsAndThenTheSourceIndex(t *testing.T) {
	fields := []index.Field{{Name: "lead", Tags: []string{"p"}}}
	directory, german := buildIndex(t, newSource(), engine.BuildOptions{Analysis: text.AnalysisOptions{Stemmer: "German"}, MinWords: new(0), Fields: fields, Layout: docs.Layout{Skip: []string{"note"}}})
	if german.Analysis.Stemmer != "german" || len(german.Analysis.Stopwords) != 0 || german.MinWords != 0 {
		t.Errorf("settings = %+v, expected the German stemmer, no stop words and MinWords 0", german)
	}
	if !slices.Contains(german.Layout.Skip, "note") || !slices.Contains(german.Layout.Skip, "DOCNO") {
		t.Errorf("skipped tags = %v, expected note and the defaults", german.Layout.Skip)
	}
	source := docs.Collection{Paths: []string{directory}}
	if _, copied := buildIndex(t, source, engine.BuildOptions{}); !reflect.DeepEqual(copied, german) {
		t.Errorf("the copy's settings = %+v, expected %+v", copied, german)
	}
	_, changed := buildIndex(t, source, engine.BuildOptions{Analysis: text.AnalysisOptions{Stopwords: "english"}, MinWords: new(4)})
	if changed.Analysis.Stemmer != "german" || !slices.Contains(changed.Analysis.Stopwords, "the") || changed.MinWords != 4 || !reflect.DeepEqual(changed.Fields, fields) {
		t.Errorf("settings = %+v, expected only the stop words and MinWords to change", changed)
	}
}

func TestOpenDocumentsReadsFilesAndIndexes(t *testing.T) {
	directory, _ := buildIndex(t, newSource(), engine.BuildOptions{})
	for _, source := range []docs.Collection{newSource(), {Paths: []string{directory}}} {
		documents, closer, err := engine.OpenDocuments(t.Context(), engine.DocumentSource{Collection: source}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if doc, err := documents.Document(t.Context(), "b"); err != nil || doc.Text != "Lime trees" {
			t.Errorf("%v: document = %+v, error = %v", source.Paths, doc, err)
		}
		closer.Close()
	}
	if documents, _, err := engine.OpenDocuments(t.Context(), engine.DocumentSource{}, nil); documents != nil || err != nil {
		t.Errorf("without paths: documents = %v, error = %v", documents, err)
	}
}

// Each location is rejected before any request is sent.
func TestOpenRejectsInvalidLocations(t *testing.T) {
	for expected, location := range map[diag.Code]engine.Location{
		engine.ErrNoIndexDirectory:  {},
		engine.ErrNoIndexName:       {ClusterURLs: "no URL"},
		engine.ErrInvalidConnection: {Index: "web", ClusterURLs: "no URL"},
		index.ErrNoIndex:            {Index: t.TempDir()},
	} {
		if _, _, err := engine.Open(t.Context(), location); !errors.Is(err, expected) {
			t.Errorf("%+v: error = %v, expected %s", location, err, expected)
		}
	}
}
