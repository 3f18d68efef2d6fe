package testenv

import (
	"crypto/rand"
	"net/http"
	"os"
	"strings"
	"testing"
)

// Engine returns the URL in XREL_TEST_ENGINE, and a name for an index there. All indexes
// whose names start with that are removed after the test. Without the variable it skips the test.
func Engine(t testing.TB) (url, name string) {
	t.Helper()
	url, _, _ = strings.Cut(os.Getenv("XREL_TEST_ENGINE"), ",")
	if url == "" {
		t.Skip("XREL_TEST_ENGINE is not set; .ci/opensearch starts a server")
	}
	name = "test-" + strings.ToLower(rand.Text()[:10])
	t.Cleanup(func() {
		request, _ := http.NewRequest(http.MethodDelete, url+"/"+name+"*", nil)
		if response, err := http.DefaultClient.Do(request); err == nil {
			response.Body.Close()
		}
	})
	return url, name
}
