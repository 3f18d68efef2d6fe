package publish

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/xrel/xrel/internal/lazyregexp"
)

// This file recognises a report that has no manifest. No checksum proves its files, so
// each needs two kinds of evidence: content that identifies it as xrel's, and a
// modification time that fits the run that wrote report.html.

const (
	pageSignature  = "<dt>Made with</dt><dd>xrel "
	latexSignature = `\providecommand{\fitwidth}`
	svgSignature   = `<svg xmlns="http://www.w3.org/2000/svg" role="img" `
	// minRunGap is the shortest pause between two files that separates a run from an edit.
	minRunGap = 5 * time.Second
)

var pageTablePattern = lazyregexp.New(`<details><summary>([^<]+)</summary>`)

// readSignedFile returns a file's content if it contains signature, and nil otherwise.
func readSignedFile(directory, name, signature string) []byte {
	path := filepath.Join(directory, name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxManifestSize {
		return nil
	}
	content, _ := os.ReadFile(path)
	if !bytes.Contains(content, []byte(signature)) {
		return nil
	}
	return content
}

// findUnlistedFiles returns the unmodified files of a report without a manifest, or nil
// if directory has no report.html by xrel. The page does not name tables without rows,
// so those map to false: they are xrel's only if the new report has their name too.
func findUnlistedFiles(directory string) map[string]bool {
	page := readSignedFile(directory, "report.html", pageSignature)
	if page == nil {
		return nil
	}
	writeOrder := slices.Clone(mainFileNames)
	for _, match := range pageTablePattern.FindAllSubmatch(page, -1) {
		writeOrder = append(writeOrder, path.Join(tableFolder, string(match[1])+".csv"))
	}
	times, isIdentified := map[string]time.Time{}, map[string]bool{}
	for _, name := range listReportFiles(directory) {
		info, err := os.Lstat(filepath.Join(directory, name))
		if err != nil || !info.Mode().IsRegular() || isWrittenInPlace(directory, name, info) {
			continue
		}
		isIdentified[name] = hasOwnContent(directory, name, writeOrder)
		if isIdentified[name] || isEmptyTable(directory, name) {
			times[name] = info.ModTime()
		}
	}
	deleteOutOfOrder(times, writeOrder)
	files := selectSameRun(times)
	for name := range files {
		files[name] = isIdentified[name]
	}
	return files
}

func isEmptyTable(directory, name string) bool {
	return extension(name) == ".csv" && bytes.Count(readSignedFile(directory, name, ","), []byte("\n")) == 1
}

// listReportFiles returns the paths in directory that a report's file could have.
func listReportFiles(directory string) (names []string) {
	for _, subdirectory := range []string{"", tableFolder, figureFolder} {
		entries, _ := os.ReadDir(filepath.Join(directory, subdirectory))
		for _, entry := range entries {
			if name := path.Join(subdirectory, entry.Name()); !entry.IsDir() && isReportFileName(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func hasOwnContent(directory, name string, namedInPage []string) bool {
	switch {
	case extension(name) == ".tex":
		return readSignedFile(directory, name, latexSignature) != nil
	case path.Dir(name) == figureFolder:
		_, isFigure := figureFormat(name)
		return isFigure && readSignedFile(directory, strings.TrimSuffix(name, path.Ext(name))+".svg", svgSignature) != nil
	}
	return slices.Contains(namedInPage, name)
}

// isWrittenInPlace reports whether a file is newer than its directory. xrel renames each
// finished file into its directory, so none of its own is.
func isWrittenInPlace(directory, name string, file fs.FileInfo) bool {
	parent, err := os.Stat(filepath.Join(directory, path.Dir(name)))
	return err != nil || file.ModTime().After(parent.ModTime())
}

// deleteOutOfOrder deletes the files that are newer than one that xrel wrote after them.
func deleteOutOfOrder(times map[string]time.Time, writeOrder []string) {
	var limit time.Time
	for _, name := range slices.Backward(writeOrder) {
		modified, exists := times[name]
		if exists && !limit.IsZero() && modified.After(limit) {
			delete(times, name)
		} else if exists {
			limit = modified
		}
	}
}

// selectSameRun returns the files that no long pause separates from the first main file.
func selectSameRun(times map[string]time.Time) map[string]bool {
	var mainTimes []time.Time
	for _, name := range mainFileNames {
		if modified, exists := times[name]; exists {
			mainTimes = append(mainTimes, modified)
		}
	}
	selected := map[string]bool{}
	if mainTimes == nil {
		return selected
	}
	// The main files hold every table, so no single table or figure takes longer.
	start, end := mainTimes[0], mainTimes[len(mainTimes)-1]
	maxGap := max(minRunGap, end.Sub(start))
	sorted := slices.SortedFunc(maps.Values(times), time.Time.Compare)
	for _, modified := range sorted {
		if modified.After(end) && modified.Sub(end) <= maxGap {
			end = modified
		}
	}
	for _, modified := range slices.Backward(sorted) {
		if modified.Before(start) && start.Sub(modified) <= maxGap {
			start = modified
		}
	}
	for name, modified := range times {
		if !modified.Before(start) && !modified.After(end) {
			selected[name] = true
		}
	}
	return selected
}
