package load

import (
	"os"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/memory"
)

const (
	// minSampleCount is the number of judgments from which the total is extrapolated.
	minSampleCount = 1 << 20
	// bytesPerJudgment is the size of a judgment in a set's columns and in its index by item.
	bytesPerJudgment = 20
)

// reserveCapacity grows b once for all unread files. Repeated doubling would need up to three
// times the memory.
func reserveCapacity(b *assess.Builder, readFiles, unreadFiles []File) {
	count := estimateUnreadCount(b.Len(), sumFileSizes(readFiles), sumFileSizes(unreadFiles))
	// The files may differ in density, so an estimate that does not fit is no error.
	if count > 0 && memory.Check(bytesPerJudgment*int64(b.Len()+count)) == nil {
		b.Grow(count)
	}
}

// estimateUnreadCount extrapolates readCount by size, with a margin of 5%, up to [assess.MaxJudgments] in total.
func estimateUnreadCount(readCount int, readBytes, unreadBytes int64) int {
	if readBytes == 0 {
		return 0
	}
	return int(min(1.05*float64(readCount)*float64(unreadBytes)/float64(readBytes), float64(assess.MaxJudgments-readCount)))
}

// sumFileSizes returns 0 if a size is unknown, as that of a pipe is.
func sumFileSizes(files []File) (total int64) {
	for _, f := range files {
		info, err := os.Stat(f.Path)
		if err != nil || !info.Mode().IsRegular() {
			return 0
		}
		total += info.Size()
	}
	return total
}
