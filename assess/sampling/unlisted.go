package sampling

import (
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/estimate"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// UnlistedRule says what a drawn item without a judgment is.
type UnlistedRule uint8

const (
	// DetectUnlisted is UnlistedZero for the qrels of a whole collection that lack few of the
	// drawn items, and otherwise UnlistedUnjudged. It rejects qrels of only relevant items.
	DetectUnlisted UnlistedRule = iota
	// UnlistedUnjudged takes the sample as unfinished.
	UnlistedUnjudged
	// UnlistedZero takes the item as not relevant, as eval does.
	UnlistedZero
)

// applyUnlistedRule returns judgments, with a grade for each drawn item that rule takes as not relevant.
func applyUnlistedRule(judgments *assess.Set, design *estimate.Design, rule UnlistedRule) (*assess.Set, []diag.Warning, error) {
	notRelevant, hasNotRelevant := judgments.Scale().NotRelevant()
	isQrels := !slices.ContainsFunc(judgments.Inputs(), func(source assess.Source) bool { return source.RelevanceRule != assess.RelevantAboveZero })
	if rule == UnlistedUnjudged || rule == DetectUnlisted && !isQrels {
		return judgments, nil, nil
	}
	isDrawn, isListed := indexDocuments(design.Items), map[itemKey]bool{}
	hasElements := slices.ContainsFunc(design.Items, func(item estimate.DrawnItem) bool { return getKey(item.PooledItem).item.Path != "" })
	const minListedCount = 10
	outsideCount, hasNotRelevantGrade := 0, false
	for _, j := range judgments.All() {
		if !isHumanJudgment(j) {
			continue
		}
		hasNotRelevantGrade = hasNotRelevantGrade || hasNotRelevant && j.Grade == notRelevant
		if !isDrawn[newDocumentKey(j.Topic, j.Item.Document)] {
			// Items outside the sample matter only for minListedCount.
			if outsideCount++; len(isListed) >= minListedCount {
				continue
			}
		}
		if !hasElements {
			j.Item = elements.Item{Document: j.Item.Document}
		}
		isListed[newItemKey(j.Topic, j.Item)] = true
	}
	unlisted := slices.DeleteFunc(slices.Clone(design.Items), func(item estimate.DrawnItem) bool { return isListed[getKey(item.PooledItem)] })
	switch {
	case len(unlisted) == 0:
		return judgments, nil, nil
	case rule == DetectUnlisted && !hasNotRelevantGrade && len(isListed) >= minListedCount:
		return nil, nil, ErrOnlyRelevant.Errorf("%s lists only relevant items, so the other %s may be not relevant or unjudged", describeInputs(judgments), words.Count(len(unlisted), "drawn item"))
	case rule == DetectUnlisted && (outsideCount < len(design.Items)/2 || !hasScatteredGaps(design.Items, isListed)):
		return judgments, nil, nil
	case !hasNotRelevant:
		return nil, nil, ErrNoLowestGrade.Errorf("%s has no grade that means not relevant", assess.Describe(judgments.Scale()))
	}
	filled, err := addGrades(judgments, unlisted, judgments.Scale().Label(notRelevant))
	return filled, []diag.Warning{diag.Assumed.Warnf("Drawn items that %s does not list count as not relevant, as in eval: %s.", describeInputs(judgments), words.Thousands(len(unlisted)))}, err
}

// hasScatteredGaps reports whether the items that are not listed are as few as in a collection's
// qrels. Beyond 3% they must also occur in the first quarter of items, which have the presentation
// order: an unfinished sample lacks only later ones.
func hasScatteredGaps(items []estimate.DrawnItem, isListed map[itemKey]bool) bool {
	computeUnlistedShare := func(items []estimate.DrawnItem) float64 {
		count := 0
		for _, item := range items {
			if !isListed[getKey(item.PooledItem)] {
				count++
			}
		}
		return float64(count) / float64(max(1, len(items)))
	}
	const negligibleShare = 0.03
	share := computeUnlistedShare(items)
	return share <= negligibleShare || share <= eval.MaxUnjudgedShare && computeUnlistedShare(items[:len(items)/4]) > share/4
}

// addGrades returns the people's judgments, and label for each of items. The new grades have the
// assessor of the first judgment.
func addGrades(judgments *assess.Set, items []estimate.DrawnItem, label string) (*assess.Set, error) {
	var records []assess.Record
	for row, j := range judgments.All() {
		if isHumanJudgment(j) {
			records = append(records, assess.Record{Topic: j.Topic, Document: j.Item.Document, Path: string(j.Item.Path), Offset: j.Item.Offset, Length: j.Item.Length,
				Assessor: j.Assessor.Name, Role: j.Assessor.Role, Grade: judgments.Label(j.Grade), Origin: j.Origin, Details: judgments.Details(row)})
		}
	}
	for _, item := range items {
		records = append(records, assess.Record{Topic: item.Topic, Document: item.Document, Path: string(item.Path), Assessor: records[0].Assessor, Role: records[0].Role, Grade: label})
	}
	var builder assess.Builder
	for index := range records {
		if err := builder.Add(&records[index]); err != nil {
			return nil, err
		}
	}
	return judgments.Derive(&builder, assess.Options{Scale: judgments.Scale()})
}
