package store

import (
	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
)

// OmitTokens leaves [record.Person.Token] empty in later results, so that the key file is not read.
func (tx *Tx) OmitTokens() { tx.omitsTokens = true }

func (tx *Tx) queryPeople(clause string, args ...any) (people []record.Person) {
	isLegacy := tx.version() < linkVersion
	source := "ifnull(encrypted_token, ''), person IS NOT NULL FROM people LEFT JOIN links ON person = id "
	if isLegacy {
		source = "ifnull(secret, ''), " + legacyHadLink + " FROM people "
	}
	var p record.Person
	var hadLink bool
	for range tx.row("SELECT id, name, role, organiser, assigned, done, "+source+clause, args...).each(&p.ID, &p.Name, &p.Role, &p.IsOrganiser, &p.AssignedCount, &p.DoneCount, &p.Token, &hadLink) {
		switch {
		case p.Token != "":
			p.Link = record.LinkActive
		case hadLink:
			p.Link = record.LinkRevoked
		default:
			p.Link = record.LinkNone
		}
		if tx.omitsTokens {
			p.Token = ""
		} else if p.Link == record.LinkActive && !isLegacy {
			p.Token = tx.key.decryptToken(p.Token)
		}
		people = append(people, p)
	}
	return people
}

func (tx *Tx) queryPerson(clause string, args ...any) (record.Person, bool) {
	people := tx.queryPeople(clause, args...)
	if len(people) == 0 {
		return record.Person{}, false
	}
	return people[0], true
}

// People returns all people in insertion order.
func (tx *Tx) People() []record.Person { return tx.queryPeople("ORDER BY id") }

// FindPerson returns the person with name, in either Unicode form.
func (tx *Tx) FindPerson(name string) (record.Person, bool) {
	name = resolveID(name, func(form string) bool { return tx.row("SELECT 1 FROM people WHERE name = ?", form).into(new(int)) })
	return tx.queryPerson("WHERE name = ?", name)
}

// FindPersonIgnoringCase returns a person whose name differs from name in ASCII case at most.
func (tx *Tx) FindPersonIgnoringCase(name string) (record.Person, bool) {
	return tx.queryPerson("WHERE name = ? COLLATE NOCASE", name)
}

// FindOrganiser returns the organiser.
func (tx *Tx) FindOrganiser() (record.Person, bool) { return tx.queryPerson("WHERE organiser") }

// InsertPerson adds a person without a link.
func (tx *Tx) InsertPerson(assessor assess.Assessor) record.Person {
	id := tx.exec("INSERT INTO people (name, role) VALUES (?, ?)", assessor.Name, assessor.Role)
	return record.Person{ID: id, Assessor: assessor, Link: record.LinkNone}
}

// CountPeople returns the number of people, which never decreases.
func (tx *Tx) CountPeople() (count int) {
	tx.row("SELECT count(*) FROM people").into(&count)
	return count
}

// InsertPeople adds those of people whose ID is 0, without links, and sets their ID.
func (tx *Tx) InsertPeople(people []record.Person) {
	var lastID int64
	tx.row("SELECT ifnull(max(id), 0) FROM people").into(&lastID)
	rows := batch{tx: tx, size: smallBatchRows, head: "INSERT INTO people (id, name, role)", row: "(?, ?, ?)"}
	for index, person := range people {
		if person.ID == 0 {
			lastID++
			people[index].ID = lastID
			rows.add(lastID, person.Name, person.Role)
		}
	}
	rows.flush()
}

// SetOrganiser makes a person the organiser.
func (tx *Tx) SetOrganiser(personID int64) {
	tx.exec("UPDATE people SET organiser = 1 WHERE id = ?", personID)
}

// SetRole replaces the role of a person.
func (tx *Tx) SetRole(personID int64, role string) {
	tx.exec("UPDATE people SET role = ? WHERE id = ?", role, personID)
}
