// Package engine opens and builds an index wherever it is: in a directory, for the embedded
// engine, or on an OpenSearch cluster.
package engine

import (
	"context"
	"io"
	"path/filepath"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/opensearch"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
)

// Location names an index.
type Location struct {
	// Index is the directory of an embedded index, or the index's name on the cluster.
	Index string
	// ClusterURLs is "" for an embedded index, or the URLs of nodes with commas between them.
	// The other settings of the connection come from [opensearch.FromEnvironment].
	ClusterURLs string
}

// GetFile returns the path of the embedded index's file, or "" on a cluster.
func (l Location) GetFile() string {
	if l.ClusterURLs != "" {
		return ""
	}
	return filepath.Join(l.Index, index.FileName)
}

func (l Location) validate() error {
	switch {
	case l.Index != "":
		return nil
	case l.ClusterURLs != "":
		return ErrNoIndexName.Errorf("the index on the cluster has no name")
	}
	return ErrNoIndexDirectory.Errorf("no index directory was given")
}

func (l Location) connect() (*opensearch.Cluster, error) {
	config, err := opensearch.FromEnvironment(l.ClusterURLs)
	if err != nil {
		return nil, ErrInvalidConnection.Errorf("%w", err)
	}
	cluster, err := opensearch.Connect(config)
	if err != nil {
		return nil, ErrInvalidConnection.Errorf("%w", err)
	}
	return cluster, nil
}

// Open returns the collection at a location. It is valid until handle is closed.
func Open(ctx context.Context, location Location) (collection search.Collection, handle Handle, err error) {
	if err := location.validate(); err != nil {
		return nil, Handle{}, err
	}
	if location.ClusterURLs == "" {
		ix, err := index.OpenContext(ctx, location.Index)
		if err != nil {
			return nil, Handle{}, err
		}
		return search.New(ix), Handle{ix.Warnings, ix}, nil
	}
	cluster, err := location.connect()
	if err != nil {
		return nil, Handle{}, err
	}
	ix, err := cluster.Open(ctx, location.Index)
	if err != nil {
		cluster.Close()
		return nil, Handle{}, err
	}
	return ix, Handle{closer: cluster}, nil
}

// Handle closes what [Open] or [OpenDocuments] opened. The zero value closes nothing.
type Handle struct {
	// Warnings report an upgrade of the index.
	Warnings []diag.Warning

	closer io.Closer
}

// Close implements [io.Closer].
func (h Handle) Close() error {
	if h.closer == nil {
		return nil
	}
	return h.closer.Close()
}

// DocumentSource says where documents are: in files, or in the one index that Paths names.
type DocumentSource struct {
	docs.Collection
	// ClusterURLs is as in [Location].
	ClusterURLs string
}

// OpenDocuments returns the documents of a source, or nil if it has no paths. Of files, it keeps
// the documents with the given ids in memory, or all if ids is nil. handle is as for [Open].
func OpenDocuments(ctx context.Context, source DocumentSource, ids []string) (documents elements.Documents, handle Handle, err error) {
	isOnCluster := source.ClusterURLs != ""
	if isOnCluster && (len(source.Paths) != 1 || source.HasReadOptions()) {
		return nil, Handle{}, ErrClusterDocuments.Errorf("documents on a cluster come from one index, and keep their ids")
	}
	if len(source.Paths) == 0 {
		return nil, Handle{}, nil
	}
	if isOnCluster || len(source.Paths) == 1 && index.Exists(source.Paths[0]) {
		return Open(ctx, Location{Index: source.Paths[0], ClusterURLs: source.ClusterURLs})
	}
	memory, err := source.Load(ctx, ids)
	if err != nil {
		return nil, Handle{}, err
	}
	return memory, Handle{}, nil
}
