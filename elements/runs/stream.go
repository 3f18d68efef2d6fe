package runs

import (
	"cmp"
	"io"
	"math/bits"
	"strings"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/swar"
)

// chunk is whole topics of a run's text.
type chunk struct {
	text      []byte
	firstLine int
	// readErr is the error that follows text.
	readErr  error
	outcomes []outcome
}

// stream visits the topics of a file as it reads them. It returns errInterleaved for a topic
// that comes in parts, unless another error precedes the second part.
func (s *scanner) stream(file *input.File) error {
	decoded, err := file.Decoded(s.Encoding)
	if err != nil {
		return err
	}
	reader := chunkReader{file: file, decoded: contextReader{s.ctx, decoded}, line: 1}
	var topicIDs intern.Table
	return parallel.Pipeline(reader.readChunk, func() func(*chunk) {
		p, visit := s.newParser(), s.newVisitor()
		return func(c *chunk) { p.visitChunk(c, visit) }
	}, func(c *chunk) error {
		for i, o := range c.outcomes {
			if _, isNew := topicIDs.ID(o.topicID); !isNew {
				return errInterleaved
			}
			if err := s.consume(c.outcomes[i : i+1]); err != nil {
				return err
			}
		}
		return c.readErr
	})
}

// chunkReader cuts a stream between topics.
type chunkReader struct {
	file    *input.File
	decoded io.Reader
	// rest is the text that has been read and is in no chunk yet, and line is its first line.
	rest    []byte
	line    int
	isAtEnd bool
}

// readChunk returns false at the end of the stream.
func (r *chunkReader) readChunk(c *chunk) bool {
	if r.isAtEnd {
		return false
	}
	text, end, err := r.readTopics(c.text)
	c.text, c.firstLine, c.readErr = text[:end], r.line, nil
	r.line += strings.Count(bulk.String(c.text), "\n")
	if err != nil && err != io.EOF {
		c.readErr = r.file.ReadError(r.line+strings.Count(bulk.String(text[end:]), "\n"), err)
	} else if end == 0 && err == nil {
		c.text, c.readErr = nil, input.Errorf(r.file.Name, c.firstLine, "one topic is larger than the limit of %d GiB", input.MaxBytes>>30)
	} else {
		r.rest = append(r.rest[:0], text[end:]...)
	}
	r.isAtEnd = err != nil || c.readErr != nil
	return true
}

// maxTopicBytes is a variable so that tests can lower it.
var maxTopicBytes = input.MaxBytes

// readTopics returns r.rest and further text, in buffer if that is large enough. text[:end] holds
// whole topics. It reads until there is one, an error occurs or the text exceeds maxTopicBytes.
func (r *chunkReader) readTopics(buffer []byte) (text []byte, end int, err error) {
	minReadSize := int(min(int64(chunkSize), cmp.Or(r.file.Size, int64(chunkSize))+1))
	for text = r.rest; ; {
		size := min(len(text)+max(len(text), minReadSize), maxTopicBytes+1)
		if cap(buffer) < size {
			buffer = bulk.MakeResident[byte](size + min(size/4, chunkSize))
		}
		var count int
		count, err = input.Fill(r.decoded, buffer[copy(buffer[:size], text):size])
		text = buffer[:len(text)+count]
		if err == io.EOF {
			return text, len(text), err
		}
		if end = lastTopicStart(bulk.String(text)); end > 0 || err != nil || len(text) > maxTopicBytes {
			return text, end, err
		}
	}
}

// lastTopicStart returns where the last topic of some text starts. The text may end
// in the middle of a line.
func lastTopicStart(text string) int {
	topic := ""
	for end := strings.LastIndexByte(text, '\n'); end >= 0; {
		start := findLineStart(text, end)
		if id := firstField(text[start:end]); topic == "" {
			topic = id
		} else if id != topic && id != "" {
			return end + 1
		}
		end = start - 1
	}
	return 0
}

// findLineStart returns the start of the line that ends at text[end].
func findLineStart(text string, end int) int {
	for ; end >= swar.Width; end -= swar.Width {
		if match := swar.MatchRange(swar.Load(text[end-swar.Width:]), '\n', '\n'); match != 0 {
			return end - bits.LeadingZeros64(match)/8
		}
	}
	return strings.LastIndexByte(text[:end], '\n') + 1
}

// visitChunk sets the outcomes of c. It stops at the first error.
func (p *lineParser) visitChunk(c *chunk, visit func(*Topic) error) {
	c.outcomes = c.outcomes[:0]
	finishTopic := func(err error) (ok bool) {
		if p.topic.ID == "" {
			return true
		}
		c.outcomes = append(c.outcomes, p.finishTopic(visit, err))
		return c.outcomes[len(c.outcomes)-1].err == nil
	}
	text := bulk.String(c.text)
	for start, line := 0, c.firstLine; start < len(text); line++ {
		count, next := p.addByTemplate(text, start, line, len(text))
		current := getLine(text, next)
		if start, line = next+len(current), line+count; !p.split(current) {
			continue
		}
		if p.fields[0] != p.topic.ID && !finishTopic(nil) {
			return
		}
		if err := p.add(current, line); err != nil {
			finishTopic(err)
			return
		}
	}
	finishTopic(nil)
}
