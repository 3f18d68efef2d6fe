package opensearch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/words"
)

// Index is an index on a cluster. It is a [search.Collection], and stays with the edition
// that was live when it was opened.
type Index struct {
	cluster    *Cluster
	edition    *edition
	analyzer   *text.Analyzer
	selection  *docs.TextSelection
	fieldNames []string
}

var _ search.Collection = (*Index)(nil)

// Open returns the index that is live under a name, or the complete edition NAME@LABEL. It is
// valid until the cluster is closed.
func (c *Cluster) Open(ctx context.Context, name string) (*Index, error) {
	live, err := c.findEdition(ctx, name)
	if err != nil {
		return nil, err
	} else if live != nil {
		err = live.checkVersion()
	}
	if err != nil {
		return nil, err
	} else if live == nil || live.Totals == nil {
		return nil, ErrNotLive.Errorf("no index called %s is live on the cluster", name).Suggest(name)
	}
	// A shard that was lost can be brought back empty, and would then answer like any other.
	all, err := c.search(ctx, live.name, object{"size": 0, "track_total_hits": true})
	if want := live.Totals.Records + live.Parts; err != nil {
		return nil, err
	} else if all.Hits.Total.Value != want {
		return nil, fmt.Errorf("%s has %s, and was loaded with %s: load it again", live.name, words.Count(all.Hits.Total.Value, "record"), words.Thousands(want))
	}
	analyzer, err := text.NewAnalyzer(live.Settings.Analysis)
	return &Index{cluster: c, edition: live, analyzer: analyzer, selection: new(docs.TextSelection), fieldNames: live.Settings.NamesOfFields()}, err
}

// findEdition returns the live edition of NAME, which may be nil, or the edition NAME@LABEL.
func (c *Cluster) findEdition(ctx context.Context, name string) (*edition, error) {
	alias, label, hasLabel := strings.Cut(name, "@")
	if err := checkName("an index's name", alias); err != nil {
		return nil, err
	}
	if !hasLabel {
		return c.live(ctx, name, fromAnyNode)
	}
	if err := checkName("an edition's label", label); err != nil {
		return nil, err
	}
	editions, _, err := c.describe(ctx, name, fromAnyNode)
	if err != nil {
		return nil, err
	}
	if len(editions) != 1 || editions[0].Totals == nil {
		return nil, fmt.Errorf("the cluster has no complete edition %s", name)
	}
	return editions[0], nil
}

// ListFields implements [search.Collection].
func (ix *Index) ListFields() []string { return slices.Clone(ix.fieldNames) }

