package store

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/elements"
)

// assertScansMatchQueries compares every value of the scanned b-trees with SQLite's own result.
func assertScansMatchQueries(t *testing.T, tx *Tx) {
	t.Helper()
	for name, columnCount := range scannedColumnCounts {
		text := "SELECT * FROM " + name + " NOT INDEXED"
		if name == sheetIndexName {
			text = "SELECT topic, document, person, id FROM sheets ORDER BY topic, document, person"
		}
		cursor, targets := tx.openBTree(name), make([]any, columnCount)
		for index := range targets {
			targets[index] = new(any)
		}
		for rowIndex := range tx.row(text).each(targets...) {
			if !cursor.readNext() {
				t.Fatalf("%s ends at row %d: %v", name, rowIndex, cursor.err)
			}
			for index, value := range cursor.values {
				actual := [...]any{nullType: nil, integerType: value.integer, textType: value.text}[value.valueType]
				if expected := *targets[index].(*any); actual != expected {
					t.Fatalf("%s, row %d, column %d: got %v, expected %v", name, rowIndex, index, actual, expected)
				}
			}
		}
		if cursor.readNext() || cursor.err != nil {
			t.Fatalf("%s does not end after its last row: %v", name, cursor.err)
		}
	}
}

func TestScansMatchQueries(t *testing.T) {
	s, random := newStudy(t), rand.New(rand.NewPCG(5, 6))
	// These lengths give deep trees, and payloads on both sides of each overflow threshold.
	generateText := func() string {
		return strings.Repeat("\x00é\xff", []int{0, 1, 14, 230 + random.IntN(30), 1000 + random.IntN(20), random.IntN(4000)}[random.IntN(6)])
	}
	integers := []int{0, 1, -1, 127, 128, -129, 1 << 15, 1 << 23, -1 << 23, math.MaxInt32, math.MaxInt >> 17, math.MaxInt, math.MinInt}
	requireNoError(t, s.Update(t.Context(), func(tx *Tx) error {
		assertScansMatchQueries(t, tx)
		personID := ensurePerson(tx, "ann")
		assignments := make([]Assignment, 600)
		for index := range assignments {
			j := record.Judgment{Path: elements.Path(generateText()), Offset: integers[index%len(integers)], Grade: "EA", Comment: generateText()}
			j.Details = assess.Details{Characters: index, EntryPoint: index % 2 * 7, HasEntryPoint: index%2 == 1}
			assignments[index] = Assignment{PersonID: personID, Topic: "1", Document: fmt.Sprint(generateText(), index), Judgments: []record.Judgment{j}}
		}
		tx.InsertAssignments(assignments)
		for _, a := range assignments[:100] {
			tx.ReviseAssignment(tx.GetAssignment(personID, a.Topic, a.Document), Revision{RequestID: generateText()})
		}
		tx.exec("INSERT INTO sheets (id, topic, document, person) VALUES (?, '2', 'd', ?)", int64(math.MaxInt64), personID)
		assertScansMatchQueries(t, tx) // before the commit
		return nil
	}))
	requireNoError(t, s.View(t.Context(), func(tx *Tx) error {
		assertScansMatchQueries(t, tx)
		return nil
	}))
	requireNoError(t, s.Verify(t.Context()))
}

func TestScansReadOtherPageSizes(t *testing.T) {
	for _, pageSize := range []int{512, 65536} {
		path := extractFixture(t, "highlights")
		expected := exportAll(t, path)
		requireNoError(t, execRaw(t, path, fmt.Sprintf("PRAGMA journal_mode = DELETE; PRAGMA page_size = %d; VACUUM", pageSize)))
		if actual := exportAll(t, path); len(actual) != len(exporters) || fmt.Sprint(actual) != fmt.Sprint(expected) {
			t.Errorf("the exports differ with the page size %d", pageSize)
		}
	}
}

func TestScanKeepsItsSnapshot(t *testing.T) {
	s, err := Open(t.Context(), migrateFixture(t, "grades"))
	requireNoError(t, err)
	defer s.Close()
	requireNoError(t, s.View(t.Context(), func(tx *Tx) error {
		expectedCount := tx.Changes()
		requireNoError(t, s.Update(t.Context(), func(tx *Tx) error {
			judgments := []record.Judgment{{Grade: "EA", Comment: strings.Repeat("x", 50_000)}}
			tx.ReviseAssignment(tx.GetAssignment(ensurePerson(tx, "ann"), "1", "new"), Revision{Judgments: judgments})
			return nil
		}))
		if actualCount := len(tx.History()); int64(actualCount) != expectedCount {
			t.Errorf("the history has %d events, expected %d", actualCount, expectedCount)
		}
		return nil
	}))
}

