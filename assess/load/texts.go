package load

import (
	"context"

	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
)

// SelectJudgedTexts calls [store.Tx.CheckAll] on the study at path. It does nothing if
// documents is nil, or if path is not a study.
func SelectJudgedTexts(ctx context.Context, path string, documents elements.Documents) error {
	if documents == nil || !input.CanReopen(path) {
		return nil
	}
	file, err := input.Open(path, nil)
	if err != nil {
		return err
	}
	isStudy := file.HasPrefix(store.Magic)
	if err := file.Close(); err != nil || !isStudy {
		return err
	}
	study, err := store.Open(ctx, path)
	if err != nil {
		return err
	}
	defer study.Close()
	return study.View(ctx, func(tx *store.Tx) error { return tx.CheckAll(documents) })
}

// SelectAllJudgedTexts calls [SelectJudgedTexts] for each of paths.
func SelectAllJudgedTexts(ctx context.Context, paths []string, documents elements.Documents) error {
	for _, path := range paths {
		if err := SelectJudgedTexts(ctx, path, documents); err != nil {
			return err
		}
	}
	return nil
}
