package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxUnchangedEntries bounds the work of a snapshot for files that a commit does not change.
const maxUnchangedEntries = 5000

var errNoSnapshot = errors.New("the directory cannot be snapshotted")

// changeBehindSnapshot calls change with the location of the tree's directory. Where the
// system can exchange two directories atomically, a snapshot of hard links takes the
// directory's path meanwhile. The path then shows the old files or the new ones at
// every moment, even after SIGKILL, and the directory keeps its inode. Elsewhere change
// works in place.
func (tree *Tree) changeBehindSnapshot(change func(root string) error) error {
	separator := string(filepath.Separator)
	// A killed commit would leave the user's shell in the hidden directory.
	if !canExchange || strings.HasPrefix(ResolvePath(".")+separator, strings.TrimSuffix(tree.root, separator)+separator) {
		return change(tree.root)
	}
	hidden := newTemporaryPath(filepath.Dir(tree.root))
	entries, err := tree.createSnapshot(hidden)
	if err != nil || exchangeDirectories(hidden, tree.root) != nil {
		removeSnapshot(hidden, entries)
		return change(tree.root)
	}
	err = change(hidden)
	if exchangeErr := exchangeDirectories(hidden, tree.root); exchangeErr != nil {
		return errors.Join(err, explain(tree.path, exchangeErr))
	}
	removeSnapshot(hidden, entries)
	tree.moveLateFiles(hidden)
	return err
}

type snapshotEntry struct {
	name string
	info fs.FileInfo
}

// createSnapshot mirrors the tree's directory with hard links, and returns what it created.
func (tree *Tree) createSnapshot(snapshot string) (entries []snapshotEntry, err error) {
	err = fs.WalkDir(os.DirFS(tree.root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == tree.stagingName:
			return fs.SkipDir
		case isTemporaryName(entry.Name()), entry.Name() == ".git", len(entries) > 2*len(tree.removals)+maxUnchangedEntries:
			return errNoSnapshot // another program may be at work here, or there is too much to link
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if entry.IsDir() {
			err = os.Mkdir(filepath.Join(snapshot, name), info.Mode().Perm()|0o700)
		} else {
			err = os.Link(filepath.Join(tree.root, name), filepath.Join(snapshot, name))
		}
		if err == nil {
			entries = append(entries, snapshotEntry{name, info})
		}
		return err
	})
	return entries, err
}

// removeSnapshot removes only what createSnapshot created.
func removeSnapshot(snapshot string, entries []snapshotEntry) {
	for _, entry := range slices.Backward(entries) {
		path := filepath.Join(snapshot, entry.name)
		if info, err := os.Lstat(path); err == nil && (info.IsDir() || os.SameFile(info, entry.info)) {
			os.Remove(path)
		}
	}
}

// moveLateFiles moves what other programs saved in the snapshot, while it had the
// directory's path, to the directory.
func (tree *Tree) moveLateFiles(snapshot string) {
	var directories []string
	fs.WalkDir(os.DirFS(snapshot), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir():
			directories = append(directories, name)
			os.MkdirAll(filepath.Join(tree.root, name), 0o777)
		default:
			os.Rename(filepath.Join(snapshot, name), filepath.Join(tree.root, name))
		}
		return nil
	})
	for _, name := range slices.Backward(directories) {
		os.Remove(filepath.Join(snapshot, name)) // a file that could not be moved stays
	}
}
