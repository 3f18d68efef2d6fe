package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// DamageError says that a study's content is not what was written.
type DamageError struct{ Cause string }

func (e *DamageError) Error() string {
	return "the study is damaged (" + e.Cause + "): keep this file, and restore a backup"
}

func (tx *Tx) reportDamage(cause string) {
	if tx.err == nil {
		tx.err = &DamageError{cause}
	}
}

// classifyError turns SQLite's report of corruption into a [DamageError].
func classifyError(err error) error {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok && cause.Code()&0xff == sqlite3.SQLITE_CORRUPT {
		return &DamageError{cause.Error()}
	}
	return err
}

// Verify checks every table and index. Its time is linear in the size of the study.
func (s *Study) Verify(ctx context.Context) error {
	err := s.view(ctx, func(tx *Tx) error {
		tx.verifyStudy()
		return nil
	})
	s.isVerified.Store(err == nil)
	return err
}

// maxForegroundVerifySize is the size of the largest file that StartVerification verifies before
// it returns, which takes some tens of milliseconds.
var maxForegroundVerifySize int64 = 1 << 20

// IsLarge reports whether a check of the whole study would delay the start of a server noticeably.
func (s *Study) IsLarge() bool { return s.openedInfo.Size() > maxForegroundVerifySize }

// StartVerification is [Study.Verify], in the background if the study is large. After that has
// failed, every transaction fails, and the monitor stops with the error. [Study.Close] waits for
// the result and returns it. A write meanwhile hides no damage, because it only adds to checksums.
func (s *Study) StartVerification(ctx context.Context) error {
	// The migration of an old study would wait for the background reader.
	if s.wasOld || !s.IsLarge() {
		return s.Verify(ctx)
	}
	s.verification.Go(func() {
		err := s.Verify(context.WithoutCancel(ctx))
		if err != nil && !errors.Is(err, ErrMoved) {
			s.verificationErr.Store(&err)
		}
	})
	return nil
}

func (s *Study) getVerificationError() error {
	if err := s.verificationErr.Load(); err != nil {
		return *err
	}
	return nil
}

func (tx *Tx) verifyStudy() {
	if tx.version() < checksumVersion {
		tx.verifyLegacyStudy()
		return
	}
	tx.checkIntegrity("PRAGMA integrity_check(1)")
	for _, c := range listChecksummedColumns(tx.version()) {
		tx.compareChecksum(c, tx.computeChecksum(c))
	}
}

// verifyTables checks the checksums and indexes of the given tables, as far as the study has them.
func (tx *Tx) verifyTables(tables ...string) {
	if tx.isLegacy() {
		for _, table := range tables {
			tx.verifyLegacyTable(table)
		}
	}
	for _, c := range listChecksummedColumns(tx.version()) {
		if slices.Contains(tables, c.table) {
			tx.checkIntegrity("PRAGMA integrity_check(" + c.table + ")")
			tx.compareChecksum(c, tx.computeChecksum(c))
		}
	}
}

func (tx *Tx) checkIntegrity(pragma string) {
	var result string
	if tx.row(pragma).into(&result); result != "ok" {
		result, _, _ = strings.Cut(strings.TrimPrefix(result, "*** in database main ***\n"), "\n")
		tx.reportDamage(result)
	}
}

// verifyVersion checks the version in the file's header against the tables.
func (tx *Tx) verifyVersion() {
	var expected int
	tx.row("SELECT 1 + count(*) FROM sqlite_schema WHERE name IN ('refinements', 'checksums', 'links')").into(&expected)
	if found := tx.version(); found != expected {
		tx.reportDamage(fmt.Sprintf("it has version %d, and the tables of version %d", found, expected))
	}
}
