package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/matcher"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/matchreport"
)

type matchFlags struct {
	matcher.SessionOptions
	cutoff     float64
	maxMatches int
	// words holds --stemmer and --stopwords, which mean what they do for an index.
	words text.AnalysisOptions
	run   runOutput
	out   cli.OutputFlags
}

func (a *app) matchCommand() *cobra.Command {
	m := &matchFlags{SessionOptions: matcher.SessionOptions{Kinds: map[string]matcher.Kind{}}}
	cmd := &cobra.Command{
		Use:   "match NOTES CONTEXTS",
		Short: "Rank notes against a changing context, by formulas on their fields",
		Long: `Rank notes against each of a sequence of contexts. Both are records whose child elements
are fields, in XML or without end tags:

  <note id="cafe"><location>3, 4</location><time>09:00-17:00</time><body>Tea</body></note>

A formula scores each field from 0 (no match) to 2 (perfect), and a weighted mean of those
scores the note. It may use d (the distance), gap (that to the edge of a range), x and y
(the query's and the target's value), q1 q2 q3 and t1 t2 t3 (their coordinates), t1l and t1u
(the ends of a range), p (the previous score), and for text s (the model's score).

NOTES may be an index. With "-" for CONTEXTS, each is answered as it arrives. Flags override
the settings of the pipeline and the files, at every stage.`,
		Example: `  xrel match notes.xml contexts.xml --formula 'temperature: 2 - d/5' --weights 'location 2'
  xrel match notes.xml walk.xml --pipeline tourist.toml --run tourist.run
  sensors | xrel match notes.xml - --mode proactive -k 3 --format jsonl
  xrel search --index idx castle --run - | xrel match idx here.xml --candidates -`,
		Args: cli.RequireArgs(2, "the notes and the contexts"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 2 {
				return cli.UsageErrorf("match takes the notes and the contexts, not %d paths: for several files, name their directory", len(args))
			}
			return a.match(m, cmd.Flags(), args[0], args[1])
		},
	}
	setting := func(f *pflag.FlagSet, name, usage string) {
		f.Func(name, usage, func(text string) error { return m.Override.Set(name, text) })
	}
	cli.AddSection(cmd, "Fields", func(f *pflag.FlagSet) {
		f.Var(cli.NewEnum(&m.Override.Mode, matcher.Interactive, matcher.Proactive), "mode", "the `MODE`: interactive (default), where the context is the query, or proactive, where each note is")
		setting(f, "active", "the `FIELDS` that must match if the query has them (default: all that the context has)")
		setting(f, "optional", "the `FIELDS` that may match; with this, --active or --activate, the rest are inactive")
		setting(f, "activate", "make a field active if its previous score is above this `SCORE`")
		setting(f, "formula", "a field's `FORMULA`, as in 'time: t1 < q1 ? 0 : 2 - d/60'; may be repeated")
		setting(f, "weights", "the `WEIGHTS` of fields that have no weight attribute, as in 'location 2; time 1'")
		f.Func("types", "the `TYPES` of fields, as in 'location geo': number, time, plane, geo or text (default: inferred from the values)", func(text string) error {
			return matcher.ParseKinds(text, m.Kinds)
		})
		f.Var(cli.NewEnum(&m.DecimalSeparator, matcher.DecimalPoint, matcher.DecimalComma), "decimal-separator", "the `SEPARATOR` of decimals in the values of fields: point or comma (default: the one that fits all values of a field)")
	})
	cli.AddSection(cmd, "Notes", func(f *pflag.FlagSet) {
		f.Var(cli.NewEnum(&m.Override.Combine, matcher.Arithmetic, matcher.Geometric), "combine", "the `MEAN` of the fields' scores: arithmetic (default) or geometric")
		f.Var(cli.NewEnum(&m.Override.Misses, matcher.CountMisses, matcher.IgnoreMisses), "misses", "the `RULE` for an optional field that scores 0: count (default) or ignore")
		setting(f, "credit", "the `SHARE` that each matched field after the first adds to the mean")
		f.Var(cli.NewEnum(&m.Override.Previous, matcher.Multiply, matcher.Halfway, matcher.Replace), "previous", "the `RULE` that combines a note's previous score with the new one: multiply (default), mean or replace")
		setting(f, "threshold", "drop the notes whose score after a stage is below `SCORE`")
		f.Float64Var(&m.cutoff, "cutoff", 0, "show only the notes above this `SCORE` (default 0)")
		f.IntVarP(&m.maxMatches, "results", "k", matcher.DefaultMaxMatches, "the maximum `NUMBER` of notes per context, or 0 for all")
		f.StringVar(&m.PipelinePath, "pipeline", "", "a TOML `FILE` of stages, with a pre- and a post-processor")
		f.StringVar(&m.CandidatesPath, "candidates", "", "rerank this `RUN`: each context starts with the scores of the topic that has its id")
		addOrderFlag(f, &m.CandidateOrder)
		addRunColumnsFlag(f, &m.CandidateColumns)
	})
	cli.AddSection(cmd, "Text", func(f *pflag.FlagSet) {
		setting(f, "model", "the `MODEL` that scores text, as for search (default bm25)")
		addLiteralFlag(f, &m.Literal)
		f.StringVar(&m.words.Stemmer, "stemmer", text.Porter, "the stemmer's `NAME`, as for index")
		f.StringVar(&m.words.Stopwords, "stopwords", "", "the stop list, as for index: a `FILE`, english or none")
	})
	cli.AddSection(cmd, "Input", func(f *pflag.FlagSet) {
		f.StringVar(&m.Read.Record, "record", "", "the `TAG` of the notes (default note)")
		f.Func("select", "read a field of an index's documents with `NAME=XPATH`, instead of the root's children; may be repeated", func(text string) error {
			s, err := matcher.ParseSelector(text)
			m.Selectors = append(m.Selectors, s)
			return err
		})
		addEncoding(f, &m.Read.Encoding)
	})
	cli.AddCompletions(cmd, "model", search.Models()...)
	cli.AddCompletions(cmd, "stemmer", text.Stemmers()...)
	m.run.add(cmd)
	m.out.AddFlags(cmd, "matches", "fields", "lists", "stages", "contexts")
	m.out.ExportFormats = []reports.Format{matchreport.XML}
	format := cmd.Flags().Lookup("format")
	format.Value, format.Usage = cli.NewEnum(&m.out.Format, append(cli.ListOutputFormats(), matchreport.XML)...), format.Usage+"; xml, here and for -o, is the notes with score attributes"
	return cmd
}

