package opensearch

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/xrel/xrel/elements/search"
)

// fault is a failure of one attempt.
type fault struct {
	text string
	// kind is the server's name for it, if it gave one.
	kind string
	// passing says that another attempt may succeed.
	passing bool
}

func (f *fault) Error() string { return f.text }

// The kinds of fault that have an answer of their own.
const (
	noIndex     = "index_not_found_exception"
	indexExists = "resource_already_exists_exception"
	// The reason of a securityError names the user, so it is not shown.
	securityError = "security_exception"
	// clusterBlock is any block on an index or the cluster: xrel's, a user's, or a disk watermark's.
	clusterBlock = "cluster_block_exception"
)

const permissionDenied = "the user of XREL_ENGINE_USER lacks a permission: the cluster's log says which"

func isKind(err error, kind string) bool {
	f, ok := errors.AsType[*fault](err)
	return ok && f.kind == kind
}

// failure makes the error for a fault that is final.
func (c *Cluster) failure(f *fault) error {
	return fmt.Errorf("%s: %w: %w", strings.Join(c.config.URLs, ","), search.ErrEngine, &fault{text: c.scrub(f.text), kind: f.kind})
}

// scrub removes the credentials from what a server or its proxy has said.
func (c *Cluster) scrub(text string) string {
	if c.config.Password == "" {
		return text
	}
	header := base64.StdEncoding.EncodeToString([]byte(c.config.User + ":" + c.config.Password))
	return strings.NewReplacer(header, "***", c.config.Password, "***").Replace(text)
}

func (c *Cluster) networkFault(err error) *fault {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &fault{text: fmt.Sprintf("its certificate cannot be trusted (%v): XREL_ENGINE_CA names a file of authorities", untrusted.Err)}
	} else if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return &fault{text: "it does not speak TLS: is its address http://?"}
	} else if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return &fault{text: "it cannot be reached: " + op.Error(), passing: true}
	} else if errors.Is(err, context.DeadlineExceeded) {
		return &fault{text: fmt.Sprintf("it gave no answer in %v: if no node is down, raise XREL_ENGINE_TIMEOUT", c.config.Timeout), passing: true}
	}
	return &fault{text: "the connection broke: " + err.Error(), passing: true}
}

// cause is an error as the server spells it.
type cause struct {
	Type, Reason string
	Root         []cause `json:"root_cause"`
	Inner        *cause  `json:"caused_by"`
}

// String gives the innermost reason, which says the most.
func (c *cause) String() string {
	if len(c.Root) > 0 {
		return c.Root[0].String()
	} else if c.Inner != nil && c.Inner.Reason != "" {
		return c.Inner.String()
	}
	return strings.TrimSuffix(c.Type+": "+c.Reason, ": ")
}

func isPassing(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500
}

func statusFault(status int, body []byte) *fault {
	f := &fault{text: fmt.Sprintf("it answered %d %s", status, http.StatusText(status)), passing: isPassing(status)}
	var answer struct{ Error cause }
	switch _ = json.Unmarshal(body, &answer); { // a proxy's page has no cause to give
	case status == http.StatusUnauthorized:
		f.text = "it does not accept the credentials, or wants some: set XREL_ENGINE_USER and XREL_ENGINE_PASSWORD"
	case status == http.StatusForbidden && (answer.Error.Type == "" || answer.Error.Type == securityError):
		f.text = permissionDenied
	case answer.Error.Type == "search_phase_execution_exception" && status == http.StatusServiceUnavailable:
		f.text = "a part of the index cannot be reached, so the answer would be partial: is a node down?"
	case answer.Error.Type != "":
		f.text, f.kind = answer.Error.String(), answer.Error.Type
	case status == http.StatusRequestEntityTooLarge:
		f.text += fmt.Sprintf(": it, or its proxy, must take requests of %d MiB", (bulkBytes+maxRecord)>>20+1)
	case !f.passing:
		f.text += ": check the URL"
	}
	return f
}

// whole is the part of an answer that says whether every shard took part.
type whole struct {
	TimedOut bool `json:"timed_out"`
	Shards   struct {
		Total, Successful, Failed int
		Failures                  []struct{ Reason cause }
	} `json:"_shards"`
}

func (w *whole) check() error {
	switch s := w.Shards; {
	case w.TimedOut:
		return &fault{text: "the search ran out of time on the cluster, so the answer is partial", passing: true}
	case s.Total == 0:
		return &fault{text: "the answer is not OpenSearch's: check the URL"}
	case s.Failed > 0 || s.Successful < s.Total:
		reason := ""
		if len(s.Failures) > 0 {
			reason = s.Failures[0].Reason.String()
		}
		return &fault{text: fmt.Sprintf("only %d of %d shards answered, so the answer is partial (%s)", s.Successful, s.Total, cmp.Or(reason, "is a node down?")), passing: true}
	}
	return nil
}
