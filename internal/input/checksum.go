package input

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/xrel/xrel/internal/parallel"
)

// Checksums returns the SHA-256 of each file as it is stored, by path. That of a folder
// is of the lines that sha256sum prints for its [Files]. A pipe has none.
func Checksums(paths []string) (map[string]string, error) {
	sums, errs := make([]string, len(paths)), make([]error, len(paths))
	parallel.For(len(paths), func(i int) { sums[i], errs[i] = checksum(paths[i]) })
	byPath := map[string]string{}
	for i, path := range paths {
		byPath[path] = sums[i]
	}
	return byPath, cmp.Or(errs...)
}

func checksum(path string) (string, error) {
	hash := sha256.New()
	files, isFolder, err := Files(path)
	switch {
	case err != nil || !isFolder && !CanReopen(path):
		return "", err
	case isFolder:
		for _, file := range files {
			sum, err := checksum(file)
			if err != nil {
				return "", err
			}
			name, _ := filepath.Rel(path, file)
			fmt.Fprintf(hash, "%s  %s\n", sum, filepath.ToSlash(name))
		}
	default:
		f, err := os.Open(path)
		if err != nil {
			return "", Wrap(path, err)
		}
		defer f.Close()
		if _, err := io.Copy(hash, f); err != nil {
			return "", Wrap(path, err)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
