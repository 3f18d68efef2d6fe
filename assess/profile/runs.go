package profile

import (
	"context"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/overlap"
)

// RunOverlap is the set-based overlap of a run. The results for one topic are one set.
type RunOverlap struct {
	runs.Info
	// Total is the sum over Topics.
	Total  overlap.Count
	Topics []TopicOverlap
}

// TopicOverlap is the overlap of a run's results for one topic.
type TopicOverlap struct {
	Topic string
	overlap.Count
}

// MeasureRunOverlap returns the overlap of run on the topics that filter keeps.
func MeasureRunOverlap(run *runs.Run, filter assess.Filter) RunOverlap {
	measured := RunOverlap{Info: run.Info}
	for _, topic := range run.Topics {
		if !filter.HasTopic(topic.ID) {
			continue
		}
		items := make([]elements.Item, len(topic.Results))
		for index, result := range topic.Results {
			items[index] = result.Item
		}
		count := elements.Overlap(items)
		measured.Total, measured.Topics = measured.Total.Add(count), append(measured.Topics, TopicOverlap{topic.ID, count})
	}
	return measured
}

// ReadRunOverlaps calls [MeasureRunOverlap] on each run in paths, which are files or directories.
// Overlap does not depend on the order of the results, so opts.Order is not used.
func ReadRunOverlaps(ctx context.Context, paths []string, opts runs.Options, filter assess.Filter) ([]RunOverlap, error) {
	sources, err := runs.ListSources(ctx, paths)
	if err != nil {
		return nil, err
	}
	opts.Order = runs.ByScore // the default rejects a run whose ranks contradict its scores
	all, err := runs.ReadSources(ctx, sources, opts)
	if err != nil {
		return nil, err
	}
	overlaps := make([]RunOverlap, len(all))
	for index, run := range all {
		overlaps[index] = MeasureRunOverlap(run, filter)
	}
	return overlaps, nil
}
