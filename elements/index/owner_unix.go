//go:build unix

package index

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives path the owner and the group of source, or only the group, as far as the
// process is allowed to.
func copyOwner(source fs.FileInfo, path string) {
	if stat, ok := source.Sys().(*syscall.Stat_t); ok && os.Chown(path, int(stat.Uid), int(stat.Gid)) != nil {
		os.Chown(path, -1, int(stat.Gid))
	}
}
