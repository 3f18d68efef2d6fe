package hints

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/pflag"
)

// Formatter adds the remedies that apply to one command. It omits a remedy that names a flag
// which the command lacks, that only sets flags to their current values, or that lowers a flag from 1.
type Formatter struct {
	// Flags are the command's flags. If it is nil, only remedies that need no flag apply.
	Flags *pflag.FlagSet
}

// syntaxPatterns parse the text of hints.
type syntaxPatterns struct {
	// quotation is an argument in single quotes. separator is that, or the end of a remedy.
	// commandLine is a command with its arguments, whose flags the running command may lack.
	separator, quotation, commandLine *regexp.Regexp
	// flagUse has the groups: a verb that removes or lowers the flag, the flag, its value.
	flagUse *regexp.Regexp
}

var getPatterns = sync.OnceValue(func() syntaxPatterns {
	return syntaxPatterns{
		separator:   regexp.MustCompile(` '[^']*'|[;.] `),
		quotation:   regexp.MustCompile(` '[^']*'`),
		commandLine: regexp.MustCompile(`\bxrel ([a-z][a-z-]*)[^,;]*`),
		flagUse:     regexp.MustCompile(`(?:\b([Oo]mit|[Rr]emove|[Ww]ithout|[Ll]ower) |^|[\s(])(--[a-z][a-z-]*|-[a-z]\b)(?:[ =]([^\s,;)-][^\s,;)]*))?`),
	}
})

// splitRemedies splits a hint after each sentence and semicolon that is not in a quoted argument.
func splitRemedies(text string) (remedies []string) {
	start := 0
	for _, match := range getPatterns().separator.FindAllStringIndex(text, -1) {
		if text[match[0]] != ' ' {
			remedies, start = append(remedies, text[start:match[1]]), match[1]
		}
	}
	return append(remedies, text[start:])
}

// selectRemedies returns text without the remedies that do not apply.
func (f Formatter) selectRemedies(text string) string {
	remedies := splitRemedies(text)
	applicable := slices.DeleteFunc(slices.Clone(remedies), func(remedy string) bool { return !f.isApplicable(remedy) })
	if len(applicable) == len(remedies) {
		return text
	}
	selected := strings.TrimSuffix(strings.TrimSpace(strings.TrimPrefix(strings.Join(applicable, ""), "or ")), ";")
	if selected != "" && strings.HasSuffix(text, ".") && !strings.HasSuffix(selected, ".") {
		selected += "."
	}
	return selected
}

// flagUse is a flag that a remedy names.
type flagUse struct {
	// name has its dashes. value is the word after it, and verb the one before it that removes or
	// lowers it. Both may be empty.
	name, value, verb string
}

func listFlagUses(text string) (uses []flagUse) {
	patterns := getPatterns()
	for _, match := range patterns.flagUse.FindAllStringSubmatch(patterns.quotation.ReplaceAllString(text, " VALUE"), -1) {
		uses = append(uses, flagUse{name: match[2], value: strings.TrimSuffix(match[3], "."), verb: strings.ToLower(match[1])})
	}
	return uses
}

func (f Formatter) isApplicable(remedy string) bool {
	uses := listOwnFlagUses(remedy)
	changesFlag := len(uses) == 0
	for _, use := range uses {
		flag := f.findFlag(use.name)
		if flag == nil || use.verb == "lower" && flag.Value.String() == "1" {
			return false
		}
		hasValue := use.value != "" && flag.Value.String() == use.value || flag.Value.Type() == "bool" && flag.Value.String() == "true"
		changesFlag = changesFlag || !flag.Changed || !hasValue || use.verb != ""
	}
	return changesFlag
}

// listOwnFlagUses returns the flags that text names for the running command.
func listOwnFlagUses(text string) (uses []flagUse) {
	for _, remedy := range splitRemedies(text) {
		uses = append(uses, listFlagUses(getPatterns().commandLine.ReplaceAllString(remedy, ""))...)
	}
	return uses
}

// findFlag returns the flag with a name such as "--scale" or "-k", or nil.
func (f Formatter) findFlag(name string) *pflag.Flag {
	if f.Flags == nil {
		return nil
	}
	if long, isLong := strings.CutPrefix(name, "--"); isLong {
		return f.Flags.Lookup(long)
	}
	return f.Flags.ShorthandLookup(name[1:])
}

// isSet reports whether the command line has the flag with a name such as "--scale".
func (f Formatter) isSet(name string) bool {
	flag := f.findFlag(name)
	return flag != nil && flag.Changed
}

// lacksReaderFlags reports whether a hint on reading judgments names flags, and the command cannot
// configure that reading. The --scale and --columns of such a command, as of pool, have another meaning.
func (f Formatter) lacksReaderFlags(text string) bool {
	isReaderFlag := func(use flagUse) bool { return use.name != "--encoding" }
	return f.findFlag("--input-format") == nil && slices.ContainsFunc(listOwnFlagUses(text), isReaderFlag)
}

// FlagReference is a flag that a hint names.
type FlagReference struct {
	// Command is the command that the hint gives with the flag, or "" for the running command.
	Command, Flag, Hint string
}

// ListFlagReferences returns the flags that the hints of codes name, so that a test can check them.
func ListFlagReferences() (references []FlagReference) {
	commandLine := getPatterns().commandLine
	for _, a := range listAreas() {
		for _, h := range a.hints {
			for _, remedy := range splitRemedies(h.text) {
				for _, match := range append(commandLine.FindAllStringSubmatch(remedy, -1), []string{commandLine.ReplaceAllString(remedy, ""), ""}) {
					for _, use := range listFlagUses(match[0]) {
						references = append(references, FlagReference{Command: match[1], Flag: use.name, Hint: h.text})
					}
				}
			}
		}
	}
	return references
}
