package search_test

import (
	"fmt"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/search"
)

func ExampleTask_Apply() {
	scored := func(doc string, path elements.Path, offset int, score float64) search.Result {
		return search.Result{Item: elements.Item{Document: doc, Path: path, Offset: offset}, Score: score}
	}
	candidates := []search.Result{
		scored("a", "/d[1]", 0, 2), scored("a", "/d[1]/p[2]", 10, 1), scored("b", "/d[1]", 0, 3),
		scored("a", "/d[1]/p[10]", 90, 4), scored("b", "/d[1]/p[1]", 0, 0),
	}
	for _, task := range []search.Task{search.Focused, search.InContext, search.BestEntry} {
		fmt.Print(task, ":")
		for _, r := range task.Apply(candidates, 10) {
			fmt.Print(" ", r.Document, r.Path)
		}
		fmt.Println()
	}
	// Output:
	// focused: a/d[1]/p[10] b/d[1] a/d[1]/p[2]
	// in-context: a/d[1]/p[2] a/d[1]/p[10] b/d[1]
	// best-entry: a/d[1]/p[10] b/d[1]
}
