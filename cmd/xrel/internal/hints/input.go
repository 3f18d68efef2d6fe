package hints

import (
	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/scales"
)

// getInputArea has the hints for reading judgments, and scales.
func getInputArea() area {
	return area{isJudgmentReader: true, getTypedHint: getSchemaHint, hints: []hint{
		{cause: scales.ErrMixedGrades, text: "correct it, name it as no grade with --unjudged, or declare the scale with --scale"},
		{cause: scales.ErrAmbiguousNA, text: "pass --scale {} for the first, or --unjudged {1} for the second"},
		{cause: scales.ErrMixedINEXScales, text: "pass --scale five to read both as five-point grades"},
		{cause: scales.ErrStrayGrade, text: "correct it, name it as no grade with --unjudged, or pass --scale nominal"},
		{cause: scales.ErrNegativeGrade, text: "pass --unjudged={} if it means no grade, --scale {1} --out-of-scale clamp if it means not relevant, or --scale={2} if it is a grade"},
		{cause: scales.ErrRangeTooLarge, text: "pass --scale continuous if the grades are measurements, or declare the scale with --scale"},
		{cause: scales.ErrOutlyingGrade, text: "pass --scale {} with --out-of-scale clamp or skip if it is an error, or --scale {1} if it is a grade"},
		{cause: scales.ErrSparseRange, text: "pass --scale {} for just those, --scale {1} for all, or --scale continuous"},
		{cause: scales.ErrPickRequired, text: "say which with --pick lowest or --pick highest"},
		{cause: scales.ErrMissingGrade, text: "give your own table with --map"},
		{cause: assess.ErrRepeatedJudgment, text: "name the column of assessors or topics with --columns, or pass --duplicates first or last"},
		{cause: assess.ErrDuplicateGrades, text: "correct one, or pass --duplicates first or last; if these are different assessors or topics, name their column with --columns"},
		{cause: assess.WarnInferredScale, text: "--scale declares another.", isMethod: true},
		{cause: assess.WarnUncertainScale, text: "--scale declares another."},
		{cause: assess.WarnNominalScale, text: "If they have an order, list them with --scale, the least relevant first."},
		{cause: scales.ErrUnorderedGrades, text: "list them with --scale, the least relevant first; or map them with --map"},
		{cause: assess.ErrGradeBeyondScale, text: "correct it, name it as no grade with --unjudged, or pass --out-of-scale skip or clamp"},
		{cause: assess.ErrGradeNotOnScale, text: "correct it, name it as no grade with --unjudged, or pass --out-of-scale skip"},
		{cause: formats.ErrNoAssessorColumns, text: "list the assessors, as in --columns assessor=2,assessor=3"},
		{cause: formats.ErrItemCounts, text: "give the judgments themselves, with a column for each assessor or a row for each judgment; if the columns are assessors, pass --layout wide"},
		{cause: formats.ErrNoGradeColumn, text: "name the columns with --columns"},
		{cause: formats.ErrUnreadableSheet, text: "--sheet NAME,NAME reads only those sheets"},
		{cause: formats.WarnSheetsAsAssessors, text: "NAME=FILE joins them, and --sheet selects some."},
		{cause: formats.ErrNoLengthColumn, text: "name its column with --columns length=HEADER, or pass --columns ignore={}"},
		{cause: formats.WarnUnusedColumns, text: "--columns says what a column holds."},
		{cause: formats.ErrContradictoryColumns, text: "correct the row, or ignore columns with --columns ignore=HEADER"},
		{cause: formats.ErrUnknownOrigin, text: "if the column means something else, pass --columns ignore=origin"},
		{cause: formats.ErrColumnsRequired, text: "pass --columns, such as --columns document=1,assessor=2,grade=3, or --layout wide"},
		{cause: formats.ErrNoHeader, text: "say what its columns hold, such as --no-header --columns document=2,assessor=3,grade=4, or pass --no-header --layout wide"},
		{cause: formats.ErrMissingColumn, text: "name it with --columns {}=HEADER or {}=POSITION; a wide table has a row an item and a column an assessor"},
		{cause: formats.ErrNonNumericGrades, text: "map them to integers with --map; --to-scale has ready mappings, such as binary, for INEX's scales and ordered ones"},
		{cause: formats.ErrFivePointGrades, text: "pass --to-scale es with --pick lowest or highest"},
		{cause: formats.WarnPassagesExcluded, text: "They need the documents: give those with --docs."},
		{cause: formats.ErrUnnamedColumn, text: "give it the assessor's name, or list the assessors with --columns assessor=HEADER,assessor=HEADER"},
		{cause: input.ErrNULBytes, text: "for UTF-16 without a byte-order mark, pass --encoding utf-16le"},
		{cause: input.ErrNotUTF8, text: "name the file's encoding, such as --encoding windows-1252"},
		{cause: load.ErrScaleRequired, text: "--out-of-scale needs --scale, to say what lies outside it", isUsage: true},
		{cause: load.ErrInvalidTargetScale, isUsage: true},
		{cause: formats.ErrAmbiguousSecondColumn, text: "pass --input-format diversity for each document's highest grade over the subtopics, --no-header --columns topic=1,assessor=2,document=3,grade=4 for assessors, or --input-format qrels --duplicates last for rounds of judging"},
		{cause: formats.WarnSubtopicsAsDuplicates, text: "--input-format diversity takes the highest grade over subtopics."},
		{cause: formats.ErrAmbiguousGradeOrder, text: "pass --input-format cranfield to reverse the codes, or --input-format smart to read them as they are"},
		{cause: formats.ErrAmbiguousNestedJSON, text: "pass --input-format nested-json if the file is {topic: {document: grade}}; save a data frame as CSV or with orient=\"records\""},
		{cause: formats.ErrQuotesOrGrades, text: "pass --input-format quotes if every quote is relevant, and add --columns grade={} if that column grades the quotes; that flag alone grades the documents"},
		{cause: formats.ErrQuotesWithoutDocument, text: "name it with --columns document=HEADER"},
	}}
}
