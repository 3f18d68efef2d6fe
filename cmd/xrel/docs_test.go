package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDocs runs the shell examples of each page. The script of the same name in
// testdata/docs (or testdata/engine) makes the files that they speak of, and checks what they do.
func TestDocs(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		succeeds(t, err)
		scripts, _ := filepath.Glob("../../testdata/[de]*/" + strings.TrimSuffix(filepath.Base(page), ".md") + ".txtar")
		if len(scripts) == 0 && strings.Contains(shellBlocks(string(text)), "xrel ") {
			t.Errorf("%s has examples, and no script runs them", page)
		}
	}
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the examples need bash")
	}
	runScripts(t, "docs", "")
}

func shellBlocks(page string) (commands string) {
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		commands += "cd $WORK\n" + strings.ReplaceAll(block[1], " &\n", "\n")
	}
	// The script names the cluster to use.
	return regexp.MustCompile(`(?m)^engine=.*$`).ReplaceAllString(commands, "")
}

// shellPrelude leaves out what builds xrel, moves its server to a free port, and gives
// the index "web" on a cluster the name that the test cleans up.
const shellPrelude = `set -e
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
go() { :; }
xrel() {
  set -- "${@/#web/${NAME:-web}}"
  [ "$1" = serve ] || { command xrel "$@"; return; }
  : >serve.log
  $(type -P xrel) "$@" --addr 127.0.0.1:0 >serve.log 2>&1 &
  until address=$(grep -om1 '127.0.0.1:[0-9]*' serve.log); do kill -0 $!; sleep 0.05; done
}
curl() { command curl --fail --silent --noproxy '*' "${@/127.0.0.1:8377/$address}"; }
`

// examples runs the shell blocks of a page: examples $DOCS/search.md
func examples(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("bash", "-c", shellPrelude+shellBlocks(ts.ReadFile(args[0]))))
}