// findFields returns the numbers of the fields with some names.
func (ix *Index) findFields(names []string) (numbers []int, err error) {
	allNames := ix.edition.Settings.NamesOfFields()
	for _, name := range names {
		number := slices.Index(allNames, name)
		if number < 0 && name == index.AnchorField {
			return nil, &search.UnsupportedError{Feature: "the field " + name}
		}
		if number < 0 {
			return nil, search.ErrUnknownField.Errorf("the index has no field %s: its fields are %s", words.Quote(name), words.List(allNames))
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

// FindMissingDocuments implements [search.Collection].
func (ix *Index) FindMissingDocuments(ctx context.Context, ids []string) (missing []string, err error) {
	const batchSize = 500
	for batch := range slices.Chunk(ids, batchSize) {
		var recordIDs []string
		var batchIndexes []int
		for i, id := range batch {
			for _, candidate := range docs.ListCandidateIDs(id) {
				recordIDs, batchIndexes = append(recordIDs, rootID(candidate)), append(batchIndexes, i)
			}
		}
		records, err := ix.cluster.get(ctx, ix.edition.name, recordIDs, "lenient")
		if err != nil {
			return nil, ix.explain(err)
		}
		isFound := make([]bool, len(batch))
		for i, record := range records {
			if record.Found {
				isFound[batchIndexes[i]] = true
			}
		}
		for i, id := range batch {
			if !isFound[i] {
				missing = append(missing, id)
			}
		}
	}
	return missing, nil
}

// Analyzer implements [search.Collection].
func (ix *Index) Analyzer() *text.Analyzer { return ix.analyzer }

// Document implements [elements.Documents].
func (ix *Index) Document(ctx context.Context, id string) (*elements.Document, error) {
	doc, err := search.Fetch(ctx, ix, id)
	if err != nil {
		return nil, err
	}
	return doc.Document, nil
}

// SelectText implements [elements.TextSelector].
func (ix *Index) SelectText(ctx context.Context, id string, matches func(text string) bool) (found bool, err error) {
	var parser docs.Parser
	err = ix.parseEach(ctx, &parser, []string{id}, func(storedID string, current *elements.Document) error {
		found = ix.selection.Select(storedID, current, parser.Markup, matches)
		return nil
	})
	return found, err
}

// Visit implements [search.Collection]. An id that is not found is tried as each of [docs.ListCandidateIDs].
func (ix *Index) Visit(ctx context.Context, ids []string, visit func(*docs.Parsed) error) error {
	var parser docs.Parser
	blocks := docs.NewBlocks(ix.edition.Layout)
	return ix.parseEach(ctx, &parser, ids, func(storedID string, current *elements.Document) error {
		if legacy, ok := ix.selection.FindLegacy(storedID); ok {
			id := current.ID
			doc, err := parser.Parse(legacy)
			if err != nil {
				return err
			}
			doc.ID = id
		}
		return visit(blocks.Apply(&parser))
	})
}

// parseEach parses the documents with some ids, and visits each with the id that it is stored under.
func (ix *Index) parseEach(ctx context.Context, parser *docs.Parser, ids []string, visit func(storedID string, doc *elements.Document) error) error {
	const atOnce = 50
	for ids := range slices.Chunk(ids, atOnce) {
		roots, err := ix.roots(ctx, ids...)
		if err != nil {
			return err
		}
		for i, id := range ids {
			storedID := id
			for _, candidate := range docs.ListCandidateIDs(id)[1:] {
				if roots[i].Found {
					break
				}
				again, err := ix.roots(ctx, candidate)
				if err != nil {
					return err
				}
				roots[i], storedID = again[0], candidate
			}
			doc, err := roots[i].parse(parser, id)
			if err != nil {
				return err
			}
			if err := visit(storedID, doc); err != nil {
				return err
			}
		}
	}
	return nil
}

func (ix *Index) roots(ctx context.Context, documents ...string) ([]stored, error) {
	ids := make([]string, len(documents))
	for i, id := range documents {
		ids[i] = rootID(id)
	}
	roots, err := ix.cluster.get(ctx, ix.edition.name, ids, "data", "lenient")
	return roots, ix.explain(err)
}

func (ix *Index) explain(err error) error {
	if isKind(err, noIndex) {
		return fmt.Errorf("%w: %s was replaced or removed after it was opened: start again", search.ErrEngine, ix.edition.name)
	}
	return err
}

// stored is a record's stored fields, each of which comes as a list.
type stored struct {
	Found  bool
	Error  *cause
	Fields struct {
		Data    [][]byte
		Lenient []bool
		Number  []int64
		Origin  []string
	}
}

func first[T any](values []T) (value T) {
	if len(values) > 0 {
		value = values[0]
	}
	return value
}

func (s *stored) parse(parser *docs.Parser, id string) (*elements.Document, error) {
	if !s.Found {
		return nil, fmt.Errorf("%w: %s", elements.ErrNotFound, id)
	}
	markup, unpackErr := decompressor().DecodeAll(first(s.Fields.Data), nil)
	doc, err := parser.Parse(docs.Markup{Text: bulk.String(markup), Lenient: first(s.Fields.Lenient)})
	if errors.Join(unpackErr, err) != nil {
		return nil, fmt.Errorf("%w: its copy of the document %s is damaged: load the collection again", search.ErrEngine, id)
	}
	doc.ID = id
	return doc, nil
}

type gotten struct{ Docs []stored }

// check keeps a record on a shard that is down from passing for one that does not exist.
func (g *gotten) check() error {
	for _, record := range g.Docs {
		if e := record.Error; e != nil {
			return &fault{text: "a part of the index cannot be read (" + e.String() + ")", kind: e.Type, passing: e.Type != noIndex}
		}
	}
	return nil
}

// get returns some stored fields of the records with some ids.
func (c *Cluster) get(ctx context.Context, index string, ids []string, fields ...string) ([]stored, error) {
	answer, err := call[gotten](ctx, c, request{http.MethodPost, "/" + index + "/_mget", url.Values{"stored_fields": {strings.Join(fields, ",")}}, object{"ids": ids}})
	if err == nil && len(answer.Docs) != len(ids) {
		err = c.failure(&fault{text: fmt.Sprintf("it answered for %d of %d records", len(answer.Docs), len(ids))})
	}
	if err != nil {
		return nil, err
	}
	return answer.Docs, nil
}
