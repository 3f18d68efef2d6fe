package store

import (
	"slices"

	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/internal/words"
)

// Topics returns the topics that have a text, in natural order.
func (tx *Tx) Topics() (topics []record.Topic) {
	var t record.Topic
	for range tx.row("SELECT * FROM topics").each(&t.ID, &t.Title, &t.Description, &t.Narrative) {
		topics = append(topics, t)
	}
	slices.SortFunc(topics, func(a, b record.Topic) int { return words.Compare(a.ID, b.ID) })
	return topics
}

// FindTopic returns a topic, and whether it has a text. The ID is set in both cases.
func (tx *Tx) FindTopic(id string) (t record.Topic, hasText bool) {
	t.ID = id
	hasText = tx.row("SELECT title, description, narrative FROM topics WHERE id = ?", id).into(&t.Title, &t.Description, &t.Narrative)
	return t, hasText
}

// IsTopicJudged reports whether a topic has any judgment.
func (tx *Tx) IsTopicJudged(id string) bool {
	return tx.row("SELECT 1 FROM sheets CROSS JOIN judgments ON sheet = id WHERE topic = ?", id).into(new(int))
}

// PutTopic adds a topic or replaces its text, and appends the text to the topic history.
func (tx *Tx) PutTopic(t record.Topic) {
	tx.exec("INSERT OR REPLACE INTO topics VALUES (?, ?, ?, ?)", t.ID, t.Title, t.Description, t.Narrative)
	tx.exec("INSERT INTO topic_history (topic, title, description, narrative) VALUES (?, ?, ?, ?)", t.ID, t.Title, t.Description, t.Narrative)
}

// ReadTopicHistory returns every text of every topic, in the order in which they were stored.
func (tx *Tx) ReadTopicHistory() (versions []record.TopicVersion) {
	tx.verifyTables("topic_history")
	query := "SELECT topic, title, description, narrative, time FROM topic_history ORDER BY id"
	if tx.version() < checksumVersion {
		query = "SELECT id, title, description, narrative, '' FROM topics ORDER BY rowid"
	}
	var v record.TopicVersion
	for range tx.row(query).each(&v.ID, &v.Title, &v.Description, &v.Narrative, &v.Time) {
		versions = append(versions, v)
	}
	return versions
}
