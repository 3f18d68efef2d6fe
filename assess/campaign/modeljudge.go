package campaign

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/judge"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// JudgeOptions are the options of [Campaign.RunJudge].
type JudgeOptions struct {
	judge.ClientOptions
	// Assessor is the name for the grades. The default is the model's name, with a hash as a suffix
	// if that name is a person's, or has another prompt or other parameters.
	Assessor string
	// Documents has the pooled documents. The default is the campaign's collection.
	Documents elements.Documents
	// Template and ContextLength are those of [judge.PromptOptions].
	Template      string
	ContextLength int
	// DryRun estimates the requests. It sends none, and changes nothing.
	DryRun bool
	// OnProgress is called, by one goroutine, with the number of items that have a grade or have
	// failed, and the number that this run has to grade. It may be nil.
	OnProgress func(doneCount, totalCount int)
}

// ListPooledDocumentIDs returns the id of each pooled document once. The result is never nil.
func (c *Campaign) ListPooledDocumentIDs(ctx context.Context) ([]string, error) {
	return get(ctx, c, func(tx *store.Tx) []string {
		ids := []string{}
		for _, pooled := range tx.ListModelTasks() {
			ids = append(ids, pooled.Document)
		}
		slices.Sort(ids)
		return slices.Compact(ids)
	})
}

