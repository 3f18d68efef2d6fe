package opensearch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// MaxParts is the most parts that a collection may be loaded in.
const MaxParts = 4096

// LoadOptions says how to load a collection. Name and the settings are needed.
type LoadOptions struct {
	index.BuildOptions
	// Name is the alias by which the index is found.
	Name string
	// The collection given is the Part'th, from 1, of Parts that share an Edition, which
	// is any label. Without them it is the whole, in an edition of its own.
	Part, Parts int
	Edition     string
	// Shards is one for each data node if 0. Replicas is one if nil, or none on one node.
	Shards   int
	Replicas *int
	// Connections is how many requests are under way at once; 4 if 0.
	Connections int
	// Rejected, if set, is told of each element that the cluster refuses.
	Rejected func(error)
}

// SetPart sets Part and Parts from a text such as "2/4".
func (o *LoadOptions) SetPart(text string) error {
	partText, countText, _ := strings.Cut(text, "/")
	part, partErr := strconv.Atoi(partText)
	count, countErr := strconv.Atoi(countText)
	if partErr != nil || countErr != nil || part < 1 || part > count || count > MaxParts {
		return fmt.Errorf("write a part as 2/4, from 1 and of at most %d", MaxParts)
	}
	o.Part, o.Parts = part, count
	return nil
}

// Loaded describes an index that is live or, if parts are Missing, the part just loaded.
type Loaded struct {
	// Summary has no count of Terms.
	index.Summary
	// Edition is the index's own name on the cluster.
	Edition string
	Missing []int
	// Bytes is the size of one copy of the index, or 0 if that is not known.
	Bytes    int64
	Warnings []diag.Warning
}

// loading is the loading of one part.
type loading struct {
	LoadOptions
	cluster *Cluster
	ctx     context.Context
	abort   context.CancelCauseFunc
	// attempt tells this process's records from those of another on the same part.
	attempt string
	edition *edition
	// isComplete says that the edition has all its parts, so the documents are only compared.
	isComplete bool

	mutex      sync.Mutex
	rejections int
	firstFault error
}

// Load loads a collection, or a part of one. When the last part is in, the index goes live
// in one step; until then the one before it answers. A load that fails can be run again.
func (c *Cluster) Load(ctx context.Context, collection docs.Collection, opts LoadOptions) (_ *Loaded, err error) {
	l := &loading{LoadOptions: opts, cluster: c, attempt: strings.ToLower(rand.Text()[:10])}
	if err := l.settle(); err != nil {
		return nil, err
	}
	l.ctx, l.abort = context.WithCancelCause(ctx)
	defer l.abort(nil)
	live, err := c.live(ctx, l.Name, fromManager)
	if err != nil {
		return nil, err
	}
	part, notes, err := l.send(collection, live)
	if err != nil {
		if l.edition != nil && opts.Edition == "" {
			// Nothing can resume it. If it cannot be removed now, a later load does that.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
			defer cancel()
			_, _ = send[ignored](ctx, c, http.MethodDelete, request{path: "/" + l.edition.name})
		}
		return nil, err
	}
	loaded, err := l.finish(part)
	if err != nil {
		return nil, err
	}
	loaded.Warnings = append(notes, loaded.Warnings...)
	return loaded, nil
}

func (l *loading) settle() error {
	l.Part, l.Parts, l.Connections = cmp.Or(l.Part, 1), cmp.Or(l.Parts, 1), cmp.Or(l.Connections, 4)
	switch {
	case l.Part < 1 || l.Part > l.Parts || l.Parts > MaxParts:
		return ErrInvalidLoadOptions.Errorf("a part is one from 1 to the number of parts, which is at most %d", MaxParts)
	case l.Parts > 1 && l.Edition == "":
		return ErrNoEdition.Errorf("the parts of one load need an edition label in common, such as the date")
	case l.Shards < 0 || l.Replicas != nil && *l.Replicas < 0 || l.Connections < 1 || l.Connections > 64:
		return ErrInvalidLoadOptions.Errorf("shards and replicas cannot be negative, and connections run from 1 to 64")
	}
	l.Edition = cmp.Or(l.Edition, time.Now().UTC().Format("20060102-150405-")+l.attempt[:4])
	return cmp.Or(checkName("an index's name", l.Name), checkName("an edition's label", l.Edition))
}

// send reads the documents, and stores their records.
func (l *loading) send(collection docs.Collection, live *edition) (part totals, notes []diag.Warning, err error) {
	recorders, sinks := make([]recorder, l.Connections), make([]index.Sink, l.Connections)
	for i := range recorders {
		recorders[i] = recorder{loading: l, sender: sender{loading: l}, fields: len(l.NamesOfFields())}
		sinks[i] = &recorders[i]
	}
	notes, err = index.Analyse(l.ctx, collection, l.BuildOptions, func(layout *docs.Layout) error { return l.begin(layout, live) }, sinks)
	if err = cmp.Or(context.Cause(l.ctx), err); err != nil {
		return part, nil, err
	} else if l.rejections > 0 && l.Rejected != nil {
		return part, nil, fmt.Errorf("%s could not be stored, so the index did not go live", words.Count(l.rejections, "element"))
	} else if l.rejections > 0 {
		return part, nil, fmt.Errorf("%s could not be stored; the first is %w", words.Count(l.rejections, "element"), l.firstFault)
	}
	for i := range recorders {
		part.add(recorders[i].totals)
	}
	if l.Parts == 1 && !l.isComplete && part.Units.Count == 0 {
		return part, nil, l.noUnits()
	}
	return part, notes, nil
}

