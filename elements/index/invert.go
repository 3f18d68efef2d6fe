package index

import (
	"runtime"
	"slices"

	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/internal/parallel"
)

// inverter collects the occurrences of terms in memory. When they exceed its budget, it sorts
// them by term and spills them to disk as a run. The index does not depend on where runs end.
type inverter struct {
	budget  int64
	spilled *spool
	runs    []run

	// firstPosition is the position of the first occurrence in memory, and tokenCount their number.
	firstPosition, tokenCount uint32
	buffers                   [partitions]partitionBuffer
	// termBytes estimates the memory of the terms in buffers.
	termBytes  int64
	freeChunks []*occurrenceChunk
	slabSize   int // in chunks
	newWords   [partitions]wordGroup
}

// wordGroup is some words, with their terms and the ids of those.
type wordGroup struct {
	words []int
	terms []string
	ids   []int32
}

// run locates the partitions of a run in the spool. A partition is a sequence of uint32: for each
// term in order, its length in bytes, its number of occurrences, its bytes with padding, and for
// each occurrence four times the distance from firstPosition, plus the Gap.
type run struct {
	firstPosition uint32
	bounds        [partitions + 1]int64
}

const (
	// maxInverterBudget keeps four times a distance, and four times a target of a wordMap, within a uint32.
	maxInverterBudget = 4 << 30
	// termOverhead is the memory of a term beside its bytes, in the term table and while sorting.
	termOverhead = 96
	// occurrenceSize is the memory of an occurrence, in a chunk and once sorted.
	occurrenceSize = 8 + 4
	chunkLength    = 16 << 10
	maxSlabSize    = 64
)

type occurrence struct {
	termID uint32
	// encoded is the occurrence as a run has it.
	encoded uint32
}

type occurrenceChunk [chunkLength]occurrence

// partitionBuffer holds the occurrences of one partition in order of position.
type partitionBuffer struct {
	terms  intern.Table
	chunks []*occurrenceChunk
	// count is the number of occurrences, and last the last of chunks.
	count uint
	last  *occurrenceChunk
}

// wordMap translates the word ids of one worker. Only the inverter accesses it.
type wordMap struct {
	// targets has, by word id, the term's id in its partition times partitions, plus the partition.
	targets []uint32
	// runCount is the number of runs that were spilled when targets was started.
	runCount int
}

func newInverter(budget int64, spilled *spool) *inverter {
	return &inverter{budget: min(budget, maxInverterBudget), spilled: spilled}
}

// add appends the tokens of a batch, and overwrites b.tokens.
func (v *inverter) add(b *batch) {
	if int64(v.tokenCount)*occurrenceSize+v.termBytes > v.budget {
		v.spill()
	}
	targets, encodedPosition := v.mapWords(b.wordMap, &b.terms), v.tokenCount<<2
	// Translating in a pass of its own lets the cache misses overlap.
	for i, token := range b.tokens {
		b.tokens[i] = targets[token>>2]<<2 | token&3
	}
	for _, token := range b.tokens {
		target := token >> 2
		buffer := &v.buffers[target%partitions]
		if buffer.count%chunkLength == 0 {
			buffer.last = v.allocateChunk()
			buffer.chunks = append(buffer.chunks, buffer.last)
		}
		buffer.last[buffer.count%chunkLength] = occurrence{target / partitions, encodedPosition | token&3}
		buffer.count++
		encodedPosition += 1 << 2
	}
	v.tokenCount += uint32(len(b.tokens))
}

// mapWords extends m to all words of terms, and returns its targets.
func (v *inverter) mapWords(m *wordMap, terms *text.TermList) []uint32 {
	if m.targets == nil || m.runCount != len(v.runs) {
		m.targets, m.runCount = make([]uint32, text.FirstWordID, terms.Len()), len(v.runs)
	}
	firstNew := len(m.targets)
	m.targets = bulk.Room(m.targets, terms.Len()-firstNew)[:terms.Len()]
	const groupLength = 1024
	for start := firstNew; start < terms.Len(); start += groupLength {
		v.mapWordRange(m.targets, terms, start, min(start+groupLength, terms.Len()))
	}
	return m.targets
}

