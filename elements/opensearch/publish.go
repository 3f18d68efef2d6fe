package opensearch

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// ledger is the record that says how far a part has come.
type ledger struct {
	Attempt string
	// Totals is nil while the part is under way.
	Totals *totals
}

func ledgerID(part int) string { return "part-" + strconv.Itoa(part) }

func (l *loading) writeLedger(part *totals) error {
	data, _ := json.Marshal(ledger{l.attempt, part}) // it holds only what JSON can
	path := "/" + l.edition.inlet() + "/_doc/" + ledgerID(l.Part)
	_, err := call[ignored](l.ctx, l.cluster, request{http.MethodPut, path, url.Values{"require_alias": {"true"}}, object{"data": data}})
	return err
}

// readLedgers returns each part's ledger, from part 1, and the sum of those that are done.
func (l *loading) readLedgers() (ledgers []ledger, sum totals, missing []int, err error) {
	ledgers = make([]ledger, l.Parts)
	ids := make([]string, l.Parts)
	for i := range ids {
		ids[i] = ledgerID(i + 1)
	}
	records, err := l.cluster.get(l.ctx, l.edition.name, ids, "data")
	for i, r := range records {
		if r.Found && json.Unmarshal(first(r.Fields.Data), &ledgers[i]) == nil && ledgers[i].Totals != nil {
			sum.add(*ledgers[i].Totals)
		} else {
			missing = append(missing, i+1)
		}
	}
	return ledgers, sum, missing, err
}

// refreshed is whole unless a copy failed: those that are down refresh when they return.
type refreshed struct{ whole }

func (r *refreshed) check() error {
	if r.Shards.Failed > 0 {
		return r.whole.check()
	}
	return nil
}

// count returns how many of the records written so far a query matches.
func (l *loading) count(query object) (int, error) {
	if _, err := call[refreshed](l.ctx, l.cluster, request{method: http.MethodPost, path: "/" + l.edition.name + "/_refresh"}); err != nil {
		return 0, err
	}
	answer, err := l.cluster.search(l.ctx, l.edition.name, object{"size": 0, "track_total_hits": true, "query": query})
	return answer.Hits.Total.Value, err
}

// configure changes the edition's settings.
func (l *loading) configure(settings object) error {
	_, err := call[ignored](l.ctx, l.cluster, request{http.MethodPut, "/" + l.edition.name + "/_settings", nil, settings})
	return err
}

type acknowledgement struct{ Acknowledged bool }

func (a *acknowledgement) check() error {
	if !a.Acknowledged {
		return &fault{text: "not every node took a change in time", passing: true}
	}
	return nil
}

// finish records the part as done, and makes the edition live if it was the last.
func (l *loading) finish(part totals) (*Loaded, error) {
	if !l.isComplete {
		if err := l.close(part); err != nil {
			return nil, err
		}
	}
	ledgers, sum, missing, err := l.readLedgers()
	if err != nil {
		return nil, err
	} else if missing != nil && l.isComplete {
		return nil, fmt.Errorf("%s refused writes and lacks %s, so no document was stored: run this again", l.edition.name, words.Count(len(missing), "part"))
	} else if missing != nil {
		return &Loaded{Summary: part.summary(), Edition: l.edition.name, Missing: missing}, nil
	} else if ledgers[l.Part-1].Totals.Digest != part.Digest {
		return nil, ErrEditionConflict.Errorf("%s is complete, and has other documents than these", l.edition.name)
	}
	loaded := &Loaded{Summary: sum.summary(), Edition: l.edition.name}
	if l.isComplete {
		loaded.Warnings = append(loaded.Warnings, diag.Status.Warnf("The edition had these documents already, so none was sent."))
	}
	if l.edition.Totals == nil {
		if err := l.seal(sum); err != nil {
			return nil, err
		}
	}
	live, err := l.cluster.live(l.ctx, l.Name, fromManager)
	if err != nil {
		return nil, err
	} else if live == nil || live.name != l.edition.name {
		if err := l.swap(live); err != nil {
			return nil, err
		} else if live != nil {
			loaded.Warnings = append(loaded.Warnings, WarnEditionReplaced.Warnf("%s stays until the next load, for the runs and servers that have it open. "+
				"If the live edition lacks or changes one of its documents, it is kept after that too.", live.name))
		}
		keptNames, err := l.sweep(l.edition, live)
		if keptNames != nil {
			loaded.Warnings = append(loaded.Warnings, WarnEditionsKept.Warnf("Older editions are kept, because each has a document that a later one lacks or changes: %s.", words.List(keptNames)))
		}
		if err != nil {
			loaded.Warnings = append(loaded.Warnings, diag.Caveat.Warnf("Older editions could not be removed: %v.", err))
		}
	}
	loaded.Bytes = l.size()
	return loaded, nil
}

