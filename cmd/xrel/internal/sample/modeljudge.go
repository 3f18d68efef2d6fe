package sample

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/xrel/xrel/assess/estimate"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/output"
)

// modelJudgeDirectory has the files of the example with a model judge.
const modelJudgeDirectory = "model-judge"

// modelJudgeCommands are run in modelJudgeDirectory. The grades of people.csv are generated
// before the command that imports them.
var modelJudgeCommands = []string{
	"pool ../runs --depth 40 --db study.db --topics ../topics.xml --scale 0-3",
	"import model.csv --db study.db",
	"pool ../runs --depth 40 --sample 90 -m nDCG@10 --db study.db --assessors first,second,third --assessors-per-document 3",
	"import people.csv --db study.db",
	"agree study.db",
	"estimate study.db",
}

// articleGrades has the grade from 0 to 3 of each element of an article, for its own topic.
type articleGrades struct {
	topic, document string
	elements        []*element
}

// listModelJudgeFiles returns the README and the labels of a lenient, noisy model on every element.
func listModelJudgeFiles(articles []articleGrades) []File {
	random := rand.New(rand.NewPCG(2024, 2025))
	labels := bytes.NewBufferString("topic,document,path,assessor,role,grade\n")
	for _, topic := range topics {
		for _, article := range articles {
			for _, e := range article.elements {
				grade := []int{0, 0, 0, 0, 0, 0, 0, 1}[random.IntN(8)]
				if article.topic == topic.id && e.grade.E > 0 {
					grade = min(3, e.grade.E+[]int{-1, 0, 0, 0, 0, 1, 1, 1}[random.IntN(8)])
				}
				fmt.Fprintf(labels, "%s,%s,%s,made-up-model,model,%d\n", topic.id, article.document, e.path, grade)
			}
		}
	}
	text := Disclaimer + `

model.csv    labels that stand in for those of xrel judge; no model gave them
people.csv   three assessors' grades of the sample; no person gave them
study.db     the pool, the sample and both sets of grades

These commands, run here, make study.db and its results. Delete study.db to repeat them.

  xrel ` + strings.Join(modelJudgeCommands, "\n  xrel ") + `

With a real model, replace the first import with:

  xrel judge --db study.db --index ../idx --base-url URL --model NAME

With real people, replace the second with:

  xrel serve --db study.db --index ../idx
`
	return []File{{modelJudgeDirectory + "/README.txt", []byte(text)}, {modelJudgeDirectory + "/model.csv", labels.Bytes()}}
}

// writePeopleGrades writes three assessors' grades of items. Each shifts all the relevant elements
// of a document alike, so no parent and child rule is broken.
func writePeopleGrades(w io.Writer, items []estimate.DrawnItem) error {
	type itemKey struct {
		topic, document string
		path            elements.Path
	}
	_, articles := generateFiles()
	gradeByItem := map[itemKey]int{}
	for _, article := range articles {
		for _, e := range article.elements {
			gradeByItem[itemKey{article.topic, article.document, e.path}] = e.grade.E
		}
	}
	random, text := rand.New(rand.NewPCG(2026, 2027)), bytes.NewBufferString("topic,document,path,assessor,grade\n")
	for _, assessor := range []string{"first", "second", "third"} {
		shift := 0
		for index, item := range items {
			if index == 0 || item.Document != items[index-1].Document {
				shift = []int{-1, 0, 0, 0, 0, 1}[random.IntN(6)]
			}
			grade := gradeByItem[itemKey{item.Topic, item.Document, item.Path}]
			if grade > 0 {
				grade = min(3, max(1, grade+shift))
			}
			fmt.Fprintf(text, "%s,%s,%s,%s,%d\n", item.Topic, item.Document, item.Path, assessor, grade)
		}
	}
	_, err := text.WriteTo(w)
	return err
}

// findingPattern matches a finding in a terminal's report, with its indented continuation lines.
var findingPattern = lazyregexp.New(`(?m)^\S.*\n(?:  \S.*\n)*`)

// TruncateFindings returns the first count unindented lines of a terminal's report, with their continuations.
func TruncateFindings(report string, count int) string {
	return strings.Join(findingPattern.FindAllString(report, count), "")
}

// RunModelJudge runs the example with a model judge on the runs in directory, and returns its main
// findings. runCommand returns a command's standard output. An existing study is only analysed.
func RunModelJudge(ctx context.Context, directory string, runCommand func(args []string) (string, error)) (findings string, err error) {
	getPath := func(name string) string {
		return filepath.Join(directory, modelJudgeDirectory, filepath.FromSlash(name))
	}
	findingCounts, hadStudy := map[string]int{"agree": 1, "estimate": 2}, pathExists(getPath("study.db"))
	for _, line := range modelJudgeCommands {
		args := strings.Fields(line)
		if hadStudy && findingCounts[args[0]] == 0 {
			continue
		}
		for index, arg := range args {
			if strings.Contains(arg, ".") {
				args[index] = getPath(arg)
			}
		}
		if peoplePath := getPath("people.csv"); args[1] == peoplePath && !pathExists(peoplePath) {
			if err := createPeopleFile(ctx, peoplePath, getPath("study.db")); err != nil {
				return "", err
			}
		}
		text, err := runCommand(args)
		if err != nil {
			return "", err
		}
		findings += TruncateFindings(text, findingCounts[args[0]])
	}
	return findings + fmt.Sprintf("%s has the commands of these steps.\n", getPath("README.txt")), nil
}

func createPeopleFile(ctx context.Context, path, studyPath string) error {
	sample, err := load.ReadSample(ctx, studyPath, load.Options{})
	if err != nil {
		return err
	}
	return output.RunTransaction(func(t *output.Transaction) error {
		return t.WriteFile(path, func(w io.Writer) error { return writePeopleGrades(w, sample.Design.Items) })
	})
}
