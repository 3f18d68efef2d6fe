// Package runs reads and writes rankings: TREC's text format for documents, the same
// with an element path, a passage or an entry point after it, INEX's XML, JSON, Parquet and
// tables. Each input format has a file that registers its signature and its reader.
package runs

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// Kind says what a run retrieves.
type Kind uint8

// The kinds of run. Lines without a path or passage are whole documents in any run.
const (
	Documents Kind = iota
	Elements
	Passages
	// EntryPoints have an offset at which to start reading, and no length.
	EntryPoints
)

func (k Kind) String() string {
	return [...]string{"documents", "elements", "passages", "entry points"}[k&3]
}

// Result is a line of a run.
type Result struct {
	elements.Item
	Score float64
	// Line is where the file has the result.
	Line int
}

// Topic is a run's results for one topic, in the order of the file.
type Topic struct {
	ID      string
	Results []Result
	// Kind is the kind of these results.
	Kind Kind
}

// Twice returns the error for a result of the topic that another line of a file has too.
func (t *Topic) Twice(file string, r Result, otherLine int) error {
	return input.Errorf(file, max(r.Line, otherLine), "topic %s has %s twice, here and on line %d", t.ID, r.Item, min(r.Line, otherLine))
}

// dropIdenticalIDs removes the results whose document has the topic's id, and returns their number.
func (t *Topic) dropIdenticalIDs() int {
	count := len(t.Results)
	t.Results = slices.DeleteFunc(t.Results, func(r Result) bool { return r.Document == t.ID })
	return count - len(t.Results)
}

// Info describes a run.
type Info struct {
	// Name is the name that the run gives itself, and File what messages call it.
	Name, File string
	Kind       Kind
	// DiscordantTopics counts the topics in which the scores overruled some ranks. It is
	// set only with [ByCheckedScore].
	DiscordantTopics int
	// DroppedIdenticalIDs counts the results that [Options.IgnoreIdenticalIDs] dropped.
	DroppedIdenticalIDs int
}

// Run is a whole run.
type Run struct {
	Info
	// Topics are in natural order.
	Topics []Topic
}

// Options says how to read a run.
type Options struct {
	// Encoding is that of text which is not UTF-8 and has no BOM.
	Encoding string
	// Stdin is what the path "-" reads; os.Stdin if nil.
	Stdin io.Reader
	// DocumentsOnly ignores all that follows the run's name on a line, as trec_eval does.
	DocumentsOnly bool
	// RejectShortLines rejects lines of three or four fields without a header, as trec_eval does.
	RejectShortLines bool
	// Columns take precedence over the headers of tables and the keys of JSON records.
	Columns []Column
	// IgnoreIdenticalIDs drops each result whose document has the id of its topic, as BEIR does.
	IgnoreIdenticalIDs bool
	// Order selects the column that orders the results.
	Order Order
	// Ties is the rule that the caller will sort with. With any but DefaultTies, a run
	// whose scores are constant is not an [OrderError].
	Ties Ties
	// Trim, unless it is nil, may drop results of each topic before [Read] keeps it.
	Trim func(*Topic)

	// partPaths is set by [Source.GetOptions].
	partPaths []string
}

// Read returns the run in a file.
func Read(ctx context.Context, path string, opts Options) (*Run, error) {
	var mutex sync.Mutex
	byID := map[string]Topic{}
	info, err := Scan(ctx, path, opts, func() func(*Topic) error {
		return func(t *Topic) error {
			if opts.Trim != nil {
				opts.Trim(t)
			}
			kept := Topic{strings.Clone(t.ID), slices.Clone(t.Results), t.Kind}
			for i, r := range kept.Results {
				kept.Results[i].Document, kept.Results[i].Path = strings.Clone(r.Document), elements.Path(strings.Clone(string(r.Path)))
			}
			mutex.Lock()
			defer mutex.Unlock()
			byID[kept.ID] = kept
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	run := &Run{Info: info}
	for _, t := range byID {
		run.Topics = append(run.Topics, t)
	}
	slices.SortFunc(run.Topics, func(a, b Topic) int { return words.Compare(a.ID, b.ID) })
	return run, nil
}

// Ties is a rule for results with equal scores.
type Ties uint8

const (
	// DefaultTies is ByIDDescending for documents, as in trec_eval, and InFileOrder
	// for parts of documents, as in INEX's evaluator.
	DefaultTies Ties = iota
	ByIDDescending
	ByIDAscending
	InFileOrder
)

// Sort puts the results in order of rank: by falling score, and then by the rule.
func (t *Topic) Sort(ties Ties) {
	if ties == DefaultTies && t.Kind != Documents {
		ties = InFileOrder
	}
	direction := [...]int{DefaultTies: -1, ByIDDescending: -1, ByIDAscending: 1, InFileOrder: 0}[ties&3]
	compareTies := func(a, b *Result) int {
		return cmp.Or(direction*strings.Compare(a.Document, b.Document), a.Line-b.Line)
	}
	// Most runs are in order of score already, so that only their ties need sorting.
	results, hasTies := t.Results, false
	for i := 1; i < len(results); i++ {
		if results[i].Score < results[i-1].Score {
			continue
		}
		if hasTies = true; results[i].Score > results[i-1].Score {
			sortByKey(results, func(r *Result) float64 { return -r.Score }, compareTies)
			return
		}
	}
	if !hasTies || direction == 0 {
		return
	}
	compare := func(a, b Result) int { return compareTies(&a, &b) }
	for start, end := 0, 1; end < len(results); start, end = end, end+1 {
		for end < len(results) && results[end].Score == results[start].Score {
			end++
		}
		if end-start > 1 {
			slices.SortStableFunc(results[start:end], compare)
		}
	}
}
