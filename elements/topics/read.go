package topics

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// IDSource says where the ids of topics come from.
type IDSource string

// The sources. The zero value selects FileIDs, except for topics that have no ids and for
// Cranfield's queries.
const (
	// FileIDs are the ids that the file states.
	FileIDs IDSource = "file"
	// PositionIDs number the topics from 1.
	PositionIDs IDSource = "position"
)

// WarnPositionIDs is the code of the warning that a file's own ids were replaced.
// [FileIDs] keeps them.
const WarnPositionIDs diag.Code = "topics-position-ids"

// Options say how topic files are read.
type Options struct {
	// Columns map the columns of tables and the keys of JSON; see [ParseColumns].
	Columns []Column
	IDs     IDSource
	// Encoding is that of text without a byte-order mark or an XML declaration; UTF-8 if empty.
	Encoding string
	// Stdin is read for the path "-".
	Stdin io.Reader
}

// reader holds the state of reading one or more files.
type reader struct {
	Options
	// name is that of the current file.
	name string
	// topicCount is the number of topics in the earlier files.
	topicCount int
	warnings   []diag.Warning
}

// Read is [Load] without a context, further options and warnings.
func Read(path, encoding string, stdin io.Reader) ([]Topic, error) {
	topics, _, err := Load(context.Background(), path, Options{Encoding: encoding, Stdin: stdin})
	return topics, err
}

// Load returns the topics of a file, of the files in a directory, or of opts.Stdin for "-".
func Load(ctx context.Context, path string, opts Options) ([]Topic, []diag.Warning, error) {
	paths, isDirectory, err := input.Files(path)
	if err != nil {
		return nil, nil, err
	}
	r := &reader{Options: opts}
	var all []Topic
	indexByID := map[string]int{}
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		if isDirectory && input.IsDocumentation(path) {
			continue
		}
		r.name, r.topicCount = input.Name(path), len(all)
		topics, err := r.readFile(path)
		if err != nil {
			return nil, nil, err
		}
		if opts.IDs == PositionIDs {
			r.numberTopics(topics)
		}
		all = slices.Grow(all, len(topics))
		for _, t := range topics {
			switch earlier, isDuplicate := indexByID[t.ID]; {
			case t.ID == "":
				return nil, nil, input.Errorf(r.name, t.Line, "the topic has no id")
			case strings.ContainsFunc(t.ID, unicode.IsSpace):
				return nil, nil, input.Errorf(r.name, t.Line, "the id %s has a space in it, which no run can hold", words.Quote(t.ID))
			case isDuplicate:
				return nil, nil, input.Errorf(r.name, t.Line, "topic %s is also at %s", t.ID, input.Place(all[earlier].File, all[earlier].Line))
			}
			t.File = r.name
			indexByID[t.ID], all = len(all), append(all, t)
		}
	}
	if len(all) == 0 {
		return nil, nil, fmt.Errorf("%s: found no topics", input.Name(path))
	}
	return all, r.warnings, nil
}

func (r *reader) numberTopics(topics []Topic) {
	for i := range topics {
		topics[i].ID = strconv.Itoa(r.topicCount + i + 1)
	}
}

func (r *reader) readFile(path string) ([]Topic, error) {
	file, err := input.Open(path, r.Stdin)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if topics, isDetected, err := readDetected(r, binaryFormats, file); isDetected {
		return topics, err
	}
	text, err := file.Text(r.Encoding)
	if err != nil {
		return nil, err
	}
	return r.readText(text)
}

// Parse returns the topics in the text of one file. name is for messages.
func Parse(name, text string) ([]Topic, error) { return (&reader{name: name}).readText(text) }

func (r *reader) readText(text string) ([]Topic, error) {
	if topics, isDetected, err := readDetected(r, textFormats, text); isDetected {
		return topics, err
	}
	return r.readDelimited(text)
}
