// Bench times xrel side by side with its peers, each as a whole process, and prints
// the figures as Markdown. Run it from the top of the repository on an idle machine:
//
//	go run ./bench [-runs N] [-size N] [NAME...]
//
// It needs GNU time for peak memory. docs/speed.md says how to install the peers.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// benchmarks holds each benchmark by name; their files add them.
var benchmarks = map[string]func(*lab){}

// helpers are parts of benchmarks that run as processes of their own.
var helpers = map[string]func(args []string) error{}

// lab is what benchmarks share.
type lab struct {
	dir, xrel  string
	runs, size int
}

func main() {
	log.SetFlags(0)
	l := &lab{}
	flag.IntVar(&l.runs, "runs", 7, "how often to run each contender")
	flag.IntVar(&l.size, "size", 1, "multiply the size of the generated inputs")
	flag.StringVar(&l.dir, "dir", filepath.Join(os.TempDir(), "xrel-bench"), "where to keep inputs and outputs")
	flag.Parse()
	if helper, ok := helpers[flag.Arg(0)]; ok {
		must(helper(flag.Args()[1:]))
		return
	}
	must(os.MkdirAll(l.dir, 0o777))
	l.xrel = l.path("xrel")
	output("go", "build", "-o", l.xrel, "./cmd/xrel")
	all := slices.Sorted(maps.Keys(benchmarks))
	names := flag.Args()
	if len(names) == 0 {
		names = all
	}
	for _, name := range names {
		if benchmarks[name] == nil {
			log.Fatalf("no benchmark is called %s: choose from %v", name, all)
		}
		benchmarks[name](l)
	}
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// output runs a command, and returns what it prints.
func output(command ...string) string {
	out, err := exec.Command(command[0], command[1:]...).Output()
	if exit, ok := err.(*exec.ExitError); ok {
		err = fmt.Errorf("%v: %w\n%s", command, err, exit.Stderr)
	}
	must(err)
	return string(out)
}

// self returns the command that runs a helper.
func self(args ...string) []string {
	path, err := os.Executable()
	must(err)
	return append([]string{path}, args...)
}
