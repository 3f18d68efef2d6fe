package agree

import (
	"cmp"
	"errors"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/scales"
)

// Options sets up a study. The zero value gives the defaults of every report.
type Options struct {
	// Reference is the name or role that the others are compared with. Where the
	// roles assessor and user both occur, it defaults to assessor.
	Reference string
	// UnlistedZero reads an item that a reference did not list as not relevant,
	// on the topics that this reference judged.
	UnlistedZero bool
	// Inferred, Adjudicated and Consensus count grades of that origin as an assessor's.
	// Without them, a Reference that has only adjudicated or consensus grades is
	// compared with the assessors, but is not one of them.
	Inferred, Adjudicated, Consensus bool
	// Models counts the assessors with the role model among the people.
	Models bool
	// IncludeUnpaired counts items with one judgment in the chance terms of Fleiss,
	// Conger, AC1 and AC2, as Gwet (2014) does. That is unbiased only if such items
	// have the same distribution of grades as the shared ones.
	IncludeUnpaired bool
	// Bootstrap is the number of resamples; 0 for analytic errors.
	Bootstrap int
	// By is what errors and intervals treat as independent.
	By Unit
	// Seed is the seed of the random draws; [DefaultSeed] if nil.
	Seed *uint64
	// DisputeCount is the number of items in [Study.ListDisputes]; [DefaultDisputeCount] if 0.
	DisputeCount int
	// Versus are further mappings for [Study.CompareViews]. They must cover every grade that is used.
	Versus []scales.Mapping
	// Documents lets [Study.CompareSpans] compare elements by their characters. It may be nil.
	Documents elements.Documents
}

// Unit is what an error treats as independent.
type Unit uint8

const (
	// Auto is ByTopic where at least ten topics have shared items, else ByItem.
	Auto Unit = iota
	// ByItem treats items as independent.
	ByItem
	// ByTopic treats topics as independent, and the items of one as a cluster.
	ByTopic
)

// minTopics is the number of topics from which Auto clusters by topic.
const minTopics = 10

// The bounds of [Options].Bootstrap.
const (
	MinBootstrap = 100
	MaxBootstrap = 1_000_000
)

// The defaults of [Options].
const (
	DefaultSeed         = 1
	DefaultDisputeCount = 100
)

// Validate checks the options that do not depend on the judgments.
func (o Options) Validate() error {
	if o.Bootstrap != 0 && (o.Bootstrap < MinBootstrap || o.Bootstrap > MaxBootstrap) {
		return ErrInvalidBootstrap.Errorf("the bootstrap takes %d to %d resamples, not %d", MinBootstrap, MaxBootstrap, o.Bootstrap)
	}
	if o.DisputeCount < 0 {
		return ErrInvalidDisputeCount.Errorf("the number of disputes is negative: %d", o.DisputeCount)
	}
	return nil
}

// IncludeOrigins sets Inferred, Adjudicated, Consensus and Models from a comma-separated list.
func (o *Options) IncludeOrigins(origins string) error {
	for origin := range strings.SplitSeq(origins, ",") {
		switch strings.TrimSpace(origin) {
		case assess.Inferred.String():
			o.Inferred = true
		case assess.Adjudicated.String():
			o.Adjudicated = true
		case assess.Consensus.String():
			o.Consensus = true
		case assess.RoleModel, assess.RoleModel + "s":
			o.Models = true
		default:
			return errors.New("use inferred, adjudicated, consensus or models, with commas between several")
		}
	}
	return nil
}

func (o Options) applyDefaults() Options {
	o.DisputeCount = cmp.Or(o.DisputeCount, DefaultDisputeCount)
	o.Seed = new(*cmp.Or(o.Seed, new(uint64(DefaultSeed))))
	return o
}
