package main

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

func init() { benchmarks["sweep"] = sweep }

var (
	only           = flag.String("only", "", "sweep only the command lines that match this `regexp`")
	sweepSizes     = flag.String("sizes", "1,100,1000", "the sweep's sizes, as a `list` of percentages of the usual size")
	previousBinary = flag.String("previous", "", "compare the sweep's times with those of this `binary`")
	useCPUTime     = flag.Bool("cpu", false, "report the sweep's user and system time instead of wall time")
)

// sweepRepeatTimeout is the total time after which a line is not repeated at one size.
const sweepRepeatTimeout = 1500 * time.Millisecond

// sweep times every command at several sizes, to show what grows faster than its work
// and what is slower than in a previous binary.
func sweep(l *lab) {
	pattern := regexp.MustCompile(*only)
	var workspaces [][]workspace // by size; the current binary is first
	header := "| xrel … |"
	for field := range strings.SplitSeq(*sweepSizes, ",") {
		size, err := strconv.Atoi(field)
		if err != nil || size < 1 {
			log.Fatalf("-sizes: %q is not a positive integer", field)
		}
		atSize := []workspace{newWorkspace(l, size, "current", l.xrel)}
		header += fmt.Sprintf(" %d%%, ms |", size)
		if *previousBinary != "" {
			atSize = append(atSize, newWorkspace(l, size, "previous", *previousBinary))
			header += " Time / previous |"
		}
		workspaces = append(workspaces, atSize)
	}
	header += " Growth | MiB |"
	fmt.Printf("\n%s\n|---|%s\n", header, strings.Repeat("--:|", strings.Count(header, "|")-2))
	for _, line := range slices.Concat(sweepLines, sweepNewLines) {
		if pattern.MatchString(line) {
			fmt.Printf("| `%s` | %s |\n", line, strings.Join(sweepLine(line, workspaces, l.runs), " | "))
		}
	}
}

// sweepLine returns the cells of a line's row. Growth is the ratio of the times at the
// last two sizes, and MiB is the peak memory at the last size.
func sweepLine(line string, workspaces [][]workspace, runCount int) []string {
	var cells []string
	var last measurement
	growth := ""
	for _, atSize := range workspaces {
		if slices.Contains(sweepNewLines, line) {
			atSize = atSize[:1]
		}
		results := measureAlternately(line, atSize, runCount)
		current := results[0]
		cells = append(cells, formatIfPositive("%.0f", 1000*current.seconds))
		if *previousBinary != "" {
			ratio := 0.0
			if len(results) > 1 && results[1].seconds > 0 {
				ratio = current.seconds / results[1].seconds
			}
			cells = append(cells, formatIfPositive("%.2f", ratio))
		}
		if last.seconds > 0 {
			growth = formatIfPositive("%.1fx", current.seconds/last.seconds)
		}
		last = current
	}
	return append(cells, growth, formatIfPositive("%.0f", last.mebibytes))
}

func formatIfPositive(format string, value float64) string {
	if value <= 0 {
		return ""
	}
	return fmt.Sprintf(format, value)
}

type measurement struct{ seconds, mebibytes float64 }

// measureAlternately returns the median time of line in each workspace. If a binary
// fails, its error is logged and its measurement is zero.
func measureAlternately(line string, workspaces []workspace, runCount int) []measurement {
	results := make([]measurement, len(workspaces))
	seconds := make([][]float64, len(workspaces))
	failed := make([]bool, len(workspaces))
	var total time.Duration
	for run := 0; run < runCount && total < sweepRepeatTimeout; run++ {
		for index, w := range workspaces {
			if failed[index] {
				continue
			}
			result, err := w.measureLine(line)
			if err != nil {
				log.Printf("%s: %v", w.directory, err)
				failed[index], results[index] = true, measurement{}
				continue
			}
			seconds[index] = append(seconds[index], result.seconds)
			results[index] = measurement{median(seconds[index]), result.mebibytes}
			total += time.Duration(result.seconds * float64(time.Second))
		}
	}
	return results
}

// workspace is the working directory of one binary at one size. It has hard links to
// the inputs, and the binary's own indexes and studies.
type workspace struct{ binary, directory string }

func newWorkspace(l *lab, size int, name, binary string) workspace {
	binary, err := filepath.Abs(binary)
	must(err)
	root := fmt.Sprintf("sweep%d", size)
	w := workspace{binary, l.path(filepath.Join(root, name))}
	must(os.RemoveAll(w.directory))
	inputs := getManyRunInputs(size)
	maps.Copy(inputs, sweepInputs)
	maps.Copy(inputs, sweepFeatureInputs)
	for file, write := range inputs {
		input, link := filepath.Join(root, "inputs", file), filepath.Join(w.directory, file)
		must(cmp.Or(os.MkdirAll(filepath.Dir(l.path(input)), 0o777), os.MkdirAll(filepath.Dir(link), 0o777)))
		if _, err := os.Stat(l.path(input)); err != nil {
			l.generate(input, func(w *bufio.Writer) { write(w, size) })
		}
		must(os.Link(l.path(input), link))
	}
	return w
}

// measureLine creates the missing artifacts that line names, and then runs it once.
func (w workspace) measureLine(line string) (measurement, error) {
	for argument := range strings.FieldsSeq(line) {
		if _, err := os.Stat(filepath.Join(w.directory, argument)); err == nil {
			continue
		}
		for _, setup := range sweepArtifacts[argument] {
			if _, err := w.runLine(setup); err != nil {
				return measurement{}, err
			}
		}
	}
	outputDirectory := filepath.Join(w.directory, "new")
	must(cmp.Or(os.RemoveAll(outputDirectory), os.Mkdir(outputDirectory, 0o777)))
	return w.runLine(line)
}

func (w workspace) runLine(line string) (measurement, error) {
	command := exec.Command("time", slices.Concat([]string{"-f", "%M", "-o", "peak", w.binary}, strings.Fields(line))...)
	command.Dir = w.directory
	var stderr strings.Builder
	command.Stderr = &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return measurement{}, fmt.Errorf("%s: %w: %s", line, err, stderr.String())
	}
	duration := time.Since(start)
	if *useCPUTime {
		duration = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	peak, err := os.ReadFile(filepath.Join(w.directory, "peak"))
	must(err)
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(peak)), 64)
	return measurement{duration.Seconds(), kibibytes / 1024}, err
}
