package publish

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xrel/xrel/reports"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeReport(directory string) error {
	return Write(&reports.Report{Title: "New"}, []string{directory + "/"}, nil)
}

func createFile(t *testing.T, path, content string) {
	requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	requireNoError(t, os.WriteFile(path, []byte(content), 0o666))
}

func formatManifest(member string) string {
	return `{"format": "xrel report manifest", "version": 1, ` + member + "}"
}

func TestManifestCannotNameOtherFiles(t *testing.T) {
	parent := t.TempDir()
	directory := filepath.Join(parent, "out")
	outside, inside := filepath.Join(parent, "report.md"), filepath.Join(directory, "paper.tex")
	createFile(t, outside, "own")
	createFile(t, inside, "own")
	manifests := []string{"", "<<<<<<< HEAD", `{"format": "xrel report manifest", "version": 2}`, formatManifest(`"parts": [".."]`)}
	for _, name := range []string{"../report.md", "tables/../../report.md", `tables/..\..\report.md`, outside, "paper.tex"} {
		manifests = append(manifests, formatManifest(fmt.Sprintf(`"files": {%q: %q}`, name, hashFile(outside))))
	}
	for _, content := range manifests {
		createFile(t, filepath.Join(directory, ManifestName), content)
		if err := writeReport(directory); err == nil || !strings.Contains(err.Error(), "not a valid manifest") {
			t.Errorf("manifest %s: error is %v", content, err)
		}
	}
	if !pathExists(outside) || !pathExists(inside) {
		t.Error("a file was deleted")
	}
}

func TestStaleFilesExcludeLinkedDirectoriesAndStudies(t *testing.T) {
	directory, outside := t.TempDir(), t.TempDir()
	requireNoError(t, writeReport(outside))
	for _, name := range []string{"figures", "part"} {
		if err := os.Symlink(outside, filepath.Join(directory, name)); err != nil {
			t.Skip("symbolic links are unavailable:", err)
		}
	}
	page, study := filepath.Join(outside, "report.html"), filepath.Join(directory, "tables", "study.csv")
	createFile(t, study, "SQLite format 3\x00")
	createFile(t, filepath.Join(directory, ManifestName),
		formatManifest(fmt.Sprintf(`"parts": ["part"], "files": {"figures/report.html": %q, "tables/study.csv": %q}`, hashFile(page), hashFile(study))))
	requireNoError(t, writeReport(directory))
	if !pathExists(page) || !pathExists(study) {
		t.Error("a file was deleted")
	}
}

// copyReportWithoutManifest copies a report of the first release, and restores the order
// of its modification times, which Git does not keep.
func copyReportWithoutManifest(t *testing.T) (directory string, names []string) {
	directory = filepath.Join(t.TempDir(), "out")
	requireNoError(t, os.CopyFS(directory, os.DirFS("testdata/no-manifest")))
	names = strings.Fields(`figures/profile_grades.svg report.html figures/profile_grades.pdf report.xlsx report.tex report.md
		tables/profile_grades.csv tables/profile_tags.csv tables/profile_overlap.csv tables/profile_grades_by_role.csv
		tables/profile_tags_by_role.csv tables/profile_overlap_by_role.csv tables/profile_correlation_by_role.csv
		tables/profile_grades_by_role.tex figures/profile_grades.png`)
	start := time.Now().Add(-time.Hour)
	for i, name := range names {
		modified := start.Add(time.Duration(i) * 10 * time.Millisecond)
		requireNoError(t, os.Chtimes(filepath.Join(directory, name), modified, modified))
	}
	return directory, names
}

func TestReportWithoutManifestIsReplacedAndBackedUp(t *testing.T) {
	directory, _ := copyReportWithoutManifest(t)
	kept := []string{"figures/photo.png", "tables/profile_grades_by_role.tex"}
	createFile(t, filepath.Join(directory, kept[0]), "own")
	createFile(t, filepath.Join(directory, kept[1]), latexSignature+" edited")
	requireNoError(t, writeReport(directory))
	for _, name := range []string{"report.html", "report.xlsx", "tables/profile_grades.csv", "figures/profile_grades.png"} {
		if hashFile(filepath.Join(directory, backupName, name)) != hashFile(filepath.Join("testdata/no-manifest", name)) {
			t.Errorf("the backup of %s differs from the original", name)
		}
	}
	remaining := listReportFiles(directory)
	if slices.Contains(remaining, "tables/profile_grades.csv") || !slices.Contains(remaining, kept[0]) || !slices.Contains(remaining, kept[1]) {
		t.Errorf("the directory has %v", remaining)
	}
}

func TestEditedReportWithoutManifestIsRefused(t *testing.T) {
	for _, name := range mainFileNames {
		directory, names := copyReportWithoutManifest(t)
		path := filepath.Join(directory, name)
		content, err := os.ReadFile(path)
		requireNoError(t, err)
		createFile(t, path+".new", string(content)+"edited")
		requireNoError(t, os.Rename(path+".new", path))
		conflict, ok := errors.AsType[*ConflictError](writeReport(directory))
		if !ok || !conflict.LacksManifest || !slices.Equal(conflict.Names, []string{name}) {
			t.Errorf("%s: conflict is %v", name, conflict)
		}
		if count := len(listReportFiles(directory)); count != len(names) {
			t.Errorf("%s: %d files are left, expected %d", name, count, len(names))
		}
	}
}
