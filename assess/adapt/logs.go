package adapt

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/internal/input"
)

// ListLogs expands the directories among paths, and returns each file once.
func ListLogs(paths []string) (logs []string, err error) {
	var seen []fs.FileInfo
	for _, path := range paths {
		files, isDirectory, err := input.Files(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			info, _ := os.Stat(file) // reading the file reports the error
			isDuplicate := slices.Contains(logs, file) || slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
			if isDuplicate || isDirectory && input.IsDocumentation(file) {
				continue
			}
			logs, seen = append(logs, file), append(seen, info)
		}
	}
	if len(paths) > 0 && logs == nil {
		return nil, fmt.Errorf("%s holds no log", paths[0])
	}
	return logs, nil
}

// readLog reads the searches of a study, or of a log file.
func readLog(ctx context.Context, path string, opts Options) ([]clicks.Search, error) {
	file, err := input.Open(path, opts.Stdin)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if file.HasPrefix(store.Magic) {
		return readStudyLog(ctx, path)
	}
	return clicks.Read(ctx, file, opts.Encoding, opts.Columns...)
}

func readStudyLog(ctx context.Context, path string) ([]clicks.Search, error) {
	study, err := store.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer study.Close()
	var builder clicks.Builder
	err = study.View(ctx, func(tx *store.Tx) error {
		for _, s := range tx.Searches() {
			row := clicks.Row{
				Search: strconv.Itoa(s.Search), User: s.User, Visit: strconv.Itoa(s.Visit), Query: s.Query,
				Rank: cmp.Or(s.Rank, s.OpenedFrom), IsOpened: s.OpenedFrom > 0, Result: clicks.Result{Item: s.Item, Clicked: s.Clicks > 0},
			}
			if err := builder.Add(row); err != nil {
				return err
			}
		}
		return nil
	})
	return builder.Log(), err
}
