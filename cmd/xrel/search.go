package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/facets"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/reports/tables"
)

type searchFlags struct {
	rankingFlags
	topics   topicFlags
	feedback feedbackFlags
	run      runOutput
	out      cli.OutputFlags
}

func (a *app) searchCommand() *cobra.Command {
	s := &searchFlags{Voting: facets.Votings[0]}
	cmd := &cobra.Command{
		Use:   "search --index DIR (QUERY | --topics FILE)",
		Short: "Rank elements for a query, or make a run for a file of topics",
		Long: `Rank the elements of an index. A query is words, "phrases", +required and -excluded
words, or NEXI if it starts with //. Put it in quotes for the shell. These operators can be
combined, also in topics and in NEXI's about():

  word^0.5  "a b"^2        a weight
  "a b"~8                  the words in any order, with at most 8 others between them
  title:word  title:"a b"  a word or phrase in a field of the index

Other syntax, such as comput* or AND, is an error: --literal searches for the words of any text.`,
		Example: `  xrel search --index idx 'sourdough "rye flour" -cake'
  xrel search --index idx '//article[about(.//atl, bread)]//sec[about(., starter)]'
  xrel search --index idx '+title:bread "rye starter"~5 flour^0.5' --explain
  xrel search --index idx --topics topics.xml --run bm25.run
  xrel search --index idx --topics topics.xml --proximity sdm --run sdm.run
  xrel search --index idx --topics topics.txt --task document --model 'jm(lambda=0.8)' --run jm.run
  xrel search --index idx --topics topics.xml --expand rm3 --run rm3.run
  xrel search --index idx --topics topics.xml --feedback study.db --residual --run round2.run
  xrel search --index idx --topics topics.xml --rerank model.json --run learned.run
  xrel search --index idx sourdough --group-by author --filter 'year>=2005' --facet journal`,
		Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error { return a.search(s, strings.Join(args, " ")) },
	}
	s.rankingFlags.add(cmd, "Search", func(f *pflag.FlagSet) {
		f.IntVarP(&s.K, "results", "k", 0, "the `NUMBER` of results per query (default 10, or 1000 with --topics)")
		f.BoolVar(&s.Explain, "explain", false, "show the query as it was searched, and the parts of each score")
		f.BoolVar(&s.Exhaustive, "exhaustive", false, "score every match; safe pruning gives the same results")
	})
	cli.AddSection(cmd, "Reranking", func(f *pflag.FlagSet) {
		f.StringVar(&s.RerankModel, "rerank", "", "rerank a sample with the model in `FILE`, from xrel train or LightGBM")
		s.addSampling(f, "those that the model was trained on", "as in training")
	})
	cli.AddSection(cmd, "Groups", func(f *pflag.FlagSet) {
		f.StringVar(&s.GroupBy, "group-by", "", "rank the values of a `FIELD` by the votes of their results: a field of the index, a tag, an XPath, or document")
		f.Var(cli.NewEnum(&s.Voting, facets.Votings...), "voting", "the `METHOD` that combines the votes: expcombmnz, expcombsum, combmnz, combsum, combmax, votes or rr")
		f.IntVar(&s.Voters, "voters", pipeline.DefaultVoters, "the `NUMBER` of results that vote")
		f.StringArrayVar(&s.Facets, "facet", nil, "count the matching documents for each value of a `FIELD`; may be repeated")
	})
	s.topics.add(cmd)
	s.run.add(cmd)
	s.out.AddFlags(cmd, "results", "groups", "facets", "query", "explanation", "summary")
	s.feedback.add(cmd)
	return cmd
}

