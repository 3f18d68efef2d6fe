package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/inspect"
	"github.com/xrel/xrel/reports/tables"
)

type inspectFlags struct {
	inspect.Options
	source collectionFlags
	out    cli.OutputFlags
}

func (a *app) inspectCommand() *cobra.Command {
	var n inspectFlags
	cmd := &cobra.Command{
		Use:   "inspect --index DIR",
		Short: "Show an index's statistics, terms, inverted lists and documents",
		Example: `  xrel inspect --index idx
  xrel inspect --index idx --term starters --term the
  xrel inspect --index idx --document a01
  xrel inspect --index idx --document a01 --xpath '//sec[contains(st, "starter")]/p[1]'`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.inspect(&n) },
	}
	cli.AddSection(cmd, "Inspect", func(f *pflag.FlagSet) {
		addIndexFlag(f, &n.source.name)
		f.StringArrayVar(&n.Terms, "term", nil, "show a `WORD`'s stem, counts and inverted list; may be repeated")
		f.StringVar(&n.Document, "document", "", "show the length, text and elements of the document with this `ID`")
		f.Func("xpath", "show the nodes that an XPath `EXPRESSION` selects, in --document or in all documents", func(text string) (err error) {
			n.XPath, err = docs.CompileXPath(text)
			return err
		})
		f.BoolVar(&n.Verify, "verify", false, "check the whole index against its checksums")
	})
	n.out.AddFlags(cmd, "collection", "tags", "terms", "postings", "elements", "document")
	return cmd
}

func (a *app) inspect(n *inspectFlags) error {
	collection, err := n.source.open(a)
	if err != nil {
		return err
	}
	ix, err := collection.GetIndex()
	if err := cmp.Or(err, n.out.Check([]string{n.source.file()})); err != nil {
		return err
	}
	result, err := inspect.ReadIndex(a.ctx, ix, n.Options)
	if err != nil {
		return err
	}
	return a.emit(&n.out, tables.Inspection(result, !n.out.IsOverview()))
}
