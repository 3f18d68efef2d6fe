package assess

// ListDocumentIDs returns the document id of each item of each topic. An id can repeat.
func (s *Set) ListDocumentIDs() (ids []string) {
	for topic := range s.Topics() {
		for _, item := range s.Items(topic) {
			ids = append(ids, s.Item(item).Document)
		}
	}
	return ids
}
