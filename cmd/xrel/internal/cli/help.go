package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// SectionKey is the annotation that holds a flag's heading in the help.
const SectionKey = "section"

// AddSection adds the flags that define declares, under a heading of their own.
func AddSection(cmd *cobra.Command, title string, define func(f *pflag.FlagSet)) {
	flags := pflag.NewFlagSet(title, pflag.ContinueOnError)
	flags.SortFlags, cmd.Flags().SortFlags = false, false
	define(flags)
	flags.VisitAll(func(flag *pflag.Flag) {
		flag.Annotations = map[string][]string{SectionKey: {title}}
		cmd.Flags().AddFlag(flag)
		if c, ok := flag.Value.(interface{ ListWords() []string }); ok {
			AddCompletions(cmd, flag.Name, c.ListWords()...)
		}
	})
}

// AddCompletions offers words for a flag in the shell.
func AddCompletions(cmd *cobra.Command, flag string, words ...string) {
	// It fails only for a flag that is not declared, or has its words already.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// RequireArgs checks that a command has at least n arguments, and says what they are.
func RequireArgs(n int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < n {
			return fmt.Errorf("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}

// UsageError is an error in the command line that only the command could detect.
type UsageError struct{ Err error }

func (e UsageError) Error() string { return e.Err.Error() }

func (e UsageError) Unwrap() error { return e.Err }

// UsageErrorf is [fmt.Errorf] for a [UsageError].
func UsageErrorf(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }
