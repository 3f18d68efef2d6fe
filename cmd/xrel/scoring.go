package main

import (
	"cmp"
	"slices"

	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/consensus"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/assess/sampling"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/cmd/xrel/internal/hints"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/input"
)

const measuresHelp = `A MEASURE is written AP, nDCG@10, AP(rel=2), nxCG(q=strict)@10 or as in trec_eval;
xrel eval --list describes them all. A RUN is a file or a directory of them: TREC's
lines (optionally with an element path, or an offset and a length), a table, JSON,
Parquet or INEX's XML.`

// scoringFlags are what eval and compare share.
type scoringFlags struct {
	analysis
	scoring  experiment.Options
	assessor string
}

func addTies(f *pflag.FlagSet, ties *runs.Ties) {
	f.Var(cli.NewChoice(ties, "id-desc|id-asc|file", runs.ByIDDescending, runs.ByIDAscending, runs.InFileOrder), "ties",
		"the `ORDER` of equal scores: id-desc (default for documents, as in trec_eval), id-asc, or file (default for their parts)")
}

func (s *scoringFlags) declare(f *pflag.FlagSet) {
	f.FuncP("measure", "m", "a `MEASURE`, or a comma-separated list; may be repeated (default: depends on the kind of run)", func(text string) error {
		measures, err := eval.ParseMeasures(text)
		s.scoring.Measures = append(s.scoring.Measures, measures...)
		return err
	})
	f.Var(cli.NewChoice(&s.scoring.Missing, "zero|skip", eval.ZeroMissing, eval.SkipMissing), "missing", "the `RULE` for a judged topic that a run lacks: zero (default) or skip")
	addOrderFlag(f, &s.scoring.Read.Order)
	addTies(f, &s.scoring.Read.Ties)
	addRunColumnsFlag(f, &s.scoring.Read.Columns)
	f.BoolVar(&s.scoring.Read.IgnoreIdenticalIDs, "ignore-identical-ids", false, "exclude each result that has the id of its topic, as BEIR does")
	s.declareAssessors(f)
}

// declareAssessors declares the flags that reduce several assessors to one grade for each item.
func (s *scoringFlags) declareAssessors(f *pflag.FlagSet) {
	f.StringVar(&s.assessor, "assessor", "", "use only the grades of this `NAME` or role")
	f.Var(cli.NewEnum(&s.scoring.Consensus, consensus.Methods...), "consensus", "merge the assessors' grades by this `METHOD`: majority, median, dawid-skene, minimum, maximum or mean")
}

// listRuns also checks the outputs against all inputs.
func (s *scoringFlags) listRuns(a *app, judgments, runArgs []string) ([]runs.Source, error) {
	a.reportSkipped(runArgs...)
	inputs, inputErr := s.inputs(judgments)
	sources, err := runs.ListSources(a.ctx, runArgs)
	if err := cmp.Or(inputErr, err); err != nil {
		return nil, err
	}
	inputs = append(inputs, runs.ListPaths(sources)...)
	return sources, cmp.Or(checkStdinOnce(inputs), s.out.Check(inputs))
}

func checkStdinOnce(inputs []string) error {
	if first := slices.Index(inputs, input.Stdin); first >= 0 && slices.Contains(inputs[first+1:], input.Stdin) {
		return cli.UsageErrorf("standard input can be read only once")
	}
	return nil
}

// readCompleteQrels is readQrels, and rejects a sample, or a study whose people have yet to judge,
// unless the user chose or split its assessors.
func (s *scoringFlags) readCompleteQrels(a *app, args []string, isSplit bool) (*assess.Set, error) {
	set, err := s.readQrels(a, args)
	if err != nil {
		return nil, err
	}
	isSelected := isSplit || s.assessor != ""
	if err := consensus.CheckPeopleJudged(set); err != nil && !isSelected {
		return nil, err
	}
	warnings, err := sampling.CheckNotSampled(set, isSelected)
	set.Warnings = append(set.Warnings, warnings...)
	return set, err
}

// readQrels reads judgments, of the assessors that the flags choose.
func (s *scoringFlags) readQrels(a *app, args []string) (*assess.Set, error) {
	set, err := s.read(a, args)
	if err != nil {
		return nil, hints.WrapSwappedArguments(err)
	}
	return experiment.SelectJudgments(set, s.assessor)
}

// getScoringOptions must be called after the judgments are read, which opens the documents.
func (s *scoringFlags) getScoringOptions(a *app, withCurves bool) experiment.Options {
	opts := s.scoring
	opts.Documents, opts.Curves, opts.Read.Encoding, opts.Read.Stdin = s.Read.Documents, withCurves, s.Read.Encoding, a.stdin
	return opts
}