// resolve sets the options that depend on whether their flags were given.
func (m *matchFlags) resolve(ctx context.Context, flags *pflag.FlagSet) (err error) {
	if flags.Changed("cutoff") {
		m.Cutoff = &m.cutoff
	}
	if flags.Changed("results") {
		m.MaxMatches = &m.maxMatches
	}
	if !flags.Changed("stemmer") && !flags.Changed("stopwords") {
		return nil
	}
	analysis, err := m.words.Resolve(ctx, text.English(), m.Read.Encoding)
	if err != nil {
		return err
	}
	m.Analyzer, err = text.NewAnalyzer(analysis)
	return err
}

func (a *app) match(m *matchFlags, flags *pflag.FlagSet, notesPath, contextsPath string) error {
	inputs, err := m.ListInputs(notesPath, contextsPath, m.words.Stemmer, m.words.Stopwords)
	if err != nil {
		return err
	}
	options := matchreport.Options{Output: m.out.GetOptions(), IsSilent: m.run.path == input.Stdin, Stream: a.stdout}
	if err := cmp.Or(m.run.check(inputs), options.CheckTables(), m.out.Check(inputs), m.resolve(a.ctx, flags)); err != nil {
		return err
	}
	m.Read.Stdin, m.Brief = a.stdin, !options.NeedsFieldScores()
	session, err := matcher.OpenSession(a.ctx, notesPath, contextsPath, m.SessionOptions)
	if err != nil {
		return err
	}
	defer session.Close()
	var result *matchreport.Result
	build := func(run *runs.Writer) (err error) {
		options.Run = run
		result, err = matchreport.Build(a.ctx, session, options)
		return err
	}
	if m.run.path == "" {
		err = build(nil)
	} else {
		err = m.run.write(a, session.GetRunKind(), cmp.Or(m.run.name, session.GetRunName()), "", build)
	}
	if err != nil {
		return err
	}
	m.out.IsSilent = options.IsSilent || result.IsPrinted
	return a.emit(&m.out, result.Report)
}
