//go:build unix

package store

import (
	"os"
	"syscall"
)

// isWritable does not open path: closing a file releases the process's POSIX locks on it.
func isWritable(path string) bool {
	const writePermission = 2 // W_OK
	return syscall.Access(path, writePermission) == nil
}

// isUnlinked reports whether an open file has no name left.
func isUnlinked(file *os.File) bool {
	info, err := file.Stat()
	return err != nil || info.Sys().(*syscall.Stat_t).Nlink == 0
}
