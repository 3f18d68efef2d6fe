package search

import "context"

// SelectText implements [elements.TextSelector].
func (s *Searcher) SelectText(ctx context.Context, id string, matches func(text string) bool) (bool, error) {
	return s.ix.SelectText(ctx, id, matches)
}
