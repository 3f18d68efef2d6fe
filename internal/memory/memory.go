// Package memory tells whether a large allocation can succeed, because the Go runtime
// aborts the process when one fails, and lets a program exit with an error before that.
// It knows the limits on Linux only.
package memory

import (
	"fmt"
	"math"
	"runtime"
)

// Negligible is the size in bytes up to which no check is worth its cost.
const Negligible = 64 << 20

// Unlimited is the available memory if no limit is known.
const Unlimited = math.MaxInt64

// ExceededError is a job that needs more bytes than are available.
type ExceededError struct{ Required, Available int64 }

func (e *ExceededError) Error() string {
	return fmt.Sprintf("at least %d MiB of memory are required, and %d MiB are available to this process", (e.Required+1<<20-1)>>20, e.Available>>20)
}

// GetAvailable collects garbage, and returns the number of bytes that the process can still allocate.
func GetAvailable() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return max(0, getAvailable(int64(stats.Sys-stats.HeapIdle), int64(stats.HeapIdle)))
}

// Check returns an [*ExceededError] if the process cannot allocate required more bytes.
func Check(required int64) error {
	if required <= Negligible {
		return nil
	}
	if available := GetAvailable(); required > available {
		return &ExceededError{required, available}
	}
	return nil
}
