package matcher

import (
	"fmt"
	"strings"
	"sync"

	"github.com/xrel/xrel/elements/matcher/formula"
)

// The places of a formula's variables. A side has the middle, the lower and the upper
// end of each of its three coordinates.
const (
	varDistance = iota
	varGap
	varPrevious
	varText
	varX
	varY
	varQuery
	varTarget  = varQuery + sideSize
	varContext = varTarget + sideSize
	varNote    = varContext + sideSize
	variables  = varNote + sideSize
	sideSize   = 9
)

var variableNames = sync.OnceValue(func() formula.Names {
	names := []string{"d", "gap", "p", "s", "x", "y"}
	for _, side := range "qtcn" {
		for dim := 1; dim <= 3; dim++ {
			name := fmt.Sprintf("%c%d", side, dim)
			names = append(names, name, name+"l", name+"u")
		}
	}
	return formula.Names{List: names, Hint: "x, y, d, gap, p (the previous score), s (for text), or q, t, c or n and a coordinate, as in q1, t2, t1l and t1u"}
})

// Formula gives a field's score.
type Formula struct {
	*formula.Formula
	// place is where it was written, for messages.
	place string
}

// ParseFormula reads a formula over these variables:
//
//	q1 q2 q3  the query's coordinates; for a range, its middle
//	t1 t2 t3  the target's
//	c1…, n1…  the context's and the note's, whichever is the query
//	t1l t1u   the ends of a range, and so for each of the others
//	x y       q1 and t1, for numbers and times
//	d         the distance between the middles
//	gap       the distance between the nearest points
//	s         how well a text matches, from 0 to 2
//	p         the field's previous score
func ParseFormula(text string) (Formula, error) {
	f, err := formula.Parse(strings.TrimSpace(text), variableNames())
	return Formula{Formula: f}, err
}

// defaultFormula gives 2 for the same value, and 1 at one unit, hour or kilometre from it.
func defaultFormula(k Kind) Formula {
	f, _ := ParseFormula([...]string{Number: "2/(1+gap)", Time: "2/(1+gap/60)", Plane: "2/(1+gap)", Geo: "2/(1+gap/1000)", Text: "s"}[k])
	return f
}

// check refuses a variable that the field's values do not have.
func (f Formula) check(c *column) error {
	for _, use := range f.Uses() {
		v, cause := use.Variable, ""
		switch {
		case v == varPrevious, v == varText && c.kind == Text:
		case c.kind == Text:
			cause = "is text, as " + c.example() + " shows, so it has only s and p"
		case v == varText:
			cause = "is not text: use d"
		case (v == varX || v == varY) && c.dims > 1:
			cause = "is a place, and x and y are whole values: use d, or the coordinates q1, q2, t1 and t2"
		case v >= varQuery && (v-varQuery)%sideSize/3 >= int(c.dims):
			cause = "is " + (&value{kind: c.kind, dims: c.dims}).describe()
		}
		if cause != "" {
			err := f.Errorf(use, "%s has no value here: %s %s", variableNames().List[v], c.name, cause)
			return placed(f.place, fmt.Errorf("the formula for %s, %w", c.name, err))
		}
	}
	return nil
}

func placed(place string, err error) error {
	if place == "" || err == nil {
		return err
	}
	return fmt.Errorf("%s: %w", place, err)
}

// needs says which variables cost time to set.
type needs struct{ distance, gap, sides, previous bool }

func (f Formula) needs() (n needs) {
	for _, use := range f.Uses() {
		v := use.Variable
		n = needs{n.distance || v == varDistance, n.gap || v == varGap, n.sides || v >= varX, n.previous || v == varPrevious}
	}
	return n
}

// setSide sets the variables of the context or the note, which is the query or the target.
func setSide(vars *[variables]float64, side int, isQuery bool, v *value) {
	role, whole := varTarget, varY
	if isQuery {
		role, whole = varQuery, varX
	}
	for i := range int(v.dims) {
		three := [3]float64{(v.low[i] + v.high[i]) / 2, v.low[i], v.high[i]}
		*(*[3]float64)(vars[side+3*i:]), *(*[3]float64)(vars[role+3*i:]) = three, three
	}
	vars[whole] = vars[side]
}
