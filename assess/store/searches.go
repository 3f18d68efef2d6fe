package store

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/elements"
)

// storedSteps is part of the stored format: refinements.clicked is an index into it.
// Studies before version 4 have only the first two.
var storedSteps = []record.SearchStep{record.StepTyped, record.StepClicked, record.StepDeeper, record.StepRestored}

// InsertSearch logs a query, and returns the id of the search.
func (tx *Tx) InsertSearch(personID int64, topic, query string) int64 {
	return tx.exec("INSERT INTO searches (person, topic, query) VALUES (?, ?, ?)", personID, topic, query)
}

// InsertImpressions logs results of a search, of which the first has firstRank. A rank that is
// already logged keeps its result.
func (tx *Tx) InsertImpressions(searchID int64, firstRank int, results []elements.Item) {
	for index, item := range results {
		tx.exec("INSERT OR IGNORE INTO shown VALUES (?, ?, ?, ?)", searchID, firstRank+index, item.Document, string(item.Path))
	}
}

// InsertLogKey records that a person's request with key was logged as a search or a click on one.
func (tx *Tx) InsertLogKey(personID int64, key string, searchID int64) {
	tx.exec("INSERT INTO log_keys VALUES (?, ?, ?)", personID, key, searchID)
}

// FindLogKey returns the search that InsertLogKey recorded for a person's key.
func (tx *Tx) FindLogKey(personID int64, key string) (searchID int64, ok bool) {
	ok = tx.row("SELECT search FROM log_keys WHERE person = ? AND key = ?", personID, key).into(&searchID)
	return searchID, ok
}

// FindSearch returns the query of a person's search on topic, and the id of its session's first search.
func (tx *Tx) FindSearch(personID int64, topic string, searchID int64) (query string, sessionID int64, ok bool) {
	ok = tx.row("SELECT query, ifnull(visit, id) FROM searches LEFT JOIN refinements ON search = id WHERE id = ? AND person = ? AND topic = ?",
		searchID, personID, topic).into(&query, &sessionID)
	return query, sessionID, ok
}

// InsertRefinement adds a search to a session, with the terms that were clicked or typed.
func (tx *Tx) InsertRefinement(searchID, sessionID int64, step record.SearchStep, terms []string) {
	tx.exec("INSERT INTO refinements VALUES (?, ?, ?, ?)", searchID, sessionID, slices.Index(storedSteps, step), strings.Join(terms, "; "))
}

// FindResult returns the result at rank of a person's search.
func (tx *Tx) FindResult(personID, searchID int64, rank int) (item elements.Item, ok bool) {
	ok = tx.row("SELECT document, path FROM searches JOIN shown ON search = id WHERE id = ? AND rank = ? AND person = ?",
		searchID, rank, personID).into(&item.Document, (*string)(&item.Path))
	return item, ok
}

// FindRank returns the rank of item among the results of a search.
func (tx *Tx) FindRank(searchID int64, item elements.Item) (rank int, ok bool) {
	ok = tx.row("SELECT rank FROM shown WHERE search = ? AND document = ? AND path = ?", searchID, item.Document, string(item.Path)).into(&rank)
	return rank, ok
}

// HasClick reports whether the result at rank was clicked.
func (tx *Tx) HasClick(searchID int64, rank int) bool {
	return tx.row("SELECT 1 FROM clicks WHERE search = ? AND rank = ?", searchID, rank).into(new(int))
}

// InsertClick logs a click on the result at rank.
func (tx *Tx) InsertClick(searchID int64, rank int) {
	tx.exec("INSERT INTO clicks (search, rank) VALUES (?, ?)", searchID, rank)
}

// InsertOpenedItem logs, once per search, that item was opened from the result at rank.
func (tx *Tx) InsertOpenedItem(searchID int64, rank int, item elements.Item) {
	tx.exec("INSERT OR IGNORE INTO opened (search, rank, document, path) VALUES (?, ?, ?, ?)", searchID, rank, item.Document, string(item.Path))
}

// Searches returns the log of searches, in order.
func (tx *Tx) Searches() (log []record.Impression) {
	tx.verifyTables("searches", "shown", "clicks", "refinements", "opened")
	with := "WITH "
	if tx.version() == 1 {
		with += "refinements (search, visit, clicked, terms) AS (SELECT 0, 0, 0, '' WHERE 0), opened (search, rank, document, path, time) AS (SELECT 0, 0, '', '', '' WHERE 0), "
	}
	var s record.Impression
	for range tx.row(with+`items AS (
			SELECT search, rank, document, path, count(time) AS clicks, ifnull(min(time), '') AS first, 0 AS origin FROM shown LEFT JOIN clicks USING (search, rank) GROUP BY 1, 2
			UNION ALL SELECT search, 0, document, path, 1, time, rank FROM opened)
		SELECT searches.id, searches.time, name, topic, query, ifnull(rank, 0), ifnull(document, ''), ifnull(path, ''), ifnull(clicks, 0), ifnull(first, ''), ifnull(origin, 0),
			ifnull(visit, searches.id), CASE clicked WHEN 1 THEN 'clicked' WHEN 0 THEN 'typed' WHEN 2 THEN 'deeper' WHEN 3 THEN 'restored' ELSE 'first' END, ifnull(terms, '')
		FROM searches JOIN people ON person = people.id LEFT JOIN refinements ON refinements.search = searches.id LEFT JOIN items ON items.search = searches.id
		ORDER BY 1, origin, rank, first, path`).each(
		&s.Search, &s.Time, &s.User, &s.Topic, &s.Query, &s.Rank, &s.Document, (*string)(&s.Path), &s.Clicks, &s.FirstClick, &s.OpenedFrom, &s.Visit, &s.Step, &s.Terms) {
		log = append(log, s)
	}
	return log
}

// ListPersonGrades returns a person's grades of documents and elements for topic. A highlighted
// passage is returned without a grade, at the empty path.
func (tx *Tx) ListPersonGrades(personID int64, topic string) (grades []record.ItemGrade) {
	var grade record.ItemGrade
	for range tx.row(`SELECT DISTINCT document, path, iif(length > 0, '', grade) FROM sheets JOIN judgments ON sheet = sheets.id
		WHERE topic = ? AND person = ? AND (grade != '' OR length > 0) ORDER BY 1, 2, 3`, topic, personID).each(&grade.Document, (*string)(&grade.Path), &grade.Label) {
		grades = append(grades, grade)
	}
	return grades
}

// HasPooledElements reports whether the pool of topic has an item that is not a whole document.
func (tx *Tx) HasPooledElements(topic string) bool {
	return tx.row("SELECT 1 FROM pool WHERE topic = ? AND path != '' LIMIT 1", topic).into(new(int))
}
