package campaign

import (
	"context"

	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// ListProblems returns a warning for each thing that keeps the campaign from its end: pooled items
// that the collection lacks, unfinished work of revoked people, and element grades in a pool of whole
// documents.
func (c *Campaign) ListProblems(ctx context.Context) ([]diag.Warning, error) {
	missing, err := c.FindMissingItems(ctx)
	if err != nil {
		return nil, err
	}
	return get(ctx, c, func(tx *store.Tx) []diag.Warning {
		warnings := append(missing.ListWarnings(), DescribeRevokedQueues(tx.People())...)
		if count := len(findRepairScope(tx, false).repairable); count > 0 {
			warnings = append(warnings, WarnElementGrades.Warnf("In %s, a grade or a comment is on an element of a document that is pooled as a whole, so qrels cannot be exported.", words.Count(count, "assignment")).Suggest(c.path))
		}
		return warnings
	})
}

// ReportProblems passes the result of [Campaign.ListProblems] to report. If the study is large
// ([store.Study.IsLarge]), it does so in the background, and [Campaign.Close] waits for that.
func (c *Campaign) ReportProblems(ctx context.Context, report func([]diag.Warning)) error {
	study, err := c.connect(ctx)
	if err != nil {
		return err
	}
	if !study.IsLarge() {
		problems, err := c.ListProblems(ctx)
		report(problems)
		return err
	}
	c.problemCheck.Go(func() {
		problems, err := c.ListProblems(ctx)
		if err != nil && ctx.Err() == nil {
			problems = []diag.Warning{diag.Caveat.Warnf("The pool could not be checked: %v.", err)}
		}
		report(problems)
	})
	return nil
}

// DescribeRevokedQueues returns a warning for each revoked person who has unfinished assignments.
func DescribeRevokedQueues(people []record.Person) (warnings []diag.Warning) {
	for _, person := range people {
		if unfinishedCount := person.AssignedCount - person.DoneCount; person.Link == record.LinkRevoked && unfinishedCount > 0 {
			warnings = append(warnings, WarnRevokedQueue.Warnf("%s is revoked, and has %s.", person.Name, words.Count(unfinishedCount, "unfinished document")).Suggest(person.Name))
		}
	}
	return warnings
}
