package input

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// Listing is the files that a path stands for.
type Listing struct {
	// Files is the path itself or, for a directory, the files below it in natural order.
	Files       []string
	IsDirectory bool
	// Hidden has the hidden files and directories, which were skipped. It omits system files.
	Hidden []string
	// RepeatedLinks has the symbolic links that were skipped because they lead to a directory
	// that is listed already, or that contains the listed one.
	RepeatedLinks []string
}

// ListWarnings returns warnings that name what was skipped.
func (l Listing) ListWarnings() (warnings []diag.Warning) {
	if len(l.Hidden) > 0 {
		warnings = append(warnings, diag.Excluded.Warnf("Hidden files and directories were skipped: %s. To read one, give its path.", words.List(l.Hidden)))
	}
	if len(l.RepeatedLinks) > 0 {
		warnings = append(warnings, diag.Excluded.Warnf("Symbolic links that repeat a directory or form a cycle were skipped: %s.", words.List(l.RepeatedLinks)))
	}
	return warnings
}

// ListFiles lists path, and follows symbolic links to directories. It visits each directory once.
// A directory without files is an error.
//
// readsHidden, which may be nil, selects the hidden files to list. Hidden directories are always
// skipped: tools keep caches and old copies in them.
func ListFiles(path string, readsHidden func(name string) bool) (Listing, error) {
	if path == Stdin {
		return Listing{Files: []string{path}}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return Listing{}, Wrap(path, err)
	}
	if !info.IsDir() {
		return Listing{Files: []string{path}}, nil
	}
	w := &directoryWalker{Listing: Listing{IsDirectory: true}, readsHidden: readsHidden, isVisited: map[string]bool{}}
	err = w.walkTree(path)
	slices.SortFunc(w.Files, words.Compare)
	switch {
	case err != nil || len(w.Files) > 0:
		return w.Listing, err
	case len(w.Hidden) > 0:
		return w.Listing, Errorf(path, 0, "the directory holds only hidden files (%s): to read one, give its path", words.List(w.Hidden))
	}
	return w.Listing, Errorf(path, 0, "the directory has no files")
}

// DescribeSkipped returns warnings that name what [Files] skips in the directories among paths,
// unless that is itself one of paths. Errors are left for the reader of the files to report.
func DescribeSkipped(paths ...string) []diag.Warning {
	var skipped Listing
	isGiven := map[string]bool{}
	for _, path := range paths {
		listing, _ := ListFiles(path, nil)
		skipped.Hidden = append(skipped.Hidden, listing.Hidden...)
		skipped.RepeatedLinks = append(skipped.RepeatedLinks, listing.RepeatedLinks...)
		isGiven[filepath.Clean(path)] = true
	}
	skipped.Hidden = slices.DeleteFunc(skipped.Hidden, func(path string) bool { return isGiven[path] })
	return skipped.ListWarnings()
}

// Files is [ListFiles] without hidden files. The caller reports [DescribeSkipped].
func Files(path string) (files []string, isDirectory bool, err error) {
	listing, err := ListFiles(path, nil)
	return listing.Files, listing.IsDirectory, err
}

type directoryWalker struct {
	Listing
	readsHidden func(name string) bool
	// isVisited is keyed by resolved path.
	isVisited map[string]bool
	// pendingLinks wait until the real directories are listed, so that a file keeps its own path.
	pendingLinks []string
}

func (w *directoryWalker) walkTree(root string) error {
	resolvedRoot, err := resolveLinks(root)
	if err != nil {
		return err
	}
	err = w.walkDirectory(root, resolvedRoot)
	for index := 0; err == nil && index < len(w.pendingLinks); index++ {
		err = w.walkLink(w.pendingLinks[index], resolvedRoot)
	}
	return err
}

func (w *directoryWalker) walkLink(link, resolvedRoot string) error {
	target, err := resolveLinks(link)
	if err != nil {
		return err
	}
	if relativeRoot, err := filepath.Rel(target, resolvedRoot); err == nil && filepath.IsLocal(relativeRoot) {
		w.RepeatedLinks = append(w.RepeatedLinks, link)
		return nil
	}
	return w.walkDirectory(link, target)
}

func (w *directoryWalker) walkDirectory(directory, resolvedPath string) error {
	if w.isVisited[resolvedPath] {
		w.RepeatedLinks = append(w.RepeatedLinks, directory)
		return nil
	}
	w.isVisited[resolvedPath] = true
	entries, err := os.ReadDir(directory)
	if err != nil {
		return Wrap(directory, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(directory, name)
		isDirectoryLink := entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 && isDirectory(path)
		switch {
		case IsSystemFile(name):
		case IsHidden(name) && (entry.IsDir() || isDirectoryLink || w.readsHidden == nil || !w.readsHidden(name)):
			w.Hidden = append(w.Hidden, path)
		case isDirectoryLink:
			w.pendingLinks = append(w.pendingLinks, path)
		case !entry.IsDir():
			w.Files = append(w.Files, path)
		default:
			if err := w.walkDirectory(path, filepath.Join(resolvedPath, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func resolveLinks(path string) (string, error) {
	resolved, err := filepath.Abs(path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return "", Wrap(path, err)
	}
	return resolved, nil
}

// IsHidden reports whether the name of a file or directory starts with a dot.
func IsHidden(name string) bool { return strings.HasPrefix(name, ".") && name != "." && name != ".." }

// IsSystemFile reports whether a name is one that operating systems, version control, editors,
// Parquet writers or xrel put beside the user's files.
func IsSystemFile(name string) bool {
	switch name {
	case ".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini",
		".git", ".gitignore", ".gitattributes", ".gitkeep", ".gitmodules", ".hg", ".svn",
		"_SUCCESS", "_metadata", "_common_metadata", ".lock":
		return true
	}
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.ContainsFunc([]string{"._", "~$", ".~lock.", ".#", ".xrel-", ".xrel."}, hasPrefix) ||
		IsHidden(name) && strings.HasSuffix(name, ".parquet.crc")
}

// Uncompressed returns a file name without the extension of its compression.
func Uncompressed(name string) string {
	switch ext := filepath.Ext(name); strings.ToLower(ext) {
	case ".gz", ".bz2", ".xz", ".zst":
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// Ext returns the lower-case extension that a file has once uncompressed.
func Ext(path string) string { return strings.ToLower(filepath.Ext(Uncompressed(path))) }

// Stem returns a file's name without folder and extension.
func Stem(path string) string {
	name := Uncompressed(filepath.Base(Name(path)))
	if stem := strings.TrimSuffix(name, filepath.Ext(name)); stem != "" {
		return stem
	}
	return name
}
