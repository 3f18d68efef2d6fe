// Package diag gives warnings and errors a code, by which a caller recognises them without
// reading their text. A message states the cause only. The caller adds the remedy, since it
// alone knows how its users set options: by a flag, a key in a file or a struct field.
package diag

import "fmt"

// Code identifies a kind of warning or error. Packages export theirs as constants, and
// errors.Is(err, code) matches an error that has the code.
type Code string

// The codes of warnings that have no remedy of their own.
const (
	// Excluded counts input that is not in the result.
	Excluded Code = "excluded"
	// Assumed states an interpretation of the input that may be wrong.
	Assumed Code = "assumed"
	// Method records a definition, a documented rule or an option that was applied. It needs no action.
	Method Code = "method"
	// Caveat limits what may be concluded from the result.
	Caveat Code = "caveat"
	// Status reports what an operation did.
	Status Code = "status"
)

func (c Code) Error() string { return string(c) }

// Warning is a remark on a result that is still valid. It is comparable.
type Warning struct {
	Code Code
	// Message is one or more whole sentences.
	Message string
	// Suggestion is a value for the option that the code's remedy names, or "".
	Suggestion string
}

// Warnf returns a warning with the code.
func (c Code) Warnf(format string, args ...any) Warning {
	return Warning{Code: c, Message: fmt.Sprintf(format, args...)}
}

// Suggest returns the warning with a Suggestion.
func (w Warning) Suggest(value string) Warning {
	w.Suggestion = value
	return w
}

func (w Warning) String() string { return w.Message }

// Error is an error with a code.
type Error struct {
	Code Code
	Err  error
	// Suggestions are values for the options that the code's remedy names.
	Suggestions []string
}

// Errorf is [fmt.Errorf] for an error with the code.
func (c Code) Errorf(format string, args ...any) *Error {
	return &Error{Code: c, Err: fmt.Errorf(format, args...)}
}

// Suggest appends values to the Suggestions, and returns e.
func (e *Error) Suggest(values ...any) *Error {
	for _, value := range values {
		e.Suggestions = append(e.Suggestions, fmt.Sprint(value))
	}
	return e
}

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// Is reports whether target is the error's code.
func (e *Error) Is(target error) bool { return target == error(e.Code) }
