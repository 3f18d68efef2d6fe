// Package campaign runs an assessment campaign in a study database: it pools runs, assigns
// documents, validates and stores judgments, and adjudicates disputes.
//
// Judgments enter a study through [Campaign.SubmitJudgments], one document at a time, or
// through [Campaign.Import]. Both normalize grades to the study's scale, check items against
// their documents, and apply the parent and child rules. Every method stores all of its
// changes or none. Any number of processes may use a study at once.
package campaign

import (
	"context"
	"errors"
	"sync"

	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/words"
)

// Options are the options of [Open].
type Options struct {
	// Collection has the documents. Assignments, forms and the text of disputes require it.
	Collection search.Collection
	// Create allows the study not to exist. The first change that succeeds creates it.
	Create bool
	// Verify checks every table and index, in time linear in the size of the study.
	Verify bool
	// VerifyInBackground is Verify without the delay: see [store.Study.StartVerification].
	VerifyInBackground bool
}

// Campaign is an open study. It is safe for concurrent use.
type Campaign struct {
	path       string
	collection search.Collection
	// problemCheck is the background work of ReportProblems.
	problemCheck sync.WaitGroup

	mutex sync.Mutex
	// study is nil until the file exists.
	study *store.Study
}

// Open opens the study at path. It fails with [store.ErrDrift] if the collection has another
// text for a judged document.
func Open(ctx context.Context, path string, opts Options) (*Campaign, error) {
	c := &Campaign{path: path, collection: opts.Collection}
	study, err := c.connect(ctx)
	if opts.Create && errors.Is(err, store.ErrNoStudy) {
		return c, nil
	}
	if err != nil {
		return nil, err
	}
	if opts.Verify {
		err = study.Verify(ctx)
	} else if opts.VerifyInBackground {
		err = study.StartVerification(ctx)
	}
	if err == nil && c.collection != nil {
		err = c.checkDocuments(ctx, c.collection)
	}
	if err != nil {
		study.Close()
		return nil, err
	}
	return c, nil
}

// Close copies the committed changes into the study's file, and closes it.
func (c *Campaign) Close() error {
	c.problemCheck.Wait()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.study == nil {
		return nil
	}
	return c.study.Close()
}

// StartMonitor calls [store.Study.StartMonitor]. A program that keeps a study open should call it.
func (c *Campaign) StartMonitor(ctx context.Context, logError func(error)) (<-chan error, error) {
	study, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	return study.StartMonitor(ctx, logError)
}

// connect returns the study, which it opens if necessary.
func (c *Campaign) connect(ctx context.Context) (study *store.Study, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.study == nil {
		c.study, err = store.Open(ctx, c.path)
	}
	return c.study, err
}

// query returns the result of a read transaction.
func query[T any](ctx context.Context, c *Campaign, read func(*store.Tx) (T, error)) (T, error) {
	return runView(ctx, c, (*store.Study).View, read)
}

// queryByDocument is query for a request of judging: see [store.Study.ViewByDocument]. It reads no tokens.
func queryByDocument[T any](ctx context.Context, c *Campaign, read func(*store.Tx) (T, error)) (T, error) {
	return runView(ctx, c, (*store.Study).ViewByDocument, func(tx *store.Tx) (T, error) {
		tx.OmitTokens()
		return read(tx)
	})
}

// transactMethod is a method of a study that runs a transaction.
type transactMethod func(*store.Study, context.Context, func(*store.Tx) error) error

func runView[T any](ctx context.Context, c *Campaign, view transactMethod, read func(*store.Tx) (T, error)) (T, error) {
	var result, zero T
	study, err := c.connect(ctx)
	if err != nil {
		return zero, err
	}
	err = view(study, ctx, func(tx *store.Tx) (err error) {
		result, err = read(tx)
		return err
	})
	if err != nil {
		return zero, err
	}
	return result, nil
}

// get is query for a read that only the database can make fail.
func get[T any](ctx context.Context, c *Campaign, read func(*store.Tx) T) (T, error) {
	return query(ctx, c, func(tx *store.Tx) (T, error) { return read(tx), nil })
}

// getByDocument is get for a request of judging: see [store.Study.ViewByDocument].
func getByDocument[T any](ctx context.Context, c *Campaign, read func(*store.Tx) T) (T, error) {
	return queryByDocument(ctx, c, func(tx *store.Tx) (T, error) { return read(tx), nil })
}

// updateByDocument is update for a request of judging: see [store.Study.UpdateByDocument]. It reads no tokens.
func (c *Campaign) updateByDocument(ctx context.Context, change func(*store.Tx) error) error {
	study, err := c.connect(ctx)
	if err != nil {
		return err
	}
	return study.UpdateByDocument(ctx, func(tx *store.Tx) error {
		tx.OmitTokens()
		return change(tx)
	})
}

// update runs a write transaction, which creates the study if it does not exist.
func (c *Campaign) update(ctx context.Context, change func(*store.Tx) error) error {
	study, err := c.connect(ctx)
	if errors.Is(err, store.ErrNoStudy) {
		return store.Create(ctx, c.path, change)
	}
	if err != nil {
		return err
	}
	return study.Update(ctx, change)
}

// dryRun is update without a commit.
func (c *Campaign) dryRun(ctx context.Context, change func(*store.Tx) error) error {
	study, err := c.connect(ctx)
	if errors.Is(err, store.ErrNoStudy) {
		return store.DryRunCreate(ctx, c.path, change)
	}
	if err != nil {
		return err
	}
	return study.DryRun(ctx, change)
}

// checkDocuments calls [store.Tx.CheckAll], if the study exists and documents is not nil.
func (c *Campaign) checkDocuments(ctx context.Context, documents elements.Documents) error {
	if documents == nil {
		return nil
	}
	_, err := query(ctx, c, func(tx *store.Tx) (any, error) { return nil, tx.CheckAll(documents) })
	if errors.Is(err, store.ErrNoStudy) {
		return nil
	}
	return err
}

func (c *Campaign) fetchDocument(ctx context.Context, id string) (*docs.Parsed, error) {
	if c.collection == nil {
		return nil, ErrNoCollection.Errorf("the document %s cannot be read without a collection", words.Quote(id))
	}
	return search.Fetch(ctx, c.collection, id)
}
