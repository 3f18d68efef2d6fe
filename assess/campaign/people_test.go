package campaign_test

import (
	"path/filepath"
	"testing"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/store"
)

func (f *fixture) updateLinks(changes campaign.LinkChanges) map[string]string {
	f.t.Helper()
	people, err := f.UpdateLinks(f.t.Context(), changes)
	requireNoError(f.t, err)
	tokenByName := map[string]string{}
	for _, person := range people {
		tokenByName[person.Name] = person.Token
	}
	return tokenByName
}

func TestRenewedAndRevokedTokensAreInvalid(t *testing.T) {
	f := newFixture(t)
	f.addPool(formatDocumentRun(2), campaign.PoolOptions{Assessors: []string{"ann", "ben"}})
	before := f.updateLinks(campaign.LinkChanges{AddUsers: []string{"u1"}})
	after := f.updateLinks(campaign.LinkChanges{Renew: []string{"ann"}, Revoke: []string{"ben", "u1"}})
	for _, token := range []string{before["ann"], before["ben"], before["u1"], ""} {
		_, err := f.FindPersonByToken(t.Context(), token)
		assertErrorIs(t, err, campaign.ErrInvalidToken)
	}
	for name, token := range map[string]string{"ann": after["ann"], "organiser": before["organiser"]} {
		person, err := f.FindPersonByToken(t.Context(), token)
		requireNoError(t, err)
		assertEqual(t, "name", person.Name, name)
	}
	// Neither a new pool nor adding the user again restores a revoked link.
	f.addPool(formatDocumentRun(4), campaign.PoolOptions{Assessors: []string{"ann", "ben"}})
	assertEqual(t, "tokens", f.updateLinks(campaign.LinkChanges{AddUsers: []string{"u1"}}), after)

	_, err := f.UpdateLinks(t.Context(), campaign.LinkChanges{Renew: []string{"ann", "nobody"}})
	assertErrorIs(t, err, campaign.ErrUnknownPerson)
	_, err = f.UpdateLinks(t.Context(), campaign.LinkChanges{AddUsers: []string{"ann"}})
	assertErrorIs(t, err, campaign.ErrRoleMismatch)
	assertEqual(t, "tokens", f.updateLinks(campaign.LinkChanges{}), after)
}

func TestOpenRequiresStudyUnlessCreateIsSet(t *testing.T) {
	_, err := campaign.Open(t.Context(), filepath.Join(t.TempDir(), "study.db"), campaign.Options{})
	assertErrorIs(t, err, store.ErrNoStudy)
}
