package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/judge"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/tables"
)

type judgeFlags struct {
	campaign.JudgeOptions
	study                             studyFlags
	documents                         docsFlags
	indexName, templatePath, encoding string
	showTemplate                      bool
	out                               cli.OutputFlags
}

func (a *app) judgeCommand() *cobra.Command {
	var j judgeFlags
	cmd := &cobra.Command{
		Use:   "judge --db FILE (--docs PATH | --index DIR) --base-url URL --model NAME",
		Short: "Grade a study's pool with a language model",
		Long: `Ask a model to grade each pooled item that it has not graded yet, through a server with
OpenAI's chat completions API. The key comes from XREL_API_KEY. Each reply is stored as it
arrives, so the same command resumes. The exit status is 1 if an item got no grade.`,
		Example: `  xrel pool runs/ --depth 10 --db study.db --topics topics.tsv --scale 0-3
  xrel judge --db study.db --docs passages.tsv --base-url http://localhost:8080/v1 --model qwen3 --dry-run
  xrel judge --db study.db --index idx --base-url https://llm.example.org/v1 --model large --concurrency 32`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.runJudge(&j) },
	}
	cli.AddSection(cmd, "Judge", func(f *pflag.FlagSet) {
		j.study.add(f, " (required)")
		f.StringVar(&j.BaseURL, "base-url", "", "the `URL` before /chat/completions (required)")
		f.StringVar(&j.Model, "model", "", "the model's `NAME` on the server (required)")
		f.StringVar(&j.Assessor, "assessor", "", "the `NAME` to store the grades under (default: the model's)")
		f.BoolVar(&j.DryRun, "dry-run", false, "print the first prompt and an estimate of tokens; send and change nothing")
	})
	cli.AddSection(cmd, "Prompt and parameters (a change makes another assessor)", func(f *pflag.FlagSet) {
		f.StringVar(&j.templatePath, "template", "", "a `FILE` with your own prompt, as a Go template")
		f.BoolVar(&j.showTemplate, "show-template", false, "print the built-in template, and exit")
		f.IntVar(&j.ContextLength, "context", judge.DefaultContextLength, "show `N` characters on each side of an element")
		f.Func("temperature", "the sampling temperature `T` (default 0)", func(value string) error { return j.SetParameter(judge.Temperature + "=" + value) })
		f.Func("param", "add `NAME=VALUE` to each request, such as seed=1 or reasoning_effort=low; may be repeated", j.SetParameter)
		f.Var(cli.NewList(&j.Omit), "omit", "never send these `PARAMETERS`: "+strings.Join(judge.ListOptionalParameters(), ", "))
	})
	cli.AddSection(cmd, "Requests", func(f *pflag.FlagSet) {
		f.IntVar(&j.Concurrency, "concurrency", judge.DefaultConcurrency, "send up to `N` requests concurrently")
		f.Float64Var(&j.RequestsPerMinute, "requests-per-minute", 0, "send at most `N` requests per minute (default: no limit)")
		f.IntVar(&j.TokenBudget, "token-budget", 0, "stop before this run's input and output can exceed `N` tokens (default: no limit)")
		f.IntVar(&j.MaxOutputTokens, "max-output-tokens", judge.DefaultMaxOutputTokens, "limit each reply to `N` tokens, reasoning included")
		f.DurationVar(&j.Timeout, "timeout", judge.DefaultTimeout, "the `DURATION` to wait for each response")
		f.IntVar(&j.RetryCount, "retries", judge.DefaultRetryCount, "repeat a request up to `N` times after a transient error")
		f.BoolVar(&j.AllowHTTP, "allow-http", false, "send the key over plain http to another machine")
	})
	j.documents.add(cmd, func(f *pflag.FlagSet) {
		f.StringVar(&j.indexName, "index", "", "read the documents from the index in `DIR`, instead of --docs")
		addEncoding(f, &j.encoding)
	})
	j.out.AddFlags(cmd, "summary", "failures", "violations", "prompt")
	return cmd
}

func (a *app) runJudge(j *judgeFlags) error {
	if j.showTemplate {
		_, err := fmt.Fprint(a.stdout, judge.DefaultTemplate)
		return err
	}
	if err := a.checkJudgeFlags(j); err != nil {
		return err
	}
	result, err := withCampaign(a, &j.study, campaign.Options{}, func(c *campaign.Campaign) (*record.JudgeResult, error) {
		ids, err := c.ListPooledDocumentIDs(a.ctx)
		if err != nil {
			return nil, err
		}
		if j.Documents, err = j.documents.open(a, j.encoding, ids); err != nil {
			return nil, err
		}
		ctx, stop := cli.HandleInterruptOnce(a.ctx, a.stderr, fmt.Sprintf("Stopping. Replies in flight are stored for up to %v; interrupt again to quit now.", judge.GracePeriod))
		defer stop()
		showProgress, clearProgress := cli.NewItemProgressBar(a.stderr, "judging")
		defer clearProgress()
		j.OnProgress = showProgress
		result, err := c.RunJudge(ctx, j.JudgeOptions)
		return result, cmp.Or(context.Cause(ctx), err)
	})
	if result == nil {
		return err
	}
	if result.FirstPrompt != "" && j.out.IsOverview() {
		for line := range strings.SplitSeq(result.FirstPrompt+"\n", "\n") {
			fmt.Fprintln(a.stdout, reports.Printable(line))
		}
	}
	return cmp.Or(a.emit(&j.out, tables.ModelJudge(result)), err)
}

// checkJudgeFlags reads the key and the template, and rejects before any request what would fail after the last.
func (a *app) checkJudgeFlags(j *judgeFlags) error {
	j.APIKey = os.Getenv("XREL_API_KEY")
	if j.indexName != "" {
		j.documents.Paths = append(j.documents.Paths, j.indexName)
	}
	_, tableErr := j.out.SelectTables(tables.ModelJudge(&record.JudgeResult{IsDryRun: j.DryRun}))
	if err := cmp.Or(j.study.require(), j.Validate(), tableErr, j.out.Check(slices.Concat(j.documents.Paths, []string{j.study.path, j.templatePath}))); err != nil {
		return err
	}
	template, err := campaign.ReadTextFile(j.templatePath, "", a.stdin)
	if template != nil {
		j.Template = template.Text + "\n" // an empty file must not select the built-in template
	}
	return err
}
