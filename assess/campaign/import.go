package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// ImportOptions are the options of [Campaign.Import].
type ImportOptions struct {
	Topics     TopicUpdate
	Guidelines GuidelinesUpdate
	OnConflict ConflictPolicy
	// DryRun computes the result and stores nothing.
	DryRun bool
}

// Import stores opts.Topics and the judgments of set, all or none. Importing the same again
// changes nothing. A study without a scale takes that of set. With a collection, every item
// must be in its document, and the hash of each text is stored.
//
// While another process writes to the study, a large import is a [store.Staging], so that saves
// continue. [OverwriteStored] keeps the values of an assignment that is saved during the import.
//
// With an [ImportConflictError] or a [TopicConflictError], the result lists the conflicts.
// With any other error it is nil.
func (c *Campaign) Import(ctx context.Context, set *assess.Set, opts ImportOptions) (*record.ImportResult, error) {
	im, err := c.newImporter(ctx, opts)
	if err != nil {
		return nil, err
	}
	im.set, im.documents = set, c.collection
	return im.runImport(ctx)
}

// ImportFiles is [Campaign.Import] for the judgments that [load.JudgmentsContext] reads from
// paths, such as returned forms. Unless loadOptions declares a scale or converts the judgments,
// they are read on the study's scale. Its Read.Documents, if set, replaces the collection.
//
// Without paths, it stores opts.Topics and any scale that loadOptions declares.
func (c *Campaign) ImportFiles(ctx context.Context, paths []string, loadOptions load.Options, opts ImportOptions) (*record.ImportResult, error) {
	im, err := c.newImporter(ctx, opts)
	if err != nil {
		return nil, err
	}
	im.declaredScale = loadOptions.Build.Scale
	if len(paths) == 0 {
		return im.runImport(ctx)
	}
	set, err := c.LoadFiles(ctx, paths, loadOptions)
	if err != nil {
		return nil, err
	}
	// Once stored, an unmarked consensus could no longer be told from an assessor.
	if err := set.CheckConsensus(); err != nil {
		return nil, err
	}
	im.set, im.documents = set, loadOptions.Read.Documents
	if im.documents == nil {
		im.documents = c.collection
	}
	return im.runImport(ctx)
}

