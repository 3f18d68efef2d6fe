package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/cmd/xrel/internal/hints"
)

func listSubcommands() []*cobra.Command { return new(app).buildRootCommand(nil).Commands() }

// listHelpFlags returns the names of the flags that have an entry in a help text.
func listHelpFlags(help string) (names []string) {
	for _, match := range regexp.MustCompile(`(?m)^(?:  -\w, |      )--([\w-]+)`).FindAllStringSubmatch(help, -1) {
		names = append(names, match[1])
	}
	return names
}

func TestHelpStartsWithCommonFlagsAndListsEachFlagOnce(t *testing.T) {
	for _, cmd := range listSubcommands() {
		var declared []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { declared = append(declared, flag.Name) })
		var output strings.Builder
		if status := run(t.Context(), []string{cmd.Name(), "--help"}, nil, &output, &output); status != 0 {
			t.Fatalf("%s --help: exit status %d", cmd.Name(), status)
		}
		help := output.String()
		listed := listHelpFlags(help)
		common := strings.Fields(commonFlags[cmd.Name()])
		if len(common) < min(4, len(declared)) || len(common) > 8 {
			t.Errorf("%s has %d entries in commonFlags, expected 4 to 8", cmd.Name(), len(common))
		}
		_, section, _ := strings.Cut(help, "\n"+cli.CommonSection+":\n")
		section, _, _ = strings.Cut(section, "\n\n")
		if !slices.Equal(listHelpFlags(section), common) || !slices.Equal(listed[:len(common)], common) {
			t.Errorf("%s --help lists %v, expected a first section of %v", cmd.Name(), listed, common)
		}
		listed = slices.DeleteFunc(listed, func(name string) bool { return name == "help" || name == "version" })
		slices.Sort(listed)
		if slices.Sort(declared); !slices.Equal(listed, declared) {
			t.Errorf("%s --help lists %v, expected %v", cmd.Name(), listed, declared)
		}
	}
}

func TestHintsNameExistingFlags(t *testing.T) {
	commands, references := listSubcommands(), hints.ListFlagReferences()
	if len(references) == 0 {
		t.Fatal("no hint names a flag")
	}
	for _, reference := range references {
		hasFlag := func(cmd *cobra.Command) bool {
			flag := cmd.Flags().Lookup(strings.TrimPrefix(reference.Flag, "--"))
			if len(reference.Flag) == len("-k") {
				flag = cmd.Flags().ShorthandLookup(reference.Flag[1:])
			}
			return flag != nil && (reference.Command == "" || reference.Command == cmd.Name())
		}
		if !slices.ContainsFunc(commands, hasFlag) {
			t.Errorf("the hint %q names %s, which is no flag of xrel %s", reference.Hint, reference.Flag, reference.Command)
		}
	}
}
