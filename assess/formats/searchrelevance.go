package formats

import (
	"cmp"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// SearchRelevance is a judgment list of OpenSearch's Search Relevance plugin: the body of an
// import request, or a search response that holds lists.
const SearchRelevance Format = "opensearch"

const judgmentRatingsKey = "judgmentRatings"

func init() {
	register(declaration{name: SearchRelevance, read: (*reader).readSearchRelevance, detect: func(p *probe) bool {
		return slices.ContainsFunc(findJudgmentLists(p.getFirstRecord()), func(list jsontree.Value) bool { return list.Has(judgmentRatingsKey) })
	}})
}

// findJudgmentLists returns the documents in a search response or a get response, or else root.
func findJudgmentLists(root jsontree.Value) (lists []jsontree.Value) {
	for hit := range root.Get("hits").Get("hits").Elements() {
		lists = append(lists, cmp.Or(hit.Get("_source"), hit))
	}
	if lists == nil {
		return []jsontree.Value{cmp.Or(root.Get("_source"), root)}
	}
	return lists
}

// readSearchRelevance reads each list as an assessor. A file's only list is the owner's.
func (rd *reader) readSearchRelevance(p *probe) error {
	rd.startTestCollection(p.name, "OpenSearch judgment list")
	rd.describeKeys("judgmentRatings.query", "topic", "ratings.docId", "document", "ratings.rating", "grade")
	isNameUsed := map[string]bool{}
	unratedCount := 0
	for root, err := range p.readRecords() {
		if err != nil {
			return err
		}
		lists := findJudgmentLists(root)
		if total, _ := scales.Number(root.Get("hits").Get("total").Get("value").Text()); int(total) > len(lists) {
			rd.b.Warn(diag.Caveat, "%s: the search response holds %d of %d judgment lists.", p.name, len(lists), int(total))
		}
		for _, list := range lists {
			assessor := rd.owner.Name
			if len(lists) > 1 || len(p.getFirstRecords()) > 1 {
				if assessor, err = nameJudgmentList(list, isNameUsed); err != nil {
					return err
				}
			}
			count, err := rd.addJudgmentList(p.name, list, rd.assessor(assessor, true, ""))
			if err != nil {
				return err
			}
			unratedCount += count
		}
	}
	rd.b.Exclude(unratedCount, "topic", "no document is rated")
	return nil
}

// nameJudgmentList returns the name of a list, with its id if an earlier list has that name.
func nameJudgmentList(list jsontree.Value, isNameUsed map[string]bool) (string, error) {
	name, err := requireID(list, "name", "id")
	if err != nil {
		return "", err
	}
	if id := list.Get("id").Text(); isNameUsed[name] && id != "" {
		name += " (" + id + ")"
	}
	if isNameUsed[name] {
		return "", list.Errorf("two judgment lists have the name %s", words.Quote(name))
	}
	isNameUsed[name] = true
	return name, nil
}

// addJudgmentList returns the number of queries without ratings.
func (rd *reader) addJudgmentList(name string, list jsontree.Value, assessor string) (unratedCount int, err error) {
	queries, err := requireArray(list, judgmentRatingsKey)
	if err != nil {
		return 0, err
	}
	if status := list.Get("status").Text(); status != "" && status != "COMPLETED" {
		rd.b.Warn(diag.Caveat, "%s: the judgment list %s has the status %s, and may be incomplete.", name, words.Quote(list.Get("name").Text()), words.Quote(status))
	}
	r := assess.Record{Assessor: assessor}
	switch list.Get("type").Text() {
	case "LLM_JUDGMENT":
		r.Role = assess.RoleModel
	case "UBI_JUDGMENT":
		r.Role = "clicks"
	}
	for query := range queries.Elements() {
		if r.Topic, err = requireID(query, "query"); err != nil {
			return 0, err
		}
		count, err := rd.addRatings(r, query.Get("ratings"), "docId")
		if err != nil {
			return 0, err
		}
		if count == 0 {
			unratedCount++
		}
	}
	return unratedCount, nil
}
