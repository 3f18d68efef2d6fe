package campaign

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"slices"
	"sync"

	"github.com/xrel/xrel/assess/judge"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/overlap"
)

// judgeItem is a pooled item on its way from the producer, through a worker, to the writer.
type judgeItem struct {
	task *judgeTask
	path elements.Path
	// requestHash identifies message together with the model and the parameters.
	message, requestHash string
	// At most one of reply and failure is set. The producer sets reply if the study has it.
	reply   *judge.Reply
	failure *judge.ItemError
}

// judgeOutcome is a finished item.
type judgeOutcome struct {
	judgeItem
	highlights []overlap.Interval
	// stored is set for a reply that the study lacks, and is closed once that is on disk.
	stored chan struct{}
}

// produceItems reads each task's document and emits its ungraded items, until ctx ends.
func (r *judgeRun) produceItems(ctx context.Context, tasks []*judgeTask, emit func(judgeItem)) error {
	for index, task := range tasks {
		tasks[index] = nil // the document is released when its items are finished
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		document, err := r.opts.Documents.Document(ctx, task.documentID)
		if _, isMalformed := errors.AsType[*input.Error](err); isMalformed || errors.Is(err, elements.ErrNotFound) {
			for _, path := range task.ungradedPaths {
				emit(judgeItem{task: task, path: path, failure: &judge.ItemError{Reason: judge.MissingText, Detail: err.Error()}})
			}
			continue
		}
		if err != nil {
			return err
		}
		task.document = &elements.Document{ID: task.documentID, Text: document.Text, Elements: document.Elements}
		if err := r.produceTaskItems(ctx, task, emit); err != nil {
			return err
		}
	}
	return nil
}

func (r *judgeRun) produceTaskItems(ctx context.Context, task *judgeTask, emit func(judgeItem)) error {
	if len(task.ungradedPaths) == 0 {
		emit(judgeItem{task: task})
		return nil
	}
	task.text = judge.NewDocument(task.document)
	slices.SortFunc(task.ungradedPaths, func(a, b elements.Path) int { return elements.Item{Path: a}.Compare(elements.Item{Path: b}) })
	for _, path := range task.ungradedPaths {
		item, err := r.prepareItem(ctx, task, path)
		if err := cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
		emit(item)
	}
	return nil
}

// prepareItem renders the item's message, and looks for a stored reply.
func (r *judgeRun) prepareItem(ctx context.Context, task *judgeTask, path elements.Path) (item judgeItem, err error) {
	item = judgeItem{task: task, path: path}
	if item.message, err = r.prompt.Render(task.topic, task.text, path); err != nil {
		item.failure, err = splitItemError(err)
		return item, err
	}
	item.requestHash = hashStrings(r.identity.Model, r.identity.RequestedParameters, item.message)
	if r.skipsReplyLookup {
		return item, nil
	}
	item.reply, err = queryByDocument(ctx, r.campaign, func(tx *store.Tx) (reply *judge.Reply, err error) {
		if encoded, exists := tx.FindModelReply(item.requestHash); exists {
			err = json.Unmarshal([]byte(encoded), &reply)
		}
		return reply, err
	})
	return item, err
}

// executeTasks runs the producer, the workers and the writer. The first error that concerns more
// than one item stops new requests. Replies that still arrive are stored.
func (r *judgeRun) executeTasks(ctx context.Context, tasks []*judgeTask) error {
	// A study that cannot be written must fail before anything is paid for.
	if r.ungradedCount > 0 {
		if err := r.campaign.update(ctx, func(*store.Tx) error { return nil }); err != nil {
			return err
		}
	}
	runCtx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	workerCount := cmp.Or(r.opts.Concurrency, judge.DefaultConcurrency)
	items, outcomes := make(chan judgeItem, workerCount), make(chan judgeOutcome, maxOutcomeBatch)
	var requests sync.Map
	var senders sync.WaitGroup
	senders.Go(func() {
		defer close(items)
		if err := r.produceItems(runCtx, tasks, func(item judgeItem) { items <- item }); err != nil {
			stop(err)
		}
	})
	for range workerCount {
		senders.Go(func() {
			for item := range items {
				outcome, err := r.resolveItem(runCtx, &requests, item)
				if err != nil {
					stop(err)
					continue
				}
				outcomes <- outcome
				if outcome.stored != nil {
					<-outcome.stored
				}
			}
		})
	}
	go func() {
		senders.Wait()
		close(outcomes)
	}()
	writer := &judgeWriter{judgeRun: r, openTasks: map[*judgeTask]bool{}}
	return cmp.Or(writer.writeOutcomes(context.WithoutCancel(ctx), outcomes, stop), context.Cause(runCtx))
}

// resolveItem gets the reply for item. requests has a [sync.OnceValues] for each request hash of
// this run, so that identical requests are sent once.
func (r *judgeRun) resolveItem(ctx context.Context, requests *sync.Map, item judgeItem) (outcome judgeOutcome, err error) {
	outcome.judgeItem, outcome.message = item, ""
	if item.requestHash == "" {
		return outcome, nil
	}
	isPaid := false
	if item.reply == nil {
		if ctx.Err() != nil {
			return outcome, context.Cause(ctx)
		}
		request, isShared := requests.LoadOrStore(item.requestHash, sync.OnceValues(func() (*judge.Reply, error) { return r.client.RequestGrade(ctx, item.message) }))
		outcome.reply, err = request.(func() (*judge.Reply, error))()
		isPaid = !isShared
	}
	if err == nil {
		outcome.highlights, err = item.task.text.LocateQuotes(outcome.reply.Quotes)
	}
	if err != nil {
		outcome.reply = nil
		outcome.failure, err = splitItemError(err)
		return outcome, err
	}
	if isPaid {
		outcome.stored = make(chan struct{})
	}
	return outcome, nil
}