// RunJudge has a model grade each pooled item that it has not graded under the current text of its
// topic. Unlike the other methods it uses many transactions: each reply is on disk before its
// worker sends another request, so a later call continues where this one ended.
//
// Once requests have begun, the result is returned together with any error. The error is
// [ErrItemsFailed] if the whole pool was tried, and some items have no grade.
func (c *Campaign) RunJudge(ctx context.Context, opts JudgeOptions) (*record.JudgeResult, error) {
	if opts.Documents == nil && c.collection == nil {
		return nil, ErrNoDocuments.Errorf("a model cannot judge without the documents")
	}
	if opts.Documents == nil {
		opts.Documents = c.collection
	} else if err := c.checkDocuments(ctx, opts.Documents); err != nil {
		return nil, err
	}
	run, err := query(ctx, c, func(tx *store.Tx) (*judgeRun, error) { return c.newJudgeRun(tx, opts) })
	if err != nil {
		return nil, err
	}
	defer run.client.Close()
	if !opts.DryRun {
		unlock, err := c.lockJudge(run.identity)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	tasks, err := query(ctx, c, run.listTasks)
	if err != nil {
		return nil, err
	}
	if opts.DryRun {
		err = run.estimateRequests(ctx, tasks)
	} else {
		err = run.executeTasks(ctx, tasks)
	}
	run.finishResult()
	if failureCount := len(run.result.Failures); err == nil && failureCount > 0 {
		err = ErrItemsFailed.Errorf("%s of %s failed, and got no grade", words.Thousands(failureCount), words.Count(run.result.ItemCount, "item"))
	}
	return run.result, err
}

// judgeRun is the state of one call of [Campaign.RunJudge].
type judgeRun struct {
	campaign *Campaign
	opts     JudgeOptions
	settings record.Settings
	prompt   *judge.Prompt
	client   *judge.Client
	identity store.ModelJudge
	result   *record.JudgeResult
	// ungradedCount is the number of items without a grade at the start.
	ungradedCount int
	// skipsReplyLookup is set in a dry run on a study without replies.
	skipsReplyLookup bool
	// probabilityCount is the number of new grades that have probabilities.
	probabilityCount int
	// regradedCount is the number of new grades that replace those for a topic's earlier text.
	regradedCount int
}

func (c *Campaign) newJudgeRun(tx *store.Tx, opts JudgeOptions) (_ *judgeRun, err error) {
	r := &judgeRun{campaign: c, opts: opts, settings: tx.Settings(), result: &record.JudgeResult{IsDryRun: opts.DryRun}}
	if r.settings.Scale == nil {
		return nil, c.newEmptyPoolError()
	}
	guidelines := buildGuidelines(r.settings.Scale, tx.ReadGuidelines())
	descriptions := map[string]string{}
	for _, grade := range guidelines.Grades {
		descriptions[grade.Label] = grade.Description
	}
	r.prompt, err = judge.NewPrompt(judge.PromptOptions{
		Template: opts.Template, Guidelines: guidelines.Text, Scale: r.settings.Scale, Descriptions: descriptions,
		Highlights: r.settings.Highlights, ContextLength: opts.ContextLength,
	})
	if err != nil {
		return nil, err
	}
	if r.client, err = judge.NewClient(r.prompt, opts.ClientOptions); err != nil {
		return nil, err
	}
	r.identity.ModelJudge = assess.ModelJudge{Assessor: opts.Assessor, Model: opts.Model, PromptHash: r.prompt.GetHash()}
	r.identity.RequestedParameters = r.client.GetParameters()
	if r.identity.Assessor, err = chooseJudgeName(tx, r.identity); err != nil {
		return nil, err
	}
	if accepted := findAcceptedParameters(tx, r.identity); accepted != "" {
		return r, r.client.PinParameters(accepted)
	}
	return r, nil
}

func (c *Campaign) newEmptyPoolError() error {
	return ErrEmptyPool.Errorf("%s has no pooled items", c.path)
}

// judgeTask is the work on one document for one topic.
type judgeTask struct {
	topic      record.Topic
	documentID string
	// ungradedPaths is empty for a task that is only checked against the rules.
	ungradedPaths []elements.Path
	// storedGrades is set if the topic's text has changed. ungradedPaths then has the graded paths too.
	storedGrades map[elements.Path]Grade

	// The producer sets these fields before it emits the task's items.
	document *elements.Document
	text     *judge.Document

	// The writer owns these fields.
	outcomeCount int
	grades       []judgeOutcome
}

// listTasks returns the documents that have ungraded items, or elements to check.
func (r *judgeRun) listTasks(tx *store.Tx) (tasks []*judgeTask, err error) {
	person, _ := tx.FindPerson(r.identity.Assessor)
	versionCountByTopic := map[string]int{}
	for _, version := range tx.ReadTopicHistory() {
		versionCountByTopic[version.ID]++
	}
	var topic record.Topic
	for _, pooled := range tx.ListModelTasks() {
		if topic.ID != pooled.Topic {
			var exists bool
			if topic, exists = tx.FindTopic(pooled.Topic); !exists {
				return nil, ErrNoPromptText.Errorf("the model needs the text of topic %s", words.Quote(pooled.Topic))
			}
			topic.ID = pooled.Topic
		}
		task := &judgeTask{topic: topic, documentID: pooled.Document}
		topicID, documentID := tx.ResolveDocument(pooled.Topic, pooled.Document)
		stored := buildAnswer(tx.GetAssignment(person.ID, topicID, documentID).Judgments)
		task.ungradedPaths = slices.Clone(pooled.Paths)
		if versionCountByTopic[topicID] > 1 {
			// A grade may be for an earlier text. One for the current text has a stored reply, and needs no request.
			task.storedGrades = stored.Grades
		} else {
			task.ungradedPaths = slices.DeleteFunc(task.ungradedPaths, func(path elements.Path) bool { return stored.Grades[path].Label != "" })
		}
		r.result.ItemCount += len(pooled.Paths)
		r.ungradedCount += len(task.ungradedPaths)
		if len(task.ungradedPaths) > 0 || len(pooled.Paths) > 1 && !r.opts.DryRun {
			tasks = append(tasks, task)
		}
	}
	if r.result.ItemCount == 0 {
		return nil, r.campaign.newEmptyPoolError()
	}
	r.result.CachedCount = r.result.ItemCount - r.ungradedCount
	return tasks, nil
}

// estimateRequests is the dry run.
func (r *judgeRun) estimateRequests(ctx context.Context, tasks []*judgeTask) error {
	const typicalReplyTokens = 80
	var err error
	r.skipsReplyLookup, err = queryByDocument(ctx, r.campaign, func(tx *store.Tx) (bool, error) { return !tx.HasModelReplies(), nil })
	if err != nil {
		return err
	}
	isCounted := map[string]bool{}
	return r.produceItems(ctx, tasks, func(item judgeItem) {
		switch {
		case item.failure != nil:
			r.addFailure(item)
		case item.reply != nil || isCounted[item.requestHash]:
			r.result.CachedCount++
		default:
			isCounted[item.requestHash] = true
			r.result.FirstPrompt = cmp.Or(r.result.FirstPrompt, item.message)
			r.result.RequestCount++
			r.result.InputTokens += judge.EstimateTokens(item.message)
			r.result.OutputTokens += typicalReplyTokens
		}
	})
}

func (r *judgeRun) addFailure(item judgeItem) {
	r.result.Failures = append(r.result.Failures, record.JudgeProblem{
		Topic: item.task.topic.ID, Item: elements.Item{Document: item.task.documentID, Path: item.path},
		Kind: string(item.failure.Reason), Detail: r.client.Redact(item.failure.Detail),
	})
}

// finishResult sorts the problems, and adds the usage and the warnings.
func (r *judgeRun) finishResult() {
	result := r.result
	result.ModelJudge = r.identity.ModelJudge
	result.Parameters = r.client.GetParameters()
	for _, problems := range [][]record.JudgeProblem{result.Failures, result.Violations} {
		slices.SortStableFunc(problems, func(a, b record.JudgeProblem) int {
			return cmp.Or(words.Compare(a.Topic, b.Topic), a.Item.Compare(b.Item))
		})
	}
	usage := r.client.GetUsage()
	if !result.IsDryRun {
		result.RequestCount, result.InputTokens, result.OutputTokens = usage.RequestCount, usage.InputTokens, usage.OutputTokens
	}
	warnIf := func(isDue bool, warning diag.Warning) {
		if isDue {
			result.Warnings = append(result.Warnings, warning)
		}
	}
	warnIf(r.opts.Assessor == "" && result.Assessor == result.Model+"@"+hashConfiguration(r.identity),
		diag.Status.Warnf("The assessor is %s, because the name %s belongs to a person, or to another prompt or other parameters.", result.Assessor, result.Model))
	warnIf(result.Parameters != r.identity.RequestedParameters,
		diag.Assumed.Warnf("The parameters are %s, because the server rejected %s.", result.Parameters, r.identity.RequestedParameters))
	warnIf(usage.UncountedReplyCount > 0,
		diag.Caveat.Warnf("The server gave no plausible token count for %s, so the totals are too low, and a truncated prompt would not be detected.", words.Count(usage.UncountedReplyCount, "request")))
	warnIf(r.probabilityCount > 0 && r.probabilityCount < result.JudgedCount,
		diag.Method.Warnf("The log-probabilities determine the grade probabilities of %s of %s.", words.Thousands(r.probabilityCount), words.Count(result.JudgedCount, "new grade")))
	warnIf(r.regradedCount > 0,
		diag.Status.Warnf("The model graded %s again, because the topic's text has changed. The history keeps the earlier grades.", words.Count(r.regradedCount, "item")))
	warnIf(len(result.Violations) > 0,
		diag.Caveat.Warnf("The model's grades have %s of the parent and child rules. They are stored as the model gave them.", words.Count(len(result.Violations), "violation")))
	r.warnAboutFailures(judge.Truncated, WarnRepliesTruncated, "The reply was truncated for %s.")
	r.warnAboutFailures(judge.TooLong, WarnPromptsTooLong, "The prompt exceeds the model's context for %s.")
	r.warnAboutFailures(judge.Timeout, WarnJudgeTimeouts, "The requests timed out for %s.")
	r.warnAboutFailures(judge.MissingText, WarnTextMissing, "The documents lack the text of %s.")
}

func (r *judgeRun) warnAboutFailures(reason judge.Reason, code diag.Code, format string) {
	count := 0
	for _, failure := range r.result.Failures {
		if failure.Kind == string(reason) {
			count++
		}
	}
	if count > 0 {
		r.result.Warnings = append(r.result.Warnings, code.Warnf(format, words.Count(count, "item")))
	}
}

// splitItemError returns err as an item's failure, or else as an error that stops the run.
func splitItemError(err error) (*judge.ItemError, error) {
	if failure, ok := errors.AsType[*judge.ItemError](err); ok {
		return failure, nil
	}
	return nil, err
}
