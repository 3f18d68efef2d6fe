package input

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func splitPaths(list string) []string { return strings.Fields(filepath.FromSlash(list)) }

func TestListFilesHiddenAndLinked(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range splitPaths(`d/a.xml d/.NET.xml d/.env d/.cache/a.xml d/v2/b.xml outside/c.xml sibling.xml
		d/.DS_Store d/._a.xml d/.git/HEAD d/~$a.xlsx d/.~lock.a.csv# d/.xrel.manifest.json d/_SUCCESS d/.part-0.parquet.crc`) {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	links := map[string]string{"d/latest": "v2", "d/more": "../outside", "d/up": "..", "d/v2/loop": "..", "outside/self": "."}
	for link, target := range links {
		if err := os.Symlink(filepath.FromSlash(target), filepath.FromSlash(link)); err != nil {
			t.Fatal(err)
		}
	}
	actual, err := ListFiles("d", func(name string) bool { return Ext(name) == ".xml" })
	expected := Listing{
		Files: splitPaths("d/.NET.xml d/a.xml d/more/c.xml d/v2/b.xml"), IsDirectory: true,
		Hidden: splitPaths("d/.cache d/.env"), RepeatedLinks: splitPaths("d/latest d/up d/v2/loop d/more/self"),
	}
	if diff := cmp.Diff(expected, actual); diff != "" || err != nil {
		t.Errorf("error %v\n%s", err, diff)
	}
}

func TestFindDataset(t *testing.T) {
	for path, expected := range map[string]string{
		"ann/part-00000-1f.c000.snappy.parquet": "ann",
		"ann.parquet/part.0.parquet":            "ann",
		"ann/topic=1/data_0.parquet":            "ann",
		"ann/topic=1/0.parquet":                 "ann",
		"ann/00000000.parquet":                  "ann",
		"data/test-00001-of-00002.parquet":      "test",
		"model-4.1/part-0.parquet":              "model-4.1",
		"judges/1.parquet":                      "1",
		"judges/0001.parquet":                   "0001",
		"judges/participant1.parquet":           "participant1",
		"lr=0.1/run.parquet":                    "run",
		"ann/part-0.csv":                        "part-0",
	} {
		if datasetPath, _ := FindDataset(filepath.FromSlash(path)); Stem(datasetPath) != expected {
			t.Errorf("FindDataset(%q) = %q, expected the stem %q", path, datasetPath, expected)
		}
	}
}
