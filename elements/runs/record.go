package runs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// record is a result whose fields are not parsed yet. An absent field is "".
type record struct {
	line                                     int
	topic, document, rank, score             string
	runName, path, offset, length, endOffset string
}

// recordSource yields the records of a file from the start each time it is called, and stops
// after an error. A record is valid until the next one.
type recordSource = iter.Seq2[*record, error]

func (r *record) listPackedFields() [8]*string {
	return [...]*string{&r.document, &r.rank, &r.score, &r.runName, &r.path, &r.offset, &r.length, &r.endOffset}
}

// pack appends the line, a bit for each field that is present, and those fields with their lengths.
func (r *record) pack(data []byte) []byte {
	data = append(binary.AppendUvarint(data, uint64(r.line)), 0)
	maskIndex := len(data) - 1
	for bit, field := range r.listPackedFields() {
		if *field != "" {
			data = append(binary.AppendUvarint(data, uint64(len(*field))), *field...)
			data[maskIndex] |= 1 << bit
		}
	}
	return data
}

// unpack is the inverse of pack. It returns the data after the record.
func (r *record) unpack(data []byte) []byte {
	line, size := binary.Uvarint(data)
	mask := data[size]
	r.line, data = int(line), data[size+1:]
	for bit, field := range r.listPackedFields() {
		*field = ""
		if mask>>bit&1 != 0 {
			length, size := binary.Uvarint(data)
			*field, data = bulk.String(data[size:size+int(length)]), data[size+int(length):]
		}
	}
	return data
}

// packedTopic holds the records of a topic in about as many bytes as their text.
type packedTopic struct {
	id   string
	data []byte
}

// visitRecords visits the topics of records on all cores. It holds only a few topics in memory,
// unless one comes in parts: it then starts over, and holds all.
func (s *scanner) visitRecords(records recordSource) error {
	visitAll := func(isContiguous bool) error {
		s.Info, s.topics, s.orderStats = Info{File: s.File, Name: input.Stem(s.File)}, 0, orderStats{}
		produce := func(emit func([]packedTopic) error) error { return s.groupRecords(records, isContiguous, emit) }
		return parallel.Ordered(runtime.GOMAXPROCS(0), produce, func() func([]packedTopic) []outcome {
			p, visit := s.newParser(), s.newVisitor()
			return func(topics []packedTopic) []outcome {
				outcomes := make([]outcome, 0, len(topics))
				for _, topic := range topics {
					o := p.finishTopic(visit, p.addPackedTopic(topic))
					if outcomes = append(outcomes, o); o.err != nil {
						break
					}
				}
				return outcomes
			}
		}, s.consume)
	}
	if err := visitAll(true); err != errInterleaved {
		return err
	}
	return visitAll(false)
}

// groupRecords emits batches of whole topics. If isContiguous is true, it emits them as it reads,
// and returns errInterleaved for a topic that comes in parts.
func (s *scanner) groupRecords(records recordSource, isContiguous bool, emit func([]packedTopic) error) error {
	const recordsPerContextCheck = 1 << 12
	var ids intern.Table
	var topics []packedTopic
	var current *packedTopic
	heldBytes, recordCount := 0, 0
	for r, err := range records {
		if recordCount++; err == nil && recordCount%recordsPerContextCheck == 0 {
			err = s.ctx.Err()
		}
		if err != nil {
			return err
		}
		if r.topic == "" || r.document == "" || r.rank == "" && r.score == "" {
			return input.Errorf(s.File, r.line, "the result lacks its topic, its document, or its rank and score")
		}
		if current == nil || r.topic != current.id {
			index, isNew := ids.ID(r.topic)
			if isContiguous && !isNew {
				return errInterleaved
			}
			if isContiguous && heldBytes >= chunkSize {
				if err := emit(topics); err != nil {
					return err
				}
				topics, heldBytes = nil, 0
			}
			if isNew {
				topics = append(topics, packedTopic{id: r.topic})
				index = int32(len(topics) - 1)
			}
			current = &topics[index]
		}
		previousSize := len(current.data)
		current.data = r.pack(current.data)
		if heldBytes += len(current.data) - previousSize; heldBytes > input.MaxBytes {
			return input.Errorf(s.File, r.line, "one topic, or a run whose topics are interleaved, is larger than the limit of %d GiB", input.MaxBytes>>30)
		}
	}
	return parallel.Each(slices.Collect(slices.Chunk(topics, max(1, len(topics)/64))))(emit)
}

// addPackedTopic makes t the parser's topic. A result without a score gets its negated rank.
// Unless the order is ByRank, that is an error if other results have a score.
func (p *lineParser) addPackedTopic(t packedTopic) error {
	p.topic.ID = t.id
	var r record
	hasScores, unscoredLine := false, -1
	for data := t.data; len(data) > 0; {
		data = r.unpack(data)
		if err := p.addRecord(&r); err != nil {
			return &input.Error{File: p.file, Line: r.line, Err: err}
		}
		hasScores = hasScores || r.score != ""
		if r.score == "" && unscoredLine < 0 {
			unscoredLine = r.line
		}
	}
	if hasScores && unscoredLine >= 0 && p.order != ByRank {
		return input.Errorf(p.file, unscoredLine, "the result has no score, but other results of topic %s have one", t.id)
	}
	return nil
}

func (p *lineParser) addRecord(r *record) (err error) {
	rank := parseRank(r.rank)
	result := Result{Item: elements.Item{Document: r.document}, Score: -rank, Line: r.line}
	if r.score != "" {
		result.Score, err = parseScore(r.score)
	} else if math.IsNaN(rank) {
		err = fmt.Errorf("the rank %s is not a number", words.Quote(r.rank))
	}
	if err != nil {
		return err
	}
	if !p.documentsOnly {
		kind, err := r.parsePart(&result.Item)
		if err != nil {
			return err
		}
		if p.topic.Kind, err = joinKinds(p.topic.Kind, kind); err != nil {
			return err
		}
	}
	p.name, p.topic.Results = r.runName, append(p.topic.Results, result)
	if p.order != ByScore {
		p.columns = append(p.columns, rankedScore{rank, result.Score})
	}
	return nil
}

// parsePart sets the path, or else the offset and length, of item.
func (r *record) parsePart(item *elements.Item) (kind Kind, err error) {
	if r.path != "" {
		path := r.path
		if path[0] != '/' {
			path = "/" + path
		}
		item.Path, err = elements.ParsePath(path)
		return Elements, err
	}
	if r.offset == "" {
		if r.length != "" || r.endOffset != "" {
			return Documents, errors.New("the result has a length or an end, but no offset")
		}
		return Documents, nil
	}
	if item.Offset, err = parseCountCell("offset", r.offset); err != nil || r.length == "" && r.endOffset == "" {
		return EntryPoints, err
	}
	if r.length != "" {
		item.Length, err = parseCountCell("length", r.length)
		return Passages, err
	}
	end, err := parseCountCell("end", r.endOffset)
	if err == nil && end < item.Offset {
		err = fmt.Errorf("the end %d is before the start %d", end, item.Offset)
	}
	item.Length = end - item.Offset
	return Passages, err
}

// parseCountCell also accepts 12.0, which data frames write in a column that has empty cells.
func parseCountCell(fieldName, text string) (int, error) {
	count, err := parseCount(fieldName, strings.TrimSuffix(text, ".0"))
	if err != nil {
		return 0, fmt.Errorf("the %s %s is not a whole number from 0", fieldName, words.Quote(text))
	}
	return count, nil
}
