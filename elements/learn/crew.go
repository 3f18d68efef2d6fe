package learn

import (
	"runtime"
	"sync/atomic"
	"time"
)

// crew runs one small set of jobs after another on all cores. A tree takes dozens of such
// sets, each over in less time than it takes to wake a thread, so the helpers wait awake
// for a moment before they sleep. The caller works too, and never waits for a helper to start.
type crew struct {
	size  int
	round atomic.Pointer[round]
	wake  chan struct{}
}

type round struct {
	jobs       int64
	do         func(worker, job int)
	next, done atomic.Int64
}

func newCrew() *crew {
	size := runtime.GOMAXPROCS(0)
	c := &crew{size: size, wake: make(chan struct{}, size)}
	for worker := 1; worker < size; worker++ {
		go func() {
			const patience = 300 * time.Microsecond
			for range c.wake {
				for busy := time.Now(); time.Since(busy) < patience; runtime.Gosched() {
					if c.round.Load().work(worker) {
						busy = time.Now()
					}
				}
			}
		}()
	}
	return c
}

// run does the jobs, and tells each which worker it has, from 0 up to the crew's size.
func (c *crew) run(jobs int, do func(worker, job int)) {
	r := &round{jobs: int64(jobs), do: do}
	c.round.Store(r)
	for len(c.wake) < min(jobs, c.size)-1 {
		c.wake <- struct{}{}
	}
	for r.work(0); r.done.Load() < r.jobs; {
		runtime.Gosched()
	}
}

func (r *round) work(worker int) (did bool) {
	for r.next.Load() < r.jobs {
		if job := r.next.Add(1) - 1; job < r.jobs {
			r.do(worker, int(job))
			r.done.Add(1)
			did = true
		}
	}
	return did
}

func (c *crew) dismiss() { close(c.wake) }
