package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/xrel/xrel/internal/output"
)

// The owner of a staged import renews its claim every heartbeatInterval. No result depends on
// these times: an owner that loses its claim before the commit point fails, and after it anyone
// may apply chunks.
var (
	heartbeatInterval = 500 * time.Millisecond
	// completionTimeout is the idle time after which another process applies a committed import.
	completionTimeout = time.Second
	// takeoverTimeout is the idle time after which a new import discards an uncommitted one.
	takeoverTimeout = 10 * time.Second
	// discardTimeout is the same for the monitor.
	discardTimeout = time.Minute
)

// importState is the row of staged_import. It is zero if there is none.
type importState struct {
	owner string
	// heartbeat is in Unix milliseconds.
	heartbeat int64
	// personIDs is a JSON array from the commit point on, and "" before.
	personIDs string
}

func (state importState) isCommitted() bool { return state.personIDs != "" }

// isIdle reports whether the owner's process has ended, or its last heartbeat is older than timeout.
func (state importState) isIdle(timeout time.Duration) bool {
	return time.Since(time.UnixMilli(state.heartbeat)).Abs() >= timeout || hasOwnerExited(state.owner)
}

// newOwner returns a unique id that names this process.
func newOwner() string { return fmt.Sprint(rand.Text(), " ", os.Getpid(), " ", getHostName()) }

// getHostName tells apart containers, which have process ids of their own.
var getHostName = sync.OnceValue(func() string {
	name, _ := os.Hostname() // without a name, hasOwnerExited is false
	return name
})

