package assess

import (
	"fmt"
	"math"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/ids"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// MaxJudgments is the most judgments that a [Set] may hold.
const MaxJudgments = 200_000_000

// maxDocumentIDBytes is the limit on the total length of distinct document ids. It leaves an
// [intern.Table], which holds 4 GiB, capacity for the ids of the batch that crosses the limit.
var maxDocumentIDBytes int64 = 3 << 30

// Record is a judgment as a file spells it.
type Record struct {
	Topic, Document string
	// Path is read by [elements.ParsePath].
	Path           string
	Offset, Length int
	Assessor, Role string
	// Grade is empty for an unjudged item.
	Grade  string
	Origin Origin
	Extra  []Field
	Details
	// Line is where the source holds the record; it may be 0.
	Line int
}

// Builder collects records. The zero Builder is ready to use.
type Builder struct {
	set Set

	topics, assessors, labels intern.Table
	spellings, paths          intern.Table
	pathOfSpelling            []int32
	// emptyPath is the id of the path "" plus one, or 0 until it has one.
	emptyPath int32

	items itemNumbers

	roleRows []Row // by assessor: the record that gave the role
	end      uint32
}

// Source starts the records of a new file. Later errors name it.
func (b *Builder) Source(name, format string) {
	b.set.sources = append(b.set.sources, Source{Name: name, Format: format})
	b.set.rows.starts = append(b.set.rows.starts, b.end)
	b.end++
}

// Warning is a remark on a result that is still valid, with a code that says what kind it is.
type Warning = diag.Warning

// Warn adds a warning to those of the set, unless it is there already.
func (b *Builder) Warn(code diag.Code, format string, args ...any) { b.set.warn(code, format, args...) }

func (s *Set) warn(code diag.Code, format string, args ...any) {
	s.Warnings = group.AppendNew(s.Warnings, code.Warnf(format, args...))
}

// Len returns the number of records so far.
func (b *Builder) Len() int { return b.set.Len() }

// Grow makes room for n more records.
func (b *Builder) Grow(n int) {
	rows := &b.set.rows
	n = min(n, MaxJudgments-b.Len())
	b.items.grow(n)
	rows.assessor = bulk.Room(rows.assessor, n)
	rows.grade, rows.position = bulk.Room(rows.grade, n), bulk.Room(rows.position, n)
}

// Add adds a record. The caller may use the record again.
func (b *Builder) Add(r *Record) error {
	if len(b.set.sources) == 0 {
		b.Source("judgments", "records")
	}
	source := len(b.set.sources) - 1
	var err error
	if r.Document == "" || r.Offset != 0 || r.Length != 0 || b.Len() >= MaxJudgments {
		err = b.checkItem(r)
	}
	path := b.emptyPath - 1
	if err == nil && (r.Path != "" || path < 0) {
		path, err = b.path(r.Path)
	}
	var assessor int32
	if err == nil {
		assessor, err = b.assessor(r)
	}
	if err != nil {
		return &input.Error{File: b.set.sources[source].Name, Line: r.Line, Err: err}
	}
	label, _ := b.labels.TextID(r.Grade)
	for _, field := range r.Extra {
		b.set.extras.set(Row(b.Len()), field)
	}
	rows := &b.set.rows
	position := rows.starts[source] + uint32(r.Line)
	b.end = max(b.end, position+1)
	var topic int32
	if r.Topic != "" || b.topics.Len() != 1 || b.topics.At(0) != "" {
		topic, _ = b.topics.ID(r.Topic)
	}
	b.items.add(r, topic, path)
	rows.assessor = append(rows.assessor, assessor)
	if r.Origin != Direct {
		rows.origin = appendSparse(rows.origin, b.Len(), []Origin{r.Origin})
	}
	if r.Details != (Details{}) {
		rows.details = appendSparse(rows.details, b.Len(), []Details{r.Details})
	}
	rows.grade = append(rows.grade, scales.Grade(label))
	rows.position = append(rows.position, position)
	b.set.sources[source].Judgments++
	return nil
}

func (b *Builder) checkItem(r *Record) error {
	switch {
	case b.Len() >= MaxJudgments:
		return fmt.Errorf("more than the limit of %s judgments", words.Thousands(MaxJudgments))
	case r.Document == "" && r.Path == "":
		return fmt.Errorf("the judgment names no document: fill in every row, since empty and merged cells do not repeat the one above")
	case r.Offset < 0 || r.Length < 0 || r.Offset > math.MaxInt32-r.Length || r.Offset > 0 && r.Length == 0:
		return fmt.Errorf("a passage needs an offset from 0 and a length from 1, not %d:%d", r.Offset, r.Length)
	}
	return nil
}

// path parses each spelling of a path once.
func (b *Builder) path(text string) (int32, error) {
	spelling, isNew := b.spellings.ID(text)
	if isNew {
		b.pathOfSpelling = append(b.pathOfSpelling, -1)
	}
	if b.pathOfSpelling[spelling] < 0 {
		path, err := elements.ParsePath(text)
		if err != nil {
			return 0, err
		}
		b.pathOfSpelling[spelling] = b.internPath(path)
	}
	return b.pathOfSpelling[spelling], nil
}

func (b *Builder) internPath(path elements.Path) int32 {
	id, isNew := b.paths.ID(string(path))
	if isNew {
		b.set.paths = append(b.set.paths, elements.Path(b.paths.At(id)))
	}
	if path == "" {
		b.emptyPath = id + 1
	}
	return id
}

func (b *Builder) addAssessor(name string) {
	if !b.items.isDeferred { // the names of a Part are copied when it is appended
		name = strings.Clone(name)
	}
	b.set.assessors, b.roleRows = append(b.set.assessors, Assessor{Name: name}), append(b.roleRows, 0)
}

func (b *Builder) assessor(r *Record) (int32, error) {
	if r.Assessor == "" {
		return 0, fmt.Errorf("the judgment names no assessor: fill in every row, since empty and merged cells do not repeat the one above")
	}
	id, isNew := b.assessors.TextID(r.Assessor)
	if isNew {
		b.addAssessor(r.Assessor)
	}
	if r.Role == "" || r.Role == b.set.assessors[id].Role {
		return id, nil
	}
	return id, b.setRole(id, r.Role)
}

func (b *Builder) setRole(assessor int32, text string) error {
	who := &b.set.assessors[assessor]
	if role := roleName(text); who.Role == "" {
		who.Role, b.roleRows[assessor] = role, Row(b.Len())
	} else if role != who.Role {
		return fmt.Errorf("%s has the role %s here and %s at %s: an assessor has one role, so use two names",
			words.Quote(who.Name), role, who.Role, b.set.Place(b.roleRows[assessor]))
	}
	return nil
}

func roleName(text string) string {
	switch role := ids.Normalize(strings.ToLower(strings.TrimSpace(text))); role {
	case RoleAssessor + "s", RoleUser + "s":
		return strings.TrimSuffix(role, "s")
	default:
		return role
	}
}
