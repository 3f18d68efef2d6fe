package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/hints"
	"github.com/xrel/xrel/reports"
)

// Console prints the errors and warnings of the running command.
type Console struct {
	Stderr io.Writer
	// Hints selects the remedies that apply to the command.
	Hints hints.Formatter
	// IsVerbose also prints the warnings for which [hints.IsMethodNote] is true.
	IsVerbose bool
}

// AddVerboseFlag declares --verbose, if cmd has the flags of [OutputFlags].
func (c *Console) AddVerboseFlag(cmd *cobra.Command) {
	if cmd.Flags().Lookup("output") == nil {
		return
	}
	AddSection(cmd, "Output", func(f *pflag.FlagSet) {
		f.BoolVar(&c.IsVerbose, "verbose", false, "also print the notes on method; workbooks, HTML, Markdown and JSON always have them")
	})
}

// PrintError prints an error and its remedy.
func (c *Console) PrintError(err error) {
	for i, line := range strings.Split(strings.TrimSpace(c.Hints.FormatError(err)), "\n") {
		if i == 0 {
			line = "xrel: " + line
		}
		fmt.Fprintln(c.Stderr, reports.Printable(line))
	}
}

// PrintWarnings prints warnings, and the paths that were written.
func (c *Console) PrintWarnings(warnings []reports.Warning, written []string) {
	for _, warning := range warnings {
		if !c.IsVerbose && hints.IsMethodNote(warning) {
			continue
		}
		text := c.Hints.FormatWarning(warning)
		if IsTerminal(c.Stderr) {
			fmt.Fprint(c.Stderr, reports.Wrap(text, "note: ", "      "))
		} else {
			fmt.Fprintln(c.Stderr, "note:", reports.Printable(text))
		}
	}
	for _, path := range written {
		fmt.Fprintln(c.Stderr, "wrote", reports.Printable(path))
	}
}
