package hints

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
)

// newFormatter returns a formatter for a command with the string flags in names, the boolean
// --literal and -k, whose command line is args.
func newFormatter(t *testing.T, names string, args ...string) Formatter {
	t.Helper()
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	flags.Bool("literal", false, "")
	flags.IntP("results", "k", 10, "")
	for name := range strings.FieldsSeq(names) {
		flags.String(name, "", "")
	}
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	return Formatter{Flags: flags}
}

func TestSelectRemedies(t *testing.T) {
	for _, test := range []struct{ args, hint, expected string }{
		{"", "pass --order rank; or pass --scale 0-3", "pass --order rank; or pass --scale 0-3"},
		{"", "pass --absent x; or pass --scale 0-3", "pass --scale 0-3"},
		{"", "correct it; or pass --absent", "correct it"},
		{"", "pass -z 3", ""},
		{"", "Correct it; or pass --absent.", "Correct it."},
		{"", "Pass --absent. -k 0 keeps all.", "-k 0 keeps all."},
		{"", "run xrel links --absent ann", "run xrel links --absent ann"},
		{"", "run xrel links --renew ann, or pass --absent", ""},
		{"", "pass --scale 'a --b; c. d'", "pass --scale 'a --b; c. d'"},
		{"", "name the file's id with --absent; or the run's with --order", "the run's with --order"},
		{"--order rank", "pass --order rank; or pass --order score", "pass --order score"},
		{"--order rank", "omit --order rank", "omit --order rank"},
		{"--order rank", "pass --order rank with --scale 0-3", "pass --order rank with --scale 0-3"},
		{"-k 1", "Wait; or lower -k.", "Wait."},
		{"-k 2", "Wait; or lower -k.", "Wait; or lower -k."},
		{"-k 0", "Pass -k 0.", ""},
		{"--literal", "pass --literal", ""},
		{"--literal", "remove --literal", "remove --literal"},
		{"--literal=false", "pass --literal", "pass --literal"},
	} {
		if actual := newFormatter(t, "order scale", strings.Fields(test.args)...).selectRemedies(test.hint); actual != test.expected {
			t.Errorf("with %q, %q became %q, expected %q", test.args, test.hint, actual, test.expected)
		}
	}
}

func TestReaderHintsNameConvertInCommandsWithoutReaderFlags(t *testing.T) {
	for _, test := range []struct {
		flags    string
		err      error
		expected string
	}{
		{"columns input-format", formats.ErrNoGradeColumn.Errorf("E"), "name the columns with --columns"},
		{"columns", formats.ErrNoGradeColumn.Errorf("E"), "name the columns with --columns\n" + conversionAdvice},
		{"columns", &schema.AmbiguityError{Schema: "judgments"}, "name the columns with --columns\n" + conversionAdvice},
		{"columns", &schema.AmbiguityError{Schema: clicks.SchemaName}, "name the columns with --columns"},
		{"encoding", input.ErrNotUTF8.Errorf("E"), "name the file's encoding, such as --encoding windows-1252"},
		{"", input.ErrNotUTF8.Errorf("E"), ""},
	} {
		if actual := newFormatter(t, test.flags).getErrorHint(test.err); actual != test.expected {
			t.Errorf("with the flags %q the hint is %q, expected %q", test.flags, actual, test.expected)
		}
	}
}
