package lattice_test

import (
	"fmt"

	"github.com/xrel/xrel/elements/lattice"
)

// The classic table of words for horses.
func Example() {
	const horse, male, female, adult, young = 0, 1, 2, 3, 4
	l, err := lattice.New(&lattice.Context{
		Objects:    []string{"horse", "stallion", "mare", "foal", "filly", "colt"},
		Attributes: []string{"horse", "male", "female", "adult", "young"},
		Rows:       [][]int32{{horse}, {horse, male, adult}, {horse, female, adult}, {horse, young}, {horse, female, young}, {horse, male, young}},
	}, lattice.Options{})
	if err != nil {
		panic(err)
	}
	second := l.Concept(1)
	fmt.Println(l.Len(), "concepts and", l.CountEdges(), "edges")
	fmt.Println(lattice.Names(l.Attributes, second.Intent), lattice.Names(l.Objects, second.Extent))
	// Output:
	// 10 concepts and 16 edges
	// [horse young] [foal filly colt]
}