// LoadFiles returns the judgments that [Campaign.ImportFiles] would import, and stores nothing.
func (c *Campaign) LoadFiles(ctx context.Context, paths []string, loadOptions load.Options) (*assess.Set, error) {
	stored, err := c.GetSettings(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.checkDocuments(ctx, loadOptions.Read.Documents); err != nil {
		return nil, err
	}
	if loadOptions.Read.Documents == nil {
		loadOptions.Read.Documents = c.collection
	}
	loadOptions.Read.KeepExtras = true
	loadOptions.Build.SureScale = stored.Scale == nil
	if loadOptions.Mapping.IsZero() && loadOptions.ToItems == "" {
		loadOptions.Build.Scale = cmp.Or(loadOptions.Build.Scale, stored.Scale)
	}
	return load.JudgmentsContext(ctx, paths, loadOptions)
}

// importer is the state of one import.
type importer struct {
	campaign *Campaign
	opts     ImportOptions
	// set is nil for an import of topics and declaredScale alone.
	set           *assess.Set
	declaredScale *scales.Scale
	// documents may be nil.
	documents elements.Documents

	settings       record.Settings
	topicConflicts []TopicConflict
	// topics and people are those of set, as the study has them.
	topics []string
	people []record.Person
	// newModelNames are the stored assessors who get the role model. newSampleAssessorNames are the
	// new people in the role assessor, if the study has a sample.
	newModelNames, newSampleAssessorNames []string
	// storedPersonCount is the number of people in the study when people was set.
	storedPersonCount int
	// isProtected has the ids of the assignments that changed during the import, up to the
	// history's length changeCount. OverwriteStored keeps their values.
	isProtected map[int64]bool
	changeCount int64

	// plans has one plan per document if mayReplan is set. Otherwise one plan has the sums of all.
	plans     []*documentPlan
	mayReplan bool
	// conflictCount is the number of conflicts in plans.
	conflictCount int
	labelByGrade  map[scales.Grade]string
	result        record.ImportResult

	// Each call of mergeRows reuses these.
	importedBuffer  []record.Judgment
	sourceRowBuffer []assess.Row
}

func (c *Campaign) newImporter(ctx context.Context, opts ImportOptions) (im *importer, err error) {
	im = &importer{campaign: c, opts: opts, isProtected: map[int64]bool{}, labelByGrade: map[scales.Grade]string{}}
	if opts.OnConflict == OverwriteStored {
		im.changeCount, err = c.CountChanges(ctx)
	}
	if errors.Is(err, store.ErrNoStudy) {
		return im, nil
	}
	return im, err
}

func (im *importer) runImport(ctx context.Context) (*record.ImportResult, error) {
	err := im.storeImport(ctx)
	_, isTopicConflict := errors.AsType[*TopicConflictError](err)
	_, isImportConflict := errors.AsType[*ImportConflictError](err)
	if err != nil && !isTopicConflict && !isImportConflict {
		return nil, err
	}
	protectedCount := im.sumPlans()
	im.addTopicConflicts()
	im.addWarnings(protectedCount, err == nil)
	return new(im.result), err
}

// isSmall reports whether one transaction for the whole import takes at most some tens of milliseconds.
func (im *importer) isSmall() bool {
	const maxRowCount, maxRowCountWithDocuments = 500, 20
	return im.set == nil || im.set.Len() <= maxRowCountWithDocuments || im.set.Len() <= maxRowCount && im.documents == nil
}

func (im *importer) storeImport(ctx context.Context) error {
	if study, err := im.campaign.connect(ctx); err == nil && study.IsShared() && !im.isSmall() {
		return im.stageImport(ctx, study)
	}
	transact := im.campaign.update
	if im.opts.DryRun {
		transact = im.campaign.dryRun
	}
	return transact(ctx, func(tx *store.Tx) error {
		if err := im.storeTopicsAndSettings(tx); err != nil || im.set == nil {
			return err
		}
		personIDs, err := im.storePeople(tx)
		if err != nil {
			return err
		}
		applyChange := func(change store.DocumentChange) {
			if !im.hasRefusedConflict() {
				tx.ApplyChange(change, personIDs)
			}
		}
		if err := im.planDocuments(ctx, tx, applyChange); err != nil {
			return err
		}
		if err := im.checkConflicts(); err != nil {
			return err
		}
		tx.FlushChanges()
		return nil
	})
}

func (im *importer) stageImport(ctx context.Context, study *store.Study) error {
	if im.opts.DryRun {
		return im.planFromSnapshot(ctx, study, func(store.DocumentChange) {})
	}
	staging, err := study.BeginStaging(ctx)
	if err != nil {
		return err
	}
	defer staging.Close(ctx)
	im.mayReplan = true
	if err := im.planFromSnapshot(ctx, study, staging.AddChange); err != nil {
		return err
	}
	return staging.Commit(ctx, store.CommitOptions{
		Recompute: func(tx *store.Tx, index int) (store.DocumentChange, error) { return im.replanDocument(ctx, tx, index) },
		Finish:    im.finishStagedImport,
	})
}

func (im *importer) planFromSnapshot(ctx context.Context, study *store.Study, consume func(store.DocumentChange)) error {
	if err := study.DryRun(ctx, im.storeTopicsAndSettings); err != nil {
		return err
	}
	return study.View(ctx, func(tx *store.Tx) error {
		if err := im.resolvePeople(tx); err != nil {
			return err
		}
		if err := im.planDocuments(ctx, tx, consume); err != nil {
			return err
		}
		return im.checkConflicts()
	})
}

func (im *importer) finishStagedImport(tx *store.Tx) (personIDs []int64, err error) {
	planned := im.settings
	if err := im.storeTopicsAndSettings(tx); err != nil {
		return nil, err
	}
	if im.settings.Highlights != planned.Highlights || im.settings.Scale.String() != planned.Scale.String() {
		return nil, fmt.Errorf("the scale of %s was changed meanwhile, so %w", im.campaign.path, store.ErrImportInterrupted)
	}
	if err := im.checkConflicts(); err != nil {
		return nil, err
	}
	return im.storePeople(tx)
}

// storeTopicsAndSettings also sets im.topicConflicts, im.settings and im.topics.
func (im *importer) storeTopicsAndSettings(tx *store.Tx) (err error) {
	if im.topicConflicts, err = storeTopics(tx, im.opts.Topics, im.opts.OnConflict); err != nil {
		return err
	}
	if err := im.storeSettings(tx); err != nil {
		return err
	}
	if err := im.opts.Guidelines.store(tx); err != nil || im.set == nil {
		return err
	}
	if im.settings = tx.Settings(); im.settings.Scale == nil {
		return ErrNoScale.Errorf("the study has no scale")
	}
	if !im.settings.Highlights && im.set.Parts().Highlights && (im.set.HasDetails() || im.settings.Scale == scales.Binary) {
		return ErrSettingsMismatch.Errorf("%s holds grades, and these are highlights", im.campaign.path)
	}
	im.topics = im.topics[:0]
	for _, topic := range im.set.Topics() {
		im.topics = append(im.topics, tx.ResolveTopic(topic))
	}
	return nil
}

func (im *importer) storeSettings(tx *store.Tx) error {
	stored := tx.Settings()
	switch {
	case im.set == nil && im.declaredScale != nil:
		return im.campaign.changeSettings(tx, record.Settings{Scale: im.declaredScale, Highlights: stored.Highlights})
	case im.set != nil && stored.Scale == nil:
		return im.campaign.changeSettings(tx, record.Settings{Scale: im.set.Scale(), Highlights: im.set.Parts().Highlights})
	}
	return nil
}

// addTopicConflicts adds a conflict to the result for each field that differs.
func (im *importer) addTopicConflicts() {
	for _, conflict := range im.topicConflicts {
		for _, d := range conflict.listDifferences() {
			im.result.Conflicts = append(im.result.Conflicts, record.Conflict{Topic: conflict.Stored.ID, Stored: d.field + ": " + d.storedText, New: d.field + ": " + d.newText, Source: im.opts.Topics.Source})
			if im.opts.OnConflict == OverwriteStored {
				im.result.ReplacedCount++
			}
		}
	}
}

func (im *importer) addWarnings(protectedCount int, hasSucceeded bool) {
	var warnings []diag.Warning
	if im.set != nil {
		warnings = slices.Clone(im.set.Warnings)
	}
	if im.opts.DryRun {
		warnings = append(warnings, diag.Status.Warnf("This was a dry run: nothing was changed."))
	} else if hasSucceeded {
		if storedCount := len(im.opts.Topics.Topics) - len(im.topicConflicts); storedCount > 0 {
			warnings = append(warnings, diag.Status.Warnf("Stored the text of %s.", words.Count(storedCount, "topic")))
		}
		warnings = append(warnings, describeTopicConflicts(im.topicConflicts, im.opts.OnConflict)...)
		warnings = append(warnings, im.opts.Guidelines.describeChanges()...)
		warnings = append(warnings, im.describeRoles()...)
	}
	if protectedCount > 0 {
		warnings = append(warnings, diag.Excluded.Warnf("The stored value was kept in %s, because its document was saved during the import. Import again to replace it.", words.Count(protectedCount, "conflict")))
	}
	im.result.Warnings = warnings
}
