// Package formats reads and writes the files that judgments come in: long, wide
// and count tables, JSON Lines, TREC qrels, and INEX's assessments and passage qrels.
//
// It tells formats from their content. Where two readings are plausible it
// fails, and names the option that decides. Most programs call the load package
// instead, which also opens files and names assessors.
package formats

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
)

// Format is a kind of file.
type Format string

// The general formats. [ListFormats] also returns those of particular tools.
const (
	CSV   Format = "csv" // with commas, semicolons or bars
	TSV   Format = "tsv"
	XLSX  Format = "xlsx"
	JSONL Format = "jsonl" // also a JSON array, and xrel's own JSON
	Qrels Format = "qrels"
	INEX  Format = "inex"
)

// Layout is the shape of a table.
type Layout string

// The layouts of tables.
const (
	Long   Layout = "long"   // a row a judgment
	Wide   Layout = "wide"   // a row an item, a column an assessor
	Counts Layout = "counts" // the square table of two assessors
	Survey Layout = "survey" // a row an assessor, a column an item
)

// Options settles what a file's content leaves open. All of it is optional.
type Options struct {
	Format Format
	Layout Layout
	// NoHeader says that tables start with data. A table whose first row names
	// the columns of a long table is still read by those names.
	NoHeader bool
	// Columns says which column holds what, where the header does not.
	Columns []Column
	// Sheet selects sheets of a workbook, also hidden ones: one name, or several with commas.
	Sheet string
	// Encoding names the encoding of text that is not UTF-8 and has no BOM.
	Encoding string
	// HasDuplicateRule says that the caller resolves conflicting duplicates, so qrels may
	// list a document under several values of their second column.
	HasDuplicateRule bool
	// KeepExtras carries columns that xrel has no use for into the set.
	KeepExtras bool
	// Documents turns quotes, and the passages of INEX 2005 to 2007, into offsets. It may be nil.
	Documents elements.Documents
	// Tasks matches the tasks of annotation tools across the files that share it. It may be nil.
	Tasks *TaskIndex
}

// Owner says whose judgments a file holds.
type Owner struct {
	// Name is the assessor, where the file names none.
	Name string
	// Override makes Name the assessor even where the file names one.
	Override bool
}

// ErrNoJudgments is wrapped by the errors for files that hold something else.
var ErrNoJudgments = errors.New("no judgments found")

// ErrReport is wrapped by the error for one of xrel's own workbooks of results.
var ErrReport = errors.New("it is one of xrel's reports")

// ErrRun is wrapped by the error for a file that holds a run.
var ErrRun = errors.New("this is a run, not judgments")

// Read adds the judgments in r, which may be compressed, to b. name is for messages.
func Read(b *assess.Builder, name string, r io.Reader, owner Owner, opts Options) error {
	return ReadContext(context.Background(), b, name, r, owner, opts)
}

// ReadContext is [Read] with a context for the calls to [Options.Documents].
func ReadContext(ctx context.Context, b *assess.Builder, name string, r io.Reader, owner Owner, opts Options) error {
	file, err := input.NewFile(name, r)
	if err != nil {
		return err
	}
	defer file.Close()
	if file.HasPrefix("\xd0\xcf\x11\xe0") {
		return input.Errorf(name, 0, "an old (.xls) or password-protected workbook: save it as .xlsx without a password")
	}
	p := newProbe(file, opts.Encoding)
	format, ok := selectFormat(p, opts.Format)
	if !ok {
		return fmt.Errorf("there is no input format %q", opts.Format)
	}
	rd := &reader{ctx: ctx, b: b, owner: owner, opts: opts}
	if format.stage != binaryStage {
		text := p.getText()
		if p.textErr != nil {
			return p.textErr
		}
		rd.lines = min(strings.Count(text, "\n")+1, len(text)/4)
	}
	return format.read(rd, p)
}

// reader reads one file.
type reader struct {
	ctx   context.Context
	b     *assess.Builder
	owner Owner
	opts  Options
	lines int // of a text file; a hint of how many records will come
}

// assessor returns whose a judgment is, given what the file says and the name
// to use where it has no place to say so.
func (rd *reader) assessor(named string, canName bool, fallback string) string {
	if rd.owner.Override {
		return rd.owner.Name
	} else if canName {
		return named
	}
	return fallback
}

func noJudgments(name string, line int, why string) error {
	return input.Errorf(name, line, "%w: %s", ErrNoJudgments, why)
}
