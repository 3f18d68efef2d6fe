package main

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log"
	"net"
	"net/url"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/cmd/xrel/internal/web"
	"github.com/xrel/xrel/internal/diag"
)

type serveFlags struct {
	study                     studyFlags
	source                    collectionFlags
	weights                   weightsFlag
	listen, certFile, keyFile string
	address                   *url.URL
	allowHTTP                 bool
}

func (a *app) serveCommand() *cobra.Command {
	var s serveFlags
	cmd := &cobra.Command{
		Use:   "serve --index DIR [--db FILE]",
		Short: "Serve the judging, organiser's and search pages",
		Long: `Serve a study's pages, or without --db the search page and its JSON API alone. It prints
the organiser's link, whose page lists everyone else's. By default only this machine
can connect; --addr changes that.`,
		Example: `  xrel serve --db study.db --index idx
  xrel serve --db study.db --index idx --url https://judge.example.org   # behind a proxy
  xrel serve --db study.db --index idx --addr :8443 --url https://lab.example.org:8443 --tls-cert cert.pem --tls-key key.pem`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.serve(&s) },
	}
	cli.AddSection(cmd, "Server", func(f *pflag.FlagSet) {
		s.study.add(f, "")
		s.source.add(f)
		s.weights.add(f)
		f.StringVar(&s.listen, "addr", defaultAddress, "listen on this `HOST:PORT`")
		addURL(f, &s.address)
		f.StringVar(&s.certFile, "tls-cert", "", "serve HTTPS with the certificate in this `FILE`")
		f.StringVar(&s.keyFile, "tls-key", "", "the `FILE` of the certificate's key")
		f.BoolVar(&s.allowHTTP, "allow-http", false, "accept an http:// --url for other machines, although anyone on the network can then read the secret links")
	})
	return cmd
}

func (s *serveFlags) checkAddress() error {
	host, _, err := net.SplitHostPort(s.listen)
	switch {
	case err != nil || (s.certFile == "") != (s.keyFile == ""):
		return cli.UsageErrorf("--addr takes HOST:PORT, and --tls-cert requires --tls-key")
	case !web.IsLoopback(host) && s.address == nil:
		return cli.UsageErrorf("to serve other machines, say with --url what address people will use")
	case s.address != nil && s.address.Scheme == "http" && !web.IsLoopback(s.address.Hostname()) && !s.allowHTTP:
		return cli.UsageErrorf("with --url %s, anyone on the network can read the secret links: use https://, with --tls-cert and --tls-key or a proxy, or pass --allow-http", s.address)
	}
	return nil
}

func (a *app) serve(s *serveFlags) (err error) {
	config := web.Config{Weights: s.weights.path(&s.source), Logger: log.New(a.stderr, "xrel: ", log.LstdFlags|log.Lmsgprefix)}
	if config.Collection, err = s.source.open(a); err != nil {
		return err
	}
	_, err = s.weights.load(a, &s.source)
	if err := cmp.Or(err, s.checkAddress()); err != nil {
		return err
	}
	var organiser record.Person
	if s.study.path != "" {
		if config.Campaign, err = campaign.Open(a.ctx, s.study.path, campaign.Options{Collection: config.Collection, VerifyInBackground: true}); err != nil {
			return err
		}
		defer config.Campaign.Close() // before the collection, which its background work reads
		if organiser, err = config.Campaign.EnsureOrganiser(a.ctx); err != nil {
			return err
		}
		if err := config.Campaign.ReportProblems(a.ctx, func(problems []diag.Warning) { a.console.PrintWarnings(problems, nil) }); err != nil {
			return err
		}
	} else if s.address != nil {
		config.Token = rand.Text()
	}
	listener, listenerURL, err := web.Listen(s.listen, s.certFile, s.keyFile)
	if err != nil {
		return err
	}
	defer listener.Close()
	config.Address = cmp.Or(s.address, listenerURL)
	// The handler stays until the study is closed, because a closing terminal can send SIGHUP twice.
	ctx, stop := cli.HandleInterrupt(a.ctx)
	defer stop()
	title, link := "The search page", cmp.Or(web.FormatLink(config.Address, config.Token), config.Address.String()+"/")
	if config.Campaign != nil {
		defer func() { err = cmp.Or(err, config.Campaign.Close()) }()
		title, link = "The organiser's page, which has everyone's link", cmp.Or(web.FormatLink(config.Address, organiser.Token), "(revoked: xrel links --renew organiser makes a new one)")
		if warnings := campaign.DescribeHiddenLinks(s.study.path, organiser); warnings != nil {
			a.console.PrintWarnings(warnings, nil)
			link = config.Address.String() + "/ (open it with the link that you have)"
		}
	}
	return web.Serve(ctx, listener, config, func() { fmt.Fprintf(a.stdout, "%s:\n  %s\nCtrl-C stops the server.\n", title, link) })
}
