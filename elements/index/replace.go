package index

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// previousPrefix starts the name of each subdirectory that holds a replaced index.
const previousPrefix = "previous-"

// resolveIndexFile returns the file that holds the index in dir, after symbolic links.
func resolveIndexFile(dir string) string {
	file := filepath.Join(dir, FileName)
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return resolved
	}
	return file
}

// install moves the index in stagingDir to dir. An index does not know which studies refer to
// its documents, so the replaced one is kept unless the new one has all of them, unchanged.
func install(ctx context.Context, stagingDir, dir string, discardPrevious bool) (notes []diag.Warning, err error) {
	staged, target := filepath.Join(stagingDir, FileName), resolveIndexFile(dir)
	existing, err := os.Stat(target)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, os.Rename(staged, target)
	}
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(staged, existing.Mode().Perm()); err != nil {
		return nil, err
	}
	if discardPrevious {
		return nil, os.Rename(staged, target)
	}
	reason := describeLoss(ctx, dir, stagingDir)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if reason == "" {
		return nil, os.Rename(staged, target)
	}
	previousDir, err := keepPrevious(dir, target, existing.Mode().Perm())
	if err != nil {
		return nil, ErrCannotKeepPrevious.Errorf("%s, and it cannot be kept, so it was not replaced: %w", reason, err)
	}
	return []diag.Warning{WarnPreviousKept.Warnf("The previous index is kept in %s, because %s.", previousDir, reason)}, os.Rename(staged, target)
}

// describeLoss says what replacing the index in oldDir with that in newDir could lose, or
// returns "" if nothing.
func describeLoss(ctx context.Context, oldDir, newDir string) string {
	lostIDs, err := findLostDocuments(ctx, oldDir, newDir)
	if err != nil {
		return fmt.Sprintf("its documents cannot be compared (%v)", err)
	}
	if len(lostIDs) == 0 {
		return ""
	}
	return fmt.Sprintf("the new index lacks or changes %s (%s)", words.Count(len(lostIDs), "document"), words.List(lostIDs))
}

// findLostDocuments returns the ids in the index in oldDir that the index in newDir lacks, or
// has with other markup.
func findLostDocuments(ctx context.Context, oldDir, newDir string) (lostIDs []string, err error) {
	oldIndex, err := openStored(oldDir)
	if err != nil {
		return nil, err
	}
	defer oldIndex.Close()
	newIndex, err := openStored(newDir)
	if err != nil {
		return nil, err
	}
	defer newIndex.Close()
	if haveEqualSections(oldIndex, newIndex, idsSection, recordsSection, storedSection) {
		return nil, nil
	}
	// In the order of the old index, whose neighbours are usually neighbours in the new one.
	var oldBlock, newBlock storedBlock
	for oldNumber := range oldIndex.Documents {
		id, idErr := oldIndex.ID(oldNumber)
		oldMarkup, markupErr := oldIndex.readMarkup(oldNumber, &oldBlock)
		if err := cmp.Or(ctx.Err(), idErr, markupErr); err != nil {
			return nil, err
		}
		newNumber, err := newIndex.Find(id)
		if errors.Is(err, elements.ErrNotFound) {
			lostIDs = append(lostIDs, id)
			continue
		}
		newMarkup, markupErr := newIndex.readMarkup(newNumber, &newBlock)
		if err := cmp.Or(err, markupErr); err != nil {
			return nil, err
		}
		if newMarkup != oldMarkup {
			lostIDs = append(lostIDs, id)
		}
	}
	return lostIDs, nil
}

// haveEqualSections compares sections on all cores.
func haveEqualSections(first, second *Index, names ...string) bool {
	var differs atomic.Bool
	for _, name := range names {
		firstSection, secondSection := first.sections[name], second.sections[name]
		if firstSection.Size != secondSection.Size {
			return false
		}
		parallel.ForRanges(int(firstSection.Size), 16*pageSize, func(start, end int) {
			if differs.Load() {
				return
			}
			firstData, firstErr := first.read(firstSection, int64(start), int64(end-start))
			secondData, secondErr := second.read(secondSection, int64(start), int64(end-start))
			if firstErr != nil || secondErr != nil || !bytes.Equal(firstData, secondData) {
				differs.Store(true)
			}
		})
	}
	return !differs.Load()
}

// keepPrevious links or copies indexFile into a new subdirectory of dir, and returns that.
func keepPrevious(dir, indexFile string, perm fs.FileMode) (previousDir string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	lastNumber := 0
	for _, entry := range entries {
		if suffix, ok := strings.CutPrefix(entry.Name(), previousPrefix); ok {
			number, _ := strconv.Atoi(suffix) // 0 for any other name
			lastNumber = max(lastNumber, number)
		}
	}
	previousDir = filepath.Join(dir, previousPrefix+strconv.Itoa(lastNumber+1))
	if err := os.Mkdir(previousDir, 0o777); err != nil {
		return "", err
	}
	keptFile := filepath.Join(previousDir, FileName)
	if os.Link(indexFile, keptFile) == nil {
		return previousDir, nil
	}
	if err := copyFile(indexFile, keptFile, perm); err != nil {
		os.RemoveAll(previousDir)
		return "", err
	}
	return previousDir, nil
}

func copyFile(sourcePath, targetPath string, perm fs.FileMode) error {
	source, err := os.Open(sourcePath)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(targetPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Sync(), target.Close())
}
