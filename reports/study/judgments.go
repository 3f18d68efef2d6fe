package study

import (
	"context"

	"github.com/xrel/xrel/assess"
)

// LoadJudgments returns the judgments as [WriteReport] would read them. It reads no run.
func LoadJudgments(ctx context.Context, config Config) (*assess.Set, error) {
	b := &builder{Config: config}
	defer b.close()
	if err := b.openDocuments(ctx); err != nil {
		return nil, err
	}
	return b.loadJudgments(ctx)
}
