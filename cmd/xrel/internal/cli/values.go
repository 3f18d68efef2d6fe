// Package cli has the plumbing that all commands share: types of flags, the layout of help,
// signals, and what is printed on standard error.
package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/internal/input"
)

// Choice is a flag that takes one of a few words.
type Choice[T comparable] struct {
	target *T
	words  []string
	values []T
}

// NewEnum is a choice among the values of a string type.
func NewEnum[T ~string](target *T, values ...T) *Choice[T] {
	c := &Choice[T]{target: target, values: values}
	for _, value := range values {
		c.words = append(c.words, string(value))
	}
	return c
}

// NewChoice is a choice whose words, separated by bars, stand for values.
func NewChoice[T comparable](target *T, words string, values ...T) *Choice[T] {
	return &Choice[T]{target, strings.Split(words, "|"), values}
}

// ListWords returns the words that the flag accepts.
func (c *Choice[T]) ListWords() []string { return c.words }

func (c *Choice[T]) Type() string { return strings.Join(c.words, "|") }

func (c *Choice[T]) String() string {
	if at := slices.Index(c.values, *c.target); at >= 0 {
		return c.words[at]
	}
	return ""
}

func (c *Choice[T]) Set(word string) error {
	at := slices.Index(c.words, strings.ToLower(word))
	if at < 0 {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	*c.target = c.values[at]
	return nil
}

// NewList returns a flag that appends to target.
func NewList(target *[]string) pflag.Value { return list{target} }

// list is a flag that takes words separated by commas, and may be repeated.
type list struct{ target *[]string }

func (l list) Type() string   { return "list" }
func (l list) String() string { return "" }

func (l list) Set(text string) error {
	for word := range strings.SplitSeq(text, ",") {
		if word = strings.TrimSpace(word); word != "" {
			*l.target = append(*l.target, word)
		}
	}
	return nil
}

// AppendParsed returns the setter of a repeatable flag whose value is a list.
func AppendParsed[T any](target *[]T, parse func(string) ([]T, error)) func(string) error {
	return func(text string) error {
		values, err := parse(text)
		*target = append(*target, values...)
		return err
	}
}

// GetListIfSet returns an empty list, and not nil, for a flag that was set to no values.
func GetListIfSet(values []string, isSet bool) []string {
	if isSet && values == nil {
		return []string{}
	}
	return values
}

// ListNamedFiles returns the existing files that arguments and flags name, directly or by their directory.
func ListNamedFiles(flags *pflag.FlagSet, args []string) (paths []string) {
	values := slices.Clone(args)
	flags.Visit(func(flag *pflag.Flag) {
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = append(values, list.GetSlice()...)
		} else {
			values = append(values, flag.Value.String())
		}
	})
	for _, value := range values {
		_, path := load.SplitName(value)
		files, _, _ := input.Files(path) // most values are not paths
		paths = append(paths, files...)
	}
	return paths
}
