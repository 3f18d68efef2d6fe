package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/internal/words"
)

// An index of an older format is upgraded by indexing its stored documents again, with its
// settings. Only its manifest and the sections that [openStored] names are decoded.

const lockRetryInterval = 50 * time.Millisecond

// openUpgraded opens the index in dir, which has an older format. If that cannot be replaced,
// it opens a temporary upgraded copy.
func openUpgraded(ctx context.Context, dir string) (*Index, error) {
	isUpgraded, replaceErr := upgradeInPlace(ctx, dir)
	if errors.Is(replaceErr, ErrDamaged) || replaceErr != nil && ctx.Err() != nil {
		return nil, replaceErr
	}
	if replaceErr != nil {
		return openTemporaryCopy(ctx, dir, replaceErr)
	}
	ix, err := openStored(dir)
	if err != nil {
		return nil, err
	}
	if ix.version != formatVersion {
		ix.Close()
		return nil, ErrOlderFormat.Errorf("%s was replaced with format version %d during its upgrade", ix.name, ix.version)
	}
	if isUpgraded {
		ix.Warnings = append(ix.Warnings, WarnUpgraded.Warnf("Upgraded the index in %s to format %d from its %s.", dir, formatVersion, words.Count(ix.Documents, "stored document")))
	}
	return ix, nil
}

// upgradeInPlace replaces the index in dir with one rename. isUpgraded is false if another
// process replaced it first.
func upgradeInPlace(ctx context.Context, dir string) (isUpgraded bool, err error) {
	target := resolveIndexFile(dir)
	if err := checkWritable(dir, filepath.Dir(target), target); err != nil {
		return false, err
	}
	// The lock is that of [Build], so an upgrade never replaces a newer build.
	lock := flock.New(filepath.Join(dir, ".lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, lockRetryInterval); err != nil {
		return false, err
	}
	old, err := openStored(dir)
	if err != nil {
		return false, err
	}
	isCurrent := old.version == formatVersion
	old.Close()
	if isCurrent {
		return false, nil
	}
	output.Sweep(dir)
	stagingDir, removeStaging, err := output.Scratch(filepath.Dir(target))
	if err != nil {
		return false, err
	}
	defer removeStaging()
	if err := buildPrivateCopy(ctx, dir, stagingDir); err != nil {
		return false, err
	}
	staged := filepath.Join(stagingDir, FileName)
	if err := copyAccess(target, staged); err != nil {
		return false, err
	}
	return true, os.Rename(staged, target)
}

// checkWritable fails if a path has no write permission at all. The superuser could write to it,
// but its owner has marked it as read-only.
func checkWritable(paths ...string) error {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if info.Mode().Perm()&0o222 == 0 {
			return fmt.Errorf("%s is read-only", path)
		}
	}
	return nil
}

// copyAccess gives targetPath the permissions and, where that is allowed, the owner of sourcePath.
func copyAccess(sourcePath, targetPath string) error {
	info, err := os.Stat(sourcePath)
	if err != nil {
		return err
	}
	copyOwner(info, targetPath)
	return os.Chmod(targetPath, info.Mode().Perm())
}

// buildPrivateCopy indexes the documents in sourceDir into targetDir, which other users cannot read.
func buildPrivateCopy(ctx context.Context, sourceDir, targetDir string) error {
	if err := os.Chmod(targetDir, 0o700); err != nil {
		return err
	}
	source, err := openStored(sourceDir)
	if err != nil {
		return err
	}
	opts := BuildOptions{Settings: source.Settings, SkipSurvey: true}
	source.Close()
	_, err = Build(ctx, targetDir, docs.Collection{Paths: []string{filepath.Join(sourceDir, FileName)}}, opts)
	return err
}

// openTemporaryCopy upgrades the index in dir into the system's temporary directory. replaceErr
// is the reason.
func openTemporaryCopy(ctx context.Context, dir string, replaceErr error) (ix *Index, err error) {
	copyDir, removeCopy, err := output.Scratch(os.TempDir())
	if err != nil {
		return nil, ErrCannotUpgrade.Errorf("the index in %s has an older format, and can be neither replaced (%w) nor copied: %w", dir, replaceErr, err)
	}
	// Unix keeps a mapped file readable after its removal. Windows refuses until Close.
	defer removeCopy()
	if err = buildPrivateCopy(ctx, dir, copyDir); err == nil {
		ix, err = openStored(copyDir)
	}
	if err != nil {
		return nil, ErrCannotUpgrade.Errorf("the index in %s has an older format, and can be neither replaced (%w) nor copied: %w", dir, replaceErr, err)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](replaceErr); ok {
		replaceErr = pathErr.Err
	}
	ix.name, ix.afterClose = filepath.Join(dir, FileName), removeCopy
	ix.Warnings = append(ix.Warnings, WarnTemporaryUpgrade.Warnf("The index in %s has an older format and cannot be replaced (%v), so a temporary copy was upgraded.", dir, replaceErr).Suggest(dir))
	return ix, nil
}