// close checks that the cluster has the part's records and no others, and says so in the ledger.
func (l *loading) close(part totals) error {
	all, err := l.count(term("part", l.Part))
	if err != nil {
		return err
	}
	own, err := l.count(term("attempt", l.attempt))
	if err != nil {
		return err
	} else if all != part.Records || own != all {
		return fmt.Errorf("%s were sent to %s, which has %s of them and %s others: a node was lost, or another xrel is loading the same part; run this again",
			words.Count(part.Records, "record"), l.edition.name, words.Thousands(own), words.Thousands(all-own))
	}
	return l.writeLedger(&part)
}

// seal closes the edition to changes, checks that nothing is missing, and stores its totals.
// Parts that end together may all do this.
func (l *loading) seal(sum totals) error {
	if sum.Units.Count == 0 {
		return l.noUnits()
	}
	// Unlike the setting, this call waits for the writes that are under way.
	if _, err := call[acknowledgement](l.ctx, l.cluster, request{method: http.MethodPut, path: "/" + l.edition.name + "/_block/write"}); err != nil {
		return err
	} else if err := l.configure(object{"refresh_interval": nil}); err != nil {
		return err
	}
	records, err := l.count(object{"match_all": object{}})
	if err != nil {
		return err
	}
	if _, now, missing, err := l.readLedgers(); err != nil {
		return err
	} else if records != sum.Records+l.Parts || missing != nil || now.Digest != sum.Digest {
		if err := l.configure(object{"blocks.write": false}); err != nil {
			return err
		}
		return fmt.Errorf("%s should have %s, and has %s: a node was lost, or a part is being loaded again; if none is, run them all again",
			l.edition.name, words.Count(sum.Records, "record"), words.Thousands(records-l.Parts))
	}
	// A flush spares a node that restarts from doing the whole load again from its log.
	if _, err := call[refreshed](l.ctx, l.cluster, request{method: http.MethodPost, path: "/" + l.edition.name + "/_flush"}); err != nil {
		return err
	}
	l.edition.Totals = &sum
	_, err = call[ignored](l.ctx, l.cluster, request{http.MethodPut, "/" + l.edition.name + "/_mapping", nil, object{"_meta": l.edition.meta()}})
	return err
}

// swap moves the alias from the edition that is live, which may be nil.
func (l *loading) swap(live *edition) error {
	if err := l.checkNewest(live); err != nil {
		return err
	}
	// An alias has one write index at most, so of two editions that race, one fails.
	actions := []object{{"add": object{"index": l.edition.name, "alias": l.Name, "is_write_index": true}}}
	if live != nil {
		actions = append(actions, object{"remove": object{"index": live.name, "alias": l.Name, "must_exist": false}})
	}
	_, err := call[acknowledgement](l.ctx, l.cluster, request{http.MethodPost, "/_aliases", nil, object{"actions": actions}})
	return err
}

// size returns the bytes of the primary shards, or 0 if the cluster does not say.
func (l *loading) size() int64 {
	type stats struct {
		All struct {
			Primaries struct {
				Store struct {
					Bytes int64 `json:"size_in_bytes"`
				}
			}
		} `json:"_all"`
	}
	answer, _ := send[stats](l.ctx, l.cluster, http.MethodGet, request{path: "/" + l.edition.name + "/_stats/store"})
	return answer.All.Primaries.Store.Bytes
}

func (t *totals) summary() index.Summary {
	return index.Summary{Documents: t.Documents, Elements: t.Elements, Tokens: t.Tokens, Units: t.Units.Count, UnitTokens: t.Units.sum(), SourceBytes: int64(t.SourceBytes)}
}
