package hints

import (
	"strings"

	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/topics"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/schema"
)

// getColumnsFlag returns the flag that maps the columns of the tables with a [schema.Schema.Name].
func getColumnsFlag(schemaName string) string {
	switch schemaName {
	case runs.SchemaName:
		return "--run-columns"
	case docs.SchemaName:
		return "--doc-columns"
	case topics.SchemaName:
		return "--topic-columns"
	}
	return "--columns"
}

// isJudgmentSchemaError reports whether [getSchemaHint] names the flags that read judgments for err.
func isJudgmentSchemaError(err error) bool {
	switch err := err.(type) {
	case *diag.Error:
		return err.Code == formats.ErrHiddenSheet || err.Code == formats.ErrSummarySheet
	case *schema.AmbiguityError:
		return err.Schema != clicks.SchemaName && getColumnsFlag(err.Schema) == "--columns"
	}
	return false
}

// getSchemaHint returns the flags that resolve an error of the package schema, or "".
func getSchemaHint(err error) string {
	switch err := err.(type) {
	case *diag.Error:
		if err.Code != formats.ErrHiddenSheet && err.Code != formats.ErrSummarySheet {
			return ""
		}
		text := "pass --sheet " + quoteArgument(err.Suggestions[0]) + " to include it"
		if err.Suggestions[1] != "" {
			text += ", or --sheet " + quoteArgument(err.Suggestions[1]) + " to exclude it"
		}
		return text
	case *schema.UnknownColumnError:
		return "correct " + getColumnsFlag(err.Schema) + " " + schema.FormatColumns([]schema.Column{err.Column})
	case *schema.AmbiguityError:
		if len(err.Readings) == 0 {
			return "name the columns with " + getColumnsFlag(err.Schema)
		}
		text := "pass the flags of the reading that applies"
		for _, reading := range err.Readings {
			text += "\n  if " + reading.Description + ":" + formatReadingFlags(err.Schema, reading)
		}
		return text
	}
	return ""
}

func formatReadingFlags(schemaName string, reading schema.Reading) (flags string) {
	if reading.Layout != "" {
		flags += " --layout " + reading.Layout
	}
	if len(reading.Columns) > 0 {
		flags += " " + getColumnsFlag(schemaName) + " " + quoteArgument(schema.FormatColumns(reading.Columns))
	}
	return flags
}

// quoteArgument quotes text for a POSIX shell, unless it is safe without quotes.
func quoteArgument(text string) string {
	const safeCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,=/:@"
	if strings.Trim(text, safeCharacters) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
