package profile_test

import (
	"fmt"
	"log"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/profile"
	"github.com/xrel/xrel/scales"
)

// A relevant paragraph lies inside a relevant section. The adjudication is not counted.
func Example() {
	var b assess.Builder
	for _, record := range []assess.Record{
		{Document: "a", Path: "/article[1]/sec[1]", Assessor: "first", Grade: "1"},
		{Document: "a", Path: "/article[1]/sec[1]/p[1]", Assessor: "first", Grade: "1"},
		{Document: "a", Path: "/article[1]/sec[2]", Assessor: "first", Grade: "0"},
		{Document: "a", Path: "/article[1]/sec[2]", Assessor: "chair", Grade: "1", Origin: assess.Adjudicated},
	} {
		if err := b.Add(&record); err != nil {
			log.Fatal(err)
		}
	}
	set, err := b.Build(assess.Options{Scale: scales.Binary})
	if err != nil {
		log.Fatal(err)
	}
	result, err := profile.New(set)
	if err != nil {
		log.Fatal(err)
	}
	judgmentCount, relevantCount := result.ListRoleGroups()[0].Judgments()
	fmt.Println(relevantCount, "of", judgmentCount, "relevant,", result.ListRoleOverlaps()[0].Relevant.Contained, "inside another")
	// Output: 2 of 3 relevant, 1 inside another
}
