package study

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/tomlfile"
	"github.com/xrel/xrel/internal/words"
)

// entry is a key of a study file with its value.
type entry struct {
	file *tomlfile.File
	// name is the key as it is written, and path the dotted key from the top of the file.
	name, path string
	value      any
}

// decodeFunc stores the value of an entry in a field of a Config.
type decodeFunc func(entry) error

func (e entry) errorf(format string, args ...any) error {
	return e.file.Errorf(e.path, format, args...)
}

// wrapError returns the error for an invalid value, or nil if cause is nil.
func (e entry) wrapError(text string, cause error) error {
	if cause == nil {
		return nil
	}
	return e.errorf("%s cannot be %s: %w", e.path, words.Quote(text), cause)
}

func (e entry) isTable() bool {
	_, isTable := e.value.(map[string]any)
	return isTable
}

func (e entry) isList() bool {
	_, isList := e.value.([]any)
	return isList
}

// listChildren returns the entries of a table in the order of the file, or nil for another value.
func (e entry) listChildren() (children []entry) {
	table, _ := e.value.(map[string]any)
	for name, value := range table {
		child := entry{file: e.file, name: name, path: name, value: value}
		if e.path != "" {
			child.path = e.path + "." + name
		}
		children = append(children, child)
	}
	slices.SortFunc(children, func(a, b entry) int { return e.file.Compare(a.path, b.path) })
	return children
}

// getTexts returns the text of a scalar, or of each element of a list.
func (e entry) getTexts() (texts []string, err error) {
	values, isList := e.value.([]any)
	switch {
	case e.isTable():
		return nil, e.errorf("%s takes a value or a list, not a table", e.path)
	case !isList:
		values = []any{e.value}
	case len(values) == 0:
		return nil, e.errorf("%s is an empty list", e.path)
	}
	for _, value := range values {
		switch value.(type) {
		case []any, map[string]any:
			return nil, e.errorf("%s takes text, numbers or a list of them", e.path)
		}
		texts = append(texts, fmt.Sprint(value))
	}
	return texts, nil
}

// getElements returns the elements of a list, or the comma-separated parts of a scalar.
func (e entry) getElements() ([]string, error) {
	texts, err := e.getTexts()
	if e.isList() {
		return trimElements(texts), err
	}
	return splitElements(texts), err
}

// splitElements splits each of texts at its commas.
func splitElements(texts []string) (elements []string) {
	for _, text := range texts {
		elements = append(elements, strings.Split(text, ",")...)
	}
	return trimElements(elements)
}

// trimElements returns the texts that are not blank, without surrounding white space.
func trimElements(texts []string) (elements []string) {
	for _, text := range texts {
		if element := strings.TrimSpace(text); element != "" {
			elements = append(elements, element)
		}
	}
	return elements
}

func hasComma(text string) bool { return strings.Contains(text, ",") }

// decodeScalar decodes a key that has one value. A list stands for its elements with commas
// between them.
func decodeScalar[T any](target *T, parse func(string) (T, error)) decodeFunc {
	return func(e entry) error {
		texts, err := e.getTexts()
		if err != nil {
			return err
		}
		text := strings.Join(texts, ",")
		*target, err = parse(text)
		return e.wrapError(text, err)
	}
}

// decodeString decodes a key whose value is text, and passes it to each of checks.
func decodeString(target *string, checks ...func(string) error) decodeFunc {
	return decodeScalar(target, func(text string) (string, error) {
		for _, check := range checks {
			if err := check(text); err != nil {
				return "", err
			}
		}
		return text, nil
	})
}

func decodeChoice[T any](target *T, choices map[string]T) decodeFunc {
	return decodeScalar(target, func(text string) (T, error) { return parseChoice(text, choices) })
}

// decodeEnum is decodeChoice for a type whose values are their own names.
func decodeEnum[T ~string](target *T, values ...T) decodeFunc {
	return decodeChoice(target, indexByName(values))
}

func indexByName[T ~string](values []T) map[string]T {
	choices := map[string]T{}
	for _, value := range values {
		choices[string(value)] = value
	}
	return choices
}

func parseChoice[T any](text string, choices map[string]T) (T, error) {
	value, exists := choices[strings.ToLower(text)]
	if !exists {
		return value, fmt.Errorf("use one of %s", strings.Join(slices.Sorted(maps.Keys(choices)), ", "))
	}
	return value, nil
}

func parseBool(text string) (bool, error) {
	value, err := strconv.ParseBool(text)
	if err != nil {
		return false, errors.New("use true or false")
	}
	return value, nil
}

func parseInt(text string) (int, error) {
	value, err := strconv.ParseInt(text, 0, 0)
	if err != nil {
		return 0, errors.New("use an integer")
	}
	return int(value), nil
}

func parseSeed(text string) (*uint64, error) {
	value, err := strconv.ParseUint(text, 0, 64)
	if err != nil {
		return nil, errors.New("use an integer from 0")
	}
	return &value, nil
}

func parseFloat(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, errors.New("use a number")
	}
	return value, nil
}
