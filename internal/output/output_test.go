package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out.csv")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	full := errors.New("disk full")
	err := File(path, func(w io.Writer) error {
		w.Write(make([]byte, 1<<20))
		return full
	})
	held, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if !errors.Is(err, full) || string(held) != "old" || len(entries) != 1 {
		t.Errorf("got %v, content %.10q and %d files", err, held, len(entries))
	}
}

func TestAbandonRemovesWorkInProgress(t *testing.T) {
	dir := t.TempDir()
	err := File(filepath.Join(dir, "out.csv"), func(io.Writer) error {
		Abandon()
		return nil
	})
	if entries, _ := os.ReadDir(dir); err == nil || len(entries) > 0 {
		t.Errorf("got %v and %d files", err, len(entries))
	}
}
