package eval

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/words"
)

// checkNumbering looks for a run that numbers its topics differently from the judgments: it has
// as many unjudged topics as it lacks judged ones. It returns the description of that, or "".
// isConfirmed is true if the ids are offset by a constant, or if most of the topics with a shared
// id retrieve no judged document.
func checkNumbering(scores *Scores, lacking, unjudged []string) (description string, isConfirmed bool) {
	lackingNumbers, unjudgedNumbers := parseTopicNumbers(lacking), parseTopicNumbers(unjudged)
	if len(lacking) != len(unjudged) || lackingNumbers == nil || unjudgedNumbers == nil {
		return "", false
	}
	description = fmt.Sprintf("%s lacks %s (%s) and has as many that are not judged (%s), so it may number its topics differently from the judgments",
		scores.File, words.Count(len(lacking), "judged topic"), words.List(lacking), words.List(unjudged))
	missCount := 0
	for _, topic := range scores.topics {
		missCount += one(topic.missesPool)
	}
	sharedNumbers := parseTopicNumbers(slices.Collect(maps.Keys(scores.topics)))
	return description, 2*missCount > len(scores.topics) || isShifted(slices.Concat(sharedNumbers, lackingNumbers), slices.Concat(sharedNumbers, unjudgedNumbers))
}

// parseTopicNumbers returns the number that ends each id, or nil if one has none.
func parseTopicNumbers(ids []string) (numbers []int) {
	for _, id := range ids {
		number, err := strconv.Atoi(id[len(strings.TrimRight(id, "0123456789")):])
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// isShifted reports whether adding a constant to the numbers in a gives those in b. It sorts both.
func isShifted(a, b []int) bool {
	slices.Sort(a)
	slices.Sort(b)
	return len(a) > 1 && slices.EqualFunc(a, b, func(x, y int) bool { return y-x == b[0]-a[0] })
}
