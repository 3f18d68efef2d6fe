// Package parallel spreads numbered jobs over the cores.
package parallel

import (
	"cmp"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls job(0) to job(n-1) on all cores, and waits for them.
func For(n int, job func(i int)) {
	With(n, func() func(int) { return job })
}

// With is [For] for jobs that need scratch space: each worker calls start
// once, and runs its share of the jobs through the function returned.
func With(n int, start func() (job func(i int))) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			job := start()
			for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
				job(int(i))
			}
		})
	}
	wg.Wait()
}

// Ordered runs a pipeline. produce emits jobs one after another; each of the workers
// calls start once and does jobs with the function returned; and consume gets the
// results in the order of the jobs, on the calling goroutine. Only a few jobs are
// under way at once. The first error, in that order, ends it all.
func Ordered[Job, Result any](workers int, produce func(emit func(Job) error) error, start func() func(Job) Result, consume func(Result) error) error {
	type task struct {
		job    Job
		result chan Result
	}
	tasks, order, stop := make(chan task), make(chan chan Result, workers), make(chan struct{})
	var wg sync.WaitGroup
	var produceErr, consumeErr error
	wg.Go(func() {
		defer close(order)
		defer close(tasks)
		produceErr = produce(func(job Job) error {
			t := task{job, make(chan Result, 1)}
			select {
			case order <- t.result:
				tasks <- t
				return nil
			case <-stop:
				return errStopped
			}
		})
	})
	for range workers {
		wg.Go(func() {
			do := start()
			for t := range tasks {
				t.result <- do(t.job)
			}
		})
	}
	for result := range order {
		if consumeErr = consume(<-result); consumeErr != nil {
			close(stop)
			break
		}
	}
	wg.Wait()
	return cmp.Or(consumeErr, produceErr)
}

// Each returns a producer for [Ordered] that emits the jobs of a slice.
func Each[Job any](jobs []Job) func(emit func(Job) error) error {
	return func(emit func(Job) error) error {
		for _, job := range jobs {
			if err := emit(job); err != nil {
				return err
			}
		}
		return nil
	}
}

var errStopped = errors.New("the pipeline has stopped")