// mapWordRange sets targets from start up to end. It looks up the terms of each partition
// together, so that the cache misses overlap.
func (v *inverter) mapWordRange(targets []uint32, terms *text.TermList, start, end int) {
	for word := start; word < end; word++ {
		term := terms.At(text.WordID(word))
		group := &v.newWords[partitionOf(term)]
		group.words, group.terms, group.ids = append(group.words, word), append(group.terms, term), append(group.ids, 0)
	}
	for partition := range v.newWords {
		group, table := &v.newWords[partition], &v.buffers[partition].terms
		knownCount := int32(table.Len())
		table.IDs(group.terms, group.ids)
		for i, id := range group.ids {
			targets[group.words[i]] = uint32(id)*partitions + uint32(partition)
			if id == knownCount {
				v.termBytes, knownCount = v.termBytes+termOverhead+int64(len(group.terms[i])), knownCount+1
			}
		}
		clear(group.terms)
		group.words, group.terms, group.ids = group.words[:0], group.terms[:0], group.ids[:0]
	}
}

// allocateChunk takes chunks from growing slabs, since a large slab gets huge pages.
func (v *inverter) allocateChunk() *occurrenceChunk {
	if len(v.freeChunks) == 0 {
		v.slabSize = min(max(partitions, 2*v.slabSize), maxSlabSize, int(v.budget>>20))
		slab := bulk.Make[occurrenceChunk](v.slabSize, v.slabSize)
		for i := range slab {
			v.freeChunks = append(v.freeChunks, &slab[i])
		}
	}
	chunk := v.freeChunks[0]
	v.freeChunks = v.freeChunks[1:]
	return chunk
}

// spill moves the occurrences in memory to a new run.
func (v *inverter) spill() {
	r := run{firstPosition: v.firstPosition}
	r.bounds[0] = v.spilled.size
	var buffers []*partitionBuffer
	for partition := range v.buffers {
		buffers = append(buffers, &v.buffers[partition])
	}
	start := func() func(*partitionBuffer) []uint32 {
		return func(buffer *partitionBuffer) []uint32 { return buffer.sortByTerm(nil) }
	}
	partition := 0
	// No step fails: the spool keeps its error.
	_ = parallel.Ordered(runtime.GOMAXPROCS(0), parallel.Each(buffers), start, func(sorted []uint32) error {
		v.spilled.write(toBytes(sorted))
		partition++
		r.bounds[partition] = v.spilled.size
		return nil
	})
	for _, buffer := range buffers {
		v.freeChunks = append(v.freeChunks, buffer.chunks...)
		*buffer = partitionBuffer{}
	}
	v.runs, v.firstPosition, v.tokenCount, v.termBytes = append(v.runs, r), v.firstPosition+v.tokenCount, 0, 0
}

// getChunk returns the used part of the chunk at index.
func (b *partitionBuffer) getChunk(index int) []occurrence {
	return b.chunks[index][:min(chunkLength, int(b.count)-index*chunkLength)]
}

// sortByTerm returns the occurrences in the format of a [run], by counting sort. It reuses the
// memory of sorted.
func (b *partitionBuffer) sortByTerm(sorted []uint32) []uint32 {
	// cursors first has the number of occurrences of each term, and then the index of its next.
	cursors := make([]uint32, b.terms.Len())
	for index := range b.chunks {
		for _, o := range b.getChunk(index) {
			cursors[o.termID]++
		}
	}
	order, size := slices.DeleteFunc(sortIDs(&b.terms), func(id int32) bool { return cursors[id] == 0 }), int(b.count)
	for _, id := range order {
		size += 2 + getPaddedLength(len(b.terms.At(id)))
	}
	sorted = bulk.Room(sorted[:0], size)[:size]
	next := 0
	for _, id := range order {
		term, count := b.terms.At(id), cursors[id]
		sorted[next], sorted[next+1] = uint32(len(term)), count
		copy(toBytes(sorted[next+2:]), term)
		next += 2 + getPaddedLength(len(term))
		cursors[id], next = uint32(next), next+int(count)
	}
	for index := range b.chunks {
		for _, o := range b.getChunk(index) {
			sorted[cursors[o.termID]] = o.encoded
			cursors[o.termID]++
		}
	}
	return sorted
}

// getPaddedLength returns the number of uint32 that hold byteCount bytes.
func getPaddedLength(byteCount int) int { return (byteCount + 3) / 4 }
