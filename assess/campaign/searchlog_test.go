package campaign_test

import (
	"fmt"
	"testing"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/elements"
)

func TestSearchLogJoinsSessionsAndCountsClicks(t *testing.T) {
	f := newFixture(t)
	f.addPool(elementRun, campaign.PoolOptions{Assessors: []string{"ann"}})
	f.updateLinks(campaign.LinkChanges{AddUsers: []string{"u1", "u2"}})
	results := []elements.Item{{Document: "d0", Path: paragraph1Path}, {Document: "d0", Path: sectionPath}}
	for _, s := range []campaign.Search{
		{Query: "honey", Results: results},
		{Query: "Honey Bees", PreviousID: 1},
		{Query: "honey bees hive", PreviousID: 2, ClickedTerms: []string{"hive"}},
		{Query: "wasps nest", ClickedTerms: []string{"nest"}},
	} {
		s.Topic = "1"
		_, err := f.LogSearch(t.Context(), "u1", s)
		requireNoError(t, err)
	}
	_, err := f.LogSearch(t.Context(), "u2", campaign.Search{Topic: "1", Query: "honey", PreviousID: 1})
	assertErrorIs(t, err, campaign.ErrUnknownSearch)
	for _, test := range []struct {
		user     string
		rank     int
		path     elements.Path
		expected error
	}{
		{"u2", 1, "", campaign.ErrUnknownSearch},
		{"u1", 3, "", campaign.ErrUnknownSearch},
		{"u1", 1, rootPath, campaign.ErrUnknownSearch}, // the result has not been clicked yet
		{"u1", 1, "", nil},
		{"u1", 1, "/a[1]/s[9]", campaign.ErrInvalidClick},
		{"u1", 1, rootPath, nil},
		{"u1", 1, rootPath, nil},
		{"u1", 1, sectionPath, nil},
		{"u1", 1, sectionPath, nil},
	} {
		assertErrorIs(t, f.LogClick(t.Context(), test.user, campaign.Click{SearchID: 1, Rank: test.rank, Path: string(test.path)}), test.expected)
	}
	impressions, err := f.ReadSearchLog(t.Context())
	requireNoError(t, err)
	var rows []string
	for _, i := range impressions {
		rows = append(rows, fmt.Sprintf("search %d, session %d, %s(%s), rank %d, from %d, clicks %d", i.Search, i.Visit, i.Step, i.Terms, i.Rank, i.OpenedFrom, i.Clicks))
	}
	assertEqual(t, "log", rows, []string{
		"search 1, session 1, first(), rank 1, from 0, clicks 1",
		"search 1, session 1, first(), rank 2, from 0, clicks 1",
		"search 1, session 1, first(), rank 0, from 1, clicks 1",
		"search 2, session 1, typed(bees), rank 0, from 0, clicks 0",
		"search 3, session 1, clicked(hive), rank 0, from 0, clicks 0",
		"search 4, session 4, clicked(nest), rank 0, from 0, clicks 0",
	})
}
