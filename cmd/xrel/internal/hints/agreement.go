package hints

import (
	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/assess/check"
	"github.com/xrel/xrel/assess/consensus"
	"github.com/xrel/xrel/assess/highlights"
	"github.com/xrel/xrel/assess/verdict"
)

// getAgreementArea has the hints for agreement, profiles, rules and consensus.
func getAgreementArea() area {
	return area{hints: []hint{
		{cause: agree.ErrInvalidBootstrap, text: "--bootstrap 1000 is usual", isUsage: true},
		{cause: agree.ErrInvalidDisputeCount, text: "--disputes takes a number from 1", isUsage: true},
		{cause: agree.ErrReferenceRequired, text: "name one with --reference, or omit --unlisted zero"},
		{cause: agree.ErrNoZeroGrade, text: "declare a scale that has one with --scale; or map the non-relevant grade to 0 with --map; or omit --unlisted zero"},
		{cause: agree.ErrOnlyDerivedGrades, text: "add the assessors' files, or count these grades with --include adjudicated,consensus"},
		{cause: agree.ErrOnlyConsensusLeft, text: "name the consensus with --reference, or pass --include consensus"},
		{cause: agree.ErrNotTwoAssessors, text: "choose two with --only-assessors"},
		{cause: agree.WarnSecondAssessorNeeded, text: "Agreement needs a second assessor's grades of the same items, in the study or in another file."},
		{cause: agree.WarnSingleAssessor, text: "Add the other assessors' files; or, in a table, name the column of assessors with --columns assessor=HEADER.", unlessSet: "--only-assessors"},
		{cause: agree.WarnInferredExcluded, text: "--include inferred counts them."},
		{cause: agree.WarnAdjudicatedExcluded, text: "--include adjudicated counts them."},
		{cause: agree.WarnModelsExcluded, text: "--reference model compares them with the people in every table, and --include models counts them as assessors.", isMethod: true},
		{cause: consensus.ErrAwaitingPeople, text: "to use the models' grades as such, write them to a file with xrel export --db {} -o models.csv"},
		{cause: consensus.WarnModelsExcluded, text: "To use only the models' grades, select them with --only-assessors.", isMethod: true},
		{cause: agree.WarnConsensusExcluded, text: "To compare the assessors with it, name it with --reference."},
		{cause: agree.WarnUnlistedByReference, text: "--unlisted zero reads those that it did not list as not relevant."},
		{cause: agree.WarnPairsLimited, text: "A table that --table names has all its rows.", isMethod: true},
		{cause: agree.WarnNoSpans, text: "List the grades with --scale, the non-relevant one first; or map that grade to 0 with --map."},
		{cause: verdict.ErrInvalidEpsilon, text: "--epsilon is usually 0.2 against experts, 0.15 against trained people and 0.1 against crowd workers", isUsage: true},
		{cause: verdict.ErrRolesRequired, text: "name the models with --role model=GLOB"},
		{cause: highlights.ErrNoRelevance, text: "declare a scale that has one with --scale; or map the non-relevant grade to 0 with --map"},
		{cause: check.ErrNoZeroGrade, text: "declare a scale that has one with --scale; or map the non-relevant grade to 0 with --map"},
		{cause: check.WarnNoDocuments, text: "Give the documents with --docs."},
		{cause: check.WarnUsersExcluded, text: "--users checks them too."},
		{cause: consensus.ErrUnorderedScale, text: "use majority; or map the grades to an ordered scale with --to-scale or --map"},
		{cause: consensus.WarnUnresolvedTies, text: "Adjudicate them, or list the grades with --scale, the least relevant first."},
		{cause: consensus.WarnUsersExcluded, text: "--role assessor=NAME counts a user as an assessor."},
	}}
}
