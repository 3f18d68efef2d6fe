package verdict

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/compare"
	"github.com/xrel/xrel/assess/consensus"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/words"
)

// RunBiases is the result of [Analysis.MeasureRunBias].
type RunBiases struct {
	// People says whose grades gave the people's scores: a name, or a description of a consensus.
	People string
	// Measures names the measures.
	Measures []string
	// Rows are ordered by model, then by measure, then by descending Advantage.
	Rows []RunBias
}

// RunBias compares a run's scores under a model and under people, on the items that both graded.
// Topics are the independent units.
type RunBias struct {
	Model, Measure, Run     string
	PeopleScore, ModelScore float64
	PeopleRank, ModelRank   int
	// Difference is ModelScore minus PeopleScore.
	Difference Estimate
	// Advantage is Difference minus the other runs' mean difference. It is positive if the model favours the run.
	Advantage Estimate
	// P is two-sided, for Advantage. AdjustedP has Holm's correction over the runs.
	P, AdjustedP float64
}

// IsSignificant reports whether AdjustedP is at most [Alpha].
func (r RunBias) IsSignificant() bool { return r.AdjustedP <= Alpha }

// MeasureRunBias scores the runs under each model and under the people. The people are the
// reference if it has only people, and otherwise all. Several are merged by opts.Consensus, or
// by majority. A topic that a run lacks is skipped. Without opts.Measures, it uses the first default.
func (a *Analysis) MeasureRunBias(ctx context.Context, sources []runs.Source, opts experiment.Options) (*RunBiases, error) {
	if len(a.getGrades().itemIDs) == 0 {
		return &RunBiases{People: "the people"}, nil
	}
	people, description, err := a.mergePeople(ctx, cmp.Or(opts.Consensus, consensus.Majority))
	if err != nil {
		return nil, err
	}
	loaded, err := runs.ReadSources(ctx, sources, opts.Read)
	if err != nil {
		return nil, err
	}
	sources = slices.Clone(sources)
	for index, run := range loaded {
		sources[index].Run = run
	}
	opts.Consensus, opts.Missing, opts.Curves = "", eval.SkipMissing, false
	result, peopleKeys := &RunBiases{People: description}, collectGradedKeys(people, a.set.Parts().Highlights)
	for _, assessor := range a.set.Assessors() {
		if assessor.Role != assess.RoleModel {
			continue
		}
		model := experiment.Panel{Assessors: []string{assessor.Name}}.FilterJudgments(a.set)
		modelSet := peopleKeys.filterJudgments(model)
		peopleSet := collectGradedKeys(model, peopleKeys.isByDocument).filterJudgments(people)
		judgedSources := selectJudgedRuns(sources, eval.ListJudgedTopics(peopleSet))
		if len(judgedSources) == 0 {
			continue
		}
		underPeople, err := experiment.EvaluateRuns(ctx, peopleSet, judgedSources, opts)
		if err != nil {
			return nil, err
		}
		if len(opts.Measures) == 0 {
			opts.Measures = underPeople.Measures[:1]
		}
		underModel, err := experiment.EvaluateRuns(ctx, modelSet, judgedSources, opts)
		if err != nil {
			return nil, err
		}
		for measure := range opts.Measures {
			result.Rows = append(result.Rows, compareScores(assessor.Name, measure, underPeople.Evaluation, underModel.Evaluation)...)
		}
	}
	for _, measure := range opts.Measures {
		result.Measures = append(result.Measures, measure.Name)
	}
	return result, nil
}

// mergePeople returns one grade of the people for each item, and says whose it is.
func (a *Analysis) mergePeople(ctx context.Context, method consensus.Method) (_ *assess.Set, description string, _ error) {
	isModel, isSelected := a.set.WithRole(assess.RoleModel), make([]bool, len(a.set.Assessors()))
	if a.agreement.Reference != "" {
		isSelected, _ = a.set.Select(a.agreement.Reference) // agree.New has checked the reference
	}
	usesReference := slices.Contains(isSelected, true)
	for index := range isModel {
		usesReference = usesReference && !(isSelected[index] && isModel[index])
	}
	for index, isAdjudicator := range a.set.Adjudicators() {
		isSelected[index] = !isModel[index] && (!usesReference || isSelected[index] || isAdjudicator)
	}
	people := a.set.Subset(isSelected)
	if len(people.Assessors()) == 1 {
		return people, people.Assessors()[0].Name, nil
	}
	merged, err := consensus.Merge(ctx, people, method)
	if err != nil {
		return nil, "", err
	}
	return merged.Set, "the people's consensus (" + string(method) + ")", nil
}

