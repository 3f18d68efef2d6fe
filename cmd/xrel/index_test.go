package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"
)

// pack makes an archive of a folder, of the kind that its name says: pack DIR FILE
func pack(ts *testscript.TestScript, _ bool, args []string) {
	f, err := os.Create(ts.MkAbs(args[1]))
	ts.Check(err)
	defer f.Close()
	folder := os.DirFS(ts.MkAbs(args[0]))
	var compressor io.WriteCloser
	switch filepath.Ext(args[1]) {
	case ".zip":
		w := zip.NewWriter(f)
		ts.Check(errors.Join(w.AddFS(folder), w.Close()))
		return
	case ".gz":
		compressor = gzip.NewWriter(f)
	case ".xz":
		compressor, err = xz.NewWriter(f)
	default:
		compressor, err = zstd.NewWriter(f)
	}
	w := tar.NewWriter(compressor)
	ts.Check(errors.Join(err, w.AddFS(folder), w.Close(), compressor.Close()))
}

// utf16 saves a file again in UTF-16.
func utf16(ts *testscript.TestScript, _ bool, args []string) {
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ts.ReadFile(args[0]))
	ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(args[0]), []byte(encoded), 0o666)))
}

func TestKilledBuildLeavesTheOldIndex(t *testing.T) {
	dir := t.TempDir()
	build := func(stdin io.Reader) *exec.Cmd {
		cmd := exec.Command("xrel", "index", "-", "--index", dir, "--memory", "64M")
		cmd.Stdin = stdin
		return cmd
	}
	first := func() {
		if out, err := build(strings.NewReader(`{"id": "old", "text": "kept"}`)).CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
	}
	first()
	doomed := build(nil)
	feed, _ := doomed.StdinPipe()
	if err := doomed.Start(); err != nil {
		t.Fatal(err)
	}
	// The writes return only as the build takes them in, so it is well under way.
	for i := range 100_000 {
		fmt.Fprintf(feed, `{"id": "%d", "text": "new words in a build that is never finished"}`+"\n", i)
	}
	if out, _ := build(nil).CombinedOutput(); !strings.Contains(string(out), "another xrel is building") {
		t.Errorf("a second build said %s", out)
	}
	doomed.Process.Kill()
	doomed.Wait()
	if results := tablesOf(t, "search", "--index", dir, "kept words")["results"]; len(results) != 1 || results[0]["document"] != "old" {
		t.Errorf("got %v", results)
	}
	first()
	if left, _ := filepath.Glob(filepath.Join(dir, ".xrel-*")); left != nil {
		t.Errorf("the next build left %v", left)
	}
}
