package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/check"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/tables"
)

func (a *app) checkCommand() *cobra.Command {
	var n analysis
	var opts check.Options
	var documents docsFlags
	cmd := &cobra.Command{
		Use:   "check JUDGMENTS...",
		Short: "Find grades that violate the parent and child rules",
		Long: `Check INEX's rules between an element and its descendants, and list the grades that
they imply for ungraded elements. The exit status is 3 if a rule is violated.

  1. Exhaustivity is 0 exactly when specificity is (reading enforces this).
  2. An element is at least as exhaustive as anything inside it.
  3. An element is at most as exhaustive as its children together, and its
     specificity lies between theirs. This rule needs the documents.

` + judgmentsHelp,
		Example: `  xrel check assessments/
  xrel check assessments/ --docs articles/ --table implied`,
		Args: needsJudgments,
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := n.inputs(args)
			if err := cmp.Or(n.out.Check(documents.Paths), err); err != nil {
				return err
			}
			var result *check.Result
			err = n.run(a, args, func(set *assess.Set) (r *reports.Report, err error) {
				if opts.Documents, err = documents.open(a, n.Read.Encoding, set.ListDocumentIDs()); err != nil {
					return nil, err
				}
				if err := load.SelectAllJudgedTexts(a.ctx, paths, opts.Documents); err != nil {
					return nil, err
				}
				if result, err = check.Run(cmd.Context(), set, opts); err != nil {
					return nil, err
				}
				return tables.Check(set, result), nil
			})
			if err == nil && len(result.Violations) > 0 {
				return errCheckFailed
			}
			return err
		},
	}
	cli.AddSection(cmd, "Rules", func(f *pflag.FlagSet) {
		f.BoolVar(&opts.Users, "users", false, "also check assessors with the role user, who are exempt by default")
	})
	documents.add(cmd)
	n.add(cmd, "violations", "implied")
	a.addShowInput(cmd, &n.out, inputReader{readSet: n.read})
	return cmd
}
