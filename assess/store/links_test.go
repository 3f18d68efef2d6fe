package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/xrel/xrel/assess/campaign/record"
)

func viewStudy(t *testing.T, path string, read func(*Tx)) {
	t.Helper()
	s, err := Open(t.Context(), path)
	requireNoError(t, err)
	requireNoError(t, cmp.Or(s.View(t.Context(), func(tx *Tx) error { read(tx); return nil }), s.Close()))
}

// readTokens returns the tokens that can be shown, by name.
func readTokens(t *testing.T, path string) map[string]string {
	tokens := map[string]string{}
	viewStudy(t, path, func(tx *Tx) {
		for _, person := range tx.People() {
			if person.Token != "" {
				tokens[person.Name] = person.Token
			}
		}
	})
	return tokens
}

func assertTokensAuthenticate(t *testing.T, path string, tokens map[string]string) {
	t.Helper()
	viewStudy(t, path, func(tx *Tx) {
		for name, token := range tokens {
			if person, _ := tx.FindPersonByToken(token); person.Name != name || person.Link != record.LinkActive {
				t.Errorf("the token of %s authenticates %+v", name, person)
			}
			for _, invalidToken := range []string{"", hashToken(token), strings.ToLower(token)} {
				if person, exists := tx.FindPersonByToken(invalidToken); exists {
					t.Errorf("%q authenticates %s", invalidToken, person.Name)
				}
			}
		}
	})
}

// assertNoTokenBytes searches every file whose name starts with path.
func assertNoTokenBytes(t *testing.T, path string, tokens map[string]string) {
	t.Helper()
	paths, _ := filepath.Glob(path + "*")
	for _, path := range paths {
		content := readFile(t, path)
		for name, token := range tokens {
			if bytes.Contains(content, []byte(token[:13])) || bytes.Contains(content, []byte(token[13:])) {
				t.Errorf("%s holds the token of %s", path, name)
			}
		}
	}
}

