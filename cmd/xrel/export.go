package main

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/tables"
)

func (a *app) exportCommand() *cobra.Command {
	var study studyFlags
	var in judgmentFlags
	var out judgmentOutput
	var log string
	cmd := &cobra.Command{
		Use:   "export --db FILE",
		Short: "Write a study's judgments in any format, or its logs",
		Long: `Write a study's judgments in any format that convert writes, with comments in the long
table. The server may be running.`,
		Example: `  xrel export --db study.db -o judgments.xlsx
  xrel export --db study.db --as inex2004 -o assessments/
  xrel export --db study.db --log history -o history.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if log != "" {
				if err := checkLogFlags(cmd.Flags()); err != nil {
					return err
				}
				return a.exportLog(&study, log, &out.OutputFlags)
			}
			// This refuses a file of judgments, which convert would read.
			if _, err := withCampaign(a, &study, campaign.Options{}, func(*campaign.Campaign) (any, error) { return nil, nil }); err != nil {
				return err
			}
			return a.convert(&in, &out, []string{study.path})
		},
	}
	cli.AddSection(cmd, "Study", func(f *pflag.FlagSet) {
		study.add(f, " (required)")
		f.Var(cli.NewEnum(&log, "history", "searches", "topics"), "log", "write a `LOG` instead of the judgments: history (every change, with its time), searches, or topics (every version of each)")
	})
	out.AddFlags(cmd)
	in.addDocuments(cmd)
	in.add(cmd)
	listStudy := func([]string) []load.PathGroup { return listFirstArgument([]string{study.path}) }
	a.addShowInput(cmd, &out.OutputFlags, inputReader{listStudy, in.readWithExtras})
	return cmd
}

// checkLogFlags refuses the flags that filter or map judgments, because a log is written whole.
func checkLogFlags(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if heading := flag.Annotations[cli.SectionKey]; flag.Name == "as" || !slices.Contains(heading, "Study") && !slices.Contains(heading, "Output") {
			err = cli.UsageErrorf("--%s does not apply to --log, which writes the whole log", flag.Name)
		}
	})
	return err
}

func (a *app) exportLog(flags *studyFlags, log string, out *cli.OutputFlags) error {
	if err := out.Check([]string{flags.path}); err != nil {
		return err
	}
	report, err := withCampaign(a, flags, campaign.Options{}, func(c *campaign.Campaign) (*reports.Report, error) {
		switch log {
		case "history":
			events, err := c.ReadHistory(a.ctx)
			return tables.History(events), err
		case "topics":
			versions, err := c.ReadTopicHistory(a.ctx)
			return tables.TopicHistory(versions), err
		}
		impressions, err := c.ReadSearchLog(a.ctx)
		return tables.Searches(impressions), err
	})
	if err != nil {
		return err
	}
	out.IsSilent, out.Format = out.Paths != nil && out.Format == "", cli.ChooseDataFormat(a.stdout, out.Format)
	return a.emit(out, report)
}
