package main

import (
	"cmp"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/engine"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/reports/tables"
)

type indexFlags struct {
	engine.BuildOptions
	docs.Collection
	target     collectionFlags
	fieldSpecs []string
	out        cli.OutputFlags
}

func (a *app) indexCommand() *cobra.Command {
	x := &indexFlags{Memory: index.DefaultMemory}
	cmd := &cobra.Command{
		Use:   "index PATH... --index DIR",
		Short: "Index a collection of documents",
		Long: `Index documents for searching and judging: XML with any tags, TREC's <DOC> files, HTML
pages, JSON Lines, TSV, CSV, Parquet, SMART records, plain text and Markdown. A PATH is a
file, a directory, or a tar or zip archive, compressed or not. A PATH may also be an index:
its documents are copied, and its settings are the defaults.

An existing index in DIR stays usable until the new one is complete. If it has a
document that the new one lacks or changes, it is then kept in DIR/previous-N.`,
		Example: `  xrel index articles/ --index idx
  xrel index records.xml --record RECORD --id RECORDNUM --index idx
  xrel index passages.csv --columns id=key,text=summary --index idx
  xrel index idx --index unstemmed --stemmer none
  xrel index wiki.tar.xz --index idx --units article,sec,p --fields title=title,st
  xrel index disk2/ --engine https://search.example.org:9200 --index web --part 2/4 --edition may`,
		Args: cli.RequireArgs(1, "the path of some documents"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.index(cmd, x, args) },
	}
	cli.AddSection(cmd, "Index", func(f *pflag.FlagSet) {
		x.target.add(f)
		f.Func("memory", "the memory `SIZE` for indexing, such as 256M or 4G (default 1G)", func(size string) (err error) {
			x.Memory, err = index.ParseMemory(size)
			return err
		})
		f.Var(cli.NewChoice(&x.SkipMalformed, "stop|skip", false, true), "malformed", "the `ACTION` for a document that cannot be read: stop or skip")
		f.Var(cli.NewChoice(&x.DiscardPrevious, "keep|discard", false, true), "previous", "the `ACTION` for a replaced index that has documents which the new one lacks or changes: keep or discard")
	})
	cli.AddSection(cmd, "Documents", func(f *pflag.FlagSet) {
		addRecordFlags(f, &x.Collection)
		f.Var(f.Lookup("doc-columns").Value, "columns", "the same `LIST` as --doc-columns")
		addEncoding(f, &x.Encoding)
	})
	cli.AddSection(cmd, "Elements", func(f *pflag.FlagSet) {
		f.Var(cli.NewList(&x.UnitTags), "units", "rank the elements with these `TAGS` (default: the blocks that have enough words)")
		x.MinWords = f.Int("min-words", index.DefaultSettings().MinWords, "rank a block if it has at least `N` indexed words, or a twentieth of its document's")
		f.Var(cli.NewList(&x.fieldSpecs), "fields", "the `FIELDS` of bm25f and pl2f, as title=atl,st,abstract=abs; other text is in body (default: the usual tags of titles)")
		f.Var(cli.NewList(&x.Layout.Inline), "inline", "`TAGS` that do not end a word (default: inferred from the documents)")
		f.Var(cli.NewList(&x.Layout.Block), "block", "`TAGS` that end a word")
		f.Var(cli.NewList(&x.Layout.Skip), "skip", "`TAGS` whose text is not searched")
	})
	cli.AddSection(cmd, "Words", func(f *pflag.FlagSet) {
		f.StringVar(&x.Analysis.Stemmer, "stemmer", "", "the stemmer's `NAME`: porter, none, a language such as german, or a file of lines \"root | variant variant\" (default porter)")
		f.StringVar(&x.Analysis.Stopwords, "stopwords", "", "the stop list: a `FILE`, english or none (default: english, or none for another language)")
	})
	cli.AddSection(cmd, clusterSection, x.declareLoad)
	cli.AddCompletions(cmd, "stemmer", text.Stemmers()...)
	x.out.AddFlags(cmd, "summary")
	return cmd
}

func (a *app) index(cmd *cobra.Command, x *indexFlags, paths []string) (err error) {
	if err := cmp.Or(x.checkLoad(cmd.Flags()), x.out.Check(append([]string{x.Analysis.Stemmer, x.Analysis.Stopwords}, paths...))); err != nil {
		return err
	}
	// A flag that was not set must not override the default, or the setting of a PATH that is an index.
	isSet := cmd.Flags().Changed
	if !isSet("min-words") {
		x.MinWords = nil
	}
	if !isSet("replicas") {
		x.Cluster.Replicas = nil
	}
	if x.Fields, err = index.ParseFields(x.fieldSpecs); err != nil {
		return err
	}
	x.Paths, x.Stdin, x.UnitTags = paths, a.stdin, cli.GetListIfSet(x.UnitTags, isSet("units"))
	x.Cluster.Rejected = func(err error) { a.console.PrintError(err) }
	clearProgress := func() {}
	if cli.IsTerminal(a.stderr) {
		x.Progress, clearProgress = cli.NewProgressBar(a.stderr, "indexing")
	}
	debug.SetMemoryLimit(x.Memory)
	result, err := engine.BuildIndex(a.ctx, x.target.getLocation(), x.Collection, x.BuildOptions)
	clearProgress()
	if err != nil {
		return err
	}
	return a.emit(&x.out, tables.Indexed(result))
}

const clusterSection = "With --engine"

func (x *indexFlags) declareLoad(f *pflag.FlagSet) {
	f.Func("part", "load the PATHs as part `K/N` of the collection; the index becomes live when all parts are loaded", x.Cluster.SetPart)
	f.StringVar(&x.Cluster.Edition, "edition", "", "a `LABEL` that the parts of one load share, such as the date")
	f.IntVar(&x.Cluster.Shards, "shards", 0, "the `NUMBER` of shards (default: one for each data node)")
	x.Cluster.Replicas = f.Int("replicas", 0, "the `NUMBER` of replicas of each shard (default 1, or 0 on one node)")
	f.IntVar(&x.Cluster.Connections, "connections", 4, "the `NUMBER` of concurrent requests")
}

// checkLoad refuses the flags of a cluster where there is none.
func (x *indexFlags) checkLoad(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if x.target.engine == "" && slices.Contains(flag.Annotations[cli.SectionKey], clusterSection) {
			err = cli.UsageErrorf("--%s needs --engine", flag.Name)
		}
	})
	return err
}
