package parallel

import (
	"errors"
	"runtime"
	"testing"
)

func TestPipelineCommitsInOrderUntilError(t *testing.T) {
	const jobCount = 500
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	errRejected := errors.New("rejected")
	for _, coreCount := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(coreCount)
		for _, failingJob := range []int{0, 123, jobCount} {
			filledCount, committedCount := 0, 0
			fill := func(slot *int) bool {
				*slot, filledCount = filledCount, filledCount+1
				return *slot < jobCount
			}
			square := func(slot *int) {
				for range *slot % 5 {
					runtime.Gosched()
				}
				*slot *= *slot
			}
			err := Pipeline(fill, func() func(*int) { return square }, func(slot *int) error {
				if *slot != committedCount*committedCount {
					t.Errorf("%d cores: job %d has the result %d", coreCount, committedCount, *slot)
				}
				if committedCount == failingJob {
					return errRejected
				}
				committedCount++
				return nil
			})
			if committedCount != failingJob || (err == errRejected) != (failingJob < jobCount) {
				t.Errorf("%d cores, failing job %d: %d commits and the error %v", coreCount, failingJob, committedCount, err)
			}
		}
	}
}
