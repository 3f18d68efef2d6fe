package index

import (
	"bytes"
	"cmp"
	"io"
)

// runReader reads one partition of a [run], a term at a time.
type runReader struct {
	firstPosition uint32
	// unread is the part of buffer that has not been consumed, or the whole of a run in memory.
	unread, buffer []uint32
	source         *io.SectionReader // nil for a run in memory
	err            error

	term   []byte
	prefix uint64
	// count is the number of occurrences of term.
	count int
}

// read returns from 1 to maxCount further values, or none at the end and after an error.
func (r *runReader) read(maxCount int) []uint32 {
	if len(r.unread) == 0 && r.source != nil && r.err == nil {
		byteCount, err := r.source.Read(toBytes(r.buffer))
		if r.unread = r.buffer[:byteCount/4]; err != io.EOF {
			r.err = err
		}
	}
	values := r.unread[:min(maxCount, len(r.unread))]
	r.unread = r.unread[len(values):]
	return values
}

// readExpected is [runReader.read] where the end of the run is an error. After an error it
// returns a zero, so that callers need not check each call.
func (r *runReader) readExpected(maxCount int) []uint32 {
	if values := r.read(maxCount); len(values) > 0 {
		return values
	}
	r.err = cmp.Or(r.err, io.ErrUnexpectedEOF)
	return []uint32{0}
}

// nextTerm moves to the next term once all occurrences have been read, and reports whether there is one.
func (r *runReader) nextTerm() bool {
	header := r.read(1)
	if len(header) == 0 {
		return false
	}
	length := int(header[0])
	r.count, r.term = int(r.readExpected(1)[0]), r.term[:0]
	for len(r.term) < length {
		r.term = append(r.term, toBytes(r.readExpected(getPaddedLength(length-len(r.term))))...)
	}
	r.term = r.term[:length]
	r.prefix = getPrefix(r.term)
	return r.err == nil
}

// runHeap has the least term on top, and of equal ones the earliest run's.
type runHeap []*runReader

func (h runHeap) Len() int      { return len(h) }
func (h runHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *runHeap) Push(x any)   { *h = append(*h, x.(*runReader)) }
func (h *runHeap) Pop() any     { *h = (*h)[:len(*h)-1]; return nil }

func (h runHeap) Less(i, j int) bool {
	a, b := h[i], h[j]
	if a.prefix != b.prefix {
		return a.prefix < b.prefix
	}
	return cmp.Or(bytes.Compare(a.term, b.term), cmp.Compare(a.firstPosition, b.firstPosition)) < 0
}

// openRuns returns a reader for one partition of each run, the one in memory included. That is
// sorted into *scratch. The buffers of the others take about bufferBytes together.
func (v *inverter) openRuns(partition int, scratch *[]uint32, bufferBytes int) []*runReader {
	*scratch = v.buffers[partition].sortByTerm(*scratch)
	readers := []*runReader{{firstPosition: v.firstPosition, unread: *scratch}}
	for _, r := range v.runs {
		start, end := r.bounds[partition], r.bounds[partition+1]
		readers = append(readers, &runReader{
			firstPosition: r.firstPosition,
			buffer:        make([]uint32, max(1<<10, min(64<<10, bufferBytes/len(v.runs)))/4),
			source:        io.NewSectionReader(v.spilled.file, start, end-start),
		})
	}
	return readers
}
