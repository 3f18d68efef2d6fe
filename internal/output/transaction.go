package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

var (
	// mutex guards every transaction's state, and makes [Abandon] wait for a commit.
	mutex            sync.Mutex
	openTransactions = map[*Transaction]bool{}
)

// ErrDuplicatePath is wrapped by the error for a path that two outputs share.
var ErrDuplicatePath = errors.New("is named for two outputs")

var errClosed = errors.New("the write was cancelled")

// Transaction writes several outputs, all or none. Each is staged under a temporary
// name, and Commit renames them. The zero value is ready for use, and the methods are
// safe for concurrent use. Call Commit or Rollback when done.
type Transaction struct {
	replacements       []*replacement
	trees              []*Tree
	targets            map[string]bool
	createdDirectories []string
	isClosed           bool
}

// RunTransaction commits the outputs that stage adds, unless it fails.
func RunTransaction(stage func(*Transaction) error) error {
	var t Transaction
	defer t.Rollback()
	if err := stage(&t); err != nil {
		return err
	}
	return t.Commit()
}

// WriteFile stages the content that write produces for path. A device or a pipe cannot
// be staged, and is written at once.
func (t *Transaction) WriteFile(path string, write func(io.Writer) error) error {
	return t.WriteFileOfKind(path, unprotected, write)
}

// WriteFileOfKind is WriteFile for the writer of a protected kind.
func (t *Transaction) WriteFileOfKind(path string, kind Kind, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return explain(path, err)
		}
		return explain(path, writeAndClose(path, file, false, write))
	}
	if err := CheckKind(path, kind); err != nil {
		return err
	}
	target := ResolvePath(path)
	permissions := fs.FileMode(0o666)
	if kind == IndexWeights {
		permissions = 0o600 // the weights hold users' queries
	}
	return t.stageFile(path, target, permissions, write, func() (string, error) {
		r, err := t.addReplacement(path, target, kind)
		return r.staged, err
	})
}

// stageFile writes the file for target at the temporary path that register returns.
// The permissions are those of a new file; an existing target keeps its own.
func (t *Transaction) stageFile(path, target string, permissions fs.FileMode, write func(io.Writer) error, register func() (string, error)) error {
	if info, err := os.Stat(target); err == nil {
		permissions = info.Mode().Perm()
	}
	var file *os.File
	err := t.reserveTarget(path, target, func() error {
		staged, err := register()
		if err != nil {
			return err
		}
		file, err = os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
		return err
	})
	if err != nil {
		return err
	}
	return explain(path, writeAndClose(path, file, true, write))
}

// WriteDirectory stages the directory path, which must be new or empty, with the files
// that write puts in the directory that it is given.
func (t *Transaction) WriteDirectory(path string, write func(directory string) error) error {
	if err := CheckNewDirectory(path); err != nil {
		return err
	}
	target := ResolvePath(path)
	var r *replacement
	err := t.reserveTarget(path, target, func() (err error) {
		if r, err = t.addReplacement(path, target, unprotected); err != nil {
			return err
		}
		r.isDirectory = true
		return os.Mkdir(r.staged, 0o777)
	})
	if err != nil {
		return err
	}
	return explain(path, write(r.staged))
}

// CheckNewDirectory fails unless path is an empty directory or does not exist.
func CheckNewDirectory(path string) error {
	if info, err := os.Stat(filepath.Clean(path)); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: name a new directory", path)
	}
	if entries, _ := os.ReadDir(path); len(entries) > 0 {
		return fmt.Errorf("%s is not empty: name a new directory", path)
	}
	return nil
}

// reserveTarget records that target has an output, and calls create with the mutex held.
func (t *Transaction) reserveTarget(path, target string, create func() error) error {
	mutex.Lock()
	defer mutex.Unlock()
	if t.isClosed {
		return explain(path, errClosed)
	}
	if t.targets[foldCase(target)] {
		return fmt.Errorf("%s %w: give each a path of its own", path, ErrDuplicatePath)
	}
	if t.targets == nil {
		t.targets = map[string]bool{}
	}
	t.targets[foldCase(target)], openTransactions[t] = true, true
	return explain(path, create())
}

