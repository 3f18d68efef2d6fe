package opensearch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/opensearch-project/opensearch-go/v4/opensearchapi"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
)

const (
	// A request is sent once it has this many bytes or records.
	bulkBytes, bulkRecords = 4 << 20, 2000
	// maxRecord is under the 50 million characters that the server takes in one string.
	maxRecord = 45 << 20
)

// item is a record on its way.
type item struct {
	id               string
	number           int64
	isRoot           bool
	origin, document string
	path             elements.Path
	// start and end place its lines in the sender's buffer.
	start, end int
}

// sender sends one worker's records, a request at a time. While the cluster is busy it
// waits, and so in the end does the reading of documents.
type sender struct {
	*loading
	items  []item
	buffer bytes.Buffer
}

func (s *sender) add(it item, r *record) error {
	it.start = s.buffer.Len()
	// To create a record twice changes nothing, so any request can be repeated.
	var action struct {
		Create struct {
			ID string `json:"_id"`
		} `json:"create"`
	}
	action.Create.ID = it.id
	lines := json.NewEncoder(&s.buffer)
	if err := cmp.Or(lines.Encode(action), lines.Encode(r)); err != nil {
		return err
	}
	if it.end = s.buffer.Len(); it.end-it.start > maxRecord {
		s.buffer.Truncate(it.start)
		s.reject(it, docs.ErrUnsplitRecords.Errorf("it is larger than the limit of %d MiB", maxRecord>>20))
		return nil
	}
	if s.items = append(s.items, it); len(s.items) < bulkRecords && s.buffer.Len() < bulkBytes {
		return nil
	}
	return s.flush()
}

// flush sends the items until each is stored or rejected.
func (s *sender) flush() (err error) {
	if len(s.items) == 0 {
		return nil
	}
	var taken []item
	if err = s.cluster.retry(s.ctx, func() error { return s.attempt(&taken) }); err == nil {
		err = s.checkOwners(taken)
	}
	if err != nil {
		s.abort(err)
	}
	s.items = s.items[:0]
	s.buffer.Reset()
	return err
}

// attempt sends the items, and keeps those to send again. It adds to taken the roots whose
// ids were in use.
func (s *sender) attempt(taken *[]item) error {
	body := make([]byte, 0, s.buffer.Len()) // its own, since a failed request may still be reading it
	for _, it := range s.items {
		body = append(body, s.buffer.Bytes()[it.start:it.end]...)
	}
	answer, err := send[opensearchapi.BulkResp](s.ctx, s.cluster, http.MethodPost, opensearchapi.BulkReq{
		Index: s.edition.inlet(), Body: bytes.NewReader(body),
		Params: opensearchapi.BulkParams{RequireAlias: new(true), Timeout: s.cluster.config.Patience, FilterPath: []string{"items.*.status", "items.*.error"}},
	})
	if err != nil {
		return err
	} else if len(answer.Items) != len(s.items) {
		return &fault{text: fmt.Sprintf("it answered for %d of %d records", len(answer.Items), len(s.items)), passing: true}
	}
	var again []item
	var delay error
	for i, it := range s.items {
		outcome, reason := answer.Items[i]["create"], &cause{Type: "no reason was given"}
		if e := outcome.Error; e != nil {
			reason = &cause{Type: e.Type, Reason: e.Reason, Inner: &cause{Type: e.Cause.Type, Reason: e.Cause.Reason}}
		}
		switch status := outcome.Status; {
		case status == http.StatusConflict && it.isRoot:
			*taken = append(*taken, it)
		case status == http.StatusCreated || status == http.StatusConflict:
		case isPassing(status):
			again, delay = append(again, it), &fault{text: reason.String(), passing: true}
		case reason.Type == noIndex:
			return fmt.Errorf("%s was removed while it was being loaded: has a newer load of %s finished?", s.edition.name, s.Name)
		case reason.Type == securityError:
			return &fault{text: permissionDenied}
		case status == http.StatusForbidden || reason.Type == clusterBlock:
			return &fault{text: "it refuses writes: " + reason.String(), kind: reason.Type}
		default:
			s.reject(it, errors.New(shortened(s.cluster.scrub(reason.String()))))
		}
	}
	if len(again) > 0 && len(again) < len(s.items) {
		delay = errProgress
	}
	s.items = again
	return delay
}

// checkOwners tells a document that an earlier attempt stored from another with its id.
func (s *sender) checkOwners(roots []item) error {
	if len(roots) == 0 {
		return nil
	}
	ids := make([]string, len(roots))
	for i, it := range roots {
		ids[i] = it.id
	}
	owners, err := s.cluster.get(s.ctx, s.edition.name, ids, "number", "origin")
	for i, owner := range owners {
		if owner.Found && first(owner.Fields.Number) != roots[i].number {
			return docs.DuplicateError(roots[i].document, first(owner.Fields.Origin), roots[i].origin)
		}
	}
	return err
}
