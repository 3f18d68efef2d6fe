package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/words"
)

// RRE is a ratings file of the Rated Ranking Evaluator. Each of its queries is a topic.
const RRE Format = "rre"

const (
	rreRatingsKey = "relevant_documents"
	// maxRREGroupSize bounds the copies of a group's ratings, one for each of its queries.
	maxRREGroupSize = 1000
)

func init() {
	register(declaration{name: RRE, read: (*reader).readRRE, detect: func(p *probe) bool {
		root := p.getFirstRecord()
		if !root.Has("topics") && !root.Has("query_groups") && !root.Has("queries") {
			return false
		}
		return slices.ContainsFunc(listRREQueries(root), func(q rreQuery) bool { return q.ratings.Exists() && q.node.Has("placeholders") })
	}})
}

// rreQuery is a query with its own ratings, or else those of its group.
type rreQuery struct {
	node, ratings jsontree.Value
	// text is the values of the placeholders.
	text       string
	groupName  string
	groupIndex int
	// index is the position in the group.
	index int
}

// listRREChildren returns the elements under key. Each level of a ratings file is optional, so
// a node without the key stands for its only child.
func listRREChildren(node jsontree.Value, key string) []jsontree.Value {
	if !node.Get(key).IsArray() {
		return []jsontree.Value{node}
	}
	return slices.Collect(node.Get(key).Elements())
}

func listRREQueries(root jsontree.Value) (queries []rreQuery) {
	groupIndex := 0
	for _, topic := range listRREChildren(root, "topics") {
		for _, group := range listRREChildren(topic, "query_groups") {
			groupIndex++
			groupRatings := group.Get(rreRatingsKey)
			groupName := cmp.Or(group.Get("name").TrimmedText(), topic.Get("description").TrimmedText())
			for index, node := range listRREChildren(group, "queries") {
				var values []string
				for _, value := range node.Get("placeholders").Members() {
					values = append(values, value.TrimmedText())
				}
				queries = append(queries, rreQuery{node, cmp.Or(node.Get(rreRatingsKey), groupRatings), strings.Join(values, " "), groupName, groupIndex, index})
			}
		}
	}
	return queries
}

func (rd *reader) readRRE(p *probe) error {
	for root, err := range p.readRecords() {
		if err != nil {
			return err
		}
		if err := rd.readRRERatings(p.name, listRREQueries(root)); err != nil {
			return err
		}
	}
	return nil
}

func (rd *reader) readRRERatings(name string, queries []rreQuery) error {
	rd.startTestCollection(name, "Rated Ranking Evaluator ratings")
	rd.describeKeys("placeholders", "topic", rreRatingsKey, "document", "gain", "grade")
	// One text in two groups is two topics, since each group has its own ratings.
	firstGroup, isShared := map[string]int{}, map[string]bool{}
	for _, query := range queries {
		firstGroup[query.text] = cmp.Or(firstGroup[query.text], query.groupIndex)
		if firstGroup[query.text] != query.groupIndex {
			isShared[query.text] = true
		}
	}
	firstByTopic := map[string]rreQuery{}
	unratedCount, repeatedCount := 0, 0
	for _, query := range queries {
		topic := cmp.Or(query.text, query.groupName)
		if isShared[query.text] && query.text != "" && query.groupName != "" {
			topic = query.groupName + ": " + query.text
		}
		first, isRepeated := firstByTopic[topic]
		switch {
		case topic == "":
			return query.node.Errorf("the query has no placeholders, and its group has no name")
		case query.index >= maxRREGroupSize && !query.node.Has(rreRatingsKey):
			return query.node.Errorf("more than the limit of %d queries share the ratings of one group", maxRREGroupSize)
		case isRepeated && first.ratings.Raw() != query.ratings.Raw():
			return query.node.Errorf("the query %s has other ratings than the same query on line %d", words.Quote(topic), first.node.Line())
		case isRepeated:
			repeatedCount++
			continue
		}
		firstByTopic[topic] = query
		previousCount := rd.b.Len()
		if err := rd.addRRERatings(assess.Record{Topic: topic, Assessor: rd.owner.Name}, query.ratings); err != nil {
			return err
		}
		if rd.b.Len() == previousCount {
			unratedCount++
		}
	}
	if len(isShared) > 0 {
		rd.b.Warn(diag.Method, "%s: a query that is in several groups has the topic id \"GROUP: QUERY\".", name)
	}
	rd.b.Exclude(unratedCount, "topic", "no document is rated")
	rd.b.Exclude(repeatedCount, "topic", "an earlier query has the same placeholder values and ratings")
	return nil
}

// addRRERatings reads {document: {"gain": grade}} and {grade: [document]}.
func (rd *reader) addRRERatings(r assess.Record, ratings jsontree.Value) error {
	if !ratings.IsObject() && !ratings.IsNull() && (!ratings.IsArray() || ratings.At(0).Exists()) {
		return ratings.Errorf("the value of %q is not an object", rreRatingsKey)
	}
	for key, value := range ratings.Members() {
		if !value.IsArray() {
			gain := cmp.Or(value.Get("gain"), value.Get("rating"))
			if !gain.Exists() {
				return value.Errorf("the document %s has no key \"gain\" or \"rating\"", words.Quote(key))
			}
			if err := rd.addRating(r, key, gain); err != nil {
				return err
			}
		}
		for document := range value.Elements() {
			if !document.IsScalar() {
				return document.Errorf("the gain %s lists a value that is not a document id", words.Quote(key))
			}
			r.Document, r.Grade, r.Line = document.TrimmedText(), key, document.Line()
			if err := rd.b.Add(&r); err != nil {
				return err
			}
		}
	}
	return nil
}
