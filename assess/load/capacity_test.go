package load

import (
	"testing"

	"github.com/xrel/xrel/assess"
)

func TestEstimateUnreadCount(t *testing.T) {
	for name, test := range map[string]struct {
		readBytes, unreadBytes int64
		expected               int
	}{
		"proportional":   {100, 400, 4200},
		"unknown size":   {0, 400, 0},
		"past the limit": {1, 1 << 40, assess.MaxJudgments - 1000},
	} {
		if actual := estimateUnreadCount(1000, test.readBytes, test.unreadBytes); actual != test.expected {
			t.Errorf("%s: got %d, expected %d", name, actual, test.expected)
		}
	}
}
