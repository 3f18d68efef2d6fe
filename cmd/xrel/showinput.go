package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/reports/study"
	"github.com/xrel/xrel/reports/tables"
)

// inputReader says which judgments a command reads, and how.
type inputReader struct {
	// listSets returns the sets that a command line names. If it is nil, the arguments are one set.
	listSets func(args []string) []load.PathGroup
	readSet  func(a *app, paths []string) (*assess.Set, error)
}

// addShowInput declares --show-input, which replaces the command's work. It ignores -o, so
// that adding the flag to a command line replaces none of that command's files.
func (a *app) addShowInput(cmd *cobra.Command, out *cli.OutputFlags, reader inputReader) {
	target := "false" // or "true", or a path
	cli.AddSection(cmd, "Reading judgments", func(f *pflag.FlagSet) {
		f.BoolFunc("show-input", "show how the judgments are read (format, columns, assessors, scale, exclusions), and exit; --show-input=FILE writes that to a file", func(value string) error {
			target = value
			return nil
		})
	})
	checkArgs, work := cmd.Args, cmd.RunE
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if target != "false" || checkArgs == nil {
			return nil
		}
		return checkArgs(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if target == "false" {
			return work(cmd, args)
		}
		groups := []load.PathGroup{{Paths: args}}
		if reader.listSets != nil {
			groups = reader.listSets(args)
		}
		description := cli.OutputFlags{Format: out.Format, Tables: out.Tables}
		if target != "true" {
			description.Paths, description.IsSilent, description.Inputs = []string{target}, true, cli.ListNamedFiles(cmd.Flags(), args)
		}
		return a.showInput(groups, reader, description)
	}
}

func (a *app) showInput(groups []load.PathGroup, reader inputReader, out cli.OutputFlags) error {
	if len(groups) == 0 || len(groups[0].Paths) == 0 || groups[0].Paths[0] == "" {
		return cli.UsageErrorf("--show-input needs judgments to read")
	}
	var names []string
	var sets []*assess.Set
	for _, group := range groups {
		set, err := reader.readSet(a, group.Paths)
		if err != nil {
			return err
		}
		for _, source := range set.Inputs() {
			out.Inputs = append(out.Inputs, source.Name)
		}
		names, sets = append(names, group.Name), append(sets, set)
	}
	r := tables.DescribeInput(names, sets)
	out.Tables = slices.DeleteFunc(slices.Clone(out.Tables), func(name string) bool { return r.Table(name) == nil })
	if err := out.Check(out.Inputs); err != nil {
		return err
	}
	return a.emit(&out, r)
}

// listFirstArgument is the listSets of commands whose other arguments are runs.
func listFirstArgument(args []string) []load.PathGroup {
	return []load.PathGroup{{Paths: args[:min(1, len(args))]}}
}

// readWithExtras reads judgments as the commands do that keep unused columns.
func (j *judgmentFlags) readWithExtras(a *app, paths []string) (*assess.Set, error) {
	j.Read.KeepExtras = true
	return j.read(a, paths)
}

// readInput reads judgments as the import would: on the scale of the study, if that exists.
func (im *importFlags) readInput(a *app, paths []string) (_ *assess.Set, err error) {
	if _, err := os.Stat(im.study.path); err != nil {
		return im.readWithExtras(a, paths)
	}
	if im.Read.Documents, err = im.documents.open(a, im.Read.Encoding, nil); err != nil {
		return nil, err
	}
	im.Stdin = a.stdin
	return withCampaign(a, &im.study, campaign.Options{}, func(c *campaign.Campaign) (*assess.Set, error) {
		return c.LoadFiles(a.ctx, paths, im.Options)
	})
}

// getInputReader makes each study file a set. Other arguments are one set together.
func (r *reportFlags) getInputReader(flags *pflag.FlagSet) inputReader {
	listSets := func(args []string) []load.PathGroup {
		if slices.ContainsFunc(args, study.IsFile) {
			return load.GroupByName(args)
		}
		return []load.PathGroup{{Paths: args}}
	}
	readSet := func(a *app, paths []string) (*assess.Set, error) {
		opts := study.FileOptions{Base: r.getConfig(a)}
		if !study.IsFile(paths[0]) {
			opts.Base.Judgments = paths
			return study.LoadJudgments(a.ctx, opts.Base)
		}
		flags.Visit(func(flag *pflag.Flag) { opts.Overridden = append(opts.Overridden, flag.Name) })
		config, err := study.ReadConfig(paths[0], opts)
		if err != nil {
			return nil, a.console.Hints.WrapStudyFileError(err)
		}
		return study.LoadJudgments(a.ctx, config)
	}
	return inputReader{listSets, readSet}
}
