package input

import "fmt"

// Error is a fault in an input, with its place.
type Error struct {
	File string
	Line int // from 1; 0 when the fault is in the file as a whole
	Err  error
}

// Errorf returns an [*Error] at a line of a file.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Err: fmt.Errorf(format, args...)}
}

func (e *Error) Error() string { return Place(e.File, e.Line) + ": " + e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// Place spells a position as file:line.
func Place(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}
