package clicks_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/elements/text"
)

func Example() {
	analyzer, _ := text.NewAnalyzer(text.English())
	log, err := clicks.Read(context.Background(), strings.NewReader("query,document,clicks\nparking,fines,0\nparking,permits,1\n"), "")
	if err != nil {
		panic(err)
	}
	preferences, err := clicks.Preferences(log, analyzer)
	if err != nil {
		panic(err)
	}
	weights, err := clicks.Learn(log, preferences, analyzer, clicks.DefaultCost)
	if err != nil {
		panic(err)
	}
	for _, w := range weights.All {
		fmt.Printf("%s on %s: %+.2f\n", w.Term, w.Document, w.Weight)
	}
	// Output:
	// parking on fines: -0.29
	// parking on permits: +0.29
}
