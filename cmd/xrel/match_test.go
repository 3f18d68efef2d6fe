package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Each answer must come while standard input is still open, and before the next context is sent.
func TestMatchAnswersEachContextAsItArrives(t *testing.T) {
	dir := t.TempDir()
	notes, pipeline := filepath.Join(dir, "notes.xml"), filepath.Join(dir, "two.toml")
	os.WriteFile(notes, []byte("<note id=cold><t>1<note id=warm><t>2"), 0o666)
	os.WriteFile(pipeline, []byte("[[stage]]\n[[stage]]\n"), 0o666)
	const plain, staged = "<context><t>%d</t></context>", "<note STAGE=1><t>%d</note><note STAGE=2><t>%[1]d</note>"
	for _, c := range []struct{ flags, context string }{
		{"--format=table", plain}, {"--format=csv", plain}, {"--format=jsonl", plain}, {"--format=json", plain}, {"--format=xml", plain}, {"--run=-", plain},
		{"--pipeline=" + pipeline, staged}, {"--format=tsv", "<context>" + staged + "</context>"},
	} {
		stdin, send := io.Pipe()
		receive, stdout := io.Pipe()
		go func() {
			status := run(t.Context(), []string{"match", notes, "-", "-k", "1", c.flags}, stdin, stdout, io.Discard)
			stdin.Close()
			stdout.CloseWithError(map[bool]error{true: fmt.Errorf("exit status %d", status)}[status != 0])
		}()
		giveUp := time.AfterFunc(time.Minute, func() { receive.Close() })
		var got []byte
		for i, want := range []string{"cold", "warm"} {
			fmt.Fprintf(send, c.context, i+1)
			for buffer := make([]byte, 4096); !strings.Contains(string(got), want); {
				n, err := receive.Read(buffer)
				if got = append(got, buffer[:n]...); err != nil {
					t.Fatalf("%s: no answer to context %d (%v) in %s", c.flags, i+1, err, got)
				}
			}
		}
		send.Close()
		rest, err := io.ReadAll(receive)
		if got = append(got, rest...); err != nil || c.flags == "--format=json" && !json.Valid(got) || c.flags == "--format=csv" && strings.Count(string(got), "\n") != 3 {
			t.Errorf("%s: %v in\n%s", c.flags, err, got)
		}
		giveUp.Stop()
	}
}
