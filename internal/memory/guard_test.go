package memory

import "testing"

func TestGuardRefusesOnlyNearALimit(t *testing.T) {
	const mib, gib = 1 << 20, 1 << 30
	for name, test := range map[string]struct {
		usage
		blockSize                   int64
		isExhausted, isBlockRefused bool
	}{
		"no limit":             {usage{noQuota, noQuota, 9 * gib, 0}, 9 * gib, false, false},
		"small heap":           {usage{noQuota, quota{gib, gib}, mib, 0}, 2 * mib, false, false},
		"full address space":   {usage{noQuota, quota{4 * gib, 4*gib - mib}, gib, 0}, 2 * mib, true, true},
		"idle heap":            {usage{noQuota, quota{4 * gib, 4*gib - mib}, gib, gib}, 2 * mib, false, false},
		"block past the limit": {usage{noQuota, quota{4 * gib, 3 * gib}, gib, gib}, gib, false, true},
		"full container":       {usage{quota{gib, gib - mib}, noQuota, gib, gib}, gib, true, false},
		"unwritten capacity":   {usage{quota{gib, gib / 2}, noQuota, 2 * gib, 0}, gib, false, false},
	} {
		if err := test.checkHeadroom(); (err != nil) != test.isExhausted {
			t.Errorf("%s: checkHeadroom returned %v", name, err)
		}
		if err := test.checkBlock(test.blockSize); (err != nil) != test.isBlockRefused {
			t.Errorf("%s: checkBlock returned %v", name, err)
		}
	}
}
