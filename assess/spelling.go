package assess

import "github.com/xrel/xrel/internal/ids"

// verbatimIDs is the topic and the document of a row as its source wrote them.
type verbatimIDs struct{ topic, document string }

// VerbatimJudgment is [Set.Judgment] with the bytes that the row's source had for the topic
// and the document. They differ only where sources wrote one id in several Unicode forms.
func (s *Set) VerbatimJudgment(row Row) Judgment {
	judgment := s.Judgment(row)
	if int(row) < len(s.rows.verbatim) && s.rows.verbatim[row] != nil {
		judgment.Topic, judgment.Item.Document = s.rows.verbatim[row].topic, s.rows.verbatim[row].document
	}
	return judgment
}

// equivalenceClasses maps each id that has an equivalent spelling to the first id of its class.
type equivalenceClasses map[int32]int32

func findEquivalenceClasses(idCount int, getID func(int32) string) equivalenceClasses {
	classes, firstByKey := equivalenceClasses{}, map[string]int32{}
	for index := range int32(idCount) {
		if !ids.HasVariants(getID(index)) {
			continue
		}
		key := ids.Normalize(getID(index))
		if first, ok := firstByKey[key]; ok {
			classes[index], classes[first] = first, first
		} else {
			firstByKey[key] = index
		}
	}
	return classes
}

func (c equivalenceClasses) getFirst(index int32) int32 {
	if first, ok := c[index]; ok {
		return first
	}
	return index
}

// mergeEquivalentIDs joins the items whose ids differ only in their Unicode form. On each
// topic, a document takes the spelling that came first.
func (s *Set) mergeEquivalentIDs() {
	topics := findEquivalenceClasses(len(s.topics), func(index int32) string { return s.topics[index] })
	documents := findEquivalenceClasses(s.documents.Len(), s.documents.At)
	if len(topics)+len(documents) == 0 {
		return
	}
	isDistinct := s.findDistinctDocuments(topics, documents)
	firstSpelling, mergedIDs := map[topicDocument]int32{}, map[itemKey]ItemID{}
	originals := make([]itemKey, len(s.items))
	targets := make([]ItemID, len(s.items))
	for id, key := range s.items {
		originals[id], key.topic = key, topics.getFirst(key.topic)
		class := topicDocument{key.topic, documents.getFirst(key.document)}
		if first, ok := firstSpelling[class]; !ok {
			firstSpelling[class] = key.document
		} else if !isDistinct[class] {
			key.document = first
		}
		if _, ok := mergedIDs[key]; !ok {
			mergedIDs[key] = ItemID(id)
		}
		s.items[id], targets[id] = key, mergedIDs[key]
	}
	s.rows.verbatim = make([]*verbatimIDs, s.Len())
	for row, id := range s.rows.item {
		s.rows.item[row] = targets[id]
		if original := originals[id]; original != s.items[id] {
			s.rows.verbatim[row] = &verbatimIDs{s.topics[original.topic], s.documents.At(original.document)}
		}
	}
}

type topicDocument struct{ topic, document int32 }

// findDistinctDocuments returns the classes of which one assessor lists two spellings for
// the same item in one source. The collection then has a document under each spelling.
func (s *Set) findDistinctDocuments(topics, documents equivalenceClasses) map[topicDocument]bool {
	type listing struct {
		item     itemKey
		assessor int32
		source   int
	}
	isDistinct, spellings := map[topicDocument]bool{}, map[listing]int32{}
	for row, id := range s.rows.item {
		key := s.items[id]
		first, ok := documents[key.document]
		if !ok {
			continue
		}
		listed := listing{key, s.rows.assessor[row], s.source(Row(row))}
		listed.item.topic, listed.item.document = topics.getFirst(key.topic), first
		if earlier, ok := spellings[listed]; ok && earlier != key.document {
			isDistinct[topicDocument{listed.item.topic, first}] = true
		}
		spellings[listed] = key.document
	}
	return isDistinct
}
