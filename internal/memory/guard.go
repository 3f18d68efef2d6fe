package memory

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// minHeadroom covers one arena of the runtime (64 MiB), and the allocations between two checks.
	minHeadroom = 96 << 20
	// maxBytesPerMillisecond is the allocation rate that the interval between checks assumes.
	maxBytesPerMillisecond = 8 << 20
	minCheckInterval       = 5 * time.Millisecond
	// firstCheckDelay lets a short command finish without reading any limit.
	firstCheckDelay = 50 * time.Millisecond
)

// ExhaustedError reports that the process is about to exceed its memory limit.
type ExhaustedError struct {
	// Limit is in bytes.
	Limit int64
	// IsAddressSpace is true for a resource limit of the process, and false for physical memory.
	IsAddressSpace bool
}

func (e *ExhaustedError) Error() string {
	subject := "the memory limit of this machine or container"
	if e.IsAddressSpace {
		subject = "this process's limit of virtual memory"
	}
	return fmt.Sprintf("out of memory: the input needs more than %s, %d MiB: use less input, or provide more memory", subject, e.Limit>>20)
}

// quota is a limit and the part of it that is in use, in bytes.
type quota struct{ limit, used int64 }

func (q quota) getFree() int64 { return q.limit - q.used }

// usage is the state of the process's memory.
type usage struct {
	physical, addressSpace quota
	// heapBytes are in use by the heap. idleBytes are mapped for it and reusable.
	heapBytes, idleBytes int64
}

func readUsage() usage {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	return usage{
		physical: readPhysicalQuota(), addressSpace: readAddressSpaceQuota(),
		heapBytes: int64(samples[0].Value.Uint64()), idleBytes: int64(samples[1].Value.Uint64() + samples[2].Value.Uint64()),
	}
}

// getHeadroom returns the bytes that small allocations can still take.
func (u usage) getHeadroom() int64 {
	return min(u.physical.getFree(), u.addressSpace.getFree()+u.idleBytes)
}

// checkHeadroom fails if further small allocations are about to exceed a limit.
func (u usage) checkHeadroom() error {
	switch {
	case u.heapBytes <= Negligible:
		return nil
	case u.addressSpace.getFree()+u.idleBytes < minHeadroom:
		return &ExhaustedError{Limit: u.addressSpace.limit, IsAddressSpace: true}
	case u.physical.getFree() < min(minHeadroom, u.physical.limit/50):
		return &ExhaustedError{Limit: u.physical.limit}
	}
	return nil
}

// checkBlock fails if the address space is unlikely to have size contiguous bytes. It ignores
// physical memory, which a block takes only as it is written.
func (u usage) checkBlock(size int64) error {
	// The runtime does not report its largest idle range, so this assumes a quarter of the total.
	if u.heapBytes+size <= Negligible || size <= max(u.addressSpace.getFree()-minHeadroom, u.idleBytes/4) {
		return nil
	}
	return &ExhaustedError{Limit: u.addressSpace.limit, IsAddressSpace: true}
}

var exitHandler atomic.Pointer[func(error)]

// StartGuard calls exit with an [*ExhaustedError] shortly before the runtime or the kernel would
// abort the process for lack of memory. exit must end the process. The guard also makes the
// garbage collector run more often near the limit. Only a program's main function may call it.
func StartGuard(exit func(error)) {
	var mutex sync.Mutex
	exitOnce := func(err error) {
		mutex.Lock() // never unlocked, so that other callers block until the process ends
		exit(err)
	}
	exitHandler.Store(&exitOnce)
	time.AfterFunc(firstCheckDelay, func() { exitOnce(waitUntilExhausted()) })
}

// waitUntilExhausted blocks forever if no limit is known.
func waitUntilExhausted() error {
	current := readUsage()
	if current.getHeadroom() > Unlimited/4 {
		select {}
	}
	softLimit := max(2*Negligible, (current.heapBytes+current.getHeadroom()-minHeadroom)/10*9)
	debug.SetMemoryLimit(min(softLimit, debug.SetMemoryLimit(-1)))
	for ; ; current = readUsage() {
		if current.checkHeadroom() != nil {
			debug.FreeOSMemory()
			if err := readUsage().checkHeadroom(); err != nil {
				return err
			}
		}
		time.Sleep(max(minCheckInterval, time.Duration(current.getHeadroom()/maxBytesPerMillisecond)*time.Millisecond))
	}
}

// GuardAllocation precedes the allocation of a block of size bytes, which can exceed a limit between
// two checks of the guard. It ends the process if the block cannot fit. Without [StartGuard] it does nothing.
func GuardAllocation(size int64) {
	exit := exitHandler.Load()
	if exit == nil || !hasAddressSpaceLimit() || readUsage().checkBlock(size) == nil {
		return
	}
	runtime.GC()
	if err := readUsage().checkBlock(size); err != nil {
		(*exit)(err)
	}
}

var hasAddressSpaceLimit = sync.OnceValue(func() bool { return readAddressSpaceQuota() != noQuota })

// noQuota stands for an unknown limit. Sums with it do not overflow.
var noQuota = quota{limit: Unlimited / 2}
