package scales_test

import (
	"fmt"

	"github.com/xrel/xrel/scales"
)

func ExampleScale_To() {
	toFive, _ := scales.ES.To("five", scales.PickNone)
	back, _ := scales.Five.To("es", scales.PickNone)

	point, _ := scales.ES.Grade("e3/s2")
	five, _ := toFive.Map(point)
	points, _ := back.Map(five)
	fmt.Println(scales.ES.Label(point), scales.Five.Label(five), back.To.Label(points))
	// Output: E3S2 BA E3S1|E3S2
}

func ExampleParse() {
	scale, _ := scales.Parse("none,partial,fair,high")
	none, _ := scale.Grade("None")
	fair, _ := scale.Grade("fair")
	fmt.Printf("%.2f\n", scale.Linear(none, fair))
	// Output: 0.67
}
