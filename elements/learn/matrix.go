package learn

import (
	"fmt"
	"runtime/debug"
	"slices"
	"unsafe"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/memory"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// Rows are held with all their zeros. Past sparseValues, a file must give one value in
// sparseness, or a small one could ask for gigabytes.
const sparseValues, sparseness = 1 << 26, 100

const (
	itemBytes = int64(unsafe.Sizeof(elements.Item{}))
	// rowBytes allows for a row's item, and for its label, topic and score in growing slices.
	rowBytes = itemBytes + 64
	// topicBytes allows for a topic's id and its entries in tables.
	topicBytes = 160
)

// matrix gathers rows whose number and width are not known until the last. It keeps them
// encoded, so that it allocates the values once, and only if they are within the limits.
type matrix struct {
	segments []segment
	// itemRuns are applied in order.
	itemRuns        []itemRun
	rows            int
	lowest, highest int
	// given counts the values that the files spell out.
	given int
	// retainedBytes is the size of segments and itemRuns, and of the topics.
	retainedBytes int64
	// budget is the bytes available for all of it, or 0 until they are needed.
	budget int64
}

// segment is the rows from start up to end.
type segment struct {
	start, end int
	encoded    encodedRows
}

// itemRun is the items of consecutive rows from start.
type itemRun struct {
	start int
	items []elements.Item
}

func (m *matrix) add(b *batch) error {
	if len(b.records) == 0 {
		return nil
	}
	m.addItems(m.rows, b.records)
	m.segments = append(m.segments, segment{m.rows, m.rows + len(b.records), slices.Clone(b.encoded)})
	m.retainedBytes += int64(cap(m.segments[len(m.segments)-1].encoded))
	m.rows, m.given = m.rows+len(b.records), m.given+b.valueCount
	m.lowest, m.highest = min(m.lowest, b.lowest), max(m.highest, b.highest)
	return m.checkSize()
}

func (m *matrix) addItems(start int, records []record) {
	if !slices.ContainsFunc(records, func(r record) bool { return r.item != elements.Item{} }) {
		return
	}
	items := make([]elements.Item, len(records))
	for i, r := range records {
		items[i] = r.item
		m.retainedBytes += itemBytes + int64(len(r.item.Document)+len(r.item.Path))
	}
	m.itemRuns = append(m.itemRuns, itemRun{start, items})
}

// getFirstNumber returns the number of the feature in column 0.
func (m *matrix) getFirstNumber() int { return min(1, m.lowest) }

func (m *matrix) getWidth() int { return max(1, m.highest+1-m.getFirstNumber()) }

// checkSize fails if the rows so far exceed a limit or the available memory.
func (m *matrix) checkSize() error {
	valueCount := m.rows * m.getWidth()
	describe := func() string { return words.Count(m.rows, "row") + " of " + words.Count(m.getWidth(), "feature") }
	switch {
	case valueCount > sparseValues && valueCount/sparseness > m.given:
		return fmt.Errorf("%s are more than the limit of %s values for files that give under 1 value in %d: omit the rare features, and number the rest from 1", describe(), words.Thousands(sparseValues), sparseness)
	case valueCount > MaxValues:
		return fmt.Errorf("%s are more than the limit of %s values", describe(), words.Thousands(MaxValues))
	case m.rows > MaxRows:
		return fmt.Errorf("there are more than the limit of %s rows", words.Thousands(MaxRows))
	}
	required := m.retainedBytes + 8*int64(valueCount) + rowBytes*int64(m.rows)
	if m.budget == 0 && required > memory.Negligible {
		m.budget = min(memory.GetAvailable(), memory.Unlimited/2) + m.retainedBytes
	}
	if m.budget > 0 && required > m.budget {
		return describeMemoryError("the first "+describe(), &memory.ExceededError{Required: required, Available: m.budget})
	}
	return nil
}

func describeMemoryError(subject string, err error) error {
	return fmt.Errorf("out of memory for %s: %w; use fewer rows or features, or provide more memory", subject, err)
}

// checkTrainingMemory fails if a learner cannot allocate the given bytes for the rows.
func checkTrainingMemory(rowCount, width int, required int64) error {
	if err := memory.Check(required); err != nil {
		return describeMemoryError("training on "+words.Count(rowCount, "row")+" of "+words.Count(width, "feature"), err)
	}
	return nil
}

// decodeInto sets the values and items of d, and empties m. Row i goes to d.FileOrder[i] if
// that is set.
func (m *matrix) decodeInto(d *Data) {
	getTarget := func(row int) int {
		if d.FileOrder == nil {
			return row
		}
		return d.FileOrder[row]
	}
	d.Items = make([]elements.Item, m.rows)
	for _, run := range m.itemRuns {
		for i, item := range run.items {
			d.Items[getTarget(run.start+i)] = item
		}
	}
	m.itemRuns = nil
	d.Width, d.fromZero = m.getWidth(), m.getFirstNumber() == 0
	d.Values = bulk.Make[float64](m.rows*d.Width, m.rows*d.Width)
	// The pages of a large input's segments are returned as those of the values are touched.
	stepCount := int(min(8, 1+m.retainedBytes/memory.Negligible))
	for segments := range slices.Chunk(m.segments, divideUp(len(m.segments), stepCount)) {
		parallel.For(len(segments), func(i int) {
			s := &segments[i]
			for row, rest := s.start, s.encoded; row < s.end; row++ {
				rest = rest.decodeRow(d.Row(getTarget(row)), m.getFirstNumber())
			}
			s.encoded = nil
		})
		if stepCount > 1 {
			debug.FreeOSMemory()
		}
	}
	m.segments = nil
}
