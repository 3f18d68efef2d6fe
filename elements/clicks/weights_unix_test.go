//go:build unix

package clicks

import (
	"os"
	"path/filepath"
	"testing"
)

func TestNewWeightsFileIsPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), FileName)
	if err := new(Weights).Save(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	if permissions := info.Mode().Perm(); permissions != 0o600 {
		t.Errorf("permissions = %o, expected 600", permissions)
	}
}
