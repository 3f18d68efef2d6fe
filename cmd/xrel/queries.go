package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/facets"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/topics"
)

// rankingFlags say how the first pass ranks, for search and features.
type rankingFlags struct {
	pipeline.Options
	source collectionFlags
	isSet  func(flag string) bool
}

func (r *rankingFlags) add(cmd *cobra.Command, title string, more func(*pflag.FlagSet)) {
	r.isSet = cmd.Flags().Changed
	cli.AddSection(cmd, title, func(f *pflag.FlagSet) {
		r.source.add(f)
		addSearchOptions(f, &r.Options.Options, more)
		addExpandFlag(f, &r.Expansion)
		f.Func("proximity", "also score adjacent query words as a phrase and a window, by a `MODEL`: sdm, 'sdm(term=0.85,ordered=0.1,unordered=0.05,window=8)' or none", func(text string) (err error) {
			r.Proximity, r.NoProximity = nil, text == "none"
			if !r.NoProximity {
				r.Proximity, err = search.ParseProximity(text)
			}
			return err
		})
		f.Var(cli.NewChoice(&r.Vague, "strict|vague", false, true), "target", "the `MODE` for the structure of a NEXI query: strict, or vague to treat it as a hint")
		f.Var(cli.NewList(&r.Fields), "fields", "search only these `FIELDS`: the index's, body, or anchor for the text of incoming links")
		f.Float64Var(&r.DocumentWeight, "document-weight", 0, "the `WEIGHT`, from 0 to 1, of the document's score in an element's score")
		f.Float64Var(&r.Aggressiveness, "aggressiveness", 0, "multiply the pruning threshold by `FACTOR`, which is faster and may lose results; 1 is exact (default 1)")
		f.Func("filter", "keep the documents that meet a `CONDITION` on a field, tag or XPath, as in journal=Nature or 'year>=2005'; may be repeated", func(text string) error {
			c, err := facets.ParseCondition(text)
			r.Conditions = append(r.Conditions, c)
			return err
		})
	})
	cli.AddCompletions(cmd, "model", search.Models()...)
	cli.AddCompletions(cmd, "proximity", "sdm", "none")
	cli.AddCompletions(cmd, "expand", "rm3", "bo1", "none")
}

// addSampling declares the flags of a sample, with the words for their defaults.
func (r *rankingFlags) addSampling(f *pflag.FlagSet, defaultFeatures, defaultSize string) {
	f.StringVar(&r.FeatureFile, "features", "", "a TOML `FILE` that names the features (default: "+defaultFeatures+")")
	f.IntVar(&r.SampleSize, "sample", 0, "the `NUMBER` of elements that the first pass keeps for a query (default: "+defaultSize+")")
	f.Func("selective", "use a smaller sample for some queries, selected by a `RULE` such as 'cost(above=50000,sample=20,aggressiveness=2)'", func(text string) (err error) {
		r.Selective, r.NoSelective = nil, text == "none"
		if !r.NoSelective {
			r.Selective, err = search.ParseSelective(text)
		}
		return err
	})
}

// checkRanking refuses the zero values that the library would read as defaults, and validates the others.
func (r *rankingFlags) checkRanking() error {
	switch {
	case r.isSet("aggressiveness") && r.Aggressiveness < 1:
		return cli.UsageErrorf("--aggressiveness must lie from 1, which is safe, to %d", search.MaxAggressiveness)
	case r.isSet("sample") && r.SampleSize < 1:
		return cli.UsageErrorf("--sample must be positive")
	}
	return r.Validate()
}

// getOptions returns options in which only the flags that were set override a model or a feature file.
func (r *rankingFlags) getOptions(a *app) pipeline.Options {
	opts := r.Options
	opts.Stdin, opts.NoDocumentWeight = a.stdin, r.isSet("document-weight") && r.DocumentWeight == 0
	opts.NoVague = r.isSet("target") && !r.Vague
	opts.Fields, opts.Units = cli.GetListIfSet(r.Fields, r.isSet("fields")), cli.GetListIfSet(r.Units, r.isSet("units"))
	return opts
}

// addSearchOptions declares what every command that searches is told, with more among it.
func addSearchOptions(f *pflag.FlagSet, r *search.Options, more func(*pflag.FlagSet)) {
	f.Func("model", "the `MODEL`, with any parameters, as in 'bm25(k1=1.2,b=0.75)': "+strings.Join(search.Models(), ", ")+" (default bm25)", func(text string) (err error) {
		r.Model, err = search.ParseModel(text)
		return err
	})
	f.Var(cli.NewEnum(&r.Task, search.Tasks...), "task", "the `TASK`: focused, thorough, in-context, best-entry or document (default focused)")
	more(f)
	f.Var(cli.NewList(&r.Units), "units", "rank the elements with these `TAGS`, instead of the index's units")
}

// topicFlags say how a file of topics becomes queries.
type topicFlags struct {
	pipeline.TopicOptions
	file       string
	fieldNames []string
}

func addLiteralFlag(f *pflag.FlagSet, literal *bool) {
	f.BoolVar(literal, "literal", false, "read each query as plain words, without operators")
}

func addTopicFormatFlags(f *pflag.FlagSet, columns *[]topics.Column, ids *topics.IDSource) {
	f.Func("topic-columns", "map the columns or keys of topics, by header or position, as a `LIST` such as id=uid,query=3", cli.AppendParsed(columns, topics.ParseColumns))
	f.Var(cli.NewEnum(ids, topics.FileIDs, topics.PositionIDs), "topic-ids", "the `SOURCE` of topic ids: file, or position to number the topics from 1")
}

func (t *topicFlags) add(cmd *cobra.Command, more ...func(*pflag.FlagSet)) {
	cli.AddSection(cmd, "Topics", func(f *pflag.FlagSet) {
		f.StringVar(&t.file, "topics", "", "a `FILE` or directory of topics: INEX, TREC, NTCIR, SMART, CACM, JSON, a table, or lines of id and text")
		addTopicFormatFlags(f, &t.Columns, &t.IDs)
		f.Var(cli.NewList(&t.fieldNames), "topic-fields", "the `FIELDS` that make the query: title (default), castitle, phrasetitle, keywords, description, narrative, summary, concepts")
		f.BoolVar(&t.DropBoilerplate, "drop-boilerplate", false, `remove phrases such as "Document will discuss"`)
		addLiteralFlag(f, &t.Literal)
		for _, declare := range more {
			declare(f)
		}
	})
}

func (t *topicFlags) read(a *app, indexFields ...string) (_ *pipeline.Batch, err error) {
	t.Stdin = a.stdin
	if t.Fields, err = topics.ParseFields(t.fieldNames); err != nil {
		return nil, err
	}
	a.reportSkipped(t.file)
	t.IndexFields = indexFields
	return pipeline.ReadTopics(a.ctx, t.file, t.TopicOptions)
}
