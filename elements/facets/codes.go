package facets

import "github.com/xrel/xrel/internal/diag"

// ErrUnknownField is the code of the error for a name that is no field, tag or XPath expression.
const ErrUnknownField diag.Code = "facets-unknown-field"
