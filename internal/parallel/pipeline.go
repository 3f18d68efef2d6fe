package parallel

import (
	"runtime"
	"sync"
)

// Pipeline passes reusable slots through three steps. fill loads the next job into a slot, and
// returns false if there is none. Each core calls start once, and processes slots with the function
// returned. commit gets the processed slots in the order in which they were filled, and its first
// error ends the pipeline. Calls of fill do not overlap, and nor do calls of commit.
//
// Unlike [Ordered], it has no goroutines for fill and commit: the workers call them. That keeps
// each job in one core's cache, and suits jobs too short to pay for waking a goroutine.
func Pipeline[Slot any](fill func(*Slot) bool, start func() (process func(*Slot)), commit func(*Slot) error) error {
	return RunPipeline(runtime.GOMAXPROCS(0), fill, start, commit)
}

// RunPipeline is [Pipeline] with workerCount workers.
func RunPipeline[Slot any](workerCount int, fill func(*Slot) bool, start func() (process func(*Slot)), commit func(*Slot) error) error {
	p := &pipeline[Slot]{fill: fill, commit: commit, processed: map[int]*Slot{}}
	p.slotFreed.L = &p.mutex
	for range slotsPerWorker * workerCount {
		p.free = append(p.free, new(Slot))
	}
	runWorker := func() {
		var process func(*Slot)
		for slot, index := p.fillSlot(); slot != nil; slot, index = p.fillSlot() {
			if process == nil {
				process = start()
			}
			process(slot)
			p.commitSlots(slot, index)
		}
	}
	var workers sync.WaitGroup
	for range workerCount - 1 {
		workers.Go(runWorker)
	}
	runWorker()
	workers.Wait()
	return p.err
}

const slotsPerWorker = 3

type pipeline[Slot any] struct {
	fill   func(*Slot) bool
	commit func(*Slot) error

	fillMutex   sync.Mutex
	filledCount int
	isExhausted bool

	mutex     sync.Mutex
	slotFreed sync.Cond
	// free is a stack, so that the slot most likely to be cached is reused first.
	free []*Slot
	// processed has the slots that wait for commit, by index.
	processed      map[int]*Slot
	committedCount int
	err            error
}

// fillSlot returns the next job and its index, or nil at the end.
func (p *pipeline[Slot]) fillSlot() (slot *Slot, index int) {
	p.fillMutex.Lock()
	defer p.fillMutex.Unlock()
	if p.isExhausted {
		return nil, 0
	}
	if slot = p.takeFreeSlot(); slot == nil || !p.fill(slot) {
		p.isExhausted = true
		return nil, 0
	}
	p.filledCount++
	return slot, p.filledCount - 1
}

// takeFreeSlot waits for a free slot. It returns nil once commit has failed.
func (p *pipeline[Slot]) takeFreeSlot() *Slot {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for len(p.free) == 0 && p.err == nil {
		p.slotFreed.Wait()
	}
	if p.err != nil {
		return nil
	}
	slot := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return slot
}

// commitSlots marks slot as processed, and commits every slot whose predecessors are committed.
func (p *pipeline[Slot]) commitSlots(slot *Slot, index int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.processed[index] = slot
	for p.err == nil && p.processed[p.committedCount] != nil {
		// Other workers find no slot at committedCount while this one commits it.
		slot := p.processed[p.committedCount]
		delete(p.processed, p.committedCount)
		p.mutex.Unlock()
		err := p.commit(slot)
		p.mutex.Lock()
		p.err, p.committedCount, p.free = err, p.committedCount+1, append(p.free, slot)
		p.slotFreed.Signal()
	}
}

// ForRanges calls job on all cores, for consecutive ranges of up to size numbers that cover 0 to count-1.
func ForRanges(count, size int, job func(start, end int)) {
	For((count+size-1)/size, func(index int) { job(index*size, min((index+1)*size, count)) })
}
