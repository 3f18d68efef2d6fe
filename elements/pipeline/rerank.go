package pipeline

import (
	"cmp"
	"context"

	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
)

// loadReranker reads the model, and replaces the first pass with that of its sample.
func (p *Pipeline) loadReranker(ctx context.Context) error {
	model, err := learn.ReadModel(ctx, p.opts.RerankModel, p.opts.Stdin)
	if err != nil {
		return err
	}
	modelFile := input.Name(p.opts.RerankModel)
	definition, err := features.DefinitionOf(model)
	if err != nil {
		return &input.Error{File: modelFile, Err: err}
	}
	if definition.Version == 0 && p.opts.FeatureFile == "" {
		return &input.Error{File: modelFile, Err: ErrNoFeatureDefinition.Errorf("the model does not say what its features are")}
	}
	extractor, err := p.newExtractor(ctx, definition)
	if err != nil && p.opts.FeatureFile == "" {
		return input.Errorf(modelFile, 0, "the model's features cannot be computed: %w", err)
	}
	if err != nil {
		return err
	}
	if p.reranker, err = extractor.Reranker(model); err != nil {
		return &input.Error{File: modelFile, Err: err}
	}
	p.firstPass = extractor.GetSampleOptions()
	p.ranking.Model, p.ranking.Reranker = p.firstPass.Model, input.Stem(p.opts.RerankModel)
	if !extractor.Sample.Documents {
		return nil
	}
	p.ranking.Task = cmp.Or(p.opts.Task, search.WholeDocuments)
	if p.ranking.Task != search.WholeDocuments {
		p.warnings = append(p.warnings, diag.Method.Warnf("The model was trained on whole documents, so each result is a document's root."))
	}
	return nil
}

// newExtractor overrides a model's definition, which may be empty, with the feature file, and
// both with the options.
func (p *Pipeline) newExtractor(ctx context.Context, definition features.Definition) (*features.Extractor, error) {
	isTrained := definition.Version > 0
	if !isTrained {
		definition.Encoding, definition.Sample.Queries = p.opts.Encoding, p.opts.QueryKind
	}
	if p.opts.FeatureFile != "" {
		if err := definition.ReadFile(p.opts.FeatureFile, p.opts.Stdin); err != nil {
			return nil, err
		}
	}
	if !isTrained && p.opts.QueryKind != features.KeywordQueries && len(definition.Features) == 0 {
		definition.Features = []string{"default", "score"}
	}
	// A model samples what it was trained on, whichever task is then applied.
	if !isTrained && p.opts.Task != "" {
		definition.Sample.Documents = p.opts.Task == search.WholeDocuments
	}
	p.opts.overrideSampling(&definition.Sample)
	extractor, err := features.New(ctx, p.collection, definition, p.firstPass.Filter)
	if err != nil {
		return nil, err
	}
	p.ranking.Proximity = extractor.Proximity
	return extractor, nil
}

func (o Options) overrideSampling(sampling *features.Sampling) {
	sampling.Size = cmp.Or(o.SampleSize, sampling.Size)
	sampling.Aggressiveness = cmp.Or(o.Aggressiveness, sampling.Aggressiveness)
	if !o.Model.IsZero() {
		sampling.Model = o.Model.String()
	}
	if o.Expansion.Method != "" || sampling.Expand == "" {
		sampling.Expand = o.getExpansion().String()
	}
	if o.Fields != nil {
		sampling.Fields = o.Fields
	}
	if o.Units != nil {
		sampling.Units = o.Units
	}
	if o.DocumentWeight > 0 || o.NoDocumentWeight {
		sampling.DocumentWeight = o.DocumentWeight
	}
	if o.Proximity != nil || o.NoProximity {
		sampling.Proximity = o.Proximity.String()
	}
	if o.Vague || o.NoVague {
		sampling.Vague = o.Vague
	}
	if o.Selective != nil || o.NoSelective {
		sampling.Selective = o.Selective.String()
	}
}
