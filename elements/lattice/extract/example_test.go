package extract_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/xrel/xrel/elements/lattice/extract"
	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/text"
)

func Example() {
	analyzer, err := text.NewAnalyzer(text.English())
	if err != nil {
		log.Fatal(err)
	}
	finder, err := extract.NewFinder(terms.OfQuery("parking", analyzer), analyzer)
	if err != nil {
		log.Fatal(err)
	}
	var labels []string
	for _, term := range finder.Find([]string{"For parking, we need an annual permit."}) {
		labels = append(labels, term.Label)
	}
	slices.Sort(labels)
	fmt.Printf("%q\n", labels)
	// Output: ["annual permit" "parking" "permit"]
}
