package runs_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/xrel/xrel/elements/runs"
)

// endlessRun repeats a line without end, and calls cancel after 1 MiB.
type endlessRun struct {
	line      string
	byteCount int
	cancel    func()
}

func (r *endlessRun) Read(buffer []byte) (int, error) {
	if r.byteCount > 1<<20 {
		r.cancel()
	}
	if r.byteCount > 16<<20 {
		panic("the run is still read after cancellation")
	}
	count := copy(buffer, r.line[r.byteCount%len(r.line):])
	r.byteCount += count
	return count, nil
}

func TestReadStopsReadingStdinOnCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := runs.Read(ctx, "-", runs.Options{Stdin: &endlessRun{line: "1 Q0 a 1 1 run\n", cancel: cancel}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, expected context.Canceled", err)
	}
}

func TestScanStopsVisitingOnCancellation(t *testing.T) {
	var text []byte
	for topic := range 100 {
		text = fmt.Appendln(text, topic, "Q0 a 1 1 run")
	}
	path := filepath.Join(t.TempDir(), "a.run")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var visitCount atomic.Int32
	_, err := runs.Scan(ctx, path, runs.Options{}, func() func(*runs.Topic) error {
		return func(*runs.Topic) error {
			visitCount.Add(1)
			cancel()
			return nil
		}
	})
	if !errors.Is(err, context.Canceled) || int(visitCount.Load()) > runtime.GOMAXPROCS(0) {
		t.Errorf("error %v after %d visits, expected context.Canceled after at most one for each core", err, visitCount.Load())
	}
}
