package memory

import (
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// arenaMargin allows for the runtime, which reserves address space in arenas of 64 MiB.
const arenaMargin = 192 << 20

// getAvailable takes the bytes that the runtime uses, and those that it has mapped and can reuse.
func getAvailable(usedBytes, idleBytes int64) int64 {
	return min(getPhysicalLimit()-usedBytes, readAddressSpaceQuota().getFree()+idleBytes-arenaMargin)
}

var getPhysicalLimit = sync.OnceValue(func() int64 { return readPhysicalLimit(os.DirFS("/")) })

// readPhysicalQuota counts the process's anonymous pages, since the kernel can evict those of files.
func readPhysicalQuota() quota {
	root := os.DirFS("/")
	return quota{getPhysicalLimit(), readKibibytes(root, "proc/self/status", "RssAnon") + readKibibytes(root, "proc/self/status", "VmSwap")}
}

// readAddressSpaceQuota returns the resource limit that has the fewest free bytes.
func readAddressSpaceQuota() quota {
	tightest := noQuota
	for resource, field := range map[int]string{syscall.RLIMIT_AS: "VmSize", syscall.RLIMIT_DATA: "VmData"} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) != nil || limit.Cur >= uint64(noQuota.limit) {
			continue
		}
		if current := (quota{int64(limit.Cur), readKibibytes(os.DirFS("/"), "proc/self/status", field)}); current.getFree() < tightest.getFree() {
			tightest = current
		}
	}
	return tightest
}

// readPhysicalLimit returns the least of the machine's memory and the limits of the process's
// control groups, plus the swap space. It ignores other processes, whose use can change.
func readPhysicalLimit(root fs.FS) int64 {
	limit := readKibibytes(root, "proc/meminfo", "MemTotal")
	if limit == 0 {
		return Unlimited
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(rest, ":")
		// Version 2 of cgroups names no controller.
		name, isKnown := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controller]
		if !isKnown {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join("sys/fs/cgroup", controller, group, name))
			if bytes, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
				limit = min(limit, bytes)
			}
			if group == "/" {
				break
			}
		}
	}
	return limit + readKibibytes(root, "proc/meminfo", "SwapTotal")
}

// readKibibytes returns a line "field: N kB" of a file in bytes, or 0 if there is none.
func readKibibytes(root fs.FS, name, field string) int64 {
	text, _ := fs.ReadFile(root, name)
	for line := range strings.Lines(string(text)) {
		if parts := strings.Fields(line); len(parts) == 3 && parts[0] == field+":" {
			kibibytes, _ := strconv.ParseInt(parts[1], 10, 64)
			return kibibytes << 10
		}
	}
	return 0
}
