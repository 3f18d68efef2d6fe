package formula_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/expr-lang/expr"

	"github.com/xrel/xrel/elements/matcher/formula"
)

var names = formula.Names{List: []string{"x", "y"}, Hint: "x or y"}

func Example() {
	f, _ := formula.Parse("(2 - abs(x-y)) ^ 2", names)
	fmt.Println(f.Eval([]float64{24, 25.5}))
	_, err := formula.Parse("2 - abs(x-z)", names)
	fmt.Println(err)
	// Output:
	// 0.25 <nil>
	// column 11: unknown name "z": use x or y
	//     2 - abs(x-z)
	//               ^
}

func TestValues(t *testing.T) {
	for text, want := range map[string]float64{
		"(2*x + 3*y)/5": 3.6, "1/2": 0.5, "-x^2": -9, "2^3^2": 512, "2^-1": 0.5, "8/4/2": 1, "1-2-3": -4, "2*-x": -6, "−X": -3,
		"sqrt(x*x + y*y)": 5, "1e-1 + .5": 0.6, "9999999999 * 9999999999": 99999999980000000001, "x<y ? 1 : x>y ? 2 : 3": 1,
		"x == 3 ? 1 : 1/(x-3)": 1, "x != 3 && 1/(x-3) > 1 ? 1 : 2": 2, "!(x >= y) || y <= 0 ? min(x,y) : max(x,y)": 3, "ln(exp(0))": 0,
	} {
		f, err := formula.Parse(text, names)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got, err := f.Eval([]float64{3, 4}); err != nil || got != want {
			t.Errorf("%s = %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestFaultsHaveTheirColumn(t *testing.T) {
	for text, column := range map[string]int{
		"": 1, "2 +": 4, "2 + * 3": 5, "(x": 3, "x)": 2, "2x": 1, "x y": 3, "x // 2": 4, "x ** 2": 4, "1,5": 2, "1e999": 1, "0x10": 1, "1..2": 1,
		"abs()": 5, "abs(x, y)": 6, "min(x)": 6, "abs x": 5, "cos(x)": 1, "x(2)": 2, "x = y ? 1 : 0": 3, "x < y": 1, "1 + (x < y)": 5, "x ? 1 : 0": 1,
		"x < y ? 1": 10, "0 < x < 1 ? 1 : 0": 7, "1 > 0 ? 1 : zz": 13, "−1 + é": 6, "'a'": 1, "x % 2": 3, strings.Repeat("(", 20_000): 1,
	} {
		_, err := formula.Parse(text, names)
		if fault, ok := errors.AsType[*formula.Error](err); !ok || fault.Column != column {
			t.Errorf("%.40q: got %v, want a fault at column %d", text, err, column)
		}
	}
}

func TestNoStepMayLeaveTheRealNumbers(t *testing.T) {
	for text, want := range map[string]error{
		"1/x": formula.ErrDivision, "x/x": formula.ErrDivision, "1/(1/x)": formula.ErrDivision, "x^-1": formula.ErrDivision, "min(2, 1/x)": formula.ErrDivision,
		"sqrt(y)": formula.ErrNotNumber, "y^0.5": formula.ErrNotNumber, "sqrt(y) > 0 ? 1 : 2": formula.ErrNotNumber, "sqrt(y)^0": formula.ErrNotNumber,
		"10^400": formula.ErrInfinite, "1/(1e200*1e200)": formula.ErrInfinite, "exp(ln(x))": formula.ErrInfinite,
	} {
		f, _ := formula.Parse(text, names)
		if got, err := f.Eval([]float64{0, -1}); err != want {
			t.Errorf("%s = %v, %v; want %v", text, got, err, want)
		}
	}
}

// randomFormula has few brackets, so that precedence decides its meaning.
func randomFormula(random *rand.Rand, depth int) string {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	if depth == 0 {
		return pick("x", "y", "0.5", "2.0", "3.25")
	}
	next := func() string { return randomFormula(random, random.IntN(depth)) }
	switch random.IntN(8) {
	case 0:
		return pick("abs(", "(", "-(") + next() + ")"
	case 1:
		comparison := func() string { return next() + pick(" < ", " <= ", " > ", " >= ", " == ", " != ") + next() }
		return "(" + comparison() + pick(" && ", " || ") + comparison() + pick(" && ", " || ") + comparison() + " ? " + next() + " : " + next() + ")"
	}
	return next() + pick(" + ", " - ", " * ", " / ", " ^ ", " + -") + next()
}

func TestAgainstExpr(t *testing.T) {
	random, compared := rand.New(rand.NewPCG(1, 2)), 0
	for range 2000 {
		text, x, y := randomFormula(random, 5), random.NormFloat64(), random.Float64()
		f, err := formula.Parse(text, names)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		peer, err := expr.Eval(text, map[string]any{"x": x, "y": y})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := f.Eval([]float64{x, y}); err == nil {
			if compared++; !(math.Abs(got-peer.(float64)) <= 1e-9*math.Abs(got)) {
				t.Errorf("%s at %v, %v = %v; expr gives %v", text, x, y, got, peer)
			}
		}
	}
	if compared < 1500 {
		t.Errorf("only %d formulas had a value", compared)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"(2 - abs(x-y)) ^ 2", "x < y && !(y == 1e-3) ? sqrt(x) : min(1, -y)", "2 +", "−é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := formula.Parse(text, names)
		if fault, ok := errors.AsType[*formula.Error](err); ok {
			if fault.Error() == "" || fault.Column < 1 || fault.Column > utf8.RuneCountInString(text)+1 {
				t.Fatalf("the column is %d", fault.Column)
			}
		} else if got, err := parsed.Eval([]float64{0, -2.5}); err == nil && (math.IsNaN(got) || math.IsInf(got, 0)) {
			t.Fatalf("the value is %v", got)
		}
	})
}
