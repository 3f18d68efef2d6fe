// Package formula reads and evaluates arithmetic over named real numbers:
//
//	(2 - abs(x-y)) ^ 2
//	t1 < q1 ? 0 : 2 - sqrt(d/10)
//
// It has + - * / ^, the comparisons < <= > >= == !=, && || ! and ?:, and the
// functions abs, sqrt, exp, ln, min and max. A sign binds less tightly than ^, which
// groups from the right. A condition is not a number, nor a number a condition.
//
// [Parse] finds every fault that does not depend on the values. [Formula.Eval] fails
// if any step that it takes gives no finite number, even one that a later step would hide.
package formula

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

// The errors of [Formula.Eval].
var (
	ErrDivision  = errors.New("divides by zero")
	ErrNotNumber = errors.New("gives no real number (NaN)")
	ErrInfinite  = errors.New("gives an infinity")
)

// Formula is a checked formula. It is safe for concurrent use.
type Formula struct {
	text string
	root *node
	uses []Use
}

// Use is a place where a formula names a variable.
type Use struct {
	// Variable is its place among the names given to [Parse].
	Variable int
	at       int
}

// Error is a fault at a column of a formula.
type Error struct {
	Text string
	// Column counts characters from 1.
	Column int
	Cause  string
}

// Error gives the column and the cause, and then points at the place.
func (e *Error) Error() string {
	const around = 60
	text := []rune(e.Text)
	first := max(0, e.Column-1-around)
	shown := string(text[first:min(len(text), e.Column+around)])
	return fmt.Sprintf("column %d: %s\n    %s\n    %s^", e.Column, e.Cause, strings.ReplaceAll(shown, "\n", " "), strings.Repeat(" ", e.Column-1-first))
}

func errorAt(text string, at int, format string, args ...any) *Error {
	return &Error{text, 1 + utf8.RuneCountInString(text[:at]), fmt.Sprintf(format, args...)}
}

// String returns the formula as it was written.
func (f *Formula) String() string { return f.text }

// Uses returns the uses of variables, from left to right.
func (f *Formula) Uses() []Use { return f.uses }

// Errorf returns an [*Error] at a use of a variable.
func (f *Formula) Errorf(u Use, format string, args ...any) error {
	return errorAt(f.text, u.at, format, args...)
}

// Eval returns the formula's value. values has a finite number for each of the names
// given to [Parse].
func (f *Formula) Eval(values []float64) (float64, error) {
	e := evaluation{values: values}
	if result := e.of(f.root); e.err == nil {
		return result, nil
	}
	return 0, e.err
}

type operation uint8

const (
	constant operation = iota
	variable
	choose
	and
	or
	not
	negate
	abs
	sqrt
	exp
	ln
	add
	subtract
	multiply
	divide
	power
	least
	greatest
	less
	atMost
	greater
	atLeast
	equal
	unequal
)

// node is an operation on a, b and c. Conditions are 1 or 0.
type node struct {
	operation
	isCondition bool
	variable    int
	value       float64
	a, b, c     *node
	at          int // where its text starts
}

type evaluation struct {
	values []float64
	err    error
}

// of spares leaves a call.
func (e *evaluation) of(n *node) float64 {
	if n.operation == constant {
		return n.value
	}
	return e.compute(n)
}

func (e *evaluation) compute(n *node) (result float64) {
	if n.operation == variable {
		return e.values[n.variable]
	}
	a, b := e.of(n.a), 0.0
	if n.operation >= add {
		b = e.of(n.b)
	}
	switch n.operation {
	case choose:
		if a != 0 {
			return e.of(n.b)
		}
		return e.of(n.c)
	case and:
		return truth(a != 0 && e.of(n.b) != 0)
	case or:
		return truth(a != 0 || e.of(n.b) != 0)
	case not:
		return 1 - a
	case negate:
		return -a
	case abs:
		return math.Abs(a)
	case least:
		return min(a, b)
	case greatest:
		return max(a, b)
	case less:
		return truth(a < b)
	case atMost:
		return truth(a <= b)
	case greater:
		return truth(a > b)
	case atLeast:
		return truth(a >= b)
	case equal:
		return truth(a == b)
	case unequal:
		return truth(a != b)
	case sqrt:
		result = math.Sqrt(a)
	case exp:
		result = math.Exp(a)
	case ln:
		result = math.Log(a)
	case add:
		result = a + b
	case subtract:
		result = a - b
	case multiply:
		result = a * b
	case divide:
		result = a / b
	case power:
		if result = a * a; b != 2 {
			result = math.Pow(a, b)
		}
	}
	if result-result != 0 && e.err == nil {
		switch {
		case n.operation == divide && b == 0, n.operation == power && a == 0:
			e.err = ErrDivision
		case math.IsNaN(result):
			e.err = ErrNotNumber
		default:
			e.err = ErrInfinite
		}
	}
	return result
}

func truth(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
