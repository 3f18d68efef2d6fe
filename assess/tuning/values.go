package tuning

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/words"
)

// parameter is a key with the values to try.
type parameter struct {
	key    string
	values []string
}

func hasParameter(parameters []parameter, key string) bool {
	return slices.ContainsFunc(parameters, func(p parameter) bool { return strings.EqualFold(p.key, key) })
}

var (
	gridPattern = regexp.MustCompile(`^([\w-]+)\s*(?:\((.*)\))?$`)
	keyPattern  = regexp.MustCompile(`([^\s,;|=\[\]]+)\s*=`)
	// rangePattern matches the separator of FROM:TO:STEP, with any spaces around it.
	rangePattern = regexp.MustCompile(`\s*:\s*`)
	// decimalCommaPattern matches a list that starts as "0,9 1,2" or "0,9;1,2" does.
	decimalCommaPattern = regexp.MustCompile(`^[\s\[]*\d+,\d+[\s;|:]+\d+(,\d+)?([\s;|:,\]]|$)`)
)

// parseGridText parses NAME(KEY=VALUES,…), NAME, or KEY=VALUES,…, for which name is "".
func parseGridText(text string) (name string, parameters []parameter, err error) {
	list := strings.TrimSpace(text)
	if match := gridPattern.FindStringSubmatch(list); match != nil {
		name, list = strings.ToLower(match[1]), strings.TrimSpace(match[2])
	}
	keys := keyPattern.FindAllStringSubmatchIndex(list, -1)
	if name != "" && list == "" {
		return name, nil, nil
	}
	if len(keys) == 0 || keys[0][0] != 0 || strings.ContainsAny(list, "()") {
		return "", nil, ErrInvalidGrid.Errorf("the grid %s is not spelled NAME(PARAMETER=VALUES,…)", words.Quote(text))
	}
	for i, match := range keys {
		key, end := list[match[2]:match[3]], len(list)
		if i+1 < len(keys) {
			end = keys[i+1][0]
		}
		if hasParameter(parameters, key) {
			return "", nil, ErrInvalidGrid.Errorf("the grid %s has the parameter %s twice", words.Quote(text), key)
		}
		values, err := parseValues(key, list[match[1]:end])
		if err != nil {
			return "", nil, err
		}
		parameters = append(parameters, parameter{key, values})
	}
	return name, parameters, nil
}

// parseValues returns the distinct values of a list of values and ranges.
func parseValues(key, list string) (values []string, err error) {
	if decimalCommaPattern.MatchString(list) {
		return nil, ErrInvalidGrid.Errorf("the values %s of %s appear to have decimal commas: write decimal points", words.Quote(list), key)
	}
	isSeparator := func(char rune) bool { return strings.ContainsRune(",;|[]{} \t\n", char) }
	for entry := range strings.FieldsFuncSeq(rangePattern.ReplaceAllString(list, ":"), isSeparator) {
		expanded := []string{entry}
		if strings.Contains(entry, ":") {
			if expanded, err = expandRange(entry); err != nil {
				return nil, err
			}
		}
		for _, value := range expanded {
			if number, err := strconv.ParseFloat(value, 64); err == nil {
				value = formatNumber(number)
			}
			values = group.AppendNew(values, value)
		}
		if len(values) > MaxSettings {
			return nil, newGridSizeError()
		}
	}
	if len(values) == 0 {
		return nil, ErrInvalidGrid.Errorf("the parameter %s has no values", key)
	}
	return values, nil
}

// expandRange returns the values of FROM:TO:STEP. TO is included if a step reaches it.
func expandRange(text string) (values []string, err error) {
	var numbers []float64
	for field := range strings.SplitSeq(text, ":") {
		number, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsInf(number, 0) {
			number = math.NaN()
		}
		numbers = append(numbers, number)
	}
	if len(numbers) != 3 || !(numbers[2] > 0 && numbers[1] > numbers[0]) {
		return nil, ErrInvalidGrid.Errorf("the range %s is not FROM:TO:STEP, with FROM below TO and a positive STEP", words.Quote(text))
	}
	from, to, step := numbers[0], numbers[1], numbers[2]
	stepCount := math.Floor((to-from)/step + 1e-9)
	if stepCount < 1 {
		return nil, ErrInvalidGrid.Errorf("the range %s has one value, because its step of %g passes its end: the order is FROM:TO:STEP", words.Quote(text), step)
	}
	if stepCount >= MaxSettings {
		return nil, newGridSizeError()
	}
	for i := range int(stepCount) + 1 {
		values = append(values, formatNumber(from+float64(i)*step))
	}
	return values, nil
}

// formatNumber rounds to 12 digits, so that 0.1 + 0.2 is "0.3".
func formatNumber(number float64) string { return strconv.FormatFloat(number, 'g', 12, 64) }

func newGridSizeError() error {
	return ErrInvalidGrid.Errorf("the grid has more than the limit of %s settings", words.Thousands(MaxSettings))
}
