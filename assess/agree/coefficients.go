package agree

import (
	"slices"
	"sync"

	"github.com/xrel/xrel/internal/parallel"
)

// Coefficient is an estimate for one topic, named by [assess.TopicKey], or for [assess.All].
type Coefficient struct {
	Topic string
	Name  Name
	Estimate
	// Items counts the items that have a pair to compare, and Judgments theirs.
	Items, Judgments int
}

// FindCoefficient returns the first of coefficients that has the name. If there is none,
// the result is undefined.
func FindCoefficient(coefficients []Coefficient, name Name) Coefficient {
	index := slices.IndexFunc(coefficients, func(c Coefficient) bool { return c.Name == name })
	if index < 0 {
		return Coefficient{Name: name, Estimate: newUndefinedEstimate("")}
	}
	return coefficients[index]
}

// Coefficients returns the agreement among everyone: every coefficient that
// applies to the scale, for all topics together and then, with byTopic, for each.
func (s *Study) Coefficients(byTopic bool) []Coefficient {
	return s.coefficientCache.get(byTopic, func() [][]Coefficient { return s.estimateCoefficients(s.everyone(), amongEveryone, byTopic) })
}

// AgainstReference is [Study.Coefficients] for the pairs of a reference with each
// other person, pooled into one table. Errors keep an item's pairs together.
// Without a reference it returns nil.
func (s *Study) AgainstReference(byTopic bool) []Coefficient {
	if s.references == 0 {
		return nil
	}
	return s.referenceCache.get(byTopic, func() [][]Coefficient { return s.estimateCoefficients(s.againstReference(), againstReference, byTopic) })
}

// estimateCoefficients returns the coefficients of table for each scope.
func (s *Study) estimateCoefficients(c *census, table tableSet, byTopic bool) [][]Coefficient {
	listed := slices.DeleteFunc(ListDefinitions(s.scale), func(d Definition) bool { return d.tables&table == 0 })
	var formulas []*formula
	for _, d := range listed {
		if d.newFormula != nil {
			formulas = append(formulas, d.buildFormula(s.scale))
		}
	}
	scopes := s.scopes()
	if !byTopic {
		scopes = scopes[:1]
	}
	overall := c.sample(allTopics)
	rows := make([][]Coefficient, len(scopes))
	parallel.With(len(scopes), func() func(int) {
		estimators := make([]estimator, len(listed))
		for index, d := range listed {
			if d.newEstimator != nil {
				estimators[index] = d.newEstimator(s)
			}
		}
		return func(scopeIndex int) {
			scope, sm := scopes[scopeIndex], overall
			if scope != allTopics {
				sm = c.sample(scope)
			}
			bootstrap, judgmentCount := s.bootstraps(scope, &overall.design), sm.judgments()
			estimates := s.estimate(sm, formulas, bootstrap)
			for index, d := range listed {
				if estimators[index] != nil {
					estimates = slices.Insert(estimates, index, estimators[index](scope, bootstrap))
				}
				rows[scopeIndex] = append(rows[scopeIndex], Coefficient{s.topicName(scope), d.Name, estimates[index], sm.pairedItems, judgmentCount})
			}
		}
	})
	return rows
}

// compared returns the pairs that headline figures rest on: those with the
// reference if there is one, else all.
func (s *Study) compared() *census {
	if s.references > 0 {
		return s.againstReference()
	}
	return s.everyone()
}

// scopeCache holds the rows of a result by scope: all topics first, then each topic.
type scopeCache[T any] struct {
	mutex     sync.Mutex
	rows      [][]T
	hasTopics bool
}

// get returns a copy of the rows. It calls compute unless the cache has the required scopes.
func (c *scopeCache[T]) get(byTopic bool, compute func() [][]T) []T {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.rows == nil || byTopic && !c.hasTopics {
		c.rows, c.hasTopics = compute(), byTopic
	}
	if !byTopic {
		return slices.Clone(c.rows[0])
	}
	return slices.Concat(c.rows...)
}
