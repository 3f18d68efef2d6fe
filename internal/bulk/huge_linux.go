package bulk

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func adviseHuge(memory []byte) {
	// This is only a hint, and a kernel without huge pages may refuse it.
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE)
}

func populate(memory []byte) {
	// A kernel before 5.14 refuses this, and maps the pages on first use.
	_ = syscall.Madvise(memory, unix.MADV_POPULATE_WRITE)
}
