package layout

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// listPackages returns the lines that go list prints with a template.
func listPackages(t *testing.T, template string, args ...string) []string {
	t.Helper()
	out, err := exec.Command("go", slices.Concat([]string{"list", "-f", template}, args)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// sourceFile is a Go file that is not a test. pkg is its import path within the module.
type sourceFile struct {
	pkg       string
	syntax    *ast.File
	positions *token.File
}

func (f sourceFile) locate(node ast.Node) token.Position { return f.positions.Position(node.Pos()) }

func (f sourceFile) isLibrary() bool { return !strings.HasPrefix(f.pkg, "cmd/") && f.pkg != "bench" }

func parseSources(t *testing.T) (files []sourceFile) {
	t.Helper()
	fileSet := token.NewFileSet()
	for _, line := range listPackages(t, "{{.ImportPath}}\t{{.Dir}}{{range .GoFiles}}\t{{.}}{{end}}", module+"...") {
		fields := strings.Split(line, "\t")
		for _, name := range fields[2:] {
			syntax, err := parser.ParseFile(fileSet, filepath.Join(fields[1], name), nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, sourceFile{strings.TrimPrefix(fields[0], module), syntax, fileSet.File(syntax.Pos())})
		}
	}
	return files
}

func TestPackageMainStaysSmall(t *testing.T) {
	const maxLineCount = 4400
	lineCount := 0
	for _, f := range parseSources(t) {
		if f.pkg == "cmd/xrel" {
			lineCount += f.positions.LineCount()
		}
	}
	if lineCount == 0 || lineCount > maxLineCount {
		t.Errorf("package main has %d lines, and the limit is %d: move logic into a library package", lineCount, maxLineCount)
	}
}

func TestForbiddenDependencies(t *testing.T) {
	commandLine := []string{"github.com/spf13/cobra", "github.com/spf13/pflag"}
	for pattern, forbidden := range map[string][]string{
		"reports/tables": {"modernc.org/sqlite", "github.com/opensearch-project/", "github.com/jdkato/prose"},
		// The judging rules and the analyses are in assess/campaign.
		"assess/store": {module + "assess/check", module + "assess/agree"},
		"assess/...":   commandLine, "elements/...": commandLine, "reports/...": commandLine,
	} {
		for _, dependency := range listPackages(t, "{{.ImportPath}}", "-deps", module+pattern) {
			if slices.ContainsFunc(forbidden, func(prefix string) bool { return strings.HasPrefix(dependency, prefix) }) {
				t.Errorf("%s depends on %s", pattern, dependency)
			}
		}
	}
}

func TestOnlyCmdNamesFlags(t *testing.T) {
	flagName := regexp.MustCompile(`(^|\s)(--[a-z]{2,}|-[okm] )`)
	for _, f := range parseSources(t) {
		for node := range ast.Preorder(f.syntax) {
			literal, ok := node.(*ast.BasicLit)
			if !ok || literal.Kind != token.STRING || !f.isLibrary() {
				continue
			}
			if text, _ := strconv.Unquote(literal.Value); flagName.MatchString(text) {
				t.Errorf("%s names a flag: give the error or warning a code, and put the remedy into cmd/xrel/internal/hints", f.locate(node))
			}
		}
	}
}

func TestNoTypeAssertionToAnEngine(t *testing.T) {
	for _, f := range parseSources(t) {
		for node := range ast.Preorder(f.syntax) {
			var asserted []ast.Expr
			switch node := node.(type) {
			case *ast.TypeAssertExpr:
				asserted = []ast.Expr{node.Type}
			case *ast.CaseClause:
				asserted = node.List
			}
			for _, expression := range asserted {
				if expression != nil && slices.Contains([]string{"*search.Searcher", "*Searcher", "*index.Index", "*opensearch.Index"}, types.ExprString(expression)) {
					t.Errorf("%s asserts the type of an engine: extend the interface", f.locate(node))
				}
			}
		}
	}
}

func TestNoSearchInErrorText(t *testing.T) {
	searchCall := regexp.MustCompile(`^strings\.(Contains|HasPrefix|HasSuffix|Index|Cut|Replace)\w*\([\w.]+\.Error\(\)`)
	for _, f := range parseSources(t) {
		for node := range ast.Preorder(f.syntax) {
			if call, ok := node.(*ast.CallExpr); ok && searchCall.MatchString(types.ExprString(call)) {
				t.Errorf("%s searches the text of an error: use its type or code", f.locate(node))
			}
		}
	}
}

func TestArchitectureNamesEveryPackage(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range listPackages(t, "{{.ImportPath}}", module+"...") {
		if name := strings.TrimPrefix(path, module); !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("docs/architecture.md does not describe %s", name)
		}
	}
}
