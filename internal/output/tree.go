package output

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gofrs/flock"
)

// stagingLockName is the file in a staging directory that its process keeps locked.
const stagingLockName = "staging.lock"

// Tree is a set of changes to one directory, which may also hold other files. A commit
// moves the old files out before it moves any new file in, so the directory never holds
// both. Names are relative to the directory.
type Tree struct {
	transaction *Transaction
	// path is the name that the user gave, and root the resolved one.
	path, root  string
	stagingName string
	stagedCount int
	lock        *flock.Flock
	// The renames of a commit, in this order.
	removals, priorityAdditions, additions []rename
	// keepStaging is set if the staging directory has files that could not be restored.
	keepStaging bool
}

// rename has paths that are relative to the root of a tree.
type rename struct{ name, from, to string }

// OpenTree starts changes to the directory path, and creates it if necessary. It fails if
// another writer is changing it, and removes the staged files of killed writers.
func (t *Transaction) OpenTree(path string) (*Tree, error) {
	tree := &Tree{transaction: t, path: path, root: ResolvePath(path), stagingName: newTemporaryPath("")}
	err := t.reserveTarget(path, tree.root, func() error {
		t.trees = append(t.trees, tree)
		staging := filepath.Join(tree.root, tree.stagingName)
		if err := t.createDirectories(tree.root); err != nil {
			return err
		}
		if err := os.Mkdir(staging, 0o700); err != nil {
			return err
		}
		tree.lock = flock.New(filepath.Join(staging, stagingLockName))
		tree.lock.TryLock() // a file system without locks only loses the check for other writers
		return tree.removeAbandonedStaging()
	})
	return tree, err
}

func (tree *Tree) removeAbandonedStaging() error {
	entries, err := os.ReadDir(tree.root)
	for _, entry := range entries {
		if !entry.IsDir() || !isTemporaryName(entry.Name()) || entry.Name() == tree.stagingName {
			continue
		}
		staging := filepath.Join(tree.root, entry.Name())
		lock := flock.New(filepath.Join(staging, stagingLockName), flock.SetFlag(os.O_RDWR))
		isLocked, err := lock.TryLock()
		if err != nil {
			continue
		}
		if !isLocked {
			return errors.New("another xrel is writing to this directory")
		}
		removeStaging(staging, lock)
	}
	return err
}

// Contains reports whether name stays inside the directory, without any symbolic link.
func (tree *Tree) Contains(name string) bool {
	path := filepath.Join(tree.root, name)
	return filepath.IsLocal(name) && foldCase(ResolvePath(path)) == foldCase(path)
}

// WriteFile stages a file. The commit fails if its name is taken and not removed.
func (tree *Tree) WriteFile(name string, write func(io.Writer) error) error {
	return tree.stageFile(name, write, &tree.additions)
}

// WriteManifest stages a file that lists the others. It is moved in before them, and
// replaces its earlier version, so an interrupted commit leaves no unlisted file.
func (tree *Tree) WriteManifest(name string, write func(io.Writer) error) error {
	if _, err := os.Lstat(filepath.Join(tree.root, name)); err == nil {
		tree.Remove(name)
	}
	return tree.stageFile(name, write, &tree.priorityAdditions)
}

func (tree *Tree) stageFile(name string, write func(io.Writer) error, renames *[]rename) error {
	path := filepath.Join(tree.path, name)
	if !tree.Contains(name) {
		// The link's destination may be on another file system than the staging directory.
		return tree.transaction.WriteFile(path, write)
	}
	if err := CheckKind(path, unprotected); err != nil {
		return err
	}
	return tree.transaction.stageFile(path, filepath.Join(tree.root, name), 0o666, write, func() (string, error) {
		staged := tree.newStagedName()
		*renames = append(*renames, rename{name, staged, name})
		return filepath.Join(tree.root, staged), nil
	})
}

func (tree *Tree) newStagedName() string {
	tree.stagedCount++
	return filepath.Join(tree.stagingName, strconv.Itoa(tree.stagedCount))
}

// Remove makes the commit delete a file, and its directories if they become empty.
// It ignores a name that the tree does not contain.
func (tree *Tree) Remove(name string) { tree.Move(name, "") }

// Move is Remove, but keeps the file under newName unless that is empty.
func (tree *Tree) Move(name, newName string) {
	if !tree.Contains(name) {
		return
	}
	mutex.Lock()
	defer mutex.Unlock()
	if newName == "" {
		newName = tree.newStagedName()
	}
	tree.removals = append(tree.removals, rename{name, name, newName})
}

func (tree *Tree) listRenames() []rename {
	return slices.Concat(tree.removals, tree.priorityAdditions, tree.additions)
}

func (tree *Tree) apply() error {
	renames := tree.listRenames()
	return tree.changeBehindSnapshot(func(root string) error {
		for i, r := range renames {
			if err := renameWithin(root, r.from, r.to); err != nil {
				return errors.Join(explain(filepath.Join(tree.path, r.name), err), tree.revertRenames(root, renames[:i]))
			}
		}
		removeEmptyParents(root, renames)
		return nil
	})
}

func (tree *Tree) revert() error { return tree.revertRenames(tree.root, tree.listRenames()) }

func (tree *Tree) revertRenames(root string, renames []rename) error {
	for _, r := range slices.Backward(renames) {
		if err := renameWithin(root, r.to, r.from); err != nil {
			tree.keepStaging = true
			return fmt.Errorf("cannot restore %s: %w", filepath.Join(tree.path, r.name), err)
		}
	}
	removeEmptyParents(root, renames)
	return nil
}

// renameWithin renames a file below root, and never replaces one.
func renameWithin(root, from, to string) error {
	destination := filepath.Join(root, to)
	if _, err := os.Lstat(destination); err == nil {
		return os.ErrExist
	}
	if err := os.MkdirAll(filepath.Dir(destination), 0o777); err != nil {
		return err
	}
	return os.Rename(filepath.Join(root, from), destination)
}

func removeEmptyParents(root string, renames []rename) {
	parents := map[string]bool{}
	for _, r := range renames {
		parents[filepath.Dir(r.from)], parents[filepath.Dir(r.to)] = true, true
	}
	for parent := range parents {
		for parent != "." && os.Remove(filepath.Join(root, parent)) == nil {
			parent = filepath.Dir(parent)
		}
	}
}

func (tree *Tree) close() {
	if tree.lock == nil {
		return
	}
	if tree.keepStaging {
		tree.lock.Close()
		os.Remove(tree.lock.Path()) // without it, no later writer removes the directory
		return
	}
	removeStaging(filepath.Join(tree.root, tree.stagingName), tree.lock)
}

// removeStaging removes the lock file last, so that the next writer can finish an
// interrupted removal.
func removeStaging(staging string, lock *flock.Flock) {
	entries, _ := os.ReadDir(staging)
	for _, entry := range entries {
		if entry.Name() != stagingLockName {
			os.Remove(filepath.Join(staging, entry.Name()))
		}
	}
	lock.Close()
	os.RemoveAll(staging)
}
