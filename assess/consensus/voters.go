package consensus

import (
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// Tier orders roles by their priority as voters. The first tier that has a judgment of its own
// votes, and the judgments of all later tiers are excluded.
type Tier uint8

// The tiers, in order.
const (
	// AssessorTier has every role other than user and model.
	AssessorTier Tier = iota
	UserTier
	ModelTier
)

// GetTier returns the tier of role.
func GetTier(role string) Tier {
	switch role {
	case assess.RoleUser:
		return UserTier
	case assess.RoleModel:
		return ModelTier
	}
	return AssessorTier
}

// findVotingTier returns the first tier with an assessor who is not only an adjudicator.
func findVotingTier(set *assess.Set) Tier {
	tier := ModelTier
	for index, isAdjudicator := range set.Adjudicators() {
		if !isAdjudicator {
			tier = min(tier, GetTier(set.Assessors()[index].Role))
		}
	}
	return tier
}

// excludeTier returns set without the assessors of tier, if an earlier tier votes. Otherwise it returns set.
func excludeTier(set *assess.Set, tier Tier) *assess.Set {
	isKept := make([]bool, len(set.Assessors()))
	for index, assessor := range set.Assessors() {
		isKept[index] = GetTier(assessor.Role) != tier
	}
	if !slices.Contains(isKept, false) || findVotingTier(set) >= tier {
		return set
	}
	return set.Subset(isKept)
}

// ExcludeModels returns set without the assessors with the role model, unless no person would vote.
func ExcludeModels(set *assess.Set) *assess.Set {
	people := excludeTier(set, ModelTier)
	if people != set {
		people.Warnings = append(people.Warnings, WarnModelsExcluded.Warnf("Excluded: %s by models.", words.Count(set.Len()-people.Len(), "judgment")))
	}
	return people
}

func excludeUsers(set *assess.Set) *assess.Set {
	assessors := excludeTier(set, UserTier)
	if assessors != set {
		assessors.Warnings = append(assessors.Warnings, WarnUsersExcluded.Warnf("Users' grades were excluded from the consensus."))
	}
	return assessors
}

// selectVotes returns the judgments that decide the final grades: the direct and inferred ones of
// the voting tier, and the adjudications. The result may be empty.
func selectVotes(set *assess.Set) *assess.Set {
	votes := set.ExcludeOrigins(assess.Consensus)
	if votes != set {
		votes.Warnings = append(votes.Warnings, diag.Excluded.Warnf("Excluded: %s, since a consensus does not vote.", words.Count(set.CountOrigin(assess.Consensus), "consensus grade")))
	}
	if _, exists := votes.FindStudyAwaitingPeople(); exists {
		return votes.FilterRows(func(row assess.Row) bool { return votes.Judgment(row).Assessor.Role != assess.RoleModel })
	}
	return excludeUsers(ExcludeModels(votes))
}

// CheckPeopleJudged fails with [ErrAwaitingPeople] if set has only models' grades, from a study
// whose people have yet to judge.
func CheckPeopleJudged(set *assess.Set) error {
	if name, exists := set.FindStudyAwaitingPeople(); exists {
		return ErrAwaitingPeople.Errorf("no person has judged yet, and models' grades are not the final judgments of a study with people").Suggest(name)
	}
	return nil
}

// getMergedRole returns the role of the consensus of votes: model if only models vote, and
// otherwise "", which is the default role.
func getMergedRole(votes *assess.Set) string {
	if slices.Contains(votes.Roles(), assess.RoleModel) && findVotingTier(votes) == ModelTier {
		return assess.RoleModel
	}
	return ""
}
