package agree

import (
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/parallel"
)

// voteBlock is some consecutive items of one topic, whose votes one core collects.
type voteBlock struct {
	topic   int32
	items   []assess.ItemID
	fillers []int32
	// firstItem and firstVote are the block's offsets in the study's slices, if nothing before it
	// is excluded. itemCount and voteCount are what it has written there.
	firstItem, firstVote int
	itemCount, voteCount int
	exclusions           exclusionCounts
}

// exclusionCounts counts the judgments that are no votes, and the votes that were filled in.
type exclusionCounts struct{ unjudged, cannotJudge, inferred, highlights, filled int }

// collect copies the grades that count into votes.
func (s *Study) collect(rank []int32) {
	blocks := s.allocateBlocks(rank)
	parallel.With(len(blocks), func() func(int) {
		collector := voteCollector{study: s, rank: rank}
		return func(i int) { collector.collectBlock(&blocks[i]) }
	})
	var total exclusionCounts
	itemCount, voteCount := 0, 0
	s.topicStarts = make([]int32, len(s.set.Topics())+1)
	for _, b := range blocks {
		if b.firstVote != voteCount {
			copy(s.votes[voteCount:], s.votes[b.firstVote:][:b.voteCount])
		}
		for i := range b.itemCount {
			s.items[itemCount], s.topicOf[itemCount] = s.items[b.firstItem+i], b.topic
			s.starts[itemCount+1] = int32(voteCount) + s.starts[b.firstItem+i+1]
			itemCount++
		}
		voteCount, s.topicStarts[b.topic+1] = voteCount+b.voteCount, int32(itemCount)
		e := b.exclusions
		total = exclusionCounts{total.unjudged + e.unjudged, total.cannotJudge + e.cannotJudge, total.inferred + e.inferred, total.highlights + e.highlights, total.filled + e.filled}
	}
	for topic := range s.set.Topics() {
		s.topicStarts[topic+1] = max(s.topicStarts[topic+1], s.topicStarts[topic])
	}
	s.items, s.topicOf, s.starts, s.votes = s.items[:itemCount], s.topicOf[:itemCount], s.starts[:itemCount+1], s.votes[:voteCount]
	s.warnCount(diag.Excluded, total.unjudged, "Excluded: %s listed without a grade.", "item")
	s.warnCount(diag.Method, total.highlights, "The table spans compares the %s. The other tables are on the documents' own grades.", "highlight")
	s.warnCount(diag.Excluded, total.cannotJudge, "Excluded: %s of \"cannot judge\".", "answer")
	s.warnCount(WarnInferredExcluded, total.inferred, "Excluded: %s.", "inferred grade")
	s.warnCount(diag.Method, total.filled, "Read as not relevant: %s that the reference did not list.", "item")
}

// allocateBlocks sizes the study's slices for the most votes that the blocks can have.
func (s *Study) allocateBlocks(rank []int32) (blocks []voteBlock) {
	const blockItemCount = 1024
	itemCount, voteCount := 0, 0
	for topic := range s.set.Topics() {
		fillers := s.fillers(topic, rank)
		for items := range slices.Chunk(s.set.Items(topic), blockItemCount) {
			blocks = append(blocks, voteBlock{topic: int32(topic), items: items, fillers: fillers, firstItem: itemCount, firstVote: voteCount})
			itemCount, voteCount = itemCount+len(items), voteCount+len(items)*len(fillers)
			for _, id := range items {
				voteCount += len(s.set.Rows(id))
			}
		}
	}
	s.votes = bulk.Make[vote](voteCount, voteCount)
	s.items, s.topicOf, s.starts = make([]assess.ItemID, itemCount), make([]int32, itemCount), make([]int32, itemCount+1)
	return blocks
}

// voteCollector is one core's scratch space.
type voteCollector struct {
	study *Study
	rank  []int32
	// rows has the judgments of a block's items, candidates their votes, and ends the end of each item's.
	rows       []assess.Row
	candidates []vote
	ends       []int
}

// fetchCandidates reads the judgments of items in short loops, in which the cache misses of a shuffled file overlap.
func (c *voteCollector) fetchCandidates(items []assess.ItemID) {
	set, rows, ends := c.study.set, c.rows[:0], c.ends[:0]
	for _, id := range items {
		rows = append(rows, set.Rows(id)...)
		ends = append(ends, len(rows))
	}
	candidates := slices.Grow(c.candidates[:0], len(rows))[:len(rows)]
	for i, row := range rows {
		candidates[i] = vote{int32(set.Assessor(row)), set.Grade(row)}
	}
	for i := range candidates {
		candidates[i].who = c.rank[candidates[i].who]
	}
	c.rows, c.candidates, c.ends = rows, candidates, ends
}

// collectBlock writes b's votes, its items, and where each item's votes end within the block.
func (c *voteCollector) collectBlock(b *voteBlock) {
	s := c.study
	c.fetchCandidates(b.items)
	hasHighlights := s.set.Parts().Highlights
	zero, _ := s.scale.NotRelevant()
	votes, itemEnd, first := s.votes[b.firstVote:b.firstVote], b.firstItem, 0
	var excluded exclusionCounts
	for i, id := range b.items {
		start, rows, candidates := len(votes), c.rows[first:c.ends[i]], c.candidates[first:c.ends[i]]
		first = c.ends[i]
		// Highlights hardly ever coincide, and have one grade: they are for Spans.
		if hasHighlights && s.set.Item(id).IsPassage() {
			excluded.highlights += len(rows)
			continue
		}
		for j, v := range candidates {
			switch {
			case v.grade == assess.Unjudged:
				excluded.unjudged++
			case v.grade == assess.CannotJudge:
				excluded.cannotJudge++
			case s.set.Origin(rows[j]) == assess.Inferred && !s.opts.Inferred:
				excluded.inferred++
			default:
				votes = append(votes, v)
			}
		}
		if len(votes) == start {
			continue
		}
		for _, who := range b.fillers {
			if !slices.ContainsFunc(candidates, func(v vote) bool { return v.who == who }) {
				votes, excluded.filled = append(votes, vote{who, zero}), excluded.filled+1
			}
		}
		sortVotes(votes[start:])
		s.items[itemEnd], s.starts[itemEnd+1], itemEnd = id, int32(len(votes)), itemEnd+1
	}
	b.itemCount, b.voteCount, b.exclusions = itemEnd-b.firstItem, len(votes), excluded
}
