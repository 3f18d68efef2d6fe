package learn

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/xrel/xrel/internal/words"
)

// CheckDisjoint fails if a topic of validation is also one of d: it has the same id or, where
// the files have no ids, the same rows. Such a topic inflates the validation measure.
func (d *Data) CheckDisjoint(validation *Data) error {
	isCounted := func(f File) bool { return f.Counted }
	if slices.ContainsFunc(slices.Concat(d.Files, validation.Files), isCounted) {
		return d.checkDistinctRows(validation)
	}
	isTrainingID := make(map[string]bool, len(d.Topics))
	for _, t := range d.Topics {
		isTrainingID[t.ID] = true
	}
	var sharedIDs []string
	for _, t := range validation.Topics {
		if isTrainingID[t.ID] {
			sharedIDs = append(sharedIDs, t.ID)
		}
	}
	if sharedIDs != nil {
		return fmt.Errorf("training and validation share %s (%s), which inflates the validation measure: keep each topic in one of them, or give different topics different ids",
			words.Count(len(sharedIDs), "topic"), words.List(sharedIDs))
	}
	return nil
}

// checkDistinctRows fails if most topics of validation have the values of a topic of d.
// A few may, as real query logs repeat queries.
func (d *Data) checkDistinctRows(validation *Data) error {
	isTrainingHash := make(map[uint64]bool, len(d.Topics))
	for _, t := range d.Topics {
		isTrainingHash[d.hashTopic(t)] = true
	}
	sharedCount := 0
	for _, t := range validation.Topics {
		sharedCount += bit(isTrainingHash[validation.hashTopic(t)])
	}
	if 2*sharedCount > len(validation.Topics) {
		return fmt.Errorf("%s of %s for validation have the same rows as a training topic, which inflates the validation measure: keep each topic in one of them",
			words.Thousands(sharedCount), words.Count(len(validation.Topics), "topic"))
	}
	return nil
}

// hashTopic returns a hash of the topic's feature values.
func (d *Data) hashTopic(t Topic) uint64 {
	var hash maphash.Hash
	hash.SetSeed(topicHashSeed)
	for _, value := range d.Values[t.Start*d.Width : t.End*d.Width] {
		maphash.WriteComparable(&hash, present(value))
	}
	return hash.Sum64()
}

var topicHashSeed = maphash.MakeSeed()
