package runs

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/xrel/xrel/internal/input"
)

// chunkSize is about how much text a core takes at a time. Tests reduce it.
var chunkSize = 256 << 10

// Scan visits the topics of a run on all cores. Each core calls start once, and visits
// its topics with the function returned. A topic, with its strings, is valid only
// during the visit.
//
// A file whose topics each stand together is streamed. If a topic turns out to come
// in parts, Scan starts over with the file in memory; so a topic may be visited
// again, and the last visit, which has all its results, is the one that counts.
// An [OrderError] is returned only after all topics have been visited. Once ctx is
// cancelled, Scan returns its error before the next topic or the next read of a stream.
func Scan(ctx context.Context, path string, opts Options, start func() (visit func(*Topic) error)) (Info, error) {
	if err := ctx.Err(); err != nil {
		return Info{}, err
	}
	s := &scanner{ctx: ctx, Options: opts, start: start}
	err := s.scan(path, input.CanReopen(path))
	if err == errInterleaved {
		s = &scanner{ctx: ctx, Options: opts, start: start}
		err = s.scan(path, false)
	}
	if ctx.Err() != nil {
		return s.Info, ctx.Err()
	}
	if err == nil && s.topics == 0 {
		err = input.Errorf(s.File, 0, "%w: it has no results", ErrNotARun)
	}
	if err == nil {
		s.DiscordantTopics = s.orderStats.discordantTopics
		err = s.orderStats.checkOrder(s.File, s.Ties == DefaultTies && s.Kind == Documents)
	}
	return s.Info, err
}

var errInterleaved = errors.New("a topic comes in parts")

type scanner struct {
	Options
	Info
	ctx        context.Context
	start      func() func(*Topic) error
	topics     int
	orderStats orderStats
}

// newVisitor returns one goroutine's visit function, which fails once s.ctx is cancelled.
func (s *scanner) newVisitor() func(*Topic) error {
	visit := s.start()
	return func(t *Topic) error {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		return visit(t)
	}
}

// contextReader fails once ctx is cancelled.
type contextReader struct {
	ctx    context.Context
	reader io.Reader
}

func (r contextReader) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.reader.Read(buffer)
}

func (s *scanner) newParser() *lineParser {
	const usualResultCount = 1000
	return &lineParser{topic: Topic{Results: make([]Result, 0, usualResultCount)}, file: s.File, documentsOnly: s.DocumentsOnly, order: s.Order, ignoresIdenticalIDs: s.IgnoreIdenticalIDs}
}

// outcome is what a core found in one topic.
type outcome struct {
	// topicID is valid until its text is reused.
	topicID    string
	firstLine  int
	name       string
	kind       Kind
	isVisited  bool
	orderStats orderStats
	// droppedCount counts the results that [Options.IgnoreIdenticalIDs] dropped.
	droppedCount int
	err          error
}

// consume adds the outcomes of consecutive topics to the totals, and returns their first error.
func (s *scanner) consume(outcomes []outcome) (err error) {
	for i := range outcomes {
		o := &outcomes[i]
		if s.Kind, err = joinKinds(s.Kind, o.kind); err != nil {
			return &input.Error{File: s.File, Line: o.firstLine, Err: err}
		}
		if o.err != nil {
			return o.err
		}
		if o.isVisited {
			s.topics++
		}
		if o.name != "" && o.name != s.Name {
			s.Name = strings.Clone(o.name)
		}
		s.orderStats.merge(o.orderStats)
		s.DroppedIdenticalIDs += o.droppedCount
	}
	return nil
}

// finishTopic visits the parser's topic, unless parseErr is set, and empties it.
func (p *lineParser) finishTopic(visit func(*Topic) error, parseErr error) outcome {
	o := outcome{topicID: p.topic.ID, err: parseErr}
	if len(p.topic.Results) > 0 && parseErr == nil {
		o.kind, o.firstLine = p.topic.Kind, p.topic.Results[0].Line
		o.err = p.visitTopic(visit, &o)
	}
	p.topic, p.columns, p.hasTemplate = Topic{Results: p.topic.Results[:0]}, p.columns[:0], false
	return o
}

func (p *lineParser) visitTopic(visit func(*Topic) error, o *outcome) error {
	switch p.order {
	case ByCheckedScore:
		o.orderStats = compareColumns(&p.topic, p.columns)
	case ByRank:
		if err := replaceScoresWithRanks(&p.topic, p.columns, p.file); err != nil {
			return err
		}
	}
	if p.ignoresIdenticalIDs {
		o.droppedCount = p.topic.dropIdenticalIDs()
	}
	if len(p.topic.Results) == 0 {
		return nil
	}
	o.name, o.isVisited = p.name, true
	return visit(&p.topic)
}

func (s *scanner) scan(path string, stream bool) error {
	stdin := s.Stdin
	if stdin == nil {
		stdin = os.Stdin
	}
	if s.ctx.Done() != nil {
		stdin = contextReader{s.ctx, stdin}
	}
	file, err := input.Open(path, stdin)
	if err != nil {
		return err
	}
	defer file.Close()
	s.File = file.Name
	p := newProbe(file, s.Options)
	p.canStream = stream
	return s.readDetectedFormat(p, binaryStage)
}
