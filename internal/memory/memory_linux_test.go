package memory

import (
	"errors"
	"testing"
	"testing/fstest"
)

func TestPhysicalLimitIsTheLeastOfMachineAndGroups(t *testing.T) {
	const meminfo = "MemTotal:       8000 kB\nMemFree: 1 kB\nSwapTotal:         2 kB\n"
	for name, test := range map[string]struct {
		files    map[string]string
		expected int64
	}{
		"no proc":  {nil, Unlimited},
		"no group": {map[string]string{"proc/meminfo": meminfo}, 8002 << 10},
		"parent in version 2": {map[string]string{"proc/meminfo": meminfo, "proc/self/cgroup": "0::/jobs/7\n",
			"sys/fs/cgroup/jobs/7/memory.max": "max\n", "sys/fs/cgroup/jobs/memory.max": "4096\n"}, 6 << 10},
		"container in version 1": {map[string]string{"proc/meminfo": meminfo, "proc/self/cgroup": "5:cpu:/a\n4:memory:/docker/a\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "1024\n"}, 3 << 10},
	} {
		root := fstest.MapFS{}
		for path, text := range test.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if actual := readPhysicalLimit(root); actual != test.expected {
			t.Errorf("%s: got %d, expected %d", name, actual, test.expected)
		}
	}
}

func TestCheckRefusesOnlyWhatCannotFit(t *testing.T) {
	if err := Check(Negligible + 1); err != nil {
		t.Error(err)
	}
	if _, isExceeded := errors.AsType[*ExceededError](Check(1 << 60)); !isExceeded {
		t.Error("an exbibyte is accepted")
	}
}