func (l *loading) noUnits() error {
	return fmt.Errorf("no element with a word in it has one of the tags %s", words.List(l.UnitTags))
}

func (l *loading) reject(it item, cause error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	err := fmt.Errorf("%s: %s %s was rejected: %w", it.origin, shortened(it.document), shortened(string(it.path)), cause)
	if l.rejections, l.firstFault = l.rejections+1, cmp.Or(l.firstFault, err); l.Rejected != nil {
		l.Rejected(err)
	}
}

func shortened(text string) string {
	const half = 120
	if len(text) <= 2*half {
		return text
	}
	return strings.ToValidUTF8(text[:half]+"…"+text[len(text)-half:], "")
}

// begin makes the edition, or joins it and takes its layout, and clears this part's place.
func (l *loading) begin(layout *docs.Layout, live *edition) error {
	own := &edition{name: l.Name + "@" + l.Edition, manifest: manifest{Version: formatVersion, Settings: l.Settings, Layout: *layout, Parts: l.Parts}}
	if err := l.create(own); err != nil {
		return err
	}
	found, _, err := l.cluster.describe(l.ctx, own.name, fromManager)
	if err != nil {
		return err
	} else if len(found) != 1 {
		return ErrEditionConflict.Errorf("%s is on the cluster, but xrel did not make it", own.name)
	}
	l.edition, *layout, l.isComplete = found[0], found[0].Layout, found[0].Totals != nil
	theirs, _ := json.Marshal(l.edition.Settings) // neither can fail
	ours, _ := json.Marshal(l.Settings)
	if err := l.edition.checkVersion(); err != nil {
		return err
	} else if l.edition.Parts != l.Parts || !bytes.Equal(theirs, ours) {
		return ErrEditionConflict.Errorf("%s was begun in %s, or with other options for elements and words, which all parts must share", own.name, words.Count(l.edition.Parts, "part"))
	} else if err := l.checkNewest(live); err != nil || l.isComplete {
		return err
	}
	if live != nil {
		if _, err := l.sweep(live, nil); err != nil {
			return err
		}
	}
	return l.clearPart()
}

func (l *loading) checkNewest(live *edition) error {
	if live != nil && live.compare(l.edition) > 0 {
		return fmt.Errorf("%s cannot go live: %s, which was begun later, is live already", l.edition.name, live.name)
	}
	return nil
}

type health struct {
	DataNodes int `json:"number_of_data_nodes"`
}

func (l *loading) create(e *edition) error {
	cluster, err := call[health](l.ctx, l.cluster, request{method: http.MethodGet, path: "/_cluster/health"})
	if err != nil {
		return err
	}
	nodes := max(1, cluster.DataNodes)
	replicas := *cmp.Or(l.Replicas, new(min(1, nodes-1)))
	_, err = call[ignored](l.ctx, l.cluster, request{http.MethodPut, "/" + e.name, nil, e.definition(cmp.Or(l.Shards, nodes), replicas)})
	if err != nil && !isKind(err, indexExists) {
		return err
	}
	// A record is safe from the loss of a node only once the replicas have started.
	_, err = call[ignored](l.ctx, l.cluster, request{http.MethodGet, "/_cluster/health/" + e.name, url.Values{
		"wait_for_status": {"yellow"}, "wait_for_no_initializing_shards": {"true"}, "wait_for_events": {"languid"},
	}, nil})
	return err
}

// clearPart marks the part as under way, and removes what an earlier attempt at it left.
func (l *loading) clearPart() error {
	if err := l.writeLedger(nil); isKind(err, clusterBlock) {
		return l.checkSealed(err)
	} else if err != nil {
		return err
	}
	for {
		left, err := l.count(term("part", l.Part))
		if err != nil || left == 0 {
			return err
		}
		const atOnce = 50_000 // so that a request ends in time
		query := url.Values{"conflicts": {"proceed"}, "max_docs": {fmt.Sprint(atOnce)}, "scroll_size": {fmt.Sprint(pageSize)}}
		if _, err := call[deletion](l.ctx, l.cluster, request{http.MethodPost, "/" + l.edition.name + "/_delete_by_query", query, object{"query": term("part", l.Part)}}); err != nil {
			return err
		}
	}
}

// checkSealed handles blockErr, the refusal of a write. xrel blocks writes only once every part
// is stored, which another process may have done just now or before it died. Any other block
// is an error.
func (l *loading) checkSealed(blockErr error) error {
	_, _, missing, err := l.readLedgers()
	if err != nil || missing != nil {
		return fmt.Errorf("part %d of %s was not stored: %w; remove the block, and run this again", l.Part, l.edition.name, blockErr)
	}
	l.isComplete = true
	return nil
}

type deletion struct{ Deleted int }

func (d *deletion) check() error {
	if d.Deleted == 0 {
		return &fault{text: "the records of an earlier attempt at this part cannot be removed: is another xrel loading it?", passing: true}
	}
	return nil
}
