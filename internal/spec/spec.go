// Package spec reads the spelling that models and measures share:
// Name(param=value,other=value)@cutoff, of which all but the name is optional.
package spec

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/words"
)

// Spec is a parsed spelling. Asking for a parameter declares it, and Err then
// reports bad values and the parameters that nobody asked for.
type Spec struct {
	Name string
	// At is the text after the @, or "".
	At string

	params []param
	known  []string
	err    error
}

type param struct{ key, value string }

var shape = lazyregexp.New(`^([\w-]+)\s*(?:\(([^()]*)\))?\s*(?:@\s*(\S+))?$`)

// Parse reads a spelling.
func Parse(text string) (*Spec, error) {
	m := shape.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return nil, fmt.Errorf("%s is not spelled NAME or NAME(PARAMETER=VALUE,…)", words.Quote(text))
	}
	s := &Spec{Name: m[1], At: m[3]}
	for entry := range strings.SplitSeq(m[2], ",") {
		key, value, ok := strings.Cut(entry, "=")
		key, value = strings.TrimSpace(key), strings.Trim(strings.TrimSpace(value), `"'`)
		if key == "" && !ok {
			continue
		}
		if _, twice := s.find(key); !ok || value == "" || twice {
			return nil, fmt.Errorf("in %s, give each parameter once, as NAME=VALUE", words.Quote(text))
		}
		s.params = append(s.params, param{key, value})
	}
	return s, nil
}

func (s *Spec) find(key string) (value string, ok bool) {
	for _, p := range s.params {
		if strings.EqualFold(p.key, key) {
			return p.value, true
		}
	}
	return "", false
}

// Keys returns the parameters that were given.
func (s *Spec) Keys() (keys []string) {
	for _, p := range s.params {
		keys = append(keys, p.key)
	}
	return keys
}

// Text returns a parameter as it was written, or "".
func (s *Spec) Text(key string) string {
	s.known = append(s.known, key)
	value, _ := s.find(key)
	return value
}

// Word returns a parameter that is one of some words, the first by default.
func (s *Spec) Word(key string, choices ...string) string {
	value := strings.ToLower(s.Text(key))
	if !slices.Contains(choices, value) {
		if value != "" {
			s.Failf("%s must be one of %s", key, strings.Join(choices, ", "))
		}
		return choices[0]
	}
	return value
}

// Number returns a parameter that lies from low to high, or its default.
func (s *Spec) Number(key string, fallback, low, high float64) float64 {
	text := s.Text(key)
	if text == "" {
		return fallback
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || value < low || value > high {
		s.Failf("%s must be a number from %g to %g", key, low, high)
		return fallback
	}
	return value
}

// Failf records a fault for Err, unless there is one already.
func (s *Spec) Failf(format string, args ...any) {
	if s.err == nil {
		s.err = errors.New("in " + s.Name + ", " + fmt.Sprintf(format, args...))
	}
}

// Err returns the first fault.
func (s *Spec) Err() error {
	for _, p := range s.params {
		if slices.ContainsFunc(s.known, func(key string) bool { return strings.EqualFold(key, p.key) }) {
			continue
		} else if len(s.known) == 0 {
			s.Failf("there are no parameters")
		}
		s.Failf("%s is not one of the parameters: %s", words.Quote(p.key), strings.Join(slices.Compact(s.known), ", "))
	}
	return s.err
}
