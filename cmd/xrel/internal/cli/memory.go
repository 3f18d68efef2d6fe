package cli

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/xrel/xrel/internal/memory"
	"github.com/xrel/xrel/internal/output"
)

// ExitOnMemoryExhaustion makes a lack of memory print an error, remove the staged files and exit with status.
func ExitOnMemoryExhaustion(status int) {
	memory.StartGuard(func(err error) {
		fmt.Fprintln(os.Stderr, "xrel:", err)
		output.Abandon()
		os.Exit(status)
	})
}

// DeferFirstCollection raises the heap size of the first garbage collection from 4 MiB to 16 MiB,
// so that a command on a small input runs without one. It does nothing if GOGC is set.
func DeferFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	defaultPercent := debug.SetGCPercent(400)
	// The object is unreachable, and too large to share a block with a reachable one.
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, defaultPercent)
}
