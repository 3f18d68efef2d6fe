package engine

import (
	"context"
	"slices"
	"strconv"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/opensearch"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// BuildOptions say how to build an index. A setting with its zero value comes from the first
// path that is an index, or else from [index.DefaultSettings].
type BuildOptions struct {
	Analysis text.AnalysisOptions
	// Layout adds to the default tags.
	Layout docs.Layout
	// UnitTags, MinWords and Fields are those of [index.Settings].
	UnitTags []string
	MinWords *int
	Fields   []index.Field
	// Memory, SkipMalformed and DiscardPrevious are those of [index.BuildOptions].
	Memory                         int64
	SkipMalformed, DiscardPrevious bool
	// Cluster has the options of a load onto a cluster. Its Name and BuildOptions are ignored.
	Cluster opensearch.LoadOptions
}

// BuildIndex indexes a collection at a location. An index that is there stays usable until the
// new one is complete.
func BuildIndex(ctx context.Context, location Location, collection docs.Collection, opts BuildOptions) (*index.BuildResult, error) {
	if err := location.validate(); err != nil {
		return nil, err
	}
	resolved, err := resolveOptions(ctx, location, collection, opts)
	if err != nil {
		return nil, err
	}
	if location.ClusterURLs != "" {
		opts.Cluster.Name, opts.Cluster.BuildOptions = location.Index, resolved
		return loadCluster(ctx, location, collection, opts.Cluster)
	}
	warnings, err := index.Build(ctx, location.Index, collection, resolved)
	if err != nil {
		return nil, err
	}
	ix, err := index.Open(location.Index)
	if err != nil {
		return nil, err
	}
	defer ix.Close()
	return &index.BuildResult{Summary: ix.Summary, HasTermCount: true, Bytes: ix.Size(), Warnings: warnings}, nil
}

// resolveOptions overrides the default settings with those of a source index, and both with opts.
func resolveOptions(ctx context.Context, location Location, collection docs.Collection, opts BuildOptions) (index.BuildOptions, error) {
	targetDirectory := location.Index
	if location.ClusterURLs != "" {
		targetDirectory = ""
	}
	source, err := index.ReadSourceOptions(ctx, collection, targetDirectory)
	if err != nil {
		return index.BuildOptions{}, err
	}
	resolved := index.BuildOptions{Settings: index.DefaultSettings()}
	layout := opts.Layout
	layout.Skip = slices.Concat(resolved.Layout.Skip, layout.Skip)
	if source != nil {
		resolved, layout = *source, source.Layout.Override(layout)
	}
	resolved.Layout, resolved.Memory, resolved.SkipMalformed, resolved.DiscardPrevious = layout, opts.Memory, opts.SkipMalformed, opts.DiscardPrevious
	if opts.UnitTags != nil {
		resolved.UnitTags = opts.UnitTags
	}
	if opts.MinWords != nil {
		resolved.MinWords = *opts.MinWords
	}
	if opts.Fields != nil {
		resolved.Fields = opts.Fields
	}
	resolved.Analysis, err = opts.Analysis.Resolve(ctx, resolved.Analysis, collection.Encoding)
	return resolved, err
}

func loadCluster(ctx context.Context, location Location, collection docs.Collection, opts opensearch.LoadOptions) (*index.BuildResult, error) {
	cluster, err := location.connect()
	if err != nil {
		return nil, err
	}
	defer cluster.Close()
	loaded, err := cluster.Load(ctx, collection, opts)
	if err != nil {
		return nil, err
	}
	return &index.BuildResult{Summary: loaded.Summary, Bytes: loaded.Bytes, Warnings: slices.Insert(loaded.Warnings, 0, describeEdition(loaded))}, nil
}

func describeEdition(loaded *opensearch.Loaded) diag.Warning {
	if len(loaded.Missing) == 0 {
		return diag.Status.Warnf("%s is live.", loaded.Edition)
	}
	parts := make([]string, len(loaded.Missing))
	for i, part := range loaded.Missing {
		parts[i] = strconv.Itoa(part)
	}
	return diag.Status.Warnf("%s is not live yet. It waits for %s: %s.", loaded.Edition, words.Count(len(parts), "part"), words.List(parts))
}
