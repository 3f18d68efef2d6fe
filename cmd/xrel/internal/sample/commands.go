package sample

import (
	"path/filepath"

	"github.com/xrel/xrel/elements/index"
)

// ListCommandLines returns the commands that index the sample in directory, make its runs,
// pool them and write its reports. An existing index, run, study or workbook may hold the
// user's work, so its command is omitted.
func ListCommandLines(directory string) (commands [][]string) {
	getPath := func(name string) string { return filepath.Join(directory, filepath.FromSlash(name)) }
	indexPath, topicsPath, studyPath := getPath("idx"), getPath("topics.xml"), getPath("study.db")
	if !pathExists(filepath.Join(indexPath, index.FileName)) {
		commands = append(commands, []string{"index", getPath("articles"), "--index", indexPath})
	}
	for _, model := range []string{"bm25", "dirichlet", "jm", "laplace"} {
		if runPath := getPath("runs/" + model + ".run"); !pathExists(runPath) {
			commands = append(commands, []string{"search", "--index", indexPath, "--topics", topicsPath, "--model", model, "--task", "thorough", "-k", "100", "--run", runPath})
		}
	}
	if !pathExists(studyPath) {
		commands = append(commands,
			[]string{"pool", getPath("runs"), "--depth", "5", "--db", studyPath, "--topics", topicsPath, "--scale", "five", "--assessors", "first,second", "--twice", "0.5"},
			[]string{"links", "--db", studyPath, "--add-users", "searcher"})
	}
	if workbookPath := getPath("agreement.xlsx"); !pathExists(workbookPath) {
		commands = append(commands, []string{"agree", getPath("assessments"), getPath("users.csv"), "-o", workbookPath})
	}
	return append(commands, []string{"report", getPath("study.toml")})
}
