package agree_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/agree"
)

// The reliability data of Krippendorff (2011): four observers and twelve units.
func Example() {
	var b assess.Builder
	for observer, grades := range map[string]string{
		"A": "1 2 3 3 2 1 4 1 2 . . .",
		"B": "1 2 3 3 2 2 4 1 2 5 . 3",
		"C": ". 3 3 3 2 3 4 2 2 5 1 .",
		"D": "1 2 3 3 2 4 4 1 2 5 1 .",
	} {
		for unit, grade := range strings.Fields(grades) {
			if err := b.Add(&assess.Record{Document: fmt.Sprint(unit), Assessor: observer, Grade: grade}); err != nil {
				log.Fatal(err)
			}
		}
	}
	set, err := b.Build(assess.Options{})
	if err != nil {
		log.Fatal(err)
	}
	study, err := agree.New(set, agree.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range study.Coefficients(false) {
		if strings.HasPrefix(string(c.Name), "alpha") {
			fmt.Printf("%s %.3f\n", c.Name, c.Value)
		}
	}
	// Output:
	// alpha_nominal 0.743
	// alpha_ordinal 0.815
	// alpha_interval 0.849
	// alpha_ratio 0.797
}
