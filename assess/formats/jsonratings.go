package formats

import (
	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/words"
)

// describeKeys records the roles of a source's JSON keys, given as pairs of key and role.
func (rd *reader) describeKeys(keysAndRoles ...string) {
	for i := 0; i+1 < len(keysAndRoles); i += 2 {
		rd.b.AddColumns(assess.SourceColumn{Name: keysAndRoles[i], Role: keysAndRoles[i+1]})
	}
}

// requireID returns the text of the first of keys that object has as a string or a number.
func requireID(object jsontree.Value, keys ...string) (string, error) {
	for _, key := range keys {
		if value := object.Get(key); value.IsScalar() && value.TrimmedText() != "" {
			return value.TrimmedText(), nil
		}
	}
	return "", object.Errorf("expected an object with a value for the key %q", keys[0])
}

// requireArray returns the array under a key of object.
func requireArray(object jsontree.Value, key string) (jsontree.Value, error) {
	array := object.Get(key)
	if !array.IsArray() {
		return array, object.Errorf("expected an object with an array under the key %q", key)
	}
	return array, nil
}

// addRating adds r with the document and the grade. A null grade is unjudged.
func (rd *reader) addRating(r assess.Record, document string, grade jsontree.Value) error {
	if !grade.IsScalar() && !grade.IsNull() {
		return grade.Errorf("the grade of the document %s is an object or an array, expected a number", words.Quote(document))
	}
	r.Document, r.Grade, r.Line = document, grade.TrimmedText(), grade.Line()
	return rd.b.Add(&r)
}

// addRatings adds a topic's ratings: an object from documents to grades, or an array of objects
// that have documentKey and "rating". It returns their number.
func (rd *reader) addRatings(r assess.Record, ratings jsontree.Value, documentKey string) (count int, err error) {
	if ratings.IsScalar() {
		return 0, ratings.Errorf("the ratings of the topic %s are %s, expected an object or an array", words.Quote(r.Topic), words.Quote(ratings.Text()))
	}
	for document, grade := range ratings.Members() {
		if err := rd.addRating(r, document, grade); err != nil {
			return 0, err
		}
		count++
	}
	for rating := range ratings.Elements() {
		document, err := requireID(rating, documentKey)
		if err != nil {
			return 0, err
		}
		if !rating.Has("rating") {
			return 0, rating.Errorf("the document %s has no key \"rating\"", words.Quote(document))
		}
		if err := rd.addRating(r, document, rating.Get("rating")); err != nil {
			return 0, err
		}
		count++
	}
	return count, nil
}
