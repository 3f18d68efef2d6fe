package opensearch

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
)

// sweep removes the editions that were begun before live, and so can never be live, except
// spared. An edition does not know which studies refer to its documents, so one that has a
// document which live lacks or changes is kept too, and returned.
func (l *loading) sweep(live, spared *edition) (keptNames []string, err error) {
	editions, _, err := l.cluster.describe(l.ctx, l.Name+"@*", fromManager)
	if err != nil {
		return nil, err
	}
	for _, e := range editions {
		if e.isLive || e.compare(live) >= 0 || spared != nil && e.name == spared.name {
			continue
		}
		canRemove, err := l.canRemove(e, live)
		if err != nil {
			return keptNames, err
		}
		if !canRemove {
			keptNames = append(keptNames, e.name)
			continue
		}
		if _, err := call[ignored](l.ctx, l.cluster, request{http.MethodDelete, "/" + e.name, url.Values{"ignore_unavailable": {"true"}}, nil}); err != nil {
			return keptNames, err
		}
	}
	return keptNames, nil
}

// canRemove reports whether removing older loses no document that could have been judged.
func (l *loading) canRemove(older, live *edition) (bool, error) {
	switch {
	case l.DiscardPrevious:
		return true, nil
	case older.Version != formatVersion:
		return false, nil
	case older.Totals == nil:
		return true, nil // an incomplete edition cannot be opened
	case live.Totals == nil || older.Totals.Documents > live.Totals.Documents:
		return false, nil
	case older.Totals.Documents == live.Totals.Documents && older.Totals.Digest != live.Totals.Digest:
		return false, nil
	}
	// Equal digests prove nothing: a sum of CRCs does not change when some edits are swapped.
	isContained, err := l.containsDocuments(live, older)
	if isKind(err, noIndex) {
		return false, nil // another part has removed one of the two
	}
	return isContained, err
}

// containsDocuments reports whether outer has each document of inner, with the same markup.
func (l *loading) containsDocuments(outer, inner *edition) (bool, error) {
	const documentsPerPage = 200
	body := object{
		"query": term("role", rootRole), "size": documentsPerPage, "track_total_hits": false, "sort": []string{"number"},
		"stored_fields": "_none_", "docvalue_fields": []string{"document"},
	}
	for {
		page, err := l.cluster.search(l.ctx, inner.name, body)
		if err != nil || len(page.Hits.Hits) == 0 {
			return err == nil, err
		}
		var ids []string
		var lastSortKey []json.Number
		for _, h := range page.Hits.Hits {
			ids, lastSortKey = append(ids, rootID(first(h.Fields.Document))), h.Sort
		}
		innerRoots, err := l.cluster.get(l.ctx, inner.name, ids, "data")
		if err != nil {
			return false, err
		}
		outerRoots, err := l.cluster.get(l.ctx, outer.name, ids, "data")
		if err != nil {
			return false, err
		}
		for i := range ids {
			if !outerRoots[i].Found || !haveEqualMarkup(innerRoots[i], outerRoots[i]) {
				return false, nil
			}
		}
		body["search_after"] = lastSortKey
	}
}

func haveEqualMarkup(a, b stored) bool {
	if bytes.Equal(first(a.Fields.Data), first(b.Fields.Data)) {
		return true
	}
	// Another version of the compressor may give other bytes.
	aMarkup, aErr := decompressor().DecodeAll(first(a.Fields.Data), nil)
	bMarkup, bErr := decompressor().DecodeAll(first(b.Fields.Data), nil)
	return aErr == nil && bErr == nil && bytes.Equal(aMarkup, bMarkup)
}
