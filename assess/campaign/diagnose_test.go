package campaign_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/internal/diag"
)

func TestProblemsOfALargeStudyAreReportedBeforeClose(t *testing.T) {
	f := newFixture(t)
	f.addPool(formatDocumentRun(2), campaign.PoolOptions{Assessors: []string{"ann"}})
	_, err := f.UpdateLinks(t.Context(), campaign.LinkChanges{Revoke: []string{"ann"}})
	requireNoError(t, err)
	_, err = f.importCSV("topic,document,assessor,label,comment\n1,d0,bob,1,"+strings.Repeat("x", 600_000)+"\n", campaign.ImportOptions{})
	requireNoError(t, err)
	requireNoError(t, f.Close())

	reopened, err := campaign.Open(t.Context(), f.path, campaign.Options{Collection: buildCollection(t, documentXML)})
	requireNoError(t, err)
	var problems []diag.Warning
	requireNoError(t, reopened.ReportProblems(t.Context(), func(reported []diag.Warning) { problems = reported }))
	requireNoError(t, reopened.Close())
	if text := fmt.Sprint(problems); !strings.Contains(text, "ann is revoked") {
		t.Errorf("the problems are %s", text)
	}
}
