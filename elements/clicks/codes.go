package clicks

import "github.com/xrel/xrel/internal/diag"

// ErrInvalidWeights is a file that is truncated, or that [Weights.Write] did not write.
const ErrInvalidWeights diag.Code = "invalid-term-weights"

// ErrMissingColumns is a table without a column that a log needs.
const ErrMissingColumns diag.Code = "clicks-missing-columns"
