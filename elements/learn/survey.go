package learn

import (
	"math"
	"sync"

	"github.com/xrel/xrel/internal/bulk"
)

// survey finds the best split of a leaf, and of its larger sibling if it has one. That
// holds their parent's histograms, and so needs no pass over its rows.
func (g *grower) survey(small, large *leaf) {
	pair := []*leaf{small, large}[:1+bit(large != nil)]
	var isSplittable [2]bool
	for side, l := range pair {
		isSplittable[side] = g.startSearches(l, side)
	}
	if isSplittable == [2]bool{} {
		if large != nil {
			g.release(large)
		}
		return
	}
	if n := len(g.unused); n > 0 {
		small.histograms, g.unused = g.unused[n-1], g.unused[:n-1]
	} else {
		small.histograms = bulk.Make[histogram](g.groupCount, g.groupCount)
	}
	// A large leaf goes in parts, so that all cores have work whatever the number of panels.
	parts := g.countParts(small)
	if len(g.panels) >= 4*g.crew.size {
		parts = 1
	}
	states := make([]struct {
		sync.Mutex
		merged int
	}, len(g.panels))
	g.crew.run(len(g.panels)*parts, func(worker, job int) {
		p, state, scratch := &g.panels[job/parts], &states[job/parts], &g.workers[worker]
		from, to := small.getPart(job%parts, parts)
		whole := small.histograms[p.firstGroup:][:p.countGroups()]
		if parts == 1 {
			g.fillPanel(whole, p, from, to, scratch)
		} else {
			partial := scratch.partial[:len(whole)]
			g.fillPanel(partial, p, from, to, scratch)
			state.Lock()
			defer state.Unlock()
			if state.merged++; state.merged == 1 {
				copy(whole, partial)
			} else {
				for group := range whole {
					whole[group].merge(&partial[group])
				}
			}
			if state.merged < parts {
				return
			}
		}
		for i, edges := range g.edges[p.start:p.end] {
			group, lane, column := p.firstGroup+i/lanes, i%lanes, p.start+i
			if p.sparse != nil {
				restoreDefaultBin(small.histograms[group][lane][:len(edges)+1], p.sparse.defaultBins[i], small.total)
			}
			if large != nil {
				subtractBins(&large.histograms[group][lane], &small.histograms[group][lane], len(edges))
			}
			for side, l := range pair {
				if isSplittable[side] {
					scratch.searches[side].scanColumn(g.features[column], column, l.histograms[group][lane][:len(edges)])
				}
			}
		}
	})
	for side, l := range pair {
		for worker := range g.workers {
			if best := g.workers[worker].searches[side].best; isSplittable[side] && best.isBetterThan(l.best) {
				l.best = best
			}
		}
		if l.best.worth > 0 {
			l.gain = l.best.worth - l.total.force()*l.total.force()/(l.total.curve()+g.L2*g.scale.curve)
		}
		if l.gain <= 0 {
			g.release(l)
		}
	}
}

// fillPanel sets a panel's histograms to the sums of g.rows[from:to]. Bins that the columns
// do not have keep any value.
func (g *grower) fillPanel(histograms []histogram, p *panel, from, to int, scratch *growerScratch) {
	for i, edges := range g.edges[p.start:p.end] {
		clear(histograms[i/lanes][i%lanes][:len(edges)+1])
	}
	if p.sparse != nil {
		p.sparse.fill(histograms, g.rows[from:to], g.pulls[from:to])
	} else {
		fillHistograms(histograms, p, g.rows[from:to], g.pulls[from:to], &scratch.buffer)
	}
}

// startSearches resets the workers' searches for one side, and reports whether the leaf is
// large enough to split. Histograms hold no counts: as in LightGBM, a child's row count is
// estimated from its share of the leaf's hessian.
func (g *grower) startSearches(l *leaf, side int) bool {
	minHessian := math.Ceil(max(1, minCurve*g.scale.curve, (float64(g.MinLeaf)-0.5)*l.total.curve()/float64(l.end-l.start)))
	if 2*minHessian > l.total.curve() {
		return false
	}
	for worker := range g.workers {
		g.workers[worker].searches[side].reset(l.total, uint32(minHessian), g.L2*g.scale.curve)
	}
	return true
}