// checkFlags refuses flags that do not go together, or with a cluster.
func (s *searchFlags) checkFlags(queryText string) error {
	if queryText == "" && s.topics.file == "" {
		return cli.UsageErrorf("give either a query or --topics FILE")
	}
	if queryText != "" && s.topics.file != "" {
		return cli.UsageErrorf("give either a query or --topics FILE: %q was read as a query, because each flag takes one value", queryText)
	}
	if s.K < 0 || s.Voters < 1 {
		return cli.UsageErrorf("-k and --voters must be positive")
	}
	for _, flag := range strings.Fields("explain rerank aggressiveness filter group-by facet document-weight") {
		if s.isSet(flag) && s.source.engine != "" && (flag != "document-weight" || s.DocumentWeight > 0) {
			return s.source.needsEmbedded("--" + flag)
		}
	}
	for _, pair := range [][2]string{{"features", "rerank"}, {"sample", "rerank"}, {"selective", "rerank"}, {"voting", "group-by"}, {"voters", "group-by"}, {"feedback", "topics"}} {
		if s.isSet(pair[0]) && !s.isSet(pair[1]) {
			return cli.UsageErrorf("--%s needs --%s", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{{"explain", "rerank"}, {"explain", "group-by"}, {"exhaustive", "rerank"}, {"exhaustive", "aggressiveness"}} {
		if s.isSet(pair[0]) && s.isSet(pair[1]) {
			return cli.UsageErrorf("--%s cannot be used with --%s", pair[0], pair[1])
		}
	}
	return cmp.Or(s.feedback.checkFlags(), s.checkRanking())
}

func (a *app) search(s *searchFlags, queryText string) (err error) {
	if err := s.checkFlags(queryText); err != nil {
		return err
	}
	s.topics.Encoding = s.feedback.reader.Read.Encoding
	feedbackInputs, err := s.feedback.listInputs()
	if err := cmp.Or(err, checkStdinOnce(append(feedbackInputs, s.topics.file))); err != nil {
		return err
	}
	collection, err := s.source.open(a)
	if err != nil {
		return err
	}
	var batch *pipeline.Batch
	if queryText == "" {
		if batch, err = s.topics.read(a, collection.ListFields()...); err != nil {
			return err
		}
	}
	// A run alone is streamed. Tables need all answers at once.
	hasTables := s.run.path == "" || len(s.out.Paths) > 0 || s.Explain || len(s.Facets) > 0 || slices.Contains(s.out.Tables, "results") || slices.Contains(s.out.Tables, "groups")
	opts := s.getOptions(a)
	opts.Snippets = hasTables
	if batch != nil && len(batch.Queries) > 1 && s.out.IsOverview() {
		opts.MaxDetailed = tables.OverviewResults
	}
	if opts.Judgments, err = s.feedback.read(a, collection, batch); err != nil {
		return err
	}
	p, err := pipeline.New(a.ctx, collection, opts)
	if err != nil {
		return err
	}
	inputs := slices.Concat(p.ListInputs(), feedbackInputs, []string{s.source.file(), s.topics.file})
	if err := cmp.Or(s.out.Check(inputs), s.run.check(inputs)); err != nil {
		return err
	}
	var result *pipeline.Result
	ranking := p.GetRanking()
	runQueries := func(run *runs.Writer) (err error) {
		if batch != nil {
			result, err = p.SearchTopics(a.ctx, batch, pipeline.BatchOutput{Run: run, DiscardAnswers: !hasTables})
			return err
		}
		result, err = p.Search(a.ctx, pipeline.Query{Text: queryText, Literal: s.topics.Literal})
		if err != nil || run == nil {
			return err
		}
		return run.Write(ranking.BuildRunTopic(result.Answers[0]))
	}
	runName := cmp.Or(s.run.name, ranking.GetRunName())
	s.out.IsSilent = s.run.path == input.Stdin
	if s.run.path == "" {
		err = runQueries(nil)
	} else {
		err = s.run.write(a, ranking.GetRunKind(), runName, ranking.GetINEXTask(), runQueries)
	}
	if err != nil {
		return err
	}
	if hasTables {
		return a.emit(&s.out, tables.Searched(result))
	}
	return a.emit(&s.out, tables.SearchRun(runName, result))
}
