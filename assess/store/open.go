package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/xrel/xrel/internal/output"
)

// Open opens a study that exists. If the file or its directory is read-only, so is the study,
// and no file is created beside it.
func Open(ctx context.Context, path string) (*Study, error) { return openStudy(ctx, path, false) }

func openStudy(ctx context.Context, path string, skipChecksums bool) (*Study, error) {
	absolutePath, err := resolvePath(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, cmp.Or[error](checkNoLog(path), ErrNoStudy.Errorf("%s: there is no such study", path))
	} else if err != nil {
		return nil, err
	}
	s, err := connectExisting(ctx, path, absolutePath)
	if foreign, ok := errors.AsType[*ForeignWALError](err); ok {
		foreign.Path = absolutePath // not that of a temporary copy
	}
	if err != nil {
		return nil, err
	}
	err = s.view(ctx, func(tx *Tx) error {
		err := s.checkFormat(tx)
		if err == nil && !skipChecksums {
			tx.verifyTables("settings", "people", "links", "topics", "staged_import") // every command reads these
		}
		return err
	})
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// resolvePath follows symbolic links, because SQLite keeps its log beside their target.
func resolvePath(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(target)
}

func connectExisting(ctx context.Context, path, absolutePath string) (s *Study, err error) {
	walInfo, walErr := os.Stat(absolutePath + walSuffix)
	_, shmErr := os.Stat(absolutePath + shmSuffix)
	mode, removeCopy, keyPath := readOnlyMode, func() {}, absolutePath+keySuffix
	switch {
	case isWritable(absolutePath) && isWritable(filepath.Dir(absolutePath)):
		mode = readWriteMode
		restoreLogPermissions(absolutePath)
	case walErr == nil && shmErr == nil:
		// A writer may be running, and its -shm file has the locks.
	case walErr != nil || walInfo.Size() == 0:
		mode = immutableMode
	default:
		// SQLite cannot read a -wal file without creating a -shm file beside it.
		if absolutePath, removeCopy, err = copyWithWAL(absolutePath); err != nil {
			return nil, err
		}
	}
	info, err := os.Stat(absolutePath)
	if err = cmp.Or(err, checkWAL(ctx, absolutePath)); err != nil {
		removeCopy()
		return nil, err
	}
	s = connect(path, absolutePath, mode)
	s.openedInfo, s.checkedInfo, s.removeCopy, s.keyPath = info, info, removeCopy, keyPath
	return s, nil
}

// restoreLogPermissions repairs the read-only files that other SQLite programs leave when they
// read a read-only study. If it cannot, the next write reports the error.
func restoreLogPermissions(absolutePath string) {
	for _, suffix := range []string{walSuffix, shmSuffix} {
		if info, err := os.Stat(absolutePath + suffix); err == nil && info.Mode()&0o200 == 0 {
			_ = os.Chmod(absolutePath+suffix, info.Mode()|0o200)
		}
	}
}

// copyWithWAL copies a study and its log to a temporary directory.
func copyWithWAL(absolutePath string) (copyPath string, remove func(), err error) {
	directory, remove, err := output.Scratch(os.TempDir())
	if err != nil {
		return "", nil, err
	}
	copyPath, err = filepath.Abs(filepath.Join(directory, "study"))
	if err = cmp.Or(err, copyFile(absolutePath, copyPath), copyFile(absolutePath+walSuffix, copyPath+walSuffix)); err != nil {
		remove()
		return "", nil, err
	}
	return copyPath, remove, nil
}

func copyFile(sourcePath, targetPath string) error {
	source, err := os.Open(sourcePath)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(targetPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Close())
}

// checkFormat checks the file's header and size.
func (s *Study) checkFormat(tx *Tx) error {
	var application, found int
	var pageSize int64
	if !tx.row("SELECT * FROM pragma_application_id, pragma_user_version, pragma_page_size").into(&application, &found, &pageSize) {
		return nil
	}
	if application != applicationID {
		return fmt.Errorf("%s is not an xrel study", s.path)
	}
	if found < 1 || found > version {
		return fmt.Errorf("%s is a study of version %d, and this xrel reads up to version %d: use a newer xrel", s.path, found, version)
	}
	// SQLite reads the missing end of a page as zeros. A log may still hold that page.
	if s.openedInfo.Size()%pageSize != 0 && checkNoLog(s.absolutePath) == nil {
		tx.reportDamage("the file is truncated")
	}
	s.wasOld = found < version
	tx.verifyVersion()
	return nil
}

// Create builds a new study with the transaction fill. It writes under a temporary name, so
// path never holds a partial study. If fill fails, no study is created.
func Create(ctx context.Context, path string, fill func(*Tx) error) error {
	return buildFile(path, false, func(draftPath string) error {
		s := connect(path, draftPath, readWriteMode)
		s.keepJournalMode, s.keyPath = true, GetKeyPath(path)
		// Every id in a new study comes from this transaction, and the checks slow down inserts.
		// Its rows are mostly appended, so a larger cache would gain nothing.
		if _, err := s.writer.Exec("PRAGMA foreign_keys = 0; PRAGMA cache_size = -16384"); err != nil {
			return errors.Join(&Failure{path, err}, s.closeConnections())
		}
		err := s.Update(ctx, func(tx *Tx) error {
			tx.execScript(fmt.Sprintf("%s; PRAGMA application_id = %d; PRAGMA user_version = 1", schema, applicationID))
			tx.upgradeSchema()
			return fill(tx)
		})
		if err == nil {
			_, err = s.writer.Exec("PRAGMA journal_mode = WAL")
		}
		return cmp.Or(err, s.closeConnections())
	})
}

// buildFile is publishFile for a study, at whose path there must be no log.
func buildFile(path string, overwrite bool, build func(draftPath string) error) error {
	if _, name := filepath.Split(path); name == "" {
		return fmt.Errorf("%s names a directory: name a file for the study", path)
	}
	if err := checkNoLog(path); err != nil {
		return err
	}
	return publishFile(path, overwrite, func(draftPath string) error {
		if err := build(draftPath); err != nil {
			return err
		}
		return checkNoLog(path)
	})
}

// publishFile lets build fill an empty temporary file, which only its owner can read, and then
// gives it the name path.
func publishFile(path string, overwrite bool, build func(draftPath string) error) error {
	directory, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return err
	}
	scratch, remove, err := output.Scratch(directory)
	if err != nil {
		return err
	}
	defer remove()
	draftPath := filepath.Join(scratch, "study")
	if err := os.WriteFile(draftPath, nil, 0o600); err != nil {
		return err
	}
	if err := build(draftPath); err != nil {
		return err
	}
	// Unlike a rename, a hard link never replaces a file. Some file systems have none.
	if overwrite || os.Link(draftPath, path) != nil {
		if _, err := os.Stat(path); err == nil && !overwrite {
			return fmt.Errorf("%s was made by another program meanwhile: try again", path)
		}
		if err := os.Rename(draftPath, path); err != nil {
			return err
		}
	}
	syncDirectory(directory)
	return nil
}

// syncDirectory makes a new name durable, on the systems that can sync a directory.
func syncDirectory(path string) {
	if directory, err := os.Open(path); err == nil {
		_ = directory.Sync()
		directory.Close()
	}
}
