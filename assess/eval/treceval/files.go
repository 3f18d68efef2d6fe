package treceval

import (
	"context"
	"io"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/scales"
)

// LoadQrels reads a file as [ScoreFiles] does: as TREC qrels with any numbers for grades.
func LoadQrels(ctx context.Context, path string, stdin io.Reader) (*assess.Set, error) {
	loadOptions := load.Options{Read: formats.Options{Format: formats.Qrels}, Build: assess.Options{Scale: scales.Continuous}, Stdin: stdin}
	return load.JudgmentsContext(ctx, []string{"qrels=" + path}, loadOptions)
}

// ScoreFiles writes to out what trec_eval prints for the two files. The path "-" reads stdin.
func ScoreFiles(ctx context.Context, out io.Writer, qrelsPath, runPath string, stdin io.Reader, opts Options) error {
	set, err := LoadQrels(ctx, qrelsPath, stdin)
	if err != nil {
		return err
	}
	if set.HasDetails() {
		return ErrPassageQrels.Errorf("%s holds passage qrels", qrelsPath)
	}
	qrels, err := eval.NewQrels(ctx, set, nil)
	if err != nil {
		return err
	}
	evaluator, err := New(qrels, opts)
	if err != nil {
		return err
	}
	return evaluator.Write(ctx, out, runPath, runs.Options{Stdin: stdin})
}
