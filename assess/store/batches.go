package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// busyTimeout is how long a transaction waits for the write lock.
	busyTimeout = 30 * time.Second
	// lockPollInterval is shorter than batchPause, so a waiting save gets the lock after one batch.
	// SQLite's own busy handler backs off to 100 ms.
	lockPollInterval = time.Millisecond
	batchPause       = 4 * time.Millisecond
	// maxBatchPause keeps an import going while saves never stop.
	maxBatchPause = 100 * time.Millisecond
)

// batchDuration is the time after which a batch starts no further work.
var batchDuration = 30 * time.Millisecond

// hasTimeLeft is always true outside a batch.
func (tx *Tx) hasTimeLeft() bool { return tx.deadline.IsZero() || time.Now().Before(tx.deadline) }

func isBusy(err error) bool {
	cause, ok := errors.AsType[*sqlite.Error](err)
	return ok && cause.Code()&0xff == sqlite3.SQLITE_BUSY
}

// beginWrite starts a write transaction, and waits up to timeout for another process's.
func (s *Study) beginWrite(timeout time.Duration) (*sqlTransaction, error) {
	restoreTimeout := fmt.Sprint("PRAGMA busy_timeout = ", busyTimeout.Milliseconds())
	if _, err := s.writer.Exec("PRAGMA busy_timeout = 0"); err != nil {
		return nil, err
	}
	deadline := time.Now().Add(timeout)
	begun, err := beginTransaction(s.writer)
	for isBusy(err) && time.Now().Before(deadline) {
		time.Sleep(lockPollInterval)
		begun, err = beginTransaction(s.writer)
	}
	if err != nil {
		_, restoreErr := s.writer.Exec(restoreTimeout)
		return nil, cmp.Or(restoreErr, err)
	}
	if _, err := begun.Exec(restoreTimeout); err != nil {
		begun.release()
		return nil, err
	}
	return begun, nil
}

// runBatches commits one short transaction after another, until step is done. They have a lower
// priority than other transactions. step checks [Tx.hasTimeLeft] after each unit of work.
func (s *Study) runBatches(ctx context.Context, step func(*Tx) (isDone bool, err error)) error {
	for {
		var isDone, hasStarted bool
		err := s.update(ctx, updateOptions{isBatch: true}, func(tx *Tx) (err error) {
			tx.deadline, hasStarted = time.Now().Add(batchDuration), true
			isDone, err = step(tx)
			return err
		})
		if err != nil && (hasStarted || !isBusy(err)) {
			return err
		}
		pauseEnd, dataVersion := time.Now().Add(batchPause), s.readDataVersion()
		if hasStarted && afterBatch != nil {
			afterBatch()
		}
		if isDone {
			return nil
		}
		// This keeps the log short. If it fails, the next batch or Close reports the cause.
		if hasStarted && s.runCheckpoint() == nil {
			s.acceptFileChanges()
		}
		if err := s.waitForOtherWriters(ctx, pauseEnd, dataVersion); err != nil {
			return err
		}
	}
}

// waitForOtherWriters waits until pauseEnd, and then until no other process has committed for
// batchPause. Otherwise each save in a server's queue would wait for a batch of its own.
func (s *Study) waitForOtherWriters(ctx context.Context, pauseEnd time.Time, dataVersion int64) error {
	deadline := time.Now().Add(maxBatchPause)
	for {
		if err := cmp.Or(ctx.Err(), sleep(ctx, time.Until(pauseEnd))); err != nil {
			return err
		}
		previousVersion := dataVersion
		if dataVersion = s.readDataVersion(); dataVersion == previousVersion || time.Now().After(deadline) {
			return nil
		}
		pauseEnd = time.Now().Add(batchPause)
	}
}

// readDataVersion returns a number that changes when another process commits.
func (s *Study) readDataVersion() (dataVersion int64) {
	_ = s.writer.QueryRow("PRAGMA data_version").Scan(&dataVersion) // the next batch reports an error
	return dataVersion
}

// afterBatch lets tests act between two batches.
var afterBatch func()

// checkFreeSpace fails unless the study file can grow by size bytes, beside its log. Without
// this, a full disk could stop an import after its commit point, and then the saves too.
func (s *Study) checkFreeSpace(size int64) error {
	const logSize = 16 << 20
	info, err := os.Stat(s.absolutePath)
	if err != nil || size == 0 {
		return err
	}
	probe, err := os.CreateTemp(filepath.Dir(s.absolutePath), ".xrel-space-")
	if err != nil {
		return err
	}
	// Only Windows cannot delete an open file.
	if os.Remove(probe.Name()) != nil {
		defer os.Remove(probe.Name())
	}
	defer probe.Close()
	// The offset also tests a limit on the size of a file.
	block := make([]byte, 1<<20)
	for offset := int64(0); offset < size+min(size, logSize); offset += int64(len(block)) {
		if _, err := probe.WriteAt(block, info.Size()+offset); err != nil {
			return errors.Unwrap(err) // without the probe's path
		}
	}
	return nil
}