// extractStudyWithStaleTokens returns a study of version 2 that has copies of its tokens in free pages.
func extractStudyWithStaleTokens(t *testing.T) (path string, tokens map[string]string) {
	path = extractFixture(t, "grades")
	requireNoError(t, execRaw(t, path, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)
		INSERT INTO people (name, role, secret) SELECT 'u' || i, 'user', upper(hex(randomblob(13))) FROM n;
		CREATE TABLE copy AS SELECT a.secret FROM people a, topics, (SELECT 1 FROM people LIMIT 20); DROP TABLE copy`))
	return path, readTokens(t, path)
}

func TestMigrationKeepsLinksAndErasesTokens(t *testing.T) {
	stalePath, _ := extractStudyWithStaleTokens(t)
	for _, path := range []string{stalePath, extractFile(t, "version3/grades.db.gz")} {
		tokens := readTokens(t, path)
		if len(tokens) == 0 {
			t.Fatalf("%s has no links", path)
		}
		assertTokensAuthenticate(t, path, tokens)
		s, err := Open(t.Context(), path)
		requireNoError(t, err)
		requireNoError(t, s.Update(t.Context(), func(*Tx) error { return nil }))
		assertNoTokenBytes(t, path, tokens) // with the -wal file of an open study
		requireNoError(t, cmp.Or(s.Verify(t.Context()), s.Close()))
		assertTokensAuthenticate(t, path, tokens)
		if actual := readTokens(t, path); !maps.Equal(actual, tokens) {
			t.Errorf("the tokens are %v, expected %v", actual, tokens)
		}
		if info, err := os.Stat(path + keySuffix); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("the key file is %v: %v", info, err)
		}
	}
}

func TestTokensAreErasedAfterACrashBeforeTheVacuum(t *testing.T) {
	path, tokens := extractStudyWithStaleTokens(t)
	s, err := Open(t.Context(), path)
	requireNoError(t, err)
	requireNoError(t, cmp.Or(s.commit(t.Context(), busyTimeout, func(tx *Tx) error { tx.migrate(false); return nil }), s.Close()))
	if !bytes.Contains(readFile(t, path), []byte(tokens["u300"])) {
		t.Fatal("the study has no stale token to erase")
	}
	copyPath := filepath.Join(t.TempDir(), "copy.db")
	_, err = Backup(t.Context(), path, copyPath, BackupOptions{})
	requireNoError(t, cmp.Or(err, updateFile(t, path, func(*Tx) error { return nil })))
	assertNoTokenBytes(t, copyPath, tokens)
	assertNoTokenBytes(t, path, tokens)
}

func TestBackupOfAnOldStudyHasNoTokens(t *testing.T) {
	stalePath, _ := extractStudyWithStaleTokens(t)
	for _, path := range []string{stalePath, extractFile(t, "version3/grades.db.gz")} {
		tokens, copyPath := readTokens(t, path), filepath.Join(t.TempDir(), "copy.db")
		_, err := Backup(t.Context(), path, copyPath, BackupOptions{})
		requireNoError(t, err)
		assertNoTokenBytes(t, copyPath, tokens)
		assertTokensAuthenticate(t, copyPath, tokens)
		if shown := readTokens(t, copyPath); len(shown) > 0 {
			t.Errorf("the copy shows %v without the key file", shown)
		}
		requireNoError(t, cmp.Or(updateFile(t, path, func(*Tx) error { return nil }), os.Rename(copyPath, path)))
		if !maps.Equal(readTokens(t, path), tokens) {
			t.Error("the restored copy does not show its links")
		}
	}
}

func TestFailedChangeCreatesNoKeyFile(t *testing.T) {
	path := extractFixture(t, "grades")
	s, err := Open(t.Context(), path)
	requireNoError(t, err)
	defer s.Close()
	setToken := func(tx *Tx) error { tx.SetToken(ensurePerson(tx, "ann"), "token"); return nil }
	requireNoError(t, cmp.Or(s.DryRun(t.Context(), setToken), DryRunCreate(t.Context(), path+"2", setToken)))
	if s.Update(t.Context(), func(*Tx) error { return errors.New("failed") }) == nil {
		t.Fatal("the change did not fail")
	}
	if paths, _ := filepath.Glob(path + "*" + keySuffix); len(paths) > 0 {
		t.Errorf("found %v", paths)
	}
}

func TestLinksWorkWithoutTheirKeyFile(t *testing.T) {
	otherKey := readFile(t, migrateFixture(t, "highlights")+keySuffix)
	for name, content := range map[string][]byte{"missing": nil, "another study's": otherKey, "invalid": []byte("-----BEGIN KEY")} {
		path := migrateFixture(t, "grades")
		tokens, ownKey := readTokens(t, path), readFile(t, path+keySuffix)
		requireNoError(t, os.Remove(path+keySuffix))
		if content != nil {
			requireNoError(t, os.WriteFile(path+keySuffix, content, 0o600))
		}
		requireNoError(t, updateFile(t, path, func(*Tx) error { return nil }))
		assertTokensAuthenticate(t, path, tokens)
		err := updateFile(t, path, func(tx *Tx) error { tx.SetToken(ensurePerson(tx, "new"), "TOKEN"); return nil })
		expected := map[string]string{"new": "TOKEN"}
		if name == "invalid" {
			expected = nil
		}
		if actual := readTokens(t, path); (err != nil) != (name == "invalid") || !maps.Equal(actual, expected) {
			t.Errorf("%s: the tokens are %v, and the error is %v", name, actual, err)
		}
		if content != nil && !bytes.Equal(readFile(t, path+keySuffix), content) {
			t.Errorf("%s: the key file was replaced", name)
		}
		requireNoError(t, os.WriteFile(path+keySuffix, bytes.ReplaceAll(ownKey, []byte("\n"), []byte("\r\n")), 0o600))
		if !maps.Equal(readTokens(t, path), tokens) {
			t.Errorf("%s: the study's own key does not show its links", name)
		}
	}
}

func TestConcurrentWritersShareOneKey(t *testing.T) {
	const writerCount = 6
	path := newStudy(t).path
	var group sync.WaitGroup
	for index := range writerCount {
		group.Go(func() {
			if err := updateFile(t, path, func(tx *Tx) error {
				tx.SetToken(ensurePerson(tx, fmt.Sprint("a", index)), fmt.Sprint("token", index))
				return nil
			}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if tokens := readTokens(t, path); len(tokens) != writerCount {
		t.Errorf("the tokens are %v", tokens)
	}
}
