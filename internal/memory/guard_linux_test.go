package memory

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// TestGuardExitsBeforeTheRuntimeAborts runs itself as a child process that allocates past its limit.
func TestGuardExitsBeforeTheRuntimeAborts(t *testing.T) {
	const variable, exitStatus = "XREL_TEST_ALLOCATION", 7
	if os.Getenv(variable) != "" {
		limit := uint64(readKibibytes(os.DirFS("/"), "proc/self/status", "VmSize") + 1<<30)
		if err := syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
			t.Fatal(err)
		}
		StartGuard(func(err error) {
			fmt.Println(err)
			os.Exit(exitStatus)
		})
		GuardAllocation(1536 << 20)
		runtime.KeepAlive(make([]byte, 1536<<20))
		return
	}
	command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	command.Env = append(os.Environ(), variable+"=1")
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != exitStatus || !strings.Contains(string(output), "limit of virtual memory") {
		t.Errorf("got %v: %.300s", command.ProcessState, output)
	}
}
