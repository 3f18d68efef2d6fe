package publish

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/internal/words"
)

// backupName is the hidden directory that keeps the replaced files of a report without a manifest.
const backupName = ".xrel.previous"

// ConflictError lists files that a report would replace, and that xrel did not write or
// that were modified afterwards.
type ConflictError struct {
	Directory string
	// Names are relative to Directory.
	Names []string
	// LacksManifest is set if some are beside a report that has no manifest.
	LacksManifest bool
}

func (e *ConflictError) Error() string {
	paths := make([]string, len(e.Names))
	for i, name := range e.Names {
		paths[i] = filepath.Join(e.Directory, name)
	}
	if e.LacksManifest {
		return fmt.Sprintf("%s holds a report without a manifest, and xrel cannot prove that these files are its own and unmodified: %s\n"+
			"Move the files that you want to keep, and delete the rest of that report; or write to another directory", e.Directory, words.List(paths))
	}
	return fmt.Sprintf("the report would replace %s that xrel did not write, or that changed after it did: %s\n"+
		"Rename or delete each, or write to another directory", words.Count(len(paths), "file"), words.List(paths))
}

// CheckDirectory returns the error that writing a report to directory would give because
// of its manifest or its main files. Call it before computing the report.
func CheckDirectory(directory string) error {
	if info, err := os.Stat(filepath.Clean(directory)); err == nil && !info.IsDir() {
		return fmt.Errorf("cannot write a report in %s: it is a file", filepath.Clean(directory))
	}
	previous, err := readPreviousReport(directory)
	if err != nil {
		return err
	}
	var conflicts []string
	for _, name := range mainFileNames {
		if err := output.Protect(filepath.Join(directory, name), nil); err != nil {
			return err
		}
		if pathExists(filepath.Join(directory, name)) && !previous.isOwn(name) {
			conflicts = append(conflicts, name)
		}
	}
	// Without a manifest, a file may yet prove to equal the new one.
	if conflicts == nil || previous.unlisted != nil {
		return nil
	}
	return &ConflictError{Directory: directory, Names: conflicts}
}

func pathExists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// previousReport is what an earlier run wrote to one directory.
type previousReport struct {
	directory string
	manifest
	hasManifest bool
	// unlisted is the result of findUnlistedFiles for a directory without a manifest.
	unlisted map[string]bool
}

func readPreviousReport(directory string) (*previousReport, error) {
	m, err := readManifest(directory)
	if err != nil {
		return nil, err
	}
	if m == nil {
		return &previousReport{directory: directory, unlisted: findUnlistedFiles(directory)}, nil
	}
	return &previousReport{directory: directory, manifest: *m, hasManifest: true}, nil
}

// isOwn reports whether xrel wrote a file, and it has not changed since.
func (p *previousReport) isOwn(name string) bool {
	return p.unlisted[name] || p.Files[name] != "" && p.Files[name] == hashFile(filepath.Join(p.directory, name))
}

// reportDirectory is a report directory that is being replaced.
type reportDirectory struct {
	path   string
	tree   *output.Tree
	mutex  sync.Mutex
	inputs []string
	// checksums has the staged files by part and name. The part "" is the directory itself.
	checksums map[string]map[string]string
	openErr   error
}