func TestVersion2SheetsAreComparedWithTheirIndex(t *testing.T) {
	path := extractFixture(t, "grades")
	requireNoError(t, execRaw(t, path, "UPDATE sheets SET document = 'original' WHERE id = 1; VACUUM"))
	damagedPath := filepath.Join(t.TempDir(), "study.db")
	requireNoError(t, os.WriteFile(damagedPath, bytes.Replace(readFile(t, path), []byte("original"), []byte("originaL"), 1), 0o600))
	if len(exportAll(t, path)) != len(exporters) {
		t.Fatal("an export of the intact study fails")
	}
	s, err := Open(t.Context(), damagedPath)
	requireNoError(t, err)
	defer s.Close()
	for _, name := range []string{"judgments", "history"} {
		err := s.View(t.Context(), func(tx *Tx) error { _, err := exporters[name](tx); return err })
		if _, isDamage := errors.AsType[*DamageError](err); !isDamage {
			t.Errorf("the export of %s returned %v", name, err)
		}
	}
}

// FuzzBTreeCursor requires that any pages end in a last row or an error, without a panic.
func FuzzBTreeCursor(f *testing.F) {
	const pageSize = 512
	padPage := func(start string) string { return start + strings.Repeat("\x00", pageSize-len(start)) }
	leaf := padPage("\x0a\x00\x00\x00\x01\x00\x00\x00\x00\x0a\x05\x03\x01\x0f\x07a")
	f.Add([]byte(leaf))
	f.Add([]byte(padPage("\x02\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x03\x00\x0e\x00\x00\x00\x03\x05\x03\x01\x0f\x07a") + leaf))
	f.Add([]byte(padPage("\x05\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02")))                    // its own child
	f.Add([]byte(padPage("\x0d\x00\x00\x00\x01\x00\x00\x00\x00\x0a\x88\x00\x01\x04\x00") + leaf)) // overflow
	f.Fuzz(func(t *testing.T, file []byte) {
		pageCount := (len(file) + pageSize - 1) / pageSize
		readPage := func(pageNumber uint32) string {
			if int64(pageNumber-2) >= int64(pageCount) {
				return ""
			}
			page := file[int(pageNumber-2)*pageSize:]
			return padPage(string(page[:min(pageSize, len(page))]))
		}
		cursor := newBTreeCursor(readPage, pageCount+4, 2, 2)
		for rowCount := 0; cursor.readNext(); rowCount++ {
			if rowCount > (pageCount+4)*pageSize {
				t.Fatalf("%d pages have %d rows", pageCount, rowCount)
			}
		}
	})
}

func TestDamageNeverChangesTheJudgmentsOfVersion2(t *testing.T) {
	path := extractFixture(t, "grades")
	requireNoError(t, execRaw(t, path, "UPDATE judgments SET extra = ''; VACUUM")) // extra is stored only once
	original, expected := readFile(t, path), exportAll(t, path)["judgments"]
	var pageOffsets []int
	requireNoError(t, viewFile(t.Context(), path, immutableMode, func(tx *Tx) {
		var offset int
		for range tx.row("SELECT pgoffset FROM dbstat WHERE name IN ('sheets', 'judgments')").each(&offset) {
			pageOffsets = append(pageOffsets, offset)
		}
	}))
	random, errorCount := rand.New(rand.NewPCG(7, 8)), 0
	for range 100 {
		damaged, offset := bytes.Clone(original), -1
		for offset < 0 || damaged[offset] == 0 {
			offset = pageOffsets[random.IntN(len(pageOffsets))] + random.IntN(4096)
		}
		// The lowest bit turns the serial type of 0 into that of 1, also in a column that is stored once.
		damaged[offset] ^= 2 << random.IntN(7)
		damagedPath := filepath.Join(t.TempDir(), "study.db")
		requireNoError(t, os.WriteFile(damagedPath, damaged, 0o600))
		if actual, isExported := exportAll(t, damagedPath)["judgments"]; !isExported {
			errorCount++
		} else if actual != expected {
			t.Errorf("offset %d: the judgments changed without an error", offset)
		}
	}
	if errorCount < 50 {
		t.Errorf("only %d trials gave an error", errorCount)
	}
}
