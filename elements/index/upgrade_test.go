package index_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/text"
)

// Commit 327b072 wrote testdata/format2/index.xrel from play.xml and atlas.xml, with
// --stemmer german --units sp,l,act --fields who=who,name --skip note --block sub.
const format2Dir = "testdata/format2"

func mustSucceed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readIndexFile(t *testing.T, dir string) []byte {
	t.Helper()
	contents, err := os.ReadFile(filepath.Join(dir, index.FileName))
	mustSucceed(t, err)
	return contents
}

func createIndexDir(t *testing.T, contents []byte) (dir string) {
	t.Helper()
	dir = t.TempDir()
	mustSucceed(t, os.WriteFile(filepath.Join(dir, index.FileName), contents, 0o640))
	return dir
}

func listFileNames(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	mustSucceed(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestUpgradeEqualsBuildFromSources(t *testing.T) {
	opts := index.BuildOptions{Settings: index.DefaultSettings()}
	opts.Analysis, opts.UnitTags = text.Analysis{Stemmer: "german"}, []string{"sp", "l", "act"}
	opts.Fields = []index.Field{{Name: "who", Tags: []string{"who", "name"}}}
	opts.Layout.Skip, opts.Layout.Block = append(opts.Layout.Skip, "note"), []string{"sub"}
	expectedDir := t.TempDir()
	_, err := index.Build(t.Context(), expectedDir, docs.Collection{Paths: []string{format2Dir + "/docs/play.xml", format2Dir + "/docs/atlas.xml"}}, opts)
	mustSucceed(t, err)

	dir := createIndexDir(t, readIndexFile(t, format2Dir))
	before, err := os.Stat(filepath.Join(dir, index.FileName))
	mustSucceed(t, err)
	var upgradeCount atomic.Int32
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			ix, err := index.Open(dir)
			if err != nil {
				t.Error(err)
				return
			}
			defer ix.Close()
			if len(ix.Warnings) == 1 && ix.Warnings[0].Code == index.WarnUpgraded {
				upgradeCount.Add(1)
			}
		})
	}
	group.Wait()
	if upgradeCount.Load() != 1 {
		t.Errorf("%d concurrent calls of Open reported an upgrade, expected 1", upgradeCount.Load())
	}
	if !bytes.Equal(readIndexFile(t, dir), readIndexFile(t, expectedDir)) {
		t.Error("the upgraded index differs from one built from the sources")
	}
	if after, err := os.Stat(filepath.Join(dir, index.FileName)); err != nil || after.Mode() != before.Mode() {
		t.Errorf("the upgrade changed the permissions (error %v)", err)
	}
}

func TestReadOnlyIndexOpensThroughTemporaryCopy(t *testing.T) {
	original, temporaryDir := readIndexFile(t, format2Dir), t.TempDir()
	dir := createIndexDir(t, original)
	mustSucceed(t, os.Chmod(dir, 0o555))
	defer os.Chmod(dir, 0o755)
	t.Setenv("TMPDIR", temporaryDir)
	ix, err := index.Open(dir)
	mustSucceed(t, err)
	term, err := ix.Term("wax")
	mustSucceed(t, err)
	if positions, _, err := ix.Positions(term); err != nil || len(positions) != 2 {
		t.Errorf("got positions %v and error %v, expected 2 positions", positions, err)
	}
	if len(ix.Warnings) != 1 || ix.Warnings[0].Code != index.WarnTemporaryUpgrade {
		t.Errorf("got warnings %v", ix.Warnings)
	}
	mustSucceed(t, ix.Close())
	if !bytes.Equal(readIndexFile(t, dir), original) || len(listFileNames(t, dir)) != 1 || len(listFileNames(t, temporaryDir)) != 0 {
		t.Errorf("the index changed, or files remain: %v and %v", listFileNames(t, dir), listFileNames(t, temporaryDir))
	}
}

func TestDamagedFormat2IsRefusedAndUnchanged(t *testing.T) {
	original := readIndexFile(t, format2Dir)
	for _, offset := range []int{0, len(original) / 4, len(original) / 2, len(original) - 40} {
		damaged := slices.Clone(original)
		damaged[offset] ^= 4
		dir := createIndexDir(t, damaged)
		if _, err := index.Open(dir); !errors.Is(err, index.ErrDamaged) {
			t.Errorf("offset %d: got error %v, expected ErrDamaged", offset, err)
		}
		if !bytes.Equal(readIndexFile(t, dir), damaged) || len(listFileNames(t, dir)) != 1 {
			t.Errorf("offset %d: the directory changed: %v", offset, listFileNames(t, dir))
		}
	}
}

func TestCanceledUpgradeKeepsTheIndex(t *testing.T) {
	original := readIndexFile(t, format2Dir)
	dir := createIndexDir(t, original)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := index.OpenContext(ctx, dir); !errors.Is(err, context.Canceled) || !bytes.Equal(readIndexFile(t, dir), original) {
		t.Errorf("got error %v, expected context.Canceled and an unchanged index", err)
	}
}

// relabelAsFormat2 gives an index the checksums and the footer of format 2. The sections that an
// upgrade reads are the same in both formats.
func relabelAsFormat2(contents []byte) []byte {
	table, footer := crc32.MakeTable(crc32.Castagnoli), contents[len(contents)-32:]
	pages := contents[:binary.LittleEndian.Uint64(footer)+binary.LittleEndian.Uint64(footer[8:])]
	var tail []byte
	for page := range slices.Chunk(pages, 64<<10) {
		tail = binary.LittleEndian.AppendUint32(tail, crc32.Checksum(page, table))
	}
	tail = append(tail, footer[:16]...)
	tail = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(tail, crc32.Checksum(tail, table)), 2)
	return slices.Concat(pages, tail, footer[24:])
}

func TestKilledUpgradeKeepsTheIndex(t *testing.T) {
	const dirVariable = "XREL_TEST_UPGRADE_DIR"
	if dir := os.Getenv(dirVariable); dir != "" {
		_, err := index.Open(dir)
		mustSucceed(t, err)
		return
	}
	markup, _ := records(6000)
	dir, contents := build(t, markup)
	expected, err := readAll(t, dir)
	mustSucceed(t, err)
	original := relabelAsFormat2(contents)
	for _, delay := range []time.Duration{0, 20 * time.Millisecond, 100 * time.Millisecond} {
		dir := createIndexDir(t, original)
		child := exec.Command(os.Args[0], "-test.run=^TestKilledUpgradeKeepsTheIndex$")
		child.Env = append(os.Environ(), dirVariable+"="+dir)
		mustSucceed(t, child.Start())
		// The second entry is the lock, and the third the staging directory.
		for deadline := time.Now().Add(time.Minute); len(listFileNames(t, dir)) < 3 && bytes.Equal(readIndexFile(t, dir), original); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the upgrade did not start")
			}
		}
		time.Sleep(delay)
		child.Process.Kill()
		child.Wait()
		isOriginal := bytes.Equal(readIndexFile(t, dir), original)
		if actual, err := readAll(t, dir); err != nil || actual != expected {
			t.Errorf("killed after %v: got other results, and the error %v", delay, err)
		}
		if names := listFileNames(t, dir); isOriginal && !slices.Equal(names, []string{".lock", index.FileName}) {
			t.Errorf("killed after %v: the next upgrade left %v", delay, names)
		}
	}
}
