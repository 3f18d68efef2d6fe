package hints

import (
	"errors"
	"strings"

	"github.com/xrel/xrel/reports/convert"
	"github.com/xrel/xrel/reports/publish"
	"github.com/xrel/xrel/reports/study"
)

// WrapStudyFileError returns an error with the text of [Formatter.FormatError], or nil if err is nil. If
// the remedy names a flag, it also says how to write that flag as a key. The result is never a
// usage error, since the cause is in the file.
func (f Formatter) WrapStudyFileError(err error) error {
	if err == nil {
		return nil
	}
	text := f.FormatError(err)
	if !errors.Is(err, study.ErrReservedKey) && strings.Contains(f.getErrorHint(err), "--") {
		text += "\nIn a study file a flag is a key: --scale 0-3 is scale = \"0-3\"."
	}
	return errors.New(text)
}

// getReportArea has the hints for reports and their outputs.
func getReportArea() area {
	return area{hints: []hint{
		{cause: publish.ErrUnknownExtension, isUsage: true},
		{cause: publish.ErrUnknownTable, isUsage: true},
		{cause: publish.ErrDuplicateOutput, text: "give each -o a file of its own", isUsage: true},
		{cause: publish.ErrTooManyTables, text: "give --table one name, use --format json, or write -o '{name}.csv'", isUsage: true},
		{cause: convert.ErrTargetMismatch, isUsage: true},
		{cause: convert.ErrAmbiguousExtension, text: "pass --as qrels, or use .csv or .tsv for a table", isUsage: true},
		{cause: convert.ErrFormatConflict, text: "omit --format", isUsage: true},
		{cause: convert.ErrSeveralQrelsFiles, text: "choose one with --only-assessors, or write a file for each with --as {} -o DIR/"},
		{cause: convert.ErrSeveralINEXFiles, text: "choose with --only-topics and --only-assessors, or write a file for each with --as {} -o DIR/"},
		{cause: study.ErrInvalidValue, isUsage: true},
		{cause: study.ErrNoRuns, text: "name them with --runs", isUsage: true},
		{cause: study.ErrAssessorWithSets, text: "give either --assessor or --set", isUsage: true},
		{cause: study.ErrSplitWithoutFiles, text: "with --split use -o, and not --format", isUsage: true},
		{cause: study.ErrUnknownKey, text: "the keys are judgments, assessors and the flags of xrel report"},
		{cause: study.ErrReservedKey, text: "--{} goes on the command line"},
		{cause: study.ErrOutputInInputs, text: "write it elsewhere with -o, or name the files"},
		{cause: study.ErrOverlappingSet, text: "choose with --assessor NAME, or merge them with --consensus majority; --set NAME=PEOPLE scores the runs under each"},
	}}
}
