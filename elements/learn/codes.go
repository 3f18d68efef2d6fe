package learn

import "github.com/xrel/xrel/internal/diag"

// ErrNotModel is a file that is neither xrel's model nor LightGBM's text model.
const ErrNotModel diag.Code = "not-a-ranking-model"
