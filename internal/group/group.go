// Package group cuts sorted slices into their runs, and keeps short lists distinct.
package group

import (
	"iter"
	"slices"
)

// Runs yields each stretch of s whose members are the same as its first.
func Runs[T any](s []T, same func(first, other T) bool) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start, end := 0, 0; start < len(s); start = end {
			for end++; end < len(s) && same(s[start], s[end]); end++ {
			}
			if !yield(s[start:end:end]) {
				return
			}
		}
	}
}

// AppendNew appends those of values that list does not hold yet. It is for short lists.
func AppendNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}
