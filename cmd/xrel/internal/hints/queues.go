package hints

import (
	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/formats"
)

// getQueueArea has the hints for assigning documents and for quality control.
func getQueueArea() area {
	return area{hints: []hint{
		{cause: campaign.ErrRevoked, text: "name someone else, or first run xrel links --renew {}"},
		{cause: campaign.ErrAssigneeRole, text: "use another name; or pass --role {}"},
		{cause: campaign.ErrNoPool, text: "give the runs to pool"},
		{cause: campaign.ErrStudyRequired, text: "name one with --db FILE", isUsage: true},
		{cause: campaign.ErrGoldOptions, text: "pass --gold JUDGMENTS, with either --gold-share or --gold-count", isUsage: true},
		{cause: campaign.ErrGoldGrade, text: "map the grades first, with xrel convert --to-scale or --map"},
		{cause: campaign.ErrGoldConflict, text: "merge the grades first, with xrel consensus"},
		{cause: campaign.ErrNoGold, text: "xrel pool --gold takes graded items of the study's topics"},
		{cause: campaign.WarnRevokedSkipped, text: "xrel links --renew restores a link."},
		{cause: campaign.WarnRevokedQueue, text: "Move that work with xrel links --reassign {}=NAME, or restore the link with xrel links --renew {}."},
		{cause: campaign.WarnUnmoved, text: "Reassign the rest to someone else, or remove it from the queue with xrel links --unassign {}."},
		{cause: campaign.WarnUnassigned, text: "xrel judge has a model grade them, and xrel pool --db FILE --assessors NAMES assigns them."},
		{cause: campaign.WarnTooFewAssessors, text: "Name more people in --assessors."},
		{cause: campaign.WarnMissingItems, text: "Assessors can only mark those \"cannot judge\". To have them graded, serve an index that has them."},
		{cause: campaign.WarnRecognizableGold, text: "Give --gold items of every topic, before judging starts."},
		{cause: campaign.WarnFinishedQueue, text: "To reopen a queue, name its owner in --assessors."},
		{cause: formats.ErrElementQrels, text: "write a table or one of INEX's formats; or, if a study's pool has whole documents, run xrel repair --db FILE --dry-run"},
		{cause: campaign.WarnElementGrades, text: "xrel repair --db {} --dry-run lists the changes that fix this."},
		{cause: campaign.WarnUserElementGrades, text: "If the documents are plain passages, --include-users repairs those too."},
	}}
}
