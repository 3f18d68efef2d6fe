package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestPrintUsageMovesCommonFlagsAndHidesBooleanValues(t *testing.T) {
	cmd := &cobra.Command{Use: "tool"}
	AddSection(cmd, "Emptied", func(f *pflag.FlagSet) { f.Bool("quiet", false, "print less") })
	AddSection(cmd, "Other", func(f *pflag.FlagSet) {
		f.Bool("color", true, "use colours")
		f.Int("depth", 3, "read `N` levels")
	})
	SetCommonFlags(cmd, "depth quiet")
	var output strings.Builder
	cmd.SetOut(&output)
	const expected = `Usage:
  tool [flags]

Common flags:
      --depth N   read N levels (default 3)
      --quiet     print less

Other:
      --color[=true|false]   use colours (default true)
`
	if err := PrintUsage(cmd); err != nil || output.String() != expected {
		t.Errorf("error %v and usage\n%s\nexpected\n%s", err, output.String(), expected)
	}
}
