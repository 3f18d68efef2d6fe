//go:build !unix

package store

import "os"

func isWritable(path string) bool {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		probe, err := os.CreateTemp(path, ".xrel-probe-")
		if err != nil {
			return false
		}
		probe.Close()
		os.Remove(probe.Name())
		return true
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return false
	}
	file.Close()
	return true
}

// isUnlinked is false, because Windows does not delete a file that SQLite has open.
func isUnlinked(*os.File) bool { return false }
