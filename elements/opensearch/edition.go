package opensearch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/internal/words"
)

// formatVersion is that of the records and the manifest.
const formatVersion = 1

// manifest describes an edition. It is kept as JSON in the mapping's _meta.
type manifest struct {
	Version int
	// Settings are as the user chose them, and Layout what the documents then showed.
	Settings index.Settings
	Layout   docs.Layout
	Parts    int
	// Totals is nil until all parts are in.
	Totals *totals
}

func (m *manifest) meta() object {
	text, _ := json.Marshal(m) // it holds only what JSON can
	return object{"xrel": string(text)}
}

// totals are the statistics of a part, or of all.
type totals struct {
	Documents, Elements, Tokens, Records, SourceBytes int
	// Longest is the length of the longest document.
	Longest int
	// Roots counts the documents, Units the units, and Tags those of each of UnitTags.
	Roots, Units lengths
	Tags         map[string]lengths
	// Digest sums a checksum of each document and its id.
	Digest uint64
}

// lengths counts some elements, and their words by field.
type lengths struct {
	Count int
	Words []int
}

func (l *lengths) add(other lengths) {
	l.Count += other.Count
	for field, n := range other.Words {
		if field == len(l.Words) {
			l.Words = append(l.Words, 0)
		}
		l.Words[field] += n
	}
}

func (l lengths) sum() (sum int) {
	for _, n := range l.Words {
		sum += n
	}
	return sum
}

func (t *totals) addTag(tag string, l lengths) {
	if t.Tags == nil {
		t.Tags = map[string]lengths{}
	}
	sum := t.Tags[tag]
	sum.add(l)
	t.Tags[tag] = sum
}

func (t *totals) add(other totals) {
	t.Documents, t.Elements, t.Tokens = t.Documents+other.Documents, t.Elements+other.Elements, t.Tokens+other.Tokens
	t.Records, t.SourceBytes = t.Records+other.Records, t.SourceBytes+other.SourceBytes
	t.Longest, t.Digest = max(t.Longest, other.Longest), t.Digest+other.Digest
	t.Roots.add(other.Roots)
	t.Units.add(other.Units)
	for tag, l := range other.Tags {
		t.addTag(tag, l)
	}
}

// edition is one loading of a collection: the cluster's index NAME@LABEL. The alias NAME
// makes it live.
type edition struct {
	name    string
	created int64
	isLive  bool
	manifest
}

// inlet is the alias that takes an edition's records. A write to an index that has been
// removed would make it anew; one to an alias can be made to fail.
func (e *edition) inlet() string { return e.name + "@in" }

func (e *edition) compare(other *edition) int {
	return cmp.Or(cmp.Compare(e.created, other.created), strings.Compare(e.name, other.name))
}

// checkName keeps wildcards, lists and paths out of requests.
func checkName(what, name string) error {
	if ok, _ := regexp.MatchString(`^[a-z0-9][a-z0-9._-]{0,99}$`, name); !ok {
		return fmt.Errorf("%s cannot be %s on a cluster: use small letters, digits, and . _ - after the first", words.Quote(name), what)
	}
	return nil
}

// source says whose view of the cluster is asked for. The manager's is the latest, and any
// node has one even while there is no manager.
type source bool

const fromManager, fromAnyNode source = false, true

// describe returns xrel's editions among the indexes that a name or pattern stands for, oldest
// first, and whether there are other indexes among them.
func (c *Cluster) describe(ctx context.Context, pattern string, from source) (editions []*edition, foreign bool, err error) {
	type description struct {
		Aliases  map[string]struct{}
		Mappings struct {
			Meta struct{ Xrel string } `json:"_meta"`
		}
		Settings struct {
			Index struct {
				Created int64 `json:"creation_date,string"`
			}
		}
	}
	all, err := call[map[string]description](ctx, c, request{http.MethodGet, "/" + pattern, url.Values{"ignore_unavailable": {"true"}, "local": {fmt.Sprint(from)}}, nil})
	for name, d := range all {
		alias, _, _ := strings.Cut(name, "@")
		e := &edition{name: name, created: d.Settings.Index.Created}
		_, e.isLive = d.Aliases[alias]
		// Another version's manifest need not fit, past its number.
		if _ = json.Unmarshal([]byte(d.Mappings.Meta.Xrel), &e.manifest); e.Version == 0 {
			foreign = true
		} else {
			editions = append(editions, e)
		}
	}
	slices.SortFunc(editions, (*edition).compare)
	return editions, foreign, err
}

// live returns the edition that a name stands for, or nil.
func (c *Cluster) live(ctx context.Context, name string, from source) (*edition, error) {
	editions, foreign, err := c.describe(ctx, name, from)
	if err == nil && (foreign || len(editions) > 1 || len(editions) == 1 && !strings.HasPrefix(editions[0].name, name+"@")) {
		return nil, fmt.Errorf("%s is on the cluster, but xrel did not make it: choose another name", name)
	} else if len(editions) == 0 {
		return nil, err
	}
	return editions[0], err
}

func (e *edition) checkVersion() error {
	if e.Version != formatVersion {
		return fmt.Errorf("%s has format %d, and this xrel reads %d: use a newer xrel, or load it again", e.name, e.Version, formatVersion)
	}
	return nil
}

// definition returns the settings and mapping of a new edition.
func (e *edition) definition(shards, replicas int) object {
	value := func(kind string) object { return object{"type": kind, "index": false} }
	stored := func(kind string) object {
		return object{"type": kind, "index": false, "doc_values": false, "store": true}
	}
	properties := object{
		// A word's score is its count, with which a query's formula goes on.
		"words": object{"type": "text", "analyzer": "terms", "similarity": "count", "norms": false},
		"role":  object{"type": "keyword", "doc_values": false}, "tag": object{"type": "keyword", "doc_values": false},
		"part": object{"type": "keyword", "doc_values": false}, "attempt": object{"type": "keyword", "doc_values": false},
		"number": object{"type": "long", "index": false, "store": true}, "element": value("integer"),
		"document": value("keyword"), "path": value("keyword"), "offset": value("integer"), "length": value("integer"), "size": value("integer"),
		"data": object{"type": "binary", "store": true}, "lenient": stored("boolean"), "origin": stored("keyword"),
	}
	for field := range e.Settings.NamesOfFields() {
		properties["sizes."+fieldKey(field)] = value("integer")
	}
	return object{
		"aliases":  object{e.inlet(): object{}},
		"mappings": object{"_meta": e.meta(), "_source": object{"enabled": false}, "dynamic": "strict", "properties": properties},
		"settings": object{
			"number_of_shards": shards, "number_of_replicas": replicas, "refresh_interval": -1, "max_result_window": pageSize,
			"store.stats_refresh_interval": "0s",
			"similarity":                   object{"count": object{"type": "scripted", "script": object{"source": "query.boost * doc.freq"}}},
			"analysis": object{
				"analyzer":  object{"terms": object{"tokenizer": "terms"}},
				"tokenizer": object{"terms": object{"type": "whitespace", "max_token_length": 1024}},
			},
		},
	}
}
