package hints

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/assess/training"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/engine"
	"github.com/xrel/xrel/elements/facets"
	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/opensearch"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/elements/topics"
)

// getRetrievalArea has the hints for documents, indexes, clusters and search.
func getRetrievalArea() area {
	return area{getTypedHint: getRetrievalHint, hints: slices.Concat(listDocumentHints(), listIndexHints(), listSearchHints())}
}

func listDocumentHints() []hint {
	return []hint{
		{cause: elements.ErrNoDocuments, text: "give them with --docs"},
		{cause: docs.ErrMemoryLimit, text: "index them, and give the index as --docs"},
		{cause: docs.ErrDuplicateID, text: "distinguish them with --id XPATH; or pass --path-ids"},
		{cause: docs.ErrNoID, text: "say where the id is with --id"},
		{cause: docs.ErrAmbiguousFormat, text: "pass --doc-format {} or --doc-format {1}"},
		{cause: docs.ErrUnknownFormat, text: "name its format with --doc-format"},
		{cause: docs.WarnSkippedFormat, text: "To read the files in the format {}, name them or pass --doc-format {}."},
		{cause: docs.ErrUnsplitRecords, text: "if the file holds many records, name their tag with --record"},
		{cause: engine.ErrClusterDocuments, text: "with --engine, give the index's name as --docs, once, and no --record, --id, --path-ids, --doc-format or --doc-columns", isUsage: true},
	}
}

func listIndexHints() []hint {
	return []hint{
		{cause: engine.ErrNoIndexDirectory, text: "name the index with --index DIR", isUsage: true},
		{cause: engine.ErrNoIndexName, text: "with --engine, name the index with --index NAME", isUsage: true},
		{cause: engine.ErrInvalidConnection, isUsage: true},
		{cause: text.ErrUnknownStemmer, text: "correct --stemmer", isUsage: true},
		{cause: index.ErrInvalidFields, text: "--fields takes NAME=TAG,TAG,NAME=TAG, as in title=atl,st", isUsage: true},
		{cause: index.ErrNoIndex, text: "build one with xrel index PATH --index {}"},
		{cause: index.ErrOlderFormat, text: "index the documents again with xrel index"},
		{cause: index.ErrNewerFormat, text: "upgrade xrel, or index the documents again with xrel index"},
		{cause: index.ErrStoredIDs, text: "--record, --id and --path-ids do not apply"},
		{cause: index.ErrCannotKeepPrevious, text: "name another --index, or pass --previous discard"},
		{cause: index.WarnPreviousKept, text: "Use that directory as the index of a study that was judged on it, and delete it when no study needs it. --previous discard keeps no copy."},
		{cause: index.ErrCannotUpgrade, text: "set TMPDIR to a writable directory with enough space"},
		{cause: index.WarnTemporaryUpgrade, text: "To upgrade it only once, run xrel index {} --index NEW_DIR and use that."},
		{cause: index.WarnUnsplitRecords, text: "If so, pass --record {}."},
		{cause: index.WarnSkippedNoID, text: "(say where the id is with --id)"},
		{cause: index.WarnSkippedRecords, text: "(if the file holds many records, name their tag with --record)"},
		{cause: opensearch.ErrNotLive, text: "load one, with all its parts, by xrel index PATH --index {} --engine URL"},
		{cause: opensearch.ErrInvalidLoadOptions, isUsage: true},
		{cause: opensearch.ErrNoEdition, text: "--part needs --edition", isUsage: true},
		{cause: opensearch.ErrEditionConflict, text: "for a new load, choose another --edition"},
		{cause: opensearch.WarnEditionReplaced, text: "Use that name as the index of a study that was judged on it."},
		{cause: opensearch.WarnEditionsKept, text: "Use such a name as the index of a study that was judged on it. A load with --previous discard removes them."},
	}
}

func listSearchHints() []hint {
	return []hint{
		{cause: search.ErrUnitsOfDocuments, text: "remove --units"},
		{cause: search.ErrUnknownTag, text: "xrel inspect lists the tags"},
		{cause: search.ErrNotUnitTag, text: "with --engine, --units takes only tags that the index was loaded with by --units"},
		{cause: search.ErrUnknownFieldTerm, text: "xrel index --fields defines fields, and --literal reads the whole query as words"},
		{cause: search.ErrAnchorFieldTerm, text: "pass --fields anchor, or --model 'bm25f(anchor=2)'"},
		{cause: search.ErrNotNEXI, text: "if the query is not NEXI, pass --literal", unlessSet: "--topic-fields"},
		{cause: search.ErrNoThreshold, text: "xrel features --table queries shows each topic's value"},
		{cause: facets.ErrUnknownField, text: "xrel inspect lists the fields and tags"},
		{cause: features.ErrNoTopicID, text: "give the query in a file of --topics"},
		{cause: pipeline.ErrInvalidOptions, isUsage: true},
		{cause: topics.ErrUnknownField, text: "--topic-fields takes castitle alone, or some of title, phrasetitle, keywords, description, narrative, summary and concepts", isUsage: true},
		{cause: topics.WarnPositionIDs, text: "--topic-ids file keeps the file's ids."},
		{cause: pipeline.ErrInvalidTopicFields, text: "--topic-fields takes castitle alone", isUsage: true},
		{cause: pipeline.ErrLiteralNEXI, text: "remove --literal, or choose other --topic-fields", isUsage: true},
		{cause: pipeline.ErrEmptyTopics, text: "choose others with --topic-fields"},
		{cause: pipeline.ErrNoFeatureDefinition, text: "name them with --features FILE, which may be empty for the default set"},
		{cause: pipeline.WarnAllFiltered, text: "Without --filter, --facet FIELD lists a field's values."},
		{cause: pipeline.WarnSmallSample, text: "--sample takes more."},
		{cause: training.ErrNoJudgments, text: "give judgments, or omit --only-judged", isUsage: true},
		{cause: training.WarnInheritedLabels, text: "--task document learns to rank those."},
		{cause: training.WarnNoOutput, text: "--letor FILE writes them."},
	}
}

func getRetrievalHint(err error) string {
	switch err := err.(type) {
	case *search.UnsupportedError:
		return "it cannot be used with --engine"
	case *syntax.UnsupportedError:
		if !err.IsInNEXI {
			return "--literal reads the whole query as words"
		}
	}
	return ""
}

func (f Formatter) getMalformedHint(err *index.MalformedError) string {
	remedies := []string{f.getErrorHint(err.Err), f.selectRemedies("--malformed skip excludes such documents")}
	return strings.Join(slices.DeleteFunc(remedies, func(remedy string) bool { return remedy == "" }), "; ")
}