func (t *Transaction) addReplacement(path, target string, kind Kind) (*replacement, error) {
	directory := filepath.Dir(target)
	r := &replacement{path: path, target: target, kind: kind, staged: newTemporaryPath(directory)}
	t.replacements = append(t.replacements, r)
	return r, t.createDirectories(directory)
}

// createDirectories is os.MkdirAll, and records what a rollback must remove.
func (t *Transaction) createDirectories(directory string) error {
	var missing []string
	for path := directory; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, path)
	}
	slices.Reverse(missing)
	t.createdDirectories = append(t.createdDirectories, missing...)
	return os.MkdirAll(directory, 0o777)
}

// change is a part of a commit. If apply fails, it has changed nothing.
type change interface {
	apply() error
	revert() error
}

// Commit moves every staged output to its path. If one fails, it restores the others.
func (t *Transaction) Commit() error {
	mutex.Lock()
	defer mutex.Unlock()
	if t.isClosed {
		return errClosed
	}
	defer t.close()
	var changes []change
	for _, tree := range t.trees {
		changes = append(changes, tree)
	}
	for i, r := range t.replacements {
		// A study may have been created at the path since the output was staged.
		if err := CheckKind(r.path, r.kind); err != nil {
			return err
		}
		r.needsBackup = i < len(t.replacements)-1
		changes = append(changes, r)
	}
	for i, c := range changes {
		err := c.apply()
		if err == nil {
			continue
		}
		for _, applied := range slices.Backward(changes[:i]) {
			err = errors.Join(err, applied.revert())
		}
		return err
	}
	t.createdDirectories = nil
	return nil
}

// Rollback discards the staged outputs. It does nothing after Commit.
func (t *Transaction) Rollback() {
	mutex.Lock()
	defer mutex.Unlock()
	t.close()
}

func (t *Transaction) close() {
	for _, r := range t.replacements {
		os.RemoveAll(r.staged)
		if r.backup != "" {
			os.Remove(r.backup)
		}
	}
	for _, tree := range t.trees {
		tree.close()
	}
	for _, directory := range slices.Backward(t.createdDirectories) {
		os.Remove(directory) // fails if another writer uses it
	}
	t.replacements, t.trees, t.createdDirectories, t.isClosed = nil, nil, nil, true
	delete(openTransactions, t)
}

// replacement is one staged file or new directory.
type replacement struct {
	// path is the name that the user gave, and target the resolved one.
	path, target             string
	staged, backup           string
	kind                     Kind
	isDirectory, needsBackup bool
}

func (r *replacement) apply() error {
	info, err := os.Lstat(r.target)
	switch {
	case err != nil:
	case info.IsDir() != r.isDirectory:
		return explain(r.path, fs.ErrExist)
	case r.isDirectory:
		if err := os.Remove(r.target); err != nil { // fails unless it is still empty
			return explain(r.path, err)
		}
	case r.needsBackup:
		// A hard link keeps the file at its path until the rename replaces it.
		r.backup = newTemporaryPath(filepath.Dir(r.target))
		if os.Link(r.target, r.backup) != nil {
			if err := os.Rename(r.target, r.backup); err != nil {
				return explain(r.path, err)
			}
		}
	}
	err = os.Rename(r.staged, r.target)
	if err != nil && r.backup != "" {
		return errors.Join(explain(r.path, err), r.revert())
	}
	return explain(r.path, err)
}

func (r *replacement) revert() error {
	if r.backup == "" {
		return os.Rename(r.target, r.staged)
	}
	if err := os.Rename(r.backup, r.target); err != nil {
		backup := r.backup
		r.backup = "" // close must not remove the only copy
		return fmt.Errorf("cannot restore %s from %s: %w", r.path, backup, errors.Unwrap(err))
	}
	return nil
}
