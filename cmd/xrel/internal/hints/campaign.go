package hints

import (
	"fmt"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/pool"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/internal/diag"
)

// getCampaignArea has the hints for studies and campaigns.
func getCampaignArea() area {
	return area{getTypedHint: getCampaignHint, hints: []hint{
		{cause: campaign.ErrPoolSize, text: "say how much to pool with --depth N or --budget N, or --total-budget N", isUsage: true},
		{cause: campaign.ErrNoAssessors, text: "name those who will judge with --assessors", isUsage: true},
		{cause: campaign.ErrInvalidAssignment, text: "correct --assessors, --assessors-per-document or --twice", isUsage: true},
		{cause: campaign.ErrHighlightsWithScale, text: "pass either --scale or --highlights", isUsage: true},
		{cause: campaign.ErrNoCollection, text: "--workbooks needs --index", isUsage: true},
		{cause: campaign.ErrNoScale, text: "declare one with --scale"},
		{cause: campaign.ErrContinuousScale, text: "give --scale one such as 0-3"},
		{cause: campaign.ErrHighlightForms, text: "those need xrel serve"},
		{cause: campaign.ErrSettingsMismatch, text: "use another study"},
		{cause: campaign.ErrNoTopicText, text: "give it with --topics FILE"},
		{cause: campaign.ErrNoPromptText, text: "add it with xrel import --db FILE --topics FILE"},
		{cause: campaign.ErrImportedAsPerson, text: "use another name; or pass --on-conflict overwrite if all its stored grades are a model's"},
		{cause: campaign.WarnNewPeople, text: "If they are a model's, import them again with --role model={} --on-conflict overwrite."},
		{cause: campaign.ErrRoleMismatch, text: "use another name; or pass --role {}"},
		{cause: campaign.ErrImportedGrade, text: "map the grades with --to-scale or --map"},
		{cause: campaign.WarnEmptyQueue, text: "Add results to the pool; or pass --assessors-per-document {}."},
		{cause: campaign.WarnTopicReplaced, text: "xrel export --log topics has the earlier text."},
		{cause: campaign.WarnHiddenLinks, text: "Without it, xrel links --renew {} makes new links, and ends the old ones."},
		{cause: store.ErrNoStudy, text: "xrel pool or xrel import makes one"},
		{cause: store.ErrUnsupportedScale, text: "declare the scale with --scale"},
		{cause: store.ErrDrift, text: "use the documents as they were; a rebuilt index keeps them in DIR/previous-N, or on a cluster as NAME@LABEL"},
	}}
}

func getCampaignHint(err error) string {
	switch err.(type) {
	case *campaign.ImportConflictError:
		return "pass --on-conflict keep or overwrite"
	case *campaign.TopicConflictError:
		return "pass --on-conflict keep or overwrite, or give a new topic its own id"
	case *store.BackupExistsError:
		return "name a new file, or pass --overwrite to replace it"
	}
	return ""
}

// DescribePoolNextStep returns a warning with the command that follows a pool, or nil if
// studyPath is empty. indexFlags are the flags that name the index.
func DescribePoolNextStep(result *campaign.PoolResult, studyPath, indexFlags string) []diag.Warning {
	if studyPath == "" {
		return nil
	}
	method, next := "on "+assess.Describe(result.Settings.Scale), fmt.Sprintf("xrel serve --db %s %s", studyPath, indexFlags)
	if result.Settings.Highlights {
		method = "by highlighting"
	}
	isUnassigned := func(w diag.Warning) bool { return w.Code == campaign.WarnUnassigned }
	if slices.ContainsFunc(result.Warnings, isUnassigned) && !slices.ContainsFunc(result.Tasks, func(t pool.Task) bool { return len(t.Assessors) > 0 }) {
		return []diag.Warning{diag.Status.Warnf("The study is judged %s.", method)}
	}
	if len(result.Forms) > 0 {
		next = fmt.Sprintf("send out the workbooks, and read them back with xrel import --db %s FILE. To judge or adjudicate in the browser: %s", studyPath, next)
	}
	return []diag.Warning{diag.Status.Warnf("The study is judged %s. Next: %s", method, next)}
}
