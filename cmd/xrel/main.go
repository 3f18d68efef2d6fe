// Xrel scores XML elements, reads and converts relevance judgments, and measures
// how far assessors agree. Run "xrel --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/cmd/xrel/internal/hints"
	"github.com/xrel/xrel/reports/publish"
)

// The exit statuses.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitCheckFailed = 3
	exitInterrupted = 130
)

func main() {
	cli.DeferFirstCollection()
	cli.ExitOnSignal(exitInterrupted)
	cli.ExitOnMemoryExhaustion(exitFailure)
	args := os.Args[1:]
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "trec_eval" {
		args = append([]string{"trec-eval"}, args...)
	}
	os.Exit(run(context.Background(), args, os.Stdin, os.Stdout, os.Stderr))
}

// app is what every command shares.
type app struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
	console        cli.Console
	// started is set once the command line has been accepted.
	started bool
	// opened are closed when the command ends.
	opened []io.Closer
	// outputs are the files that have been staged and not yet committed.
	outputs *publish.Batch
}

// errCheckFailed ends a command whose report says that a rule is broken or a gate has failed.
var errCheckFailed = errors.New("the check failed")

// run runs a command line, and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr, console: cli.Console{Stderr: stderr}}
	cmd, err := a.buildRootCommand(args).ExecuteContextC(ctx)
	if a.close(); err == nil {
		return 0
	} else if errors.Is(err, errCheckFailed) {
		return exitCheckFailed
	}
	a.console.Hints.Flags = cmd.Flags() // The command may not have started.
	a.console.PrintError(err)
	if errors.Is(err, cli.ErrInterrupted) {
		return exitInterrupted
	}
	if _, isUsage := errors.AsType[cli.UsageError](err); isUsage || hints.IsUsageError(err) || !a.started {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailure
}

func (a *app) close() {
	for _, c := range a.opened {
		c.Close()
	}
}

// buildRootCommand returns the parser of args. If args starts with a subcommand, the others are
// omitted: declaring all their flags takes a fifth of the start-up time.
func (a *app) buildRootCommand(args []string) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "xrel",
		Short: "Relevance assessment and agreement analysis for XML elements and documents",
		Long: `xrel reads relevance judgments in many formats, and writes the tables of an agreement
study to the terminal, to data files or to a workbook. It also indexes XML, retrieves
elements, scores runs, collects judgments from people and language models, and
estimates scores from a judged sample.`,
		Example: `  xrel demo                                  # try it on a made-up study
  xrel agree judgments.csv -o agreement.xlsx
  xrel agree nist.qrels llm/ --reference nist
  xrel eval nist.qrels runs/ -m nDCG@10`,
		Version:       cli.GetVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("xrel {{.Version}}\n")
	root.SetUsageFunc(cli.PrintUsage)
	groups := a.listCommandGroups()
	isNamed := func(c subcommand) bool { return len(args) > 0 && c.name == args[0] }
	hasNamed := slices.ContainsFunc(groups, func(g commandGroup) bool { return slices.ContainsFunc(g.commands, isNamed) })
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			if !hasNamed || isNamed(command) {
				root.AddCommand(a.buildSubcommand(command, group.title))
			}
		}
	}
	root.SetArgs(args)
	root.SetHelpCommandGroupID("More")
	root.SetCompletionCommandGroupID("More")
	return root
}

type commandGroup struct {
	title    string
	commands []subcommand
}

type subcommand struct {
	name  string
	build func() *cobra.Command
}

func (a *app) listCommandGroups() []commandGroup {
	return []commandGroup{
		{"Judgments", []subcommand{
			{"report", a.reportCommand}, {"agree", a.agreeCommand}, {"profile", a.profileCommand}, {"overlap", a.overlapCommand}, {"check", a.checkCommand}, {"consensus", a.consensusCommand}, {"convert", a.convertCommand},
		}},
		{"Campaigns", []subcommand{
			{"pool", a.poolCommand}, {"serve", a.serveCommand}, {"judge", a.judgeCommand}, {"links", a.linksCommand}, {"import", a.importCommand}, {"export", a.exportCommand}, {"gold", a.goldCommand}, {"backup", a.backupCommand}, {"repair", a.repairCommand},
		}},
		{"Retrieval", []subcommand{
			{"index", a.indexCommand}, {"search", a.searchCommand}, {"tune", a.tuneCommand}, {"inspect", a.inspectCommand},
		}},
		{"Learning and context", []subcommand{
			{"features", a.featuresCommand}, {"train", a.trainCommand}, {"predict", a.predictCommand}, {"match", a.matchCommand}, {"lattice", a.latticeCommand}, {"adapt", a.adaptCommand},
		}},
		{"Evaluation", []subcommand{
			{"eval", a.evalCommand}, {"compare", a.compareCommand}, {"estimate", a.estimateCommand}, {"fuse", a.fuseCommand}, {"trec-eval", a.trecEvalCommand},
		}},
		{"More", []subcommand{
			{"demo", a.demoCommand},
		}},
	}
}

func (a *app) buildSubcommand(command subcommand, groupID string) *cobra.Command {
	cmd := command.build()
	a.console.AddVerboseFlag(cmd)
	cli.SetCommonFlags(cmd, commonFlags[command.name])
	work := cmd.RunE
	cmd.GroupID, cmd.RunE = groupID, func(cmd *cobra.Command, args []string) error {
		a.started, a.console.Hints.Flags = true, cmd.Flags()
		if err := cli.CheckBinaryOutput(cmd, a.stdout); err != nil {
			return err
		}
		if err := work(cmd, args); err != nil {
			return err
		}
		return a.commitOutputs()
	}
	return cmd
}
