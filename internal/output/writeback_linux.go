package output

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback asks the kernel to start writing a range of file to the disk, and does not wait.
func startWriteback(file *os.File, offset, size int64) {
	// This is only a hint. The final Sync reports any error.
	_ = unix.SyncFileRange(int(file.Fd()), offset, size, unix.SYNC_FILE_RANGE_WRITE)
}
