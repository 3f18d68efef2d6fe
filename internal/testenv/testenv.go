// Package testenv gives tests their public data sets, their cluster and their seeds.
package testenv

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"
)

// Data returns the path of name in the folder that XREL_DATA names. Without
// that variable it skips the test; with it, a missing file is a failure.
func Data(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("XREL_DATA")
	if root == "" {
		t.Skip("XREL_DATA is not set")
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Fatal(err)
	}
	return path
}

// Check runs a property test with a fixed seed, unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
