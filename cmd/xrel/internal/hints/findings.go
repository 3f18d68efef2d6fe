package hints

import (
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/tables"
)

// GetReportHints returns the flags that a report names in its text.
func (f Formatter) GetReportHints() reports.Hints {
	return reports.Hints{
		FormatWarning:     f.FormatWarning,
		FormatFinding:     f.formatFinding,
		FormatTableOption: func(name string) string { return "--table " + name },
		TableUsage:        "--table NAME shows one in full, and -o FILE.xlsx saves all.",
	}
}

// formatFinding returns a finding's text, followed by its remedy if it has one.
func (f Formatter) formatFinding(finding reports.Finding) string {
	if remedy := f.selectRemedies(getFindingHint(finding)); remedy != "" {
		return finding.String() + " " + remedy
	}
	return finding.String()
}

func getFindingHint(finding reports.Finding) string {
	switch finding.(type) {
	case tables.TrainingScoreFinding:
		return "For new topics, see --folds 5."
	case tables.ExclusiveGradesFinding:
		return "--to-scale and --map do that."
	case tables.NominalOverlapFinding:
		return "List them with --scale, the not relevant one first."
	}
	return ""
}