// selectJudgedRuns returns the runs that have one of topicIDs, which are in natural order.
func selectJudgedRuns(sources []runs.Source, topicIDs []string) []runs.Source {
	return slices.DeleteFunc(slices.Clone(sources), func(source runs.Source) bool {
		return !slices.ContainsFunc(source.Run.Topics, func(topic runs.Topic) bool {
			_, isJudged := slices.BinarySearchFunc(topicIDs, topic.ID, words.Compare)
			return isJudged
		})
	})
}

type itemKey struct {
	topic string
	item  elements.Item
}

// gradedKeys is the set of the graded items. Highlights count by their document.
type gradedKeys struct {
	keys         map[itemKey]bool
	isByDocument bool
}

func collectGradedKeys(set *assess.Set, isByDocument bool) gradedKeys {
	graded := gradedKeys{make(map[itemKey]bool, set.Len()), isByDocument}
	for _, judgment := range set.All() {
		if judgment.Grade >= 0 {
			graded.keys[graded.getKey(judgment)] = true
		}
	}
	return graded
}

func (g gradedKeys) getKey(judgment assess.Judgment) itemKey {
	if g.isByDocument {
		return itemKey{judgment.Topic, elements.Item{Document: judgment.Item.Document}}
	}
	return itemKey{judgment.Topic, judgment.Item}
}

// filterJudgments returns the grades that set has for the items of g.
func (g gradedKeys) filterJudgments(set *assess.Set) *assess.Set {
	return set.FilterRows(func(row assess.Row) bool { return set.Grade(row) >= 0 && g.keys[g.getKey(set.Judgment(row))] })
}

// compareScores needs two evaluations of the same runs on the same topics.
func compareScores(modelName string, measure int, people, model *eval.Evaluation) []RunBias {
	differences := make([][]observation, len(people.Runs))
	topicSums, topicCounts := make([]float64, len(people.Topics)), make([]float64, len(people.Topics))
	peopleScores, modelScores := make([]float64, len(people.Runs)), make([]float64, len(people.Runs))
	for run := range people.Runs {
		peopleScores[run], modelScores[run] = people.Runs[run].Summary(measure).Value, model.Runs[run].Summary(measure).Value
		for topic, values := range people.Runs[run].Values {
			if values == nil {
				continue
			}
			difference := model.Runs[run].Values[topic][measure] - values[measure]
			if math.IsNaN(difference) {
				continue
			}
			differences[run] = append(differences[run], observation{int32(topic), difference})
			topicSums[topic] += difference
			topicCounts[topic]++
		}
	}
	peopleRanks, modelRanks := compare.Ranks(peopleScores), compare.Ranks(modelScores)
	rows, pValues := make([]RunBias, len(people.Runs)), make([]float64, len(people.Runs))
	for run := range rows {
		var advantages []observation
		for _, o := range differences[run] {
			if otherCount := topicCounts[o.cluster] - 1; otherCount > 0 {
				advantages = append(advantages, observation{o.cluster, o.value - (topicSums[o.cluster]-o.value)/otherCount})
			}
		}
		advantage := sumByCluster(advantages).estimateMean()
		pValues[run] = advantage.computeTwoSidedP()
		rows[run] = RunBias{
			Model: modelName, Measure: people.Measures[measure].Name, Run: people.Runs[run].Name,
			PeopleScore: peopleScores[run], ModelScore: modelScores[run], PeopleRank: peopleRanks[run], ModelRank: modelRanks[run],
			Difference: sumByCluster(differences[run]).estimateMean(), Advantage: advantage, P: pValues[run],
		}
	}
	for run, adjusted := range compare.Holm(pValues) {
		rows[run].AdjustedP = adjusted
	}
	slices.SortStableFunc(rows, func(a, b RunBias) int { return cmp.Compare(b.Advantage.Value, a.Advantage.Value) })
	return rows
}
