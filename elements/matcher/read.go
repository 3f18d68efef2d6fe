package matcher

import (
	"cmp"
	"context"
	"errors"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

const (
	noteTag     = "note"
	contextTag  = "context"
	defaultsTag = "notedefaults"
	maxGroups   = 100
)

// ReadOptions says how to read notes and contexts.
type ReadOptions struct {
	// Record is the tag of the notes; "note" if empty.
	Record string
	// Encoding is that of text which is not UTF-8 and has no BOM or declaration.
	Encoding string
	// Stdin is what the path "-" reads; os.Stdin if nil.
	Stdin io.Reader
	// LastStage, if known, lets a context that is given stage by stage end with that
	// stage, and not only when the next context starts.
	LastStage int
}

// Reader reads notes or contexts from a file or a folder: XML, or the stick-e form, which
// is the same with any end tags left out.
type Reader struct {
	// listingWarnings name what was skipped in a directory.
	listingWarnings []diag.Warning

	scanner
	opts   ReadOptions
	paths  []string // still to open
	name   string
	record string
	isLive bool

	held token // read, but not used yet
	// groups are the open elements around the records.
	groups []group
	// closes says that the file gives its records end tags.
	closes   bool
	defaults []Stage // since the last record
	// count is the contexts so far, and unstaged says that the last record had no STAGE.
	count    int
	unstaged bool

	passed      int
	firstPassed string
	parts       []part
	openParts   []int
}

type group struct {
	name string
	line int
	// settings hold for the records inside.
	settings Stage
}

// Open starts to read a file, a folder, or "-" for standard input.
func Open(ctx context.Context, path string, opts ReadOptions) (*Reader, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	listing, err := input.ListFiles(path, nil)
	paths, isFolder := listing.Files, listing.IsDirectory
	if isFolder {
		paths = slices.DeleteFunc(paths, input.IsDocumentation)
	}
	r := &Reader{opts: opts, paths: paths, name: input.Name(path), record: noteTag, isLive: !isFolder && !input.CanReopen(path)}
	r.ended, r.listingWarnings = true, listing.ListWarnings()
	return r, err
}

// IsLive reports whether the input is a stream, such as a pipe.
func (r *Reader) IsLive() bool { return r.isLive }

// Close releases the file.
func (r *Reader) Close() error {
	file := r.file
	if r.file = nil; file != nil {
		return file.Close()
	}
	return nil
}

// nextFile opens the next file, if there is one.
func (r *Reader) nextFile() bool {
	if r.err != nil || len(r.paths) == 0 {
		return false
	}
	r.Close()
	r.scanner, r.groups, r.closes = scanner{line: 1, lower: map[string]string{}, canReadAhead: !r.isLive}, nil, false
	if r.file, r.err = input.Open(r.paths[0], r.opts.Stdin); r.err == nil {
		r.from, r.err = r.file.Live(r.opts.Encoding)
	}
	r.paths, r.ended = r.paths[1:], r.err != nil
	return r.err == nil
}

func (r *Reader) token() (t token) {
	if t, r.held = r.held, (token{}); t.kind != endOfInput {
		return t
	}
	return r.next()
}

func (r *Reader) passOver(line int, what string) {
	if r.passed++; r.passed == 1 {
		r.firstPassed = what + " at " + input.Place(r.file.Name, line)
	}
}

// ListWarnings returns what has been skipped so far.
func (r *Reader) ListWarnings() []diag.Warning {
	switch r.passed {
	case 0:
		return r.listingWarnings
	case 1:
		return append(slices.Clip(r.listingWarnings), diag.Excluded.Warnf("Skipped %s.", r.firstPassed))
	}
	return append(slices.Clip(r.listingWarnings), diag.Excluded.Warnf("Skipped %s, and %s more like it.", r.firstPassed, words.Thousands(r.passed-1)))
}

// seek returns the start tag of the next record. If there is none, or inGroup is set and
// a group ends first, its token is the end of the input.
func (r *Reader) seek(isRecord func(name string) bool, inGroup bool) token {
	for {
		switch t := r.token(); {
		case t.kind == endOfInput:
			if len(r.groups) > 0 && r.closes && !r.isLive {
				r.failf(t.line, "the file ends before the <%s> of line %d is closed: is it cut short?", r.groups[0].name, r.groups[0].line)
			}
			if inGroup || !r.nextFile() {
				return t
			}
		case t.kind == characters:
			if stray := strings.Trim(t.text, " \t\r\n]>\x1a\ufeff"); stray != "" {
				r.passOver(t.textLine(), "the text "+words.Quote(stray)+", which is in no record,")
			}
		case t.name == defaultsTag:
			if t.kind != endTag {
				r.defaults = append(r.defaults, r.settings(t, true))
			}
		case t.kind == endTag:
			at := len(r.groups) - 1
			for at >= 0 && r.groups[at].name != t.name {
				at--
			}
			if at < 0 {
				r.failf(t.line, "</%s> closes nothing", t.name)
			}
			if r.groups = r.groups[:max(0, at)]; inGroup {
				return token{}
			}
		case isRecord(t.name):
			return t
		case t.kind == startTag:
			r.openGroup(t)
		default:
			r.passOver(t.line, "the element <"+t.name+">, which is in no record,")
		}
	}
}

func (r *Reader) openGroup(t token) {
	if len(r.groups) == maxGroups {
		r.failf(t.line, "%w", ErrNoRecords.Errorf("%d tags are open, and none is a <%s>", maxGroups, r.record))
		return
	}
	r.groups = append(r.groups, group{t.name, t.line, r.settings(t, false)})
}

// settings reads a tag's attributes as settings. Unless it is strict, it ignores the others.
func (r *Reader) settings(t token, strict bool) (s Stage) {
	s.Place = input.Place(r.file.Name, t.line)
	for name, value := range attributes(t.text) {
		if name == "stage" {
			s.Number = r.stage(t.line, value)
		} else if err := s.Set(name, value); err != nil && (strict || !errors.Is(err, errUnknownSetting)) {
			r.failf(t.line, "%s: %w", strings.ToUpper(name), err)
		}
	}
	return s
}

func appendSettings(list []Stage, s Stage) []Stage {
	if reflect.DeepEqual(s, Stage{Place: s.Place}) {
		return list
	}
	return append(list, s)
}

// read adds to a record what follows a start tag.
func (r *Reader) read(into *Record, start token, stage int) {
	parts, closed := r.body(start)
	usesEndTags := r.closes || len(r.groups) > 0 && slices.ContainsFunc(parts, func(p part) bool { return p.kind == endTag })
	if r.closes = r.closes || closed; !closed && r.held.kind == endOfInput && usesEndTags {
		r.failf(r.line, "the file ends before the <%s> of line %d is closed: is it cut short?", start.name, start.line)
	}
	r.fields(into, parts, stage)
}

func attribute(t token, wanted string) string {
	for name, value := range attributes(t.text) {
		if name == wanted {
			return value
		}
	}
	return ""
}

// ReadNotes reads all the notes at a path. One without an id is called by its number.
func ReadNotes(ctx context.Context, path string, opts ReadOptions) (*Collection, error) {
	r, err := Open(ctx, path, opts)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	r.record, r.isLive = fieldName(cmp.Or(opts.Record, noteTag)), false
	isNote := func(name string) bool { return name == r.record }
	c := &Collection{}
	var block []Field // holds the fields of many notes
	for t := r.seek(isNote, false); t.kind != endOfInput; t = r.seek(isNote, false) {
		if cap(block) < 32 {
			block = make([]Field, 0, 4096)
		}
		n := Note{Record: Record{File: r.file.Name, Line: t.line, Fields: block}}
		for name, value := range attributes(t.text) {
			switch name {
			case "id":
				n.ID = value
			case "score":
				n.Score = r.real(t.line, name, value)
			case "stage":
				r.failf(t.line, "STAGE belongs on a context, and this file is read as the notes: name the notes first, and then the contexts")
			}
		}
		for i := range r.groups {
			if g := &r.groups[i]; g.settings.Place != "" {
				r.defaults, g.settings = appendSettings(r.defaults, g.settings), Stage{}
			}
		}
		r.read(&n.Record, t, 0)
		if block, n.Fields = n.Fields[len(n.Fields):], slices.Clip(n.Fields); n.ID == "" {
			n.ID = strconv.Itoa(len(c.Notes) + 1)
		}
		c.Notes = append(bulk.Room(c.Notes, 1), n)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if r.err == nil && len(c.Notes) == 0 {
		return nil, input.Errorf(r.name, 0, "%w", ErrNoRecords.Errorf("holds no <%s>", r.record))
	} else if r.err != nil {
		return nil, r.err
	} else if !slices.ContainsFunc(c.Notes, func(n Note) bool { return len(n.Fields) > 0 }) {
		return nil, c.Notes[0].errorf(nil, "no <%s> has a field: fields are child elements, as in <temperature>24</temperature>, and not attributes", r.record)
	}
	c.Defaults, c.Warnings = r.defaults, r.ListWarnings()
	return c, nil
}
