package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/scales"
)

const judgmentsHelp = `JUDGMENTS are files or directories: long, wide or count tables (CSV, TSV, xlsx), JSON
Lines, TREC qrels, any of INEX's formats or a study database; "-" is standard input.
If a file names no assessor, the file's name is used. NAME=FILE sets another name.`

var needsJudgments = cli.RequireArgs(1, "a file of judgments (xrel demo makes some to try)")

// judgmentFlags say how to read judgments, and what to map them to.
type judgmentFlags struct {
	load.Options
	// versus are further mappings, which agree compares with the scale.
	versus []string
	// documents are opened with the judgments, in the commands that add their flags.
	documents docsFlags
}

func (j *judgmentFlags) add(cmd *cobra.Command) {
	cli.AddSection(cmd, "Scale", func(f *pflag.FlagSet) {
		f.Func("scale", "the `SCALE` of the grades: es, five, coverage, binary, 0-3, continuous, nominal, or a list such as low,mid,high (default: inferred)", func(spec string) (err error) {
			j.Build.Scale, err = scales.Parse(spec)
			return err
		})
		f.Var(cli.NewChoice(&j.Build.OutOfScale, "skip|clamp", assess.SkipOutOfScale, assess.ClampOutOfScale), "out-of-scale", "the `RULE` for grades outside --scale: skip or clamp (default: an error)")
		f.Var(cli.NewList(&j.Build.Unjudged), "unjudged", "`CODES` that mean no grade, as in --unjudged=-1")
		f.StringVar(&j.Mapping.Target, "to-scale", "", "map the grades to `TARGET`: five, es, exhaustivity, specificity, binary, exact, cut=GRADE, strict, generalised or sog")
		f.Var(cli.NewChoice(&j.Mapping.Pick, "lowest|highest", scales.PickLowest, scales.PickHighest), "pick", "the E/S `POINT` to which a five-point grade is mapped: lowest or highest")
		f.StringVar(&j.Mapping.Table, "map", "", "map the grades with a `TABLE`: a file of two columns, or a list such as 0=no,1=no,2=yes")
	})
	cli.AddCompletions(cmd, "scale", "es", "five", "coverage", "binary", "0-3", "continuous", "nominal")
	cli.AddCompletions(cmd, "to-scale", "five", "es", "exhaustivity", "specificity", "binary", "exact", "strict", "generalised", "sog")
	cli.AddSection(cmd, "Reading judgments", func(f *pflag.FlagSet) {
		f.Func("role", "assign a role to assessors with `ROLE=GLOB`, such as user='u*'; may be repeated", j.addRole)
		f.Var(cli.NewList(&j.Build.Only.Topics), "only-topics", "keep only these `TOPICS` (names or globs)")
		f.Var(cli.NewList(&j.Build.Only.Assessors), "only-assessors", "keep only these `ASSESSORS`")
		f.Var(cli.NewList(&j.Build.Only.Tags), "only-tags", "keep only elements with these `TAGS`")
		f.Var(cli.NewChoice(&j.Build.Duplicates, "first|last", assess.KeepFirst, assess.KeepLast), "duplicates", "the `RULE` for two grades by one assessor for one item: first or last (default: an error)")
		f.Func("columns", "map columns to fields, by header or position, with a `LIST` such as assessor=Name,grade=4", func(text string) error {
			columns, err := formats.ParseColumns(text)
			j.Read.Columns = append(j.Read.Columns, columns...)
			return err
		})
		f.BoolVar(&j.Read.NoHeader, "no-header", false, "read tables that have no header row")
		f.Var(cli.NewEnum(&j.Read.Layout, formats.Long, formats.Wide, formats.Counts, formats.Survey), "layout", "the `LAYOUT` of tables: long, wide, counts or survey (default: detected)")
		format := cli.NewEnum(&j.Read.Format, formats.ListFormats()...)
		f.Var(format, "input-format", "the files' `FORMAT`: "+strings.Join(format.ListWords(), ", "))
		f.StringVar(&j.Read.Sheet, "sheet", "", "read only the sheets with these `NAMES`, also hidden ones")
		addEncoding(f, &j.Read.Encoding)
	})
}

// addDocuments declares --docs, and the conversion that needs it.
func (j *judgmentFlags) addDocuments(cmd *cobra.Command) {
	j.documents.add(cmd, func(f *pflag.FlagSet) {
		f.Var(cli.NewEnum(&j.ToItems, load.Elements, load.Passages), "to-items", "convert the judgments to this `KIND`: passages, or elements graded by their highlighted share")
	})
}

func addEncoding(f *pflag.FlagSet, target *string) {
	f.Func("encoding", "the `ENCODING` of text files that are not UTF-8 and have no BOM, such as windows-1252", func(name string) error {
		*target = name
		return input.CheckEncoding(name)
	})
}

func (j *judgmentFlags) addRole(text string) error {
	role, patterns, _ := strings.Cut(text, "=")
	if role == "" || patterns == "" {
		return fmt.Errorf("write ROLE=GLOB, such as user='u*'")
	}
	for pattern := range strings.SplitSeq(patterns, ",") {
		j.Build.Roles = append(j.Build.Roles, assess.RoleRule{Role: role, Pattern: strings.TrimSpace(pattern)})
	}
	return nil
}

// inputs returns the files that reading args will open.
func (j *judgmentFlags) inputs(args []string) ([]string, error) {
	paths, err := load.ListInputs(args, j.Options)
	return slices.Concat(j.versus, j.documents.Paths, paths), err
}

// read opens the documents, unless that has been done, and loads the judgments.
func (j *judgmentFlags) read(a *app, args []string) (set *assess.Set, err error) {
	if j.Read.Documents == nil {
		if j.Read.Documents, err = j.documents.open(a, j.Read.Encoding, nil); err != nil {
			return nil, err
		}
	}
	j.Stdin = a.stdin
	return load.JudgmentsContext(a.ctx, args, j.Options)
}

// analysis is a command that reads judgments and reports on them.
type analysis struct {
	judgmentFlags
	out cli.OutputFlags
}

func (n *analysis) add(cmd *cobra.Command, tables ...string) {
	n.out.AddFlags(cmd, tables...)
	n.judgmentFlags.add(cmd)
}

func (n *analysis) run(a *app, args []string, analyse func(*assess.Set) (*reports.Report, error)) error {
	inputs, err := n.inputs(args)
	if err != nil {
		return err
	}
	if err := n.out.Check(inputs); err != nil {
		return err
	}
	set, err := n.read(a, args)
	if err != nil {
		return err
	}
	r, err := analyse(set)
	if err != nil {
		return err
	}
	return a.emit(&n.out, r)
}
