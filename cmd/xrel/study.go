package main

import (
	"cmp"

	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/topics"
)

// studyFlags name a study, and what a command may add to it beside its own work.
type studyFlags struct {
	path, topicPath string
	topicOptions    topics.Options
	onConflict      campaign.ConflictPolicy
}

func (s *studyFlags) add(f *pflag.FlagSet, usage string) {
	f.StringVar(&s.path, "db", "", "the study database `FILE`"+usage)
}

func (s *studyFlags) addTopics(f *pflag.FlagSet) {
	f.StringVar(&s.topicPath, "topics", "", "a `FILE` or directory with the topic texts that assessors see")
	addTopicFormatFlags(f, &s.topicOptions.Columns, &s.topicOptions.IDs)
}

// addOnConflict adds --on-conflict. subject says what can conflict.
func (s *studyFlags) addOnConflict(f *pflag.FlagSet, subject string) {
	f.Var(cli.NewChoice(&s.onConflict, "keep|overwrite", campaign.KeepStored, campaign.OverwriteStored), "on-conflict", "the `ACTION` for "+subject+" that differs: keep or overwrite (default: an error)")
}

func (s *studyFlags) require() error {
	if s.path == "" {
		return cli.UsageErrorf("name the study with --db FILE")
	}
	return nil
}

func (s *studyFlags) readTopics(a *app, encoding string) (campaign.TopicUpdate, error) {
	if s.topicPath == "" {
		return campaign.TopicUpdate{}, nil
	}
	a.reportSkipped(s.topicPath)
	s.topicOptions.Encoding, s.topicOptions.Stdin = encoding, a.stdin
	all, warnings, err := topics.Load(a.ctx, s.topicPath, s.topicOptions)
	a.console.PrintWarnings(warnings, nil)
	return campaign.TopicUpdate{Topics: all, Source: s.topicPath}, err
}

// withCampaign calls use on the study of --db. It closes the study before any output is printed.
func withCampaign[T any](a *app, s *studyFlags, opts campaign.Options, use func(*campaign.Campaign) (T, error)) (result T, err error) {
	if err := s.require(); err != nil {
		return result, err
	}
	c, err := campaign.Open(a.ctx, s.path, opts)
	if err != nil {
		return result, err
	}
	result, err = use(c)
	return result, cmp.Or(err, c.Close())
}
