package study_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/publish"
	"github.com/xrel/xrel/reports/study"
)

func ExampleBuildReport() {
	config := study.Config{
		Judgments: []string{"-"}, // or files and directories
		Groups:    []study.Selection{{Name: "Background", Patterns: []string{"B*"}}, {Name: "Comparison", Patterns: []string{"C*"}}},
	}
	config.Load.Stdin = strings.NewReader("topic,document,ann,bob\nB1,a,1,1\nB2,a,0,1\nC1,a,0,0\n")
	report, err := study.BuildReport(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	output := publish.Options{Tables: []string{"groups_topics"}, Format: reports.CSV}
	if err := output.Print(os.Stdout, report); err != nil {
		log.Fatal(err)
	}
	// Output:
	// group,topics,judgments,ids
	// Background,2,4,"B1, B2"
	// Comparison,1,2,C1
}
