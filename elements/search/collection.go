package search

import (
	"cmp"
	"context"
	"errors"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/text"
)

// Engine ranks elements. It returns an [*UnsupportedError] for a query or an option that it
// does not implement.
type Engine interface {
	// SearchQuery returns the results of a parsed query, the best first.
	SearchQuery(ctx context.Context, query Query, opts Options) ([]Result, error)
	// Search is [ParseQuery] followed by SearchQuery.
	Search(ctx context.Context, r Request) ([]Result, error)
}

// Capabilities are the methods that an engine may lack. It then returns an [*UnsupportedError].
type Capabilities interface {
	// Explain returns the score parts of results that SearchQuery gave for query and opts.
	Explain(ctx context.Context, query Query, opts Options, results []Result) ([][]Part, error)
	// MatchDocuments returns the sorted numbers of all documents that hold a match and pass opts.Filter.
	MatchDocuments(ctx context.Context, query Query, opts Options) ([]int32, error)
	// Sample returns the opts.K best units for a query, which may overlap. opts.Task
	// only says whether they are whole documents.
	Sample(ctx context.Context, query Query, opts Options) (*Sample, error)
	// GetTermStatistics returns the counts of an analysed term.
	GetTermStatistics(ctx context.Context, term string) (TermStatistics, error)
	// CountTerms returns one frequency of each analysed term, for the units that opts ranks.
	CountTerms(ctx context.Context, terms []string, frequency Frequency, opts Options) (TermCounts, error)
	// GetIndex returns the index that holds the postings and gives documents their numbers.
	GetIndex() (*index.Index, error)
}

// Collection is an engine with its documents: a [Searcher], or an index on a cluster.
// It is safe for concurrent use.
type Collection interface {
	Engine
	Capabilities
	elements.Documents
	// Analyzer turns words into terms, as they were for the documents.
	Analyzer() *text.Analyzer
	// ListFields returns the names that a field term may have.
	ListFields() []string
	// Visit reads the documents with some ids, in that order. Each is valid until the
	// next is read, and the last for good.
	Visit(ctx context.Context, ids []string, visit func(*docs.Parsed) error) error
	// FindMissingDocuments returns those of ids that name no document, in their order.
	FindMissingDocuments(ctx context.Context, ids []string) ([]string, error)
}

var _ Collection = (*Searcher)(nil)

// TermStatistics are the counts of a term in a collection.
type TermStatistics struct {
	// Occurrences is the term's collection frequency (ctf).
	Occurrences int
	// CollectionTokens is the number of indexed words in the collection.
	CollectionTokens int
}

// Fetch reads one document of a collection.
func Fetch(ctx context.Context, c Collection, id string) (doc *docs.Parsed, err error) {
	err = c.Visit(ctx, []string{id}, func(parsed *docs.Parsed) error {
		doc = parsed
		return nil
	})
	return doc, err
}

// Index returns the index that is searched.
func (s *Searcher) Index() *index.Index { return s.ix }

// GetIndex implements [Capabilities].
func (s *Searcher) GetIndex() (*index.Index, error) { return s.ix, nil }

// GetTermStatistics implements [Capabilities].
func (s *Searcher) GetTermStatistics(ctx context.Context, term string) (TermStatistics, error) {
	entry, err := s.ix.Term(term)
	return TermStatistics{Occurrences: entry.Occurrences, CollectionTokens: s.ix.Tokens}, cmp.Or(err, ctx.Err())
}

// FindMissingDocuments implements [Collection].
func (s *Searcher) FindMissingDocuments(ctx context.Context, ids []string) (missing []string, err error) {
	for _, id := range ids {
		_, err := s.ix.Find(id)
		if errors.Is(err, elements.ErrNotFound) {
			missing = append(missing, id)
			continue
		}
		if err != nil {
			return nil, err
		}
	}
	return missing, ctx.Err()
}

// Analyzer implements [Collection].
func (s *Searcher) Analyzer() *text.Analyzer { return s.ix.Analyzer }

// Document implements [elements.Documents].
func (s *Searcher) Document(ctx context.Context, id string) (*elements.Document, error) {
	return s.ix.Document(ctx, id)
}

// Outline implements [elements.Outliner].
func (s *Searcher) Outline(ctx context.Context, id string) (*elements.Document, error) {
	return s.ix.Outline(ctx, id)
}

// Visit implements [Collection].
func (s *Searcher) Visit(ctx context.Context, ids []string, visit func(*docs.Parsed) error) error {
	var parser docs.Parser
	blocks := docs.NewBlocks(s.ix.Layout)
	for _, id := range ids {
		number, err := s.ix.Find(id)
		if err != nil {
			return err
		}
		doc, err := s.ix.ParseSelected(&parser, number)
		if err != nil {
			return err
		}
		doc.ID = id
		if err := errors.Join(ctx.Err(), visit(blocks.Apply(&parser))); err != nil {
			return err
		}
	}
	return nil
}
