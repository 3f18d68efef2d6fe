package learn

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/internal/parallel"
)

const (
	// MaxValues is the most that rows times features may come to. A value takes 8 bytes, and on
	// Linux [Read] also refuses rows that exceed the available memory.
	MaxValues = 1 << 32
	// MaxRows is the most rows.
	MaxRows = 1 << 27
)

// ReadOptions says how to read rows.
type ReadOptions struct {
	// Encoding is that of text which is not UTF-8 and has no BOM.
	Encoding string
	// Stdin is what the path "-" reads; os.Stdin if nil.
	Stdin io.Reader
	// TopicsOptional accepts a file that names no topics, as one topic without an id.
	TopicsOptional bool
}

// Read joins files of rows in either [Format], from any program. The topics are those of
// qid:, or else of FILE.query. A feature that a row leaves out is 0.
func Read(ctx context.Context, paths []string, opts ReadOptions) (*Data, error) {
	if len(paths) == 0 {
		return nil, errors.New("there are no files to read")
	}
	r := &reader{opts: opts, matrix: matrix{lowest: MaxFeatures, highest: -1}}
	for _, path := range paths {
		if err := r.readFile(ctx, path); err != nil {
			return nil, err
		}
	}
	d := &r.data
	if d.Names != nil {
		if r.lowest == 0 || r.highest > len(d.Names) {
			return nil, input.Errorf(r.namedIn, 0, "names the features 1 to %d, and the rows have %d to %d", len(d.Names), r.lowest, r.highest)
		}
		r.highest = len(d.Names)
	} else if r.highest < 0 {
		return nil, input.Errorf(d.Files[0].Name, 0, `has no features: a LETOR line is like "2 qid:7 1:0.5 2:13"`)
	}
	if err := r.checkSize(); err != nil {
		return nil, &input.Error{File: d.Files[0].Name, Err: err}
	}
	r.groupTopics()
	r.decodeInto(d)
	return d, nil
}

type reader struct {
	opts ReadOptions
	data Data
	matrix
	topics  intern.Table
	topicOf []int32
	// earlier is the number of topics in the files before this one.
	earlier int
	// namedIn is the file that gave the schema, and header the one being read.
	namedIn string
	header  *Schema
	// definitions are the header's so far.
	definitions []byte
}

func (r *reader) readFile(ctx context.Context, path string) error {
	f, err := input.Open(path, r.opts.Stdin)
	if err != nil {
		return err
	}
	defer f.Close()
	d, start := &r.data, r.data.Len()
	r.earlier = r.topics.Len()
	hasTopics := false
	err = r.scan(ctx, f, true, func(b *batch, before int) error {
		if d.Len() == start && len(b.records) > 0 {
			hasTopics = b.records[0].topic != ""
		}
		if err := r.add(b); err != nil {
			return &input.Error{File: f.Name, Line: before + 1, Err: err}
		}
		for _, row := range b.records {
			if hasTopics != (row.topic != "") {
				return input.Errorf(f.Name, before+row.line, "some rows have a qid: and some have none")
			} else if hasTopics {
				if err := r.addTopic(row.topic, 1); err != nil {
					return &input.Error{File: f.Name, Line: before + row.line, Err: err}
				}
			}
			d.Labels = append(bulk.Room(d.Labels, 1), row.label)
		}
		return nil
	})
	file := File{Name: f.Name, Rows: d.Len() - start}
	if err == nil && file.Rows == 0 {
		err = input.Errorf(f.Name, 0, "has no rows")
	} else if err == nil && !hasTopics {
		err = r.readCompanions(ctx, path, &file)
	}
	file.Topics = r.topics.Len() - r.earlier
	d.Files = append(d.Files, file)
	return err
}

// addTopic gives the next rows their topic.
func (r *reader) addTopic(id string, rows int) error {
	topicCount := r.topics.Len()
	number, _ := r.topics.ID(id)
	if int(number) == topicCount {
		r.retainedBytes += topicBytes + int64(len(id))
	}
	if int(number) < r.earlier && id != "" {
		return fmt.Errorf("topic %s is in an earlier file too: give different topics different ids, or join the files if it is one topic", id)
	}
	r.topicOf = bulk.Room(r.topicOf, rows)
	for range rows {
		r.topicOf = append(r.topicOf, number)
	}
	return nil
}

