package output

import (
	"cmp"
	"os"
)

// RestrictFiles creates or restricts paths so that only their owner can read them. An output
// keeps the permissions of the file that it replaces.
func RestrictFiles(paths []string) error {
	for _, path := range paths {
		file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return err
		}
		if err := cmp.Or(file.Chmod(0o600), file.Close()); err != nil {
			return err
		}
	}
	return nil
}
