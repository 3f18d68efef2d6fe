package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/cmd/xrel/internal/hints"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/reports"
)

// statusError is an error whose text is for the client, with its HTTP status.
type statusError struct {
	status int
	err    error
}

func (e *statusError) Error() string { return e.err.Error() }

func (e *statusError) Unwrap() error { return e.err }

func statusErrorf(status int, format string, args ...any) error {
	return &statusError{status, fmt.Errorf(format, args...)}
}

func badRequestf(format string, args ...any) error {
	return statusErrorf(http.StatusBadRequest, format, args...)
}

// clientErrors lists the library's errors that a request can cause. An empty message sends the
// error's own text.
var clientErrors = []struct {
	cause   error
	status  int
	message string
}{
	{campaign.ErrInvalidToken, http.StatusUnauthorized, invalidLinkMessage},
	{campaign.ErrNotAssigned, http.StatusForbidden, "that document is not yours to judge for that topic"},
	{campaign.ErrReassigned, http.StatusForbidden, "the organiser has removed this document from your queue"},
	{campaign.ErrRevoked, http.StatusBadRequest, ""},
	{campaign.ErrInvalidRole, http.StatusBadRequest, ""},
	{campaign.ErrInvalidReassignment, http.StatusBadRequest, ""},
	{campaign.ErrUnknownSearch, http.StatusForbidden, ""},
	{campaign.ErrNoAssignment, http.StatusNotFound, "nothing is assigned to you there"},
	{campaign.ErrItemNotJudged, http.StatusNotFound, ""},
	{campaign.ErrUnknownPerson, http.StatusNotFound, ""},
	{elements.ErrNotFound, http.StatusNotFound, ""},
	{store.ErrDrift, http.StatusGone, ""},
	{campaign.ErrInvalidJudgment, http.StatusBadRequest, ""},
	{campaign.ErrInvalidClick, http.StatusBadRequest, ""},
	{campaign.ErrNoJudgments, http.StatusBadRequest, ""},
	{docs.ErrInvalidXPath, http.StatusBadRequest, ""},
}

const (
	invalidLinkMessage = "this link is not valid: ask the organiser for yours"
	retryAdvice        = ": try again, or ask the organiser to read the server's log"
)

// errorResponse is what the client is told of an error.
type errorResponse struct {
	status  int
	message string
}

// classifyError returns the response for err. An error of no known type is the server's failure.
// The text of a failure can name files and hosts, so it is never sent.
func classifyError(err error) errorResponse {
	if typed, ok := errors.AsType[*statusError](err); ok {
		return errorResponse{typed.status, typed.Error()}
	}
	if _, ok := errors.AsType[*store.Failure](err); ok {
		return errorResponse{http.StatusServiceUnavailable, "the study's database failed" + retryAdvice}
	}
	if errors.Is(err, search.ErrEngine) {
		return errorResponse{http.StatusServiceUnavailable, search.ErrEngine.Error() + retryAdvice}
	}
	if _, ok := errors.AsType[*campaign.ConflictError](err); ok {
		return errorResponse{http.StatusConflict, "your judgments of this document were changed in another tab, or by an import"}
	}
	if search.IsRequestError(err) {
		return errorResponse{http.StatusBadRequest, err.Error()}
	}
	for _, known := range clientErrors {
		if errors.Is(err, known.cause) {
			return errorResponse{known.status, cmp.Or(known.message, err.Error())}
		}
	}
	return errorResponse{http.StatusInternalServerError, "the server failed" + retryAdvice}
}

// writeError sends the response for err, and logs err unless the request caused it.
func (s *server) writeError(w http.ResponseWriter, r *http.Request, err error) {
	response := classifyError(err)
	_, isExplained := errors.AsType[*statusError](err)
	// The organiser must learn of a changed document, although its status is 410.
	if !isExplained && response.status >= http.StatusInternalServerError || errors.Is(err, store.ErrDrift) {
		s.logFailure(r, err)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(response.status)
	json.NewEncoder(w).Encode(map[string]string{"error": response.message}) // a write error means that the client has disconnected
}

// logFailure logs err with the route of r. It omits the headers and the query, which hold the
// token and the user's text. A cancelled request is no failure.
func (s *server) logFailure(r *http.Request, err error) {
	if errors.Is(err, context.Canceled) && r.Context().Err() != nil {
		return
	}
	s.logError(fmt.Errorf("%s: %w", r.Pattern, err))
}

func (s *server) logError(err error) {
	s.Logger.Print(reports.Printable(hints.Formatter{}.FormatError(err)))
}
