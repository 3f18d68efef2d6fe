// Package store keeps an assessment campaign in one SQLite file: its topics, pool, people
// and assignments, every judgment with its history, and the log of searches. It has the SQL
// and the integrity checks. Package campaign validates what is written.
//
// All work happens in a transaction, which is on disk when [Study.Update] returns. Any
// number of processes may use one study at once.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// Magic starts every SQLite file.
	Magic = "SQLite format 3\x00"
	// applicationID is "xrel" in ASCII.
	applicationID = 0x7872656c
)

// Study is an open study database. It is safe for concurrent use.
type Study struct {
	// path is the name that errors use, and absolutePath the file that SQLite opens.
	path, absolutePath string
	// keyPath is the key file of the study's links.
	keyPath string
	// mode is readWriteMode, readOnlyMode or immutableMode.
	mode string
	// writer has one connection, so writers queue here rather than poll for SQLite's lock.
	reader, writer *sql.DB
	// wasOld says that the study had an earlier version when it was opened.
	wasOld bool
	// openedInfo is nil for a file that is still being built.
	openedInfo os.FileInfo
	removeCopy func()

	verification    sync.WaitGroup
	verificationErr atomic.Pointer[error]
	// isVerified is set once Verify has succeeded.
	isVerified atomic.Bool

	// checkpointMutex guards checkpointer, which a monitored study has. It is locked before writeMutex.
	checkpointMutex sync.Mutex
	checkpointer    *sql.Conn

	// writeMutex guards the writer's connection and the fields below.
	writeMutex sync.Mutex
	recorder   changeRecorder
	// keepJournalMode says that Update need not switch the file to WAL mode.
	keepJournalMode        bool
	hasCommitted, isClosed bool
	// checkedInfo describes the file when it was last compared with its log.
	checkedInfo   os.FileInfo
	monitoredFile *os.File
	// detachedErr is set once the file has been moved or overwritten.
	detachedErr error
	// hasCheckedVacuum is set after the first commit. Close returns vacuumErr.
	hasCheckedVacuum bool
	vacuumErr        error
}

// Close checkpoints the study's commits, even if another process has it open, and closes it.
func (s *Study) Close() error {
	s.verification.Wait()
	s.checkpointMutex.Lock()
	defer s.checkpointMutex.Unlock()
	s.writeMutex.Lock()
	defer s.writeMutex.Unlock()
	if s.isClosed {
		return nil
	}
	s.isClosed = true
	var err error
	if s.hasCommitted {
		err = s.checkpoint()
	}
	if errors.Is(s.detachedErr, ErrOverwritten) {
		// The connections stay open: closing them would write the log into the new content, and delete it.
		return s.detachedErr
	}
	if s.checkpointer != nil {
		s.checkpointer.Close()
	}
	err = cmp.Or(err, s.closeConnections(), s.getVerificationError(), s.vacuumErr)
	if s.monitoredFile != nil {
		s.monitoredFile.Close()
	}
	s.removeCopy()
	return err
}

func (s *Study) closeConnections() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// View reads the study as it stands at one moment. If a committed import is still being
// applied, it waits for that: see [Staging].
func (s *Study) View(ctx context.Context, read func(*Tx) error) error {
	for {
		err := s.ViewByDocument(ctx, requireAppliedImport(read))
		if err != errImportNotApplied {
			return err
		}
		if s.mode != readWriteMode || s.completeImport(ctx, newOwner()) != nil {
			if err := cmp.Or(ctx.Err(), s.checkPath()); err != nil {
				return err
			}
			return s.viewCompletedCopy(ctx, read)
		}
	}
}

// ViewByDocument is [Study.View] for the requests of judging, and never waits for an import.
// [Tx.GetAssignment] and [Tx.ListAssignments] return the whole import. Other reads of assignments,
// judgments, the history or progress can return a part of it.
func (s *Study) ViewByDocument(ctx context.Context, read func(*Tx) error) error {
	return s.view(ctx, func(tx *Tx) error {
		tx.loadImportState()
		return read(tx)
	})
}

func (s *Study) view(ctx context.Context, read func(*Tx) error) error {
	if err := s.checkPath(); err != nil {
		return err
	}
	err := s.transactRead(ctx, read)
	if s.mode == immutableMode {
		return cmp.Or(s.checkPath(), err)
	}
	return err
}

var errImportNotApplied = errors.New("a committed import is not applied yet")

// requireAppliedImport makes a transaction fail with errImportNotApplied before work starts.
func requireAppliedImport(work func(*Tx) error) func(*Tx) error {
	return func(tx *Tx) error {
		if tx.staged.isCommitted() {
			return errImportNotApplied
		}
		return work(tx)
	}
}

// ErrReadOnly is the cause of a failed [Study.Update] on read-only storage.
var ErrReadOnly = errors.New("the study cannot be changed, because the file or its directory is read-only")

// Update changes the study wholly, or on an error not at all. It waits for an import as [Study.View] does.
func (s *Study) Update(ctx context.Context, change func(*Tx) error) error {
	return s.updateAfterImport(ctx, updateOptions{}, change)
}

