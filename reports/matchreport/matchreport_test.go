package matchreport_test

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/matcher"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/matchreport"
	"github.com/xrel/xrel/reports/publish"
)

const notesPath = "testdata/notes.xml"

// The default formula is 2/(1+gap), so a gap of 0 scores 2 and a gap of 1 scores 1.
func Example() {
	ctx := context.Background()
	contexts := strings.NewReader("<context id=now><temperature>2</temperature></context>")
	session, err := matcher.OpenSession(ctx, notesPath, "-", matcher.SessionOptions{Read: matcher.ReadOptions{Stdin: contexts}})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	if _, err := matchreport.Build(ctx, session, matchreport.Options{Stream: os.Stdout, Output: publish.Options{Format: reports.CSV}}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// context,rank,note_id,score,unclamped,lifted,path
	// now,1,warm,2,2,false,
	// now,2,cold,1,1,false,
}

func openSession(t *testing.T, contexts io.Reader) *matcher.Session {
	session, err := matcher.OpenSession(t.Context(), notesPath, "-", matcher.SessionOptions{MaxMatches: new(1), Read: matcher.ReadOptions{Stdin: contexts}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

// interactiveReader sends one context for each read, and fails if the previous one is unanswered.
type interactiveReader struct {
	output    *bytes.Buffer
	sentCount int
}

func (r *interactiveReader) Read(buffer []byte) (int, error) {
	expectedAnswers := []string{"", "cold", "warm"}
	if !strings.Contains(r.output.String(), expectedAnswers[r.sentCount]) {
		return 0, fmt.Errorf("context %d has no answer in %q", r.sentCount, r.output)
	}
	if r.sentCount == 2 {
		return 0, io.EOF
	}
	r.sentCount++
	return copy(buffer, fmt.Sprintf("<context><temperature>%d</temperature></context>", r.sentCount)), nil
}

func TestEachAnswerIsWrittenBeforeTheNextRead(t *testing.T) {
	for _, format := range append([]reports.Format{matchreport.XML}, reports.Formats...) {
		var output bytes.Buffer
		session := openSession(t, &interactiveReader{output: &output})
		result, err := matchreport.Build(t.Context(), session, matchreport.Options{Stream: &output, Output: publish.Options{Format: format}})
		if err != nil || !result.IsPrinted {
			t.Errorf("%s: result = %+v, error = %v", format, result, err)
		}
	}
	var output bytes.Buffer
	options := matchreport.Options{IsSilent: true, Run: runs.NewWriter(&output, runs.TREC, "run", "")}
	if _, err := matchreport.Build(t.Context(), openSession(t, &interactiveReader{output: &output}), options); err != nil {
		t.Errorf("run: %v", err)
	}
}

func TestXMLFileEqualsTheStreamedXML(t *testing.T) {
	var streamed bytes.Buffer
	path := filepath.Join(t.TempDir(), "matches.xml")
	output := publish.Options{Format: matchreport.XML, Paths: []string{path}}
	result, err := matchreport.Build(t.Context(), openSession(t, &interactiveReader{output: &streamed}), matchreport.Options{Stream: &streamed, Output: output})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := publish.WriteContext(t.Context(), result.Report, output); err != nil {
		t.Fatal(err)
	}
	if written, _ := os.ReadFile(path); !bytes.Equal(written, streamed.Bytes()) || bytes.Count(written, []byte("<context ")) != 2 {
		t.Errorf("the file has\n%s\nand the stream has\n%s", written, &streamed)
	}
}

func TestStreamedJSONIsValidAfterAnError(t *testing.T) {
	var output bytes.Buffer
	session := openSession(t, strings.NewReader("<context><temperature>1</temperature></context><context><temperature>hot</temperature></context>"))
	_, err := matchreport.Build(t.Context(), session, matchreport.Options{Stream: &output, Output: publish.Options{Format: reports.JSON}})
	if err == nil || !jsontext.Value(output.Bytes()).IsValid() || !strings.Contains(output.String(), "cold") {
		t.Errorf("error = %v, with the output %s", err, &output)
	}
}

func TestUnknownTableIsRefused(t *testing.T) {
	options := matchreport.Options{Output: publish.Options{Tables: []string{"scores"}}}
	if err := options.CheckTables(); !errors.Is(err, publish.ErrUnknownTable) {
		t.Errorf("error = %v, expected ErrUnknownTable", err)
	}
}