func hasOwnerExited(owner string) bool {
	var processID int
	var hostName string
	if _, err := fmt.Sscan(owner, new(string), &processID, &hostName); err != nil || hostName != getHostName() {
		return false
	}
	process, err := os.FindProcess(processID)
	if err != nil {
		return true
	}
	defer process.Release()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// loadImportState sets tx.staged. Before an import's commit point, a writer records the documents that it changes.
func (tx *Tx) loadImportState() {
	tx.rowSince(stagingVersion, "SELECT owner, heartbeat, person_ids FROM staged_import").into(&tx.staged.owner, &tx.staged.heartbeat, &tx.staged.personIDs)
	if tx.recorder != nil && tx.staged.owner != "" && !tx.staged.isCommitted() {
		tx.recorder.changedDocuments = map[documentKey]bool{}
	}
}

func (tx *Tx) storeChangedDocuments() {
	tx.waitForInsert()
	for key := range tx.recorder.changedDocuments {
		tx.exec("INSERT OR IGNORE INTO changed_documents VALUES (?, ?)", key.topic, key.document)
	}
}

func (tx *Tx) claimImport(owner string) {
	tx.exec("INSERT OR REPLACE INTO staged_import VALUES (1, ?, ?, ?)", owner, time.Now().UnixMilli(), tx.staged.personIDs)
}

var errClaimLost = fmt.Errorf("the import was suspended for so long that another process discarded it, so %w", ErrImportInterrupted)

func (tx *Tx) renewClaim(owner string) error {
	if tx.staged.owner != owner {
		return errClaimLost
	}
	tx.claimImport(owner)
	return nil
}

// deleteStagedRows deletes the rows of owner's uncommitted import. With release it also ends the claim.
func (s *Study) deleteStagedRows(ctx context.Context, owner string, release bool) error {
	return s.runBatches(ctx, func(tx *Tx) (isDone bool, err error) {
		if tx.staged.isCommitted() {
			return false, errClaimLost
		}
		if err := tx.renewClaim(owner); err != nil {
			return false, err
		}
		for tx.row("SELECT 1 FROM staged_chunks UNION ALL SELECT 1 FROM changed_documents").into(new(int)) {
			tx.exec("DELETE FROM staged_chunks WHERE id IN (SELECT id FROM staged_chunks LIMIT 16)")
			tx.exec("DELETE FROM changed_documents WHERE (topic, document) IN (SELECT * FROM changed_documents LIMIT 256)")
			if !tx.hasTimeLeft() {
				return false, nil
			}
		}
		if release {
			tx.exec("DELETE FROM staged_import")
		}
		return true, nil
	})
}

func (s *Study) readImportState(ctx context.Context) (state importState, err error) {
	err = s.ViewByDocument(ctx, func(tx *Tx) error {
		state = tx.staged
		return nil
	})
	return state, err
}

// completeImport returns when no committed import is left to apply. It applies the chunks as
// owner, unless another process is doing so: two would leave saves no time between batches.
func (s *Study) completeImport(ctx context.Context, owner string) error {
	const pollInterval = 25 * time.Millisecond
	isAvailable := func(state importState) bool { return state.owner == owner || state.isIdle(completionTimeout) }
	for {
		state, err := s.readImportState(ctx)
		if err != nil || !state.isCommitted() {
			return err
		}
		if isAvailable(state) {
			err = s.runBatches(ctx, func(tx *Tx) (isDone bool, err error) {
				if !tx.staged.isCommitted() || !isAvailable(tx.staged) {
					return true, nil
				}
				tx.claimImport(owner)
				return tx.applyChunks(), nil
			})
		} else {
			err = sleep(ctx, pollInterval)
		}
		if err != nil {
			return err
		}
	}
}

// applyChunks applies chunks until the batch ends. After the last, it ends the import and returns true.
func (tx *Tx) applyChunks() (isDone bool) {
	var chunkID int64
	var chunk []byte
	for tx.row("SELECT id, changes FROM staged_chunks ORDER BY id LIMIT 1").into(&chunkID, &chunk) {
		if tx.applyChunk(chunkID, tx.decodeChunk(chunk)); !tx.hasTimeLeft() {
			return false
		}
	}
	tx.exec("DELETE FROM staged_import")
	// A chunk that damage has made unreachable must not end as a partial import.
	tx.verifyTables("staged_chunks")
	return true
}

func (tx *Tx) applyChunk(chunkID int64, changes []DocumentChange) {
	tx.exec("DELETE FROM staged_chunks WHERE id = ?", chunkID)
	personIDs := tx.getStagedPersonIDs()
	if tx.HasFailed() {
		return
	}
	for _, change := range changes {
		tx.ApplyChange(change, personIDs)
	}
	tx.FlushChanges()
}

func (tx *Tx) getStagedPersonIDs() []int64 {
	if tx.stagedPersonIDs == nil {
		if err := json.Unmarshal([]byte(tx.staged.personIDs), &tx.stagedPersonIDs); err != nil {
			tx.reportDamage(err.Error())
		}
	}
	return tx.stagedPersonIDs
}

// resolveStagedChange makes a committed import visible for one document. A write transaction
// applies the document's chunk and returns nil. A read transaction returns the change.
func (tx *Tx) resolveStagedChange(topic, document string) *DocumentChange {
	var chunkID int64
	var chunk []byte
	if !tx.staged.isCommitted() || !tx.row("SELECT id, changes FROM staged_chunks WHERE (topic, document) <= (?, ?) ORDER BY topic DESC, document DESC LIMIT 1", topic, document).into(&chunkID, &chunk) {
		return nil
	}
	changes := tx.decodeChunk(chunk)
	index := slices.IndexFunc(changes, func(c DocumentChange) bool { return c.Topic == topic && c.Document == document })
	if index < 0 {
		return nil
	}
	if tx.recorder == nil {
		return &changes[index]
	}
	tx.applyChunk(chunkID, changes)
	return nil
}

// overlayChange sets assignments, which are by person id, to what they are once change is applied.
func (tx *Tx) overlayChange(change *DocumentChange, assignments map[int64]Assignment) {
	personIDs := tx.getStagedPersonIDs()
	if tx.HasFailed() {
		return
	}
	for _, staged := range change.Assignments {
		personID := personIDs[staged.PersonIndex]
		a := assignments[personID]
		a.PersonID, a.Topic, a.Document = personID, change.Topic, change.Document
		a.Judgments, a.Done, a.RequestID, a.Version = staged.Judgments, staged.Done, "", a.Version+1
		assignments[personID] = a
	}
}

// recoverImport completes or discards an import whose process has ended.
func (s *Study) recoverImport(ctx context.Context) error {
	state, err := s.readImportState(ctx)
	if err != nil || state.owner == "" {
		return err
	}
	owner := newOwner()
	if state.isCommitted() {
		return s.completeImport(ctx, owner)
	}
	if !state.isIdle(discardTimeout) {
		return nil
	}
	err = s.UpdateByDocument(ctx, func(tx *Tx) error {
		if tx.staged == state {
			tx.claimImport(owner)
		}
		return nil
	})
	if err == nil {
		err = s.deleteStagedRows(ctx, owner, true)
	}
	if errors.Is(err, errClaimLost) {
		return nil
	}
	return err
}

// resolveImportInCopy completes or discards the import in a private copy of a study.
func (tx *Tx) resolveImportInCopy() {
	if tx.loadImportState(); tx.staged.isCommitted() {
		tx.applyChunks()
	} else if tx.staged.owner != "" {
		tx.execScript("DELETE FROM staged_chunks; DELETE FROM changed_documents; DELETE FROM staged_import")
	}
}

// viewCompletedCopy is [Study.View] for a study whose committed import cannot be applied,
// because the study is read-only or its disk is full.
func (s *Study) viewCompletedCopy(ctx context.Context, read func(*Tx) error) error {
	directory, remove, err := output.Scratch(os.TempDir())
	if err != nil {
		return err
	}
	defer remove()
	copyPath, err := filepath.Abs(filepath.Join(directory, "study"))
	if err := cmp.Or(err, os.WriteFile(copyPath, nil, 0o600)); err != nil {
		return err
	}
	if err := copyPages(ctx, s.reader, copyPath); err != nil {
		return &Failure{s.path, classifyError(fmt.Errorf("cannot complete an import in a temporary copy: %w", err))}
	}
	studyCopy := connect(s.path, copyPath, readWriteMode)
	defer studyCopy.closeConnections()
	studyCopy.keyPath = s.keyPath
	err = studyCopy.commit(ctx, busyTimeout, func(tx *Tx) error {
		tx.resolveImportInCopy()
		return nil
	})
	if err != nil {
		return err
	}
	return studyCopy.View(ctx, read)
}
