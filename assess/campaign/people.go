package campaign

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/internal/words"
)

// ListPeople returns everyone but the models, with their progress, in the order in which they were added.
func (c *Campaign) ListPeople(ctx context.Context) ([]record.Person, error) {
	return get(ctx, c, listPeople)
}

func listPeople(tx *store.Tx) []record.Person {
	return slices.DeleteFunc(tx.People(), func(person record.Person) bool { return person.Role == assess.RoleModel })
}

// FindPersonByToken returns the person whose link has token, or [ErrInvalidToken].
func (c *Campaign) FindPersonByToken(ctx context.Context, token string) (record.Person, error) {
	return queryByDocument(ctx, c, func(tx *store.Tx) (record.Person, error) {
		person, ok := tx.FindPersonByToken(token)
		if !ok {
			return person, ErrInvalidToken.Errorf("the token belongs to no link")
		}
		person.Token = token
		return person, nil
	})
}

// EnsureOrganiser returns the organiser, who is added with a link if the study has none.
// It always writes, so it fails on a read-only study and migrates an old one.
func (c *Campaign) EnsureOrganiser(ctx context.Context) (organiser record.Person, err error) {
	err = c.update(ctx, func(tx *store.Tx) (err error) {
		organiser, err = c.ensureOrganiser(tx)
		return err
	})
	return organiser, err
}

// LinkChanges are the changes of [Campaign.UpdateLinks]. Each field is a list of names.
type LinkChanges struct {
	// AddUsers adds people in the role user. A user who exists keeps their link, or its absence.
	AddUsers []string
	// Renew replaces each token, and Revoke removes it. The person's judgments stay.
	Renew, Revoke []string
}

// UpdateLinks applies changes, adds the organiser if there is none, and returns everyone.
// Without changes it also accepts a read-only study.
func (c *Campaign) UpdateLinks(ctx context.Context, changes LinkChanges) ([]record.Person, error) {
	if len(changes.AddUsers)+len(changes.Renew)+len(changes.Revoke) > 0 {
		return c.applyLinkChanges(ctx, changes)
	}
	people, err := c.ListPeople(ctx)
	if err != nil || slices.ContainsFunc(people, func(p record.Person) bool { return p.IsOrganiser }) {
		return people, err
	}
	withOrganiser, err := c.applyLinkChanges(ctx, changes)
	if errors.Is(err, store.ErrReadOnly) {
		return people, nil
	}
	return withOrganiser, err
}

func (c *Campaign) applyLinkChanges(ctx context.Context, changes LinkChanges) (people []record.Person, err error) {
	err = c.update(ctx, func(tx *store.Tx) error {
		if err := c.changeLinks(tx, changes); err != nil {
			return err
		}
		people = listPeople(tx)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return people, nil
}

func (c *Campaign) changeLinks(tx *store.Tx, changes LinkChanges) error {
	if _, err := c.ensureOrganiser(tx); err != nil {
		return err
	}
	for _, name := range changes.AddUsers {
		if _, err := c.invitePerson(tx, assess.Assessor{Name: name, Role: assess.RoleUser}); err != nil {
			return err
		}
	}
	for index, name := range slices.Concat(changes.Renew, changes.Revoke) {
		person, err := findPerson(tx, name)
		if err != nil {
			return err
		}
		if person.Role == assess.RoleModel && index < len(changes.Renew) {
			return ErrInvalidName.Errorf("%s is a model, which gets no link", person.Name)
		}
		if index < len(changes.Renew) {
			renewToken(tx, person)
		} else {
			tx.SetToken(person.ID, "")
		}
	}
	return nil
}

func findPerson(tx *store.Tx, name string) (record.Person, error) {
	person, exists := tx.FindPerson(name)
	if !exists {
		return person, ErrUnknownPerson.Errorf("the study has nobody called %s", words.Quote(name))
	}
	return person, nil
}

// ensurePerson returns the person with assessor's name, who is added without a link if new.
// An empty role matches any stored role, and is that of an assessor for a new person.
func (c *Campaign) ensurePerson(tx *store.Tx, assessor assess.Assessor) (person record.Person, isNew bool, err error) {
	if person, err = c.resolvePerson(tx, assessor); err != nil || person.ID != 0 {
		return person, false, err
	}
	return tx.InsertPerson(person.Assessor), true, nil
}

// resolvePerson is ensurePerson without the insertion. A new person has the ID 0.
func (c *Campaign) resolvePerson(tx *store.Tx, assessor assess.Assessor) (person record.Person, err error) {
	if assessor.Name == "" {
		return person, ErrInvalidName.Errorf("a person's name is empty")
	}
	if assessor.Name == record.OrganiserName {
		assessor.Role = record.OrganiserName
	}
	person, exists := tx.FindPerson(assessor.Name)
	if exists && assessor.Role != "" && assessor.Role != person.Role {
		return person, ErrRoleMismatch.Errorf("%s has the role %s in %s, not %s", person.Name, person.Role, c.path, assessor.Role).Suggest(person.Role + "=" + person.Name)
	}
	if exists {
		return person, nil
	}
	if similar, exists := tx.FindPersonIgnoringCase(assessor.Name); exists {
		return person, ErrInvalidName.Errorf("%s has a person called %s: spell %s the same way, or use another name", c.path, similar.Name, words.Quote(assessor.Name))
	}
	assessor.Role = cmp.Or(assessor.Role, assess.RoleAssessor)
	return record.Person{Assessor: assessor, Link: record.LinkNone}, nil
}

var errReservedName = ErrInvalidName.Errorf("the name %s is reserved for the organiser", record.OrganiserName)

// invitePerson is ensurePerson for someone who will use the pages. Someone who never had a link
// gets one, unless they are an existing user. A revoked link stays revoked.
func (c *Campaign) invitePerson(tx *store.Tx, assessor assess.Assessor) (record.Person, error) {
	if assessor.Name == record.OrganiserName {
		return record.Person{}, errReservedName
	}
	person, isNew, err := c.ensurePerson(tx, assessor)
	if err != nil {
		return person, err
	}
	if person.Link == record.LinkNone && person.Role != assess.RoleModel && (isNew || person.Role != assess.RoleUser) {
		return renewToken(tx, person), nil
	}
	return person, nil
}

func (c *Campaign) ensureOrganiser(tx *store.Tx) (record.Person, error) {
	if organiser, exists := tx.FindOrganiser(); exists {
		return organiser, nil
	}
	organiser, _, err := c.ensurePerson(tx, assess.Assessor{Name: record.OrganiserName})
	if err != nil {
		return organiser, err
	}
	tx.SetOrganiser(organiser.ID)
	organiser.IsOrganiser = true
	return renewToken(tx, organiser), nil
}

func renewToken(tx *store.Tx, person record.Person) record.Person {
	person.Link, person.Token = record.LinkActive, rand.Text()
	tx.SetToken(person.ID, person.Token)
	return person
}

// Timing has the statistics of the time that one person spent on a grade.
type Timing struct {
	// Count is the number of grades that were submitted with a duration.
	Count  int
	Median time.Duration
}

// ComputeTimings returns the timing of each person who has timed grades, by [record.Person.ID].
func (c *Campaign) ComputeTimings(ctx context.Context) (map[int64]Timing, error) {
	durationsByPerson, err := get(ctx, c, (*store.Tx).ListDurations)
	if err != nil {
		return nil, err
	}
	timings := map[int64]Timing{}
	for personID, durations := range durationsByPerson {
		slices.Sort(durations)
		count := len(durations)
		timings[personID] = Timing{count, (durations[(count-1)/2] + durations[count/2]) / 2}
	}
	return timings, nil
}
