package main

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/cmd/xrel/internal/web"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports/publish"
	"github.com/xrel/xrel/reports/tables"
)

const defaultAddress = "127.0.0.1:8377"

func addURL(f *pflag.FlagSet, target **url.URL) {
	f.Func("url", "the `ADDRESS` at which people reach the server, such as https://judge.example.org behind a proxy", func(text string) (err error) {
		if *target, err = url.Parse(text); err != nil || (*target).Host == "" || (*target).Scheme != "http" && (*target).Scheme != "https" {
			return errors.New("give an address that starts with https:// or http://")
		}
		return nil
	})
}

func (a *app) linksCommand() *cobra.Command {
	var study studyFlags
	var out cli.OutputFlags
	var changes campaign.PeopleChanges
	address := &url.URL{Scheme: "http", Host: defaultAddress}
	cmd := &cobra.Command{
		Use:   "links --db FILE",
		Short: "List, renew and revoke links, add users, and reassign work",
		Example: `  xrel links --db study.db --url https://judge.example.org
  xrel links --db study.db --add-users u1,u2,u3
  xrel links --db study.db --renew organiser --revoke ann
  xrel links --db study.db --revoke ann --reassign ann=ben,cy`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if slices.ContainsFunc(out.Paths, func(path string) bool { return publish.IsFolder(path) || strings.Contains(path, publish.Each) }) {
				return cli.UsageErrorf("links are secret, so they go in a file that only you can read: give -o its whole name")
			}
			if err := out.Check([]string{study.path}); err != nil {
				return err
			}
			result, err := withCampaign(a, &study, campaign.Options{}, func(c *campaign.Campaign) (*campaign.PeopleResult, error) { return c.UpdatePeople(a.ctx, changes) })
			if err != nil {
				return err
			}
			if err := output.RestrictFiles(out.Paths); err != nil {
				return err
			}
			report := tables.Links(result.People, func(token string) string { return web.FormatLink(address, token) })
			report.Warnings = slices.Concat(report.Warnings, result.Warnings, campaign.DescribeHiddenLinks(study.path, result.People...))
			return a.emit(&out, report)
		},
	}
	cli.AddSection(cmd, "Study", func(f *pflag.FlagSet) {
		study.add(f, " (required)")
		addURL(f, &address)
		f.Var(cli.NewList(&changes.AddUsers), "add-users", "add users with these `NAMES`, with links to the search page")
		f.Var(cli.NewList(&changes.Renew), "renew", "create new links for these `NAMES`, and revoke their old ones")
		f.Var(cli.NewList(&changes.Revoke), "revoke", "revoke the links of these `NAMES`; their judgments are kept")
		f.Func("reassign", "move unfinished documents, as `FROM=TO[,TO...]`; new assessors are added; may be repeated", func(text string) error {
			reassignment, err := campaign.ParseReassignment(text)
			changes.Reassign = append(changes.Reassign, reassignment)
			return err
		})
		f.Var(cli.NewList(&changes.Unassign), "unassign", "remove the unfinished documents from the queues of these `NAMES`, after any --reassign")
	})
	out.AddFlags(cmd, "links")
	return cmd
}
