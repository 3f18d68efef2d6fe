package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/reports/tables"
)

func (a *app) repairCommand() *cobra.Command {
	var study studyFlags
	var out cli.OutputFlags
	var opts campaign.RepairOptions
	cmd := &cobra.Command{
		Use:   "repair --db FILE",
		Short: "Move grades of elements to documents that are pooled as a whole",
		Long: `In a pool of whole documents, an earlier judging page could store a grade on an element,
such as /doc[1]/text[1]. This gives each such document the person's latest grade and all
their comments, so that qrels can be exported. The history keeps every earlier row.`,
		Example: `  xrel repair --db study.db --dry-run
  xrel repair --db study.db`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := out.Check([]string{study.path}); err != nil {
				return err
			}
			result, err := withCampaign(a, &study, campaign.Options{}, func(c *campaign.Campaign) (*record.RepairResult, error) { return c.RepairDocumentGrades(a.ctx, opts) })
			if err != nil {
				return err
			}
			return a.emit(&out, tables.Repair(result))
		},
	}
	cli.AddSection(cmd, "Study", func(f *pflag.FlagSet) {
		study.add(f, " (required)")
		f.BoolVar(&opts.DryRun, "dry-run", false, "list each row and its repaired form, but store nothing")
		f.BoolVar(&opts.KeepDocumentGrades, "keep-document-grades", false, "keep a grade of the document itself, although an element has a later one")
		f.BoolVar(&opts.IncludeUsers, "include-users", false, "also repair the grades that users gave to pooled documents on the search page")
	})
	out.AddFlags(cmd, "repairs")
	return cmd
}