// stageFile stages a file of a part, and records its checksum.
func (d *reportDirectory) stageFile(part, name string, write func(io.Writer) error) error {
	hash := sha256.New()
	err := d.tree.WriteFile(filepath.Join(part, name), func(w io.Writer) error { return write(io.MultiWriter(w, hash)) })
	if err != nil {
		return err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.checksums[part] == nil {
		d.checksums[part] = map[string]string{}
	}
	d.checksums[part][filepath.ToSlash(name)] = hex.EncodeToString(hash.Sum(nil))
	return nil
}

// prepareCommit decides what happens to the existing files, and stages the manifests.
func (d *reportDirectory) prepareCommit(result *Result) error {
	root, err := readPreviousReport(d.path)
	if err != nil {
		return err
	}
	newParts := slices.DeleteFunc(slices.Sorted(maps.Keys(d.checksums)), func(part string) bool { return part == "" })
	parts := slices.Concat([]string{""}, newParts)
	for _, part := range root.Parts {
		if !slices.ContainsFunc(parts, func(other string) bool { return strings.EqualFold(part, other) && d.isSameDirectory(part, other) }) && d.tree.Contains(part) {
			parts = append(parts, part)
		}
	}
	conflict := &ConflictError{Directory: d.path}
	backup := d.chooseBackupName()
	var staleManifests []string
	for _, part := range parts {
		previous := root
		if part != "" {
			if previous, err = readPreviousReport(filepath.Join(d.path, part)); err != nil {
				return err
			}
		}
		if part != "" && d.checksums[part] == nil && previous.hasManifest {
			staleManifests = append(staleManifests, filepath.Join(part, ManifestName))
		}
		d.removePreviousFiles(part, previous, backup, conflict, result)
	}
	if conflict.Names != nil {
		return conflict
	}
	// The manifests are moved out last, so that an interrupted commit leaves no unlisted file.
	for _, name := range staleManifests {
		d.tree.Remove(name)
	}
	if err := d.tree.WriteManifest(ManifestName, manifest{Files: d.checksums[""], Parts: newParts}.write); err != nil {
		return err
	}
	for _, part := range newParts {
		if err := d.tree.WriteManifest(filepath.Join(part, ManifestName), manifest{Files: d.checksums[part]}.write); err != nil {
			return err
		}
	}
	return nil
}

func (d *reportDirectory) isSameDirectory(a, b string) bool {
	return a == b || output.IsSamePath(filepath.Join(d.path, a), filepath.Join(d.path, b))
}

func (d *reportDirectory) chooseBackupName() string {
	name := backupName
	for number := 2; pathExists(filepath.Join(d.path, name)); number++ {
		name = fmt.Sprintf("%s-%d", backupName, number)
	}
	return name
}

// removePreviousFiles makes the commit remove xrel's files from one part. It adds each
// other file to conflict if a staged file has its name, and to result if not.
func (d *reportDirectory) removePreviousFiles(part string, previous *previousReport, backup string, conflict *ConflictError, result *Result) {
	staged := d.checksums[part]
	// A report that this one neither replaces nor lists is not known to be an earlier version of it.
	if staged == nil && !previous.hasManifest {
		return
	}
	for _, name := range listReportFiles(previous.directory) {
		nameInTree := filepath.Join(part, name)
		path := filepath.Join(d.path, nameInTree)
		isReplaced := staged[name] != ""
		isRemovable := isReplaced || d.tree.Contains(nameInTree) && output.Protect(path, d.inputs) == nil
		_, fitsRun := previous.unlisted[name]
		isOwn := isRemovable && previous.isOwn(name) || isReplaced && fitsRun
		switch {
		case isOwn && previous.hasManifest, isReplaced && hashFile(path) == staged[name]:
			d.tree.Remove(nameInTree)
		case isOwn && d.tree.Contains(nameInTree):
			d.tree.Move(nameInTree, filepath.Join(backup, nameInTree))
			if backupPath := filepath.Join(d.path, backup); !slices.Contains(result.BackupDirectories, backupPath) {
				result.BackupDirectories = append(result.BackupDirectories, backupPath)
			}
		case isReplaced:
			conflict.Names = append(conflict.Names, nameInTree)
			conflict.LacksManifest = conflict.LacksManifest || previous.unlisted != nil
			continue
		default:
			if staged != nil || previous.Files[name] != "" {
				result.Kept = append(result.Kept, path)
			}
			continue
		}
		if !isReplaced {
			result.Removed = append(result.Removed, path)
		}
	}
}
