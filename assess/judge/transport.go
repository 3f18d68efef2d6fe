package judge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// GracePeriod is how long a request in flight may continue after its context has ended,
	// because its reply is paid for.
	GracePeriod = 10 * time.Second
	// maxRetryAfter is the longest Retry-After that the client waits for.
	maxRetryAfter    = 10 * time.Minute
	maxResponseBytes = 64 << 20
)

// transportError is a request without a complete and well-formed response. Its text is redacted.
type transportError struct {
	message   string
	isTimeout bool
	// isTooLarge is set for a response of more than maxResponseBytes.
	isTooLarge bool
	// isUnsent is set if no connection was established.
	isUnsent bool
	// isForeign is set for a successful response that is not a chat completion.
	isForeign bool
	// isJSON is set if such a response starts as JSON does, or is empty.
	isJSON bool
}

func (e *transportError) Error() string { return e.message }

// postWithRetries sends a request until it gets a completion or a permanent error, or has used
// all its attempts.
func (c *Client) postWithRetries(ctx context.Context, d dialect, message string, maxOutputTokens int) (*completion, error) {
	body, err := c.encodeRequest(d, message, maxOutputTokens)
	if err != nil {
		return nil, err
	}
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval, delays.Multiplier, delays.MaxInterval = c.opts.RetryDelay, 2, 30*time.Second
	failureCount, lastSuccessCount := 0, c.successCount.Load()
	return backoff.Retry(ctx, func() (*completion, error) {
		result, err := c.postWithinLimits(ctx, body, maxOutputTokens)
		if err == nil {
			return result, nil
		}
		// Being rate-limited while other requests succeed is no failure of the server.
		statusErr, hasStatus := errors.AsType[*statusError](err)
		successCount := c.successCount.Load()
		if !hasStatus || statusErr.status != http.StatusTooManyRequests || successCount == lastSuccessCount || c.opts.RetryCount == 0 {
			failureCount++
		}
		lastSuccessCount = successCount
		if failureCount > c.opts.RetryCount || !c.isRetryable(d, err) {
			return nil, backoff.Permanent(err)
		}
		return nil, err
	}, backoff.WithBackOff(delays), backoff.WithMaxElapsedTime(0))
}

func (c *Client) isRetryable(d dialect, err error) bool {
	if e, ok := errors.AsType[*transportError](err); ok {
		if e.isForeign {
			return e.isJSON || c.successCount.Load() > 0 // a web page means a wrong URL
		}
		return !e.isTooLarge && (!e.isUnsent || c.hasResponse.Load())
	}
	e, ok := errors.AsType[*statusError](err)
	return ok && e.isTransient() && !e.isQuota() && !e.isContextOverflow() && e.retryAfter <= maxRetryAfter &&
		(c.successCount.Load() > 0 || findRejectedParameter(d, e) == "")
}

// postWithinLimits sends one request, once the budget, the rate limit and any Retry-After allow it.
func (c *Client) postWithinLimits(ctx context.Context, body []byte, maxOutputTokens int) (*completion, error) {
	// A token has at least one byte, and the body has the message and the schema.
	maxCost, cost := len(body)+chatTemplateTokens+maxOutputTokens, 0
	if err := c.budget.reserve(ctx, maxCost); err != nil {
		return nil, err
	}
	defer func() { c.budget.release(maxCost, cost) }()
	if err := c.waitForTurn(ctx); err != nil {
		return nil, err
	}
	result, err := c.post(ctx, body)

	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.usage.RequestCount++
	if e, ok := errors.AsType[*statusError](err); ok && e.retryAfter <= maxRetryAfter && time.Until(c.resumeTime) < e.retryAfter {
		c.resumeTime = time.Now().Add(e.retryAfter)
	}
	if e, ok := errors.AsType[*transportError](err); ok && !e.isUnsent {
		cost = maxCost // the server may have charged for it
	}
	if err != nil {
		return nil, err
	}
	c.successCount.Add(1)
	inputTokens, outputTokens := max(0, result.Usage.PromptTokens), result.countOutputTokens()
	c.usage.InputTokens += inputTokens
	c.usage.OutputTokens += outputTokens
	if cost = inputTokens + outputTokens; inputTokens == 0 {
		cost = maxCost
	}
	return result, nil
}

// waitForTurn waits for the rate limit, and for a Retry-After that any request has received.
func (c *Client) waitForTurn(ctx context.Context) error {
	getPause := func() time.Duration {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		return time.Until(c.resumeTime)
	}
	for {
		if err := c.limiter.Wait(ctx); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		pause := getPause()
		if pause <= 0 {
			return nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// post sends one request. Its error is a statusError, a transportError or the cause of ctx.
func (c *Client) post(ctx context.Context, body []byte) (*completion, error) {
	requestCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.opts.Timeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(GracePeriod, cancel) })()
	var isConnected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { isConnected.Store(true) }}
	response, responseBody, err := c.exchange(httptrace.WithClientTrace(requestCtx, trace), body)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, c.describeTransportError(err, !isConnected.Load())
	}
	c.hasResponse.Store(true)
	if response.StatusCode >= 300 {
		return nil, parseStatusError(response, responseBody, c.endpoint.redact)
	}
	var result completion
	if json.Unmarshal(responseBody, &result, lenientJSON) == nil && len(result.Choices) > 0 {
		return &result, nil
	}
	statusErr := parseStatusError(response, responseBody, c.endpoint.redact)
	if statusErr.status >= 400 {
		return nil, statusErr
	}
	return nil, &transportError{message: fmt.Sprintf("the response is not a chat completion: %q", shortenText(statusErr.message)), isForeign: true, isJSON: len(responseBody) == 0 || responseBody[0] == '{'}
}

func (c *Client) exchange(ctx context.Context, body []byte) (*http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "xrel")
	if c.endpoint.authorization != "" {
		request.Header.Set("Authorization", c.endpoint.authorization)
	}
	response, err := c.httpClient.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	responseBody, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxResponseBytes))
	return response, responseBody, err
}

func (c *Client) describeTransportError(err error, isUnsent bool) *transportError {
	if errors.Is(err, context.DeadlineExceeded) && !isUnsent {
		return &transportError{message: fmt.Sprintf("no response within %v", c.opts.Timeout), isTimeout: true}
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &transportError{message: fmt.Sprintf("the response is over the limit of %d MiB", maxResponseBytes>>20), isTooLarge: true}
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err // without the URL, whose query can hold a key
	}
	return &transportError{message: shortenText(c.endpoint.redact(err.Error())), isUnsent: isUnsent}
}
