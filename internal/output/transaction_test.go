package output

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeText(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func createFiles(t *testing.T, files map[string]string) (directory string) {
	directory = t.TempDir()
	for name, content := range files {
		path := filepath.Join(directory, name)
		requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		requireNoError(t, os.WriteFile(path, []byte(content), 0o666))
	}
	return directory
}

func assertFiles(t *testing.T, directory string, expected map[string]string) {
	t.Helper()
	actual := map[string]string{}
	requireNoError(t, fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(directory, name))
		actual[name] = string(content)
		return err
	}))
	if !maps.Equal(actual, expected) {
		t.Errorf("files are %q, expected %q", actual, expected)
	}
}

func TestFileRefusesProtectedPaths(t *testing.T) {
	files := map[string]string{
		"study.csv":      databaseMagic + "pages",
		"moved.log":      walMagicLittle + "frames of a moved log",
		"idx/index.xrel": "sections and " + indexFooterMagic,
	}
	directory := createFiles(t, files)
	for name, expected := range map[string]Kind{
		"study.csv": Database, "study.csv-shm": DatabaseLog, "moved.log": DatabaseLog,
		"idx/index.xrel": Index, "idx/weights.json": IndexWeights, "missing/../study.csv": Database,
	} {
		err := File(directory+"/"+name, writeText("new"))
		if protected, ok := errors.AsType[*ProtectedError](err); !ok || protected.Kind != expected {
			t.Errorf("%s: error is %v, expected kind %q", name, err, expected)
		}
	}
	assertFiles(t, directory, files)
}

func TestCommitRefusesStudyCreatedAfterStaging(t *testing.T) {
	directory := t.TempDir()
	path := filepath.Join(directory, "out")
	err := RunTransaction(func(transaction *Transaction) error {
		requireNoError(t, transaction.WriteFile(path, writeText("new")))
		return os.WriteFile(path, []byte(databaseMagic), 0o666)
	})
	if _, ok := errors.AsType[*ProtectedError](err); !ok {
		t.Errorf("error is %v, expected a ProtectedError", err)
	}
	assertFiles(t, directory, map[string]string{"out": databaseMagic})
}

// stageChanges replaces, removes and adds files in the tree "report", and two beside it.
func stageChanges(t *testing.T, transaction *Transaction, directory string) {
	tree, err := transaction.OpenTree(filepath.Join(directory, "report"))
	requireNoError(t, err)
	tree.Remove("page")
	tree.Remove("stale/table")
	requireNoError(t, tree.WriteFile("page", writeText("new")))
	requireNoError(t, tree.WriteFile("added/table", writeText("new")))
	requireNoError(t, transaction.WriteFile(filepath.Join(directory, "run"), writeText("new")))
	requireNoError(t, transaction.WriteFile(filepath.Join(directory, "last"), writeText("new")))
}

var filesBeforeChanges = map[string]string{"report/page": "old", "report/stale/table": "old", "report/paper": "own", "run": "old"}

func TestCommitAppliesAllChangesInTheSameDirectory(t *testing.T) {
	directory := createFiles(t, filesBeforeChanges)
	before, err := os.Stat(filepath.Join(directory, "report"))
	requireNoError(t, err)
	var transaction Transaction
	stageChanges(t, &transaction, directory)
	requireNoError(t, transaction.Commit())
	assertFiles(t, directory, map[string]string{"report/page": "new", "report/added/table": "new", "report/paper": "own", "run": "new", "last": "new"})
	if after, err := os.Stat(filepath.Join(directory, "report")); err != nil || !os.SameFile(before, after) {
		t.Errorf("the directory was replaced by another (error: %v)", err)
	}
}

func TestFailedCommitRestoresEveryFile(t *testing.T) {
	for _, obstacle := range []string{"last", "report/added/table"} {
		directory := createFiles(t, filesBeforeChanges)
		var transaction Transaction
		stageChanges(t, &transaction, directory)
		requireNoError(t, os.MkdirAll(filepath.Join(directory, obstacle), 0o777))
		if transaction.Commit() == nil {
			t.Errorf("the commit replaced the directory %s", obstacle)
		}
		assertFiles(t, directory, filesBeforeChanges)
	}
}

func TestAbandonCancelsTransaction(t *testing.T) {
	directory := createFiles(t, filesBeforeChanges)
	var transaction Transaction
	stageChanges(t, &transaction, directory)
	Abandon()
	if transaction.Commit() == nil {
		t.Error("the commit succeeded after Abandon")
	}
	assertFiles(t, directory, filesBeforeChanges)
}

func TestOpenTreeRefusesLiveWriterAndCleansUpKilledOne(t *testing.T) {
	directory := createFiles(t, map[string]string{".xrel-AAAAAAAAAAAA/" + stagingLockName: "", ".xrel-AAAAAAAAAAAA/1": "staged", "paper": "own"})
	var first, second Transaction
	_, err := first.OpenTree(directory)
	requireNoError(t, err)
	if _, err := second.OpenTree(directory); err == nil {
		t.Error("two writers opened one directory")
	}
	second.Rollback()
	first.Rollback()
	assertFiles(t, directory, map[string]string{"paper": "own"})
}

func TestPathShowsOldFilesDuringCommit(t *testing.T) {
	directory := createFiles(t, map[string]string{"report/page": "old", "a/file": "same", "b/file": "same"})
	if exchangeDirectories(filepath.Join(directory, "a"), filepath.Join(directory, "b")) != nil {
		return // the system has no atomic exchange, and commits in place
	}
	tree := &Tree{root: ResolvePath(filepath.Join(directory, "report"))}
	requireNoError(t, tree.changeBehindSnapshot(func(root string) error {
		requireNoError(t, os.Rename(filepath.Join(root, "page"), filepath.Join(root, "renamed")))
		assertFiles(t, tree.root, map[string]string{"page": "old"})
		return os.WriteFile(filepath.Join(tree.root, "saved-meanwhile"), []byte("own"), 0o666)
	}))
	assertFiles(t, directory, map[string]string{"report/renamed": "old", "report/saved-meanwhile": "own", "a/file": "same", "b/file": "same"})
}
