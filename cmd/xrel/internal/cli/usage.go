package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// CommonSection is the title of the first section of flags.
const CommonSection = "Common flags"

// commonFlagsKey is the annotation of a command that names the flags of its [CommonSection].
const commonFlagsKey = "common-flags"

// helpWidth is the column at which the descriptions of flags are wrapped.
const helpWidth = 100

// SetCommonFlags moves flags from their sections to the first section of cmd's help, in the
// order of names, which are separated by spaces. Their [SectionKey] does not change.
func SetCommonFlags(cmd *cobra.Command, names string) {
	if cmd.Annotations == nil {
		cmd.Annotations = map[string]string{}
	}
	cmd.Annotations[commonFlagsKey] = names
}

// PrintUsage prints the usage of cmd, with its flags by section.
func PrintUsage(cmd *cobra.Command) error {
	var b strings.Builder
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&b, "Usage:\n  %s COMMAND [flags]\n", cmd.CommandPath())
	} else {
		fmt.Fprintf(&b, "Usage:\n  %s\n", cmd.UseLine())
	}
	if cmd.Example != "" {
		fmt.Fprintf(&b, "\nExamples:\n%s\n", cmd.Example)
	}
	writeSubcommands(&b, cmd)
	for _, section := range listSections(cmd) {
		fmt.Fprintf(&b, "\n%s:\n%s", section.Name(), section.FlagUsagesWrapped(helpWidth))
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), b.String())
	return err
}

func writeSubcommands(b *strings.Builder, cmd *cobra.Command) {
	group := "\x00"
	for _, sub := range cmd.Commands() {
		if !sub.IsAvailableCommand() {
			continue
		}
		if sub.GroupID != group {
			fmt.Fprintf(b, "\n%s:\n", map[bool]string{true: "Commands", false: sub.GroupID}[sub.GroupID == ""])
		}
		fmt.Fprintf(b, "  %-11s %s\n", sub.Name(), sub.Short)
		group = sub.GroupID
	}
}

// listSections returns a flag set for each section, named by its title. Each flag is in one set.
func listSections(cmd *cobra.Command) (sections []*pflag.FlagSet) {
	addFlag := func(title string, flag *pflag.Flag) {
		index := slices.IndexFunc(sections, func(section *pflag.FlagSet) bool { return section.Name() == title })
		if index < 0 {
			index, sections = len(sections), append(sections, pflag.NewFlagSet(title, pflag.ContinueOnError))
			sections[index].SortFlags = false
		}
		sections[index].AddFlag(hideBooleanValues(flag))
	}
	commonNames := strings.Fields(cmd.Annotations[commonFlagsKey])
	for _, name := range commonNames {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			addFlag(CommonSection, flag)
		}
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(commonNames, flag.Name) {
			addFlag(append(flag.Annotations[SectionKey], "Help")[0], flag)
		}
	})
	return sections
}

// switchValue is a boolean that pflag prints without "[=true|false]".
type switchValue struct{ pflag.Value }

func (switchValue) Type() string { return "boolfunc" }

// hideBooleanValues returns flag as the help prints it. Only a boolean that defaults to true shows its values.
func hideBooleanValues(flag *pflag.Flag) *pflag.Flag {
	if flag.Value.Type() != "bool" || flag.DefValue == "true" {
		return flag
	}
	shown := *flag
	shown.Value = switchValue{flag.Value}
	return &shown
}
