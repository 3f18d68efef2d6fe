package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
)

// The study was made by an xrel that wrote version 1. It has two judgments, and a search
// with two results, the second of them clicked.
func TestVersion1(t *testing.T) {
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	file, err := input.Open("testdata/version1.db.gz", nil)
	must(err)
	defer file.Close()
	stored, err := file.Bytes()
	must(err)
	path := filepath.Join(t.TempDir(), "study.db")
	must(os.WriteFile(path, stored, 0o600))
	read := func() (log []record.Impression, history []record.Event, found int) {
		s, err := Open(t.Context(), path)
		must(err)
		defer s.Close()
		var b assess.Builder
		must(s.View(t.Context(), func(tx *Tx) error {
			log, history, found = tx.Searches(), tx.History(), tx.version()
			return tx.AddTo(&b, "", false)
		}))
		if b.Len() != 2 {
			t.Errorf("version %d has %d judgments", found, b.Len())
		}
		return log, history, found
	}
	log, history, _ := read()
	if len(log) != 2 || log[0].Clicks != 0 || log[1].Clicks != 1 || log[1].Query != "honey" || log[1].Step != "first" || len(history) != 2 {
		t.Fatalf("the log is %v, and the history %v", log, history)
	}
	if updateFile(t, path, func(*Tx) error { return errors.New("failed") }) == nil {
		t.Fatal("the change did not fail")
	}
	if now, _ := os.ReadFile(path); !bytes.Equal(now, stored) {
		t.Error("reading the study, or a change that failed, altered it")
	}
	must(updateFile(t, path, func(tx *Tx) error {
		tx.InsertOpenedItem(1, 2, elements.Item{Document: log[1].Document, Path: "/a[1]/p[2]"})
		return nil
	}))
	if newLog, newHistory, found := read(); found != version || len(newLog) != 3 || !reflect.DeepEqual(newLog[:2], log) || newLog[2].OpenedFrom != 2 || !reflect.DeepEqual(newHistory, history) {
		t.Errorf("version %d has the log %v, and the history %v", found, newLog, newHistory)
	}
}