// scan parses a file on all cores. It gives take each batch in order, with the number of
// lines before it.
func (r *reader) scan(ctx context.Context, f *input.File, labelled bool, take func(b *batch, before int) error) error {
	decoded, err := f.Decoded(r.opts.Encoding)
	if err != nil {
		return err
	}
	type job struct {
		text  []byte
		batch batch
	}
	jobs := sync.Pool{New: func() any { return new(job) }}
	lines := 0
	var readErr error
	err = parallel.Ordered(runtime.GOMAXPROCS(0), func(emit func(*job) error) error {
		const chunk, maxLine = 256 << 10, 16 << 20
		for rest := []byte(nil); readErr == nil; {
			if err := ctx.Err(); err != nil {
				return err
			}
			j := jobs.Get().(*job)
			j.text = slices.Grow(append(j.text[:0], rest...), chunk)
			var n int
			n, readErr = input.Fill(decoded, j.text[len(rest):len(rest)+chunk])
			text := j.text[:len(rest)+n]
			mendLineEnds(text)
			end := bytes.LastIndexByte(text, '\n') + 1
			if readErr == io.EOF {
				end = len(text)
			} else if len(text)-end > maxLine {
				readErr = fmt.Errorf("has a line of more than %d MiB, so it is not a LETOR file", maxLine>>20)
			}
			j.text, rest = text[:end], append(rest[:0], text[end:]...)
			if err := emit(j); err != nil {
				return err
			}
		}
		return nil
	}, func() func(*job) *job {
		return func(j *job) *job {
			j.batch.parse(bulk.String(j.text), labelled)
			return j
		}
	}, func(j *job) error {
		defer jobs.Put(j)
		b, before := &j.batch, lines
		lines += b.lines
		for _, c := range b.comments {
			if err := r.readHeader(f.Name, c.text); err != nil {
				return &input.Error{File: f.Name, Line: before + c.line, Err: err}
			}
		}
		if b.err != nil {
			return &input.Error{File: f.Name, Line: lines, Err: b.err}
		}
		return take(b, before)
	})
	if err != nil {
		return err
	} else if readErr != io.EOF {
		return f.ReadError(lines+1, readErr)
	} else if err := r.endHeader(f.Name); err != nil {
		return &input.Error{File: f.Name, Err: err}
	}
	return nil
}

// mendLineEnds turns each CR that has no LF after it into one. The last byte must wait
// for the next text.
func mendLineEnds(text []byte) {
	for at := bytes.IndexByte(text, '\r'); at >= 0 && at+1 < len(text); at = bytes.IndexByte(text, '\r') {
		if text[at+1] != '\n' {
			text[at] = '\n'
		}
		text = text[at+1:]
	}
}

// readHeader takes a line of comment. Files that were joined have several headers.
func (r *reader) readHeader(file, text string) error {
	if version, ok := strings.CutPrefix(text, headerMark+" "); ok {
		if n, _ := strconv.Atoi(version); n > headerVersion {
			return fmt.Errorf("the file has version %d, and this xrel reads version %d: use a newer xrel", n, headerVersion)
		}
		return r.endHeader(file)
	}
	key, value, _ := nextField(text)
	number, err := strconv.Atoi(strings.TrimPrefix(key, "feature "))
	if isName := err == nil && strings.HasPrefix(key, "feature ") && value != ""; isName {
		if r.header == nil {
			r.header = &Schema{}
		}
		if next := len(r.header.Names) + 1; number != next || number > MaxFeatures {
			return fmt.Errorf("names feature %d where feature %d should come: name them all, in order", number, next)
		}
		r.header.Names = append(r.header.Names, strings.Clone(value))
	} else if key == "definitions" && r.header != nil {
		r.definitions = append(r.definitions, value...)
	}
	return nil
}

func (r *reader) endHeader(file string) error {
	header, known := r.header, &r.data.Schema
	if r.header = nil; header == nil {
		return nil
	}
	header.Definitions, r.definitions = string(r.definitions), nil
	if known.Names == nil {
		*known, r.namedIn = *header, file
		return known.checkNames()
	} else if err := known.same(*header); err != nil {
		return fmt.Errorf("the features are not those that %s starts with: %w", r.namedIn, err)
	}
	return nil
}

// groupTopics makes the topics, and sets FileOrder and reorders the labels if topics came in parts.
func (r *reader) groupTopics() {
	d := &r.data
	d.Topics = make([]Topic, r.topics.Len())
	for _, topic := range r.topicOf {
		d.Topics[topic].End++
	}
	next, end := make([]int, len(d.Topics)), 0
	for i, t := range d.Topics {
		d.Topics[i], next[i] = Topic{r.topics.At(int32(i)), end, end + t.End}, end
		end += t.End
	}
	if slices.IsSorted(r.topicOf) {
		return
	}
	labels := make([]float64, d.Len())
	d.FileOrder = make([]int, d.Len())
	for from, topic := range r.topicOf {
		labels[next[topic]], d.FileOrder[from] = d.Labels[from], next[topic]
		next[topic]++
	}
	d.Labels = labels
}
