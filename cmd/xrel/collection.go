package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/engine"
	"github.com/xrel/xrel/elements/search"
)

// addRecordFlags declares the flags that say how a collection's files are read.
func addRecordFlags(f *pflag.FlagSet, c *docs.Collection) {
	f.StringVar(&c.Record, "record", "", "the `TAG` of each document in files that have several")
	f.Func("id", "an `XPATH` to each document's id, such as RECORDNUM or @id (default: the file's name, or a record's DOCNO or id)", func(expression string) error {
		c.ID = expression
		_, err := docs.CompileXPath(expression)
		return err
	})
	f.BoolVar(&c.PathIDs, "path-ids", false, "use a document's path in the directory or archive as its id, such as xx/1999/x1001")
	format := cli.NewEnum(&c.Format, docs.ListFormats()...)
	f.Var(format, "doc-format", "the documents' `FORMAT`: "+strings.Join(format.ListWords(), ", ")+" (default: detected)")
	f.Func("doc-columns", "map the columns or keys of documents, by header or position, as a `LIST` such as id=pid,text=3,title=2,ignore=url", cli.AppendParsed(&c.Columns, docs.ParseColumns))
}

// docsFlags say where the documents are that judgments or runs speak of.
type docsFlags struct {
	docs.Collection
	cluster collectionFlags
}

func (d *docsFlags) add(cmd *cobra.Command, more ...func(*pflag.FlagSet)) {
	cli.AddSection(cmd, "Documents", func(f *pflag.FlagSet) {
		f.StringArrayVar(&d.Paths, "docs", nil, "the `PATH` of the documents: files, directories, archives or an index; may be repeated")
		d.cluster.addEngine(f, "--docs")
		addRecordFlags(f, &d.Collection)
		for _, declare := range more {
			declare(f)
		}
	})
}

// open returns the documents, or nil if there is no --docs. ids names those that will
// be asked for; nil if any may be. They stay open until the command ends.
func (d *docsFlags) open(a *app, encoding string, ids []string) (elements.Documents, error) {
	d.Encoding = encoding
	documents, closer, err := engine.OpenDocuments(a.ctx, engine.DocumentSource{Collection: d.Collection, ClusterURLs: d.cluster.engine}, ids)
	a.opened = append(a.opened, closer)
	a.console.PrintWarnings(closer.Warnings, nil)
	return documents, err
}

// collectionFlags name an index: its directory, or with --engine its name on a cluster.
type collectionFlags struct{ name, engine string }

// add declares --index, which the command cannot do without, and --engine.
func (c *collectionFlags) add(f *pflag.FlagSet) {
	addIndexFlag(f, &c.name)
	c.addEngine(f, "--index")
}

func (c *collectionFlags) addEngine(f *pflag.FlagSet, nameFlag string) {
	f.StringVar(&c.engine, "engine", "", "the `URL` of an OpenSearch cluster, or of several nodes with commas; "+nameFlag+" is then the index's name there")
}

// String spells the flags, for a command to run next.
func (c collectionFlags) String() string {
	if c.engine != "" {
		return "--index " + c.name + " --engine " + c.engine
	}
	return "--index " + cmp.Or(c.name, "DIR")
}

func (c *collectionFlags) getLocation() engine.Location {
	return engine.Location{Index: c.name, ClusterURLs: c.engine}
}

// file returns the index's file, which no output may replace; "" on a cluster.
func (c *collectionFlags) file() string { return c.getLocation().GetFile() }

// needsEmbedded refuses an option, such as "--explain", if --engine is given.
func (c *collectionFlags) needsEmbedded(option string) error {
	if c.engine != "" {
		return cli.UsageError{Err: &search.UnsupportedError{Feature: option}}
	}
	return nil
}

// open returns the collection, which stays open until the command ends.
func (c *collectionFlags) open(a *app) (search.Collection, error) {
	collection, closer, err := engine.Open(a.ctx, c.getLocation())
	a.opened = append(a.opened, closer)
	a.console.PrintWarnings(closer.Warnings, nil)
	return collection, err
}

// addIndexFlag declares --index, which the command cannot do without.
func addIndexFlag(f *pflag.FlagSet, dir *string) {
	f.StringVar(dir, "index", "", "the index directory `DIR` (required)")
}
