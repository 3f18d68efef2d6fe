package judge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xrel/xrel/internal/chatmock"
)

func TestAResponsePastTheLimitIsNotRetried(t *testing.T) {
	server := startMock(t, func(*chatmock.Request) chatmock.Response {
		return chatmock.Response{Status: 200, Body: strings.Repeat(" ", maxResponseBytes+1)}
	})
	client := newTestClient(t, server, ClientOptions{RetryCount: 2})
	_, err := client.RequestGrade(t.Context(), testMessage)
	assertContains(t, fmt.Sprint(err), "over the limit of 64 MiB")
	assertEqual(t, "requests", client.GetUsage().RequestCount, 1)
}
