package runs

import (
	"runtime"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/internal/parallel"
)

// lineLocation is the offset and the number of a line.
type lineLocation struct{ start, number int32 }

// lineIndex lists the lines of a text by topic.
type lineIndex struct {
	// lines is sorted by topic within each block of the text.
	lines []lineLocation
	// fragments has a linked list for each topic, and topics the ends of each list.
	fragments []fragment
	topics    []struct{ first, last int32 }
}

// fragment is a range of [lineIndex.lines]: one topic's lines in one block. next is 0 for the last.
type fragment struct{ start, end, next int32 }

// block is a range of whole lines of a text.
type block struct{ start, end, linesBefore int }

// blockIndex is the scratch space for sorting the lines of a block by topic.
type blockIndex struct {
	block
	topicIDs intern.Table
	// unsorted has the lines in the order of the text, and topics their numbers in topicIDs.
	unsorted []lineLocation
	topics   []int32
	// ends has, for each of topicIDs, the end of its lines in [lineIndex.lines].
	ends []int32
}

// gather sorts the lines of a text by topic, and then visits the topics.
func (s *scanner) gather(text string) error {
	index := indexLines(text)
	type job struct {
		firstTopic, endTopic int
		outcomes             []outcome
	}
	topicCount, nextTopic := len(index.topics), 0
	fill := func(j *job) bool {
		j.firstTopic, j.endTopic = nextTopic, min(topicCount, nextTopic+max(1, topicCount/256))
		nextTopic = j.endTopic
		return j.firstTopic < topicCount
	}
	return parallel.Pipeline(fill, func() func(*job) {
		p, visit := s.newParser(), s.newVisitor()
		var lines []lineLocation
		return func(j *job) {
			j.outcomes = j.outcomes[:0]
			for topic := j.firstTopic; topic < j.endTopic; topic++ {
				lines = index.appendLines(lines[:0], topic)
				o := p.finishTopic(visit, p.addLines(text, lines))
				if j.outcomes = append(j.outcomes, o); o.err != nil {
					return
				}
			}
		}
	}, func(j *job) error { return s.consume(j.outcomes) })
}

// addLines adds lines of text, which are all of one topic.
func (p *lineParser) addLines(text string, lines []lineLocation) error {
	const prefetchCount, usualLineLength = 256, 48
	for batch := range slices.Chunk(lines, prefetchCount) {
		// These loads are independent, so their cache misses overlap.
		var checksum byte
		for _, line := range batch {
			checksum += text[line.start] + text[min(int(line.start)+usualLineLength, len(text)-1)]
		}
		runtime.KeepAlive(checksum)
		for _, line := range batch {
			if count, _ := p.addByTemplate(text, int(line.start), int(line.number), 1); count > 0 {
				continue
			}
			if current := getLine(text, int(line.start)); p.split(current) {
				if err := p.add(current, int(line.number)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// indexLines numbers the topics of text in the order in which they first occur.
func indexLines(text string) *lineIndex {
	blocks, lineCount := splitBlocks(text)
	index := &lineIndex{lines: bulk.Make[lineLocation](lineCount, lineCount)}
	var topicIDs intern.Table
	fill := func(b *blockIndex) bool {
		if len(blocks) == 0 {
			return false
		}
		b.block, blocks = blocks[0], blocks[1:]
		return true
	}
	sortLines := func(b *blockIndex) { b.sortLines(text, index.lines) }
	parallel.Pipeline(fill, func() func(*blockIndex) { return sortLines }, func(b *blockIndex) error {
		start := int32(b.linesBefore)
		for blockTopic, end := range b.ends {
			topic, _ := topicIDs.ID(b.topicIDs.At(int32(blockTopic)))
			index.addFragment(int(topic), fragment{start: start, end: end})
			start = end
		}
		return nil
	})
	return index
}

func splitBlocks(text string) (blocks []block, lineCount int) {
	for start := 0; start < len(text); start = blocks[len(blocks)-1].end {
		end := min(start+16*chunkSize, len(text))
		blocks = append(blocks, block{start: start, end: end + len(getLine(text, end))})
	}
	counts := make([]int, len(blocks))
	parallel.For(len(blocks), func(i int) { counts[i] = strings.Count(text[blocks[i].start:blocks[i].end], "\n") })
	for i, count := range counts {
		blocks[i].linesBefore, lineCount = lineCount, lineCount+count
	}
	return blocks, lineCount + 1
}

// sortLines writes the block's lines to sorted, by topic, without blank lines and comments.
func (b *blockIndex) sortLines(text string, sorted []lineLocation) {
	b.topicIDs.Reset()
	unsorted, topics := b.unsorted[:0], b.topics[:0]
	var ids [128]string
	for start, number := b.start, b.linesBefore+1; start < b.end; {
		count := 0
		for ; start < b.end && count < len(ids); number++ {
			line := getLine(text, start)
			if ids[count] = firstField(line); ids[count] != "" {
				unsorted, count = append(bulk.Room(unsorted, 1), lineLocation{int32(start), int32(number)}), count+1
			}
			start += len(line)
		}
		topics = bulk.Room(topics, count)[:len(unsorted)]
		b.topicIDs.IDs(ids[:count], topics[len(topics)-count:])
	}
	ends := append(b.ends[:0], make([]int32, b.topicIDs.Len())...)
	for _, topic := range topics {
		ends[topic]++
	}
	start := int32(b.linesBefore)
	for topic, count := range ends {
		ends[topic], start = start, start+count
	}
	for i, topic := range topics {
		sorted[ends[topic]] = unsorted[i]
		ends[topic]++
	}
	b.unsorted, b.topics, b.ends = unsorted, topics, ends
}

func (x *lineIndex) addFragment(topic int, f fragment) {
	position := int32(len(x.fragments))
	x.fragments = append(bulk.Room(x.fragments, 1), f)
	if topic == len(x.topics) {
		x.topics = append(x.topics, struct{ first, last int32 }{position, position})
		return
	}
	x.fragments[x.topics[topic].last].next, x.topics[topic].last = position, position
}

func (x *lineIndex) appendLines(lines []lineLocation, topic int) []lineLocation {
	for f := x.fragments[x.topics[topic].first]; ; f = x.fragments[f.next] {
		if lines = append(lines, x.lines[f.start:f.end]...); f.next == 0 {
			return lines
		}
	}
}
