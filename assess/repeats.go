package assess

// HasRepeatedItem reports whether two records, from the index firstRecord on, have the same topic and item.
func (b *Builder) HasRepeatedItem(firstRecord int) bool {
	if b.items.finish(); b.items.isFull() { // Build reports it
		return false
	}
	isSeen := make([]bool, len(b.items.items))
	for _, id := range b.items.ids[firstRecord:] {
		if isSeen[id] {
			return true
		}
		isSeen[id] = true
	}
	return false
}