// UpdateByDocument is [Study.Update] with the behaviour and the limits of [Study.ViewByDocument].
func (s *Study) UpdateByDocument(ctx context.Context, change func(*Tx) error) error {
	return s.update(ctx, updateOptions{}, change)
}

// DryRun runs change as [Study.Update] does, and then rolls it back.
func (s *Study) DryRun(ctx context.Context, change func(*Tx) error) error {
	return runAndRollBack(change, func(attempt func(*Tx) error) error {
		return s.updateAfterImport(ctx, updateOptions{isDryRun: true}, attempt)
	})
}

// DryRunCreate runs fill as [Create] does, and creates no study.
func DryRunCreate(ctx context.Context, path string, fill func(*Tx) error) error {
	return runAndRollBack(fill, func(attempt func(*Tx) error) error { return Create(ctx, path, attempt) })
}

var errRollback = errors.New("the transaction was rolled back")

// runAndRollBack passes change to transact, and makes the transaction fail after change succeeds.
func runAndRollBack(change func(*Tx) error, transact func(func(*Tx) error) error) error {
	err := transact(func(tx *Tx) error { return cmp.Or(change(tx), errRollback) })
	if err == errRollback {
		return nil
	}
	return err
}

type updateOptions struct {
	// isDryRun keeps the journal mode of the file.
	isDryRun bool
	// isBatch fails with SQLITE_BUSY if another process has the write lock.
	isBatch bool
}

func (s *Study) updateAfterImport(ctx context.Context, options updateOptions, change func(*Tx) error) error {
	for {
		err := s.update(ctx, options, requireAppliedImport(change))
		if err != errImportNotApplied {
			return err
		}
		if err := s.completeImport(ctx, newOwner()); err != nil {
			return err
		}
	}
}

func (s *Study) update(ctx context.Context, options updateOptions, change func(*Tx) error) error {
	if s.mode != readWriteMode {
		return &Failure{s.path, ErrReadOnly}
	}
	s.writeMutex.Lock()
	defer s.writeMutex.Unlock()
	if err := s.checkFile(); err != nil {
		return err
	}
	if !options.isDryRun && !s.keepJournalMode {
		// A backup has a rollback journal until it is changed.
		if _, err := s.writer.Exec("PRAGMA journal_mode = WAL"); err != nil {
			return &Failure{s.path, classifyError(err)}
		}
		s.keepJournalMode = true
	}
	lockTimeout := busyTimeout
	if options.isBatch {
		lockTimeout = 0
	}
	var isVacuumPending bool
	err := s.commit(ctx, lockTimeout, func(tx *Tx) error {
		if s.wasOld {
			tx.migrate(s.isVerified.Load())
		}
		tx.loadImportState()
		isVacuumPending = !s.hasCheckedVacuum && tx.isVacuumPending()
		err := change(tx)
		if err == nil {
			tx.storeChangedDocuments()
		}
		return err
	})
	if err != nil {
		return err
	}
	s.hasCheckedVacuum = true
	if isVacuumPending {
		s.vacuumErr = s.erasePlaintextTokens(ctx)
	}
	return nil
}

// commit runs a write transaction, and maintains the checksums and commit ids. The caller holds writeMutex.
func (s *Study) commit(ctx context.Context, lockTimeout time.Duration, change func(*Tx) error) error {
	begun, err := s.beginWrite(lockTimeout)
	if err != nil {
		return &Failure{s.path, classifyError(err)}
	}
	err = s.transact(ctx, begun, func(tx *Tx) error {
		tx.recorder = &s.recorder
		tx.recorder.clearDeltas()
		if err := change(tx); err != nil {
			return err
		}
		tx.storeChecksums()
		tx.exec("UPDATE commit_ids SET previous = latest, latest = ?", rand.Text())
		return nil
	})
	s.hasCommitted = s.hasCommitted || err == nil
	return err
}

func (s *Study) transactRead(ctx context.Context, read func(*Tx) error) error {
	begun, err := beginTransaction(s.reader)
	if err != nil {
		return &Failure{s.path, classifyError(err)}
	}
	return s.transact(ctx, begun, read)
}

// transact runs work in begun, and commits it or rolls it back.
func (s *Study) transact(ctx context.Context, begun *sqlTransaction, work func(*Tx) error) (err error) {
	defer begun.release()
	if err := s.getVerificationError(); err != nil {
		return err
	}
	tx := &Tx{ctx: ctx, path: s.path, sql: begun.connection, prepared: map[string]*sql.Stmt{}, key: linkKey{path: s.keyPath}}
	defer tx.closeStatements()
	if err = work(tx); tx.err == nil && err == nil {
		tx.err = tx.key.saveKey()
	}
	if tx.err == nil && err == nil {
		tx.err = begun.Commit()
	}
	if tx.err != nil {
		return &Failure{s.path, classifyError(tx.err)}
	}
	return err
}

// Failure is a fault of the database or its disk, not of what was asked.
type Failure struct {
	Path string
	Err  error
}

func (f *Failure) Error() string { return f.Path + ": " + f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }
