package engine

import "github.com/xrel/xrel/internal/diag"

// The codes of the package's errors. All are errors in the options.
const (
	// ErrNoIndexDirectory is an embedded [Location] without an Index.
	ErrNoIndexDirectory diag.Code = "engine-no-index-directory"
	// ErrNoIndexName is a [Location] on a cluster without an Index.
	ErrNoIndexName diag.Code = "engine-no-index-name"
	// ErrInvalidConnection is an invalid URL or environment variable of a cluster.
	ErrInvalidConnection diag.Code = "engine-invalid-connection"
	// ErrClusterDocuments is a [DocumentSource] on a cluster with options that only files take.
	ErrClusterDocuments diag.Code = "engine-cluster-documents"
)
