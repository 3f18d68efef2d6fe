package formats

import (
	"errors"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// judgmentsTab is the sheet in which xrel's own workbooks keep judgments.
const judgmentsTab = "judgments"

// workbook reads every sheet that holds judgments.
func (rd *reader) workbook(file *input.File) error {
	book, err := sheet.OpenWorkbook(file)
	if err != nil {
		return err
	}
	defer book.Close()
	sheets, err := rd.pickSheets(file.Name, book)
	if err != nil {
		return err
	}
	if isRead, err := rd.readQuoteWorkbook(file.Name, book, sheets); isRead {
		return err
	}
	var tables []*table
	var passed []string
	var firstErr error
	for _, s := range sheets {
		t, err := rd.planSheet(s)
		s = s.WithInvalidCellHandler(sheet.SkipInvalidCell)
		switch {
		case err == nil:
			tables = append(tables, t)
		case len(sheets) == 1 && (len(book.HiddenSheets) == 0 || !errors.Is(err, ErrNoJudgments)):
			return err
		case mayHoldJudgments(s, err):
			if _, ok := errors.AsType[*AmbiguityError](err); ok && !getSummaryTabPattern().MatchString(s.Tab) {
				return err
			}
			return ErrUnreadableSheet.Errorf("%w", err)
		default:
			if rows, _ := s.Head(1); len(rows) > 0 {
				passed, firstErr = append(passed, s.Tab), err
			} else if firstErr == nil {
				firstErr = err
			}
		}
	}
	if rd.opts.Sheet == "" {
		if err := rd.checkHiddenSheets(file.Name, book.HiddenSheets, tables); err != nil {
			return err
		}
	}
	if len(tables) == 0 {
		return firstErr
	}
	// A table of counts beside others is their summary.
	if slices.ContainsFunc(tables, func(t *table) bool { return t.layout != Counts }) {
		tables = slices.DeleteFunc(tables, func(t *table) bool {
			if t.layout == Counts {
				passed = append(passed, t.sheet.Tab)
			}
			return t.layout == Counts
		})
	}
	if len(passed) > 0 {
		rd.b.Warn(diag.Excluded, "Sheets of %s without judgments were skipped: %s.", file.Name, words.List(passed))
	}
	if rd.opts.Sheet == "" {
		if err := checkSheetScales(tables); err != nil {
			return err
		}
	}
	return rd.readSheets(file.Name, tables)
}

// checkHiddenSheets fails if a hidden sheet may hold judgments, and warns of the others.
func (rd *reader) checkHiddenSheets(name string, hidden []*sheet.Sheet, visible []*table) error {
	var judged, skipped []string
	for _, s := range hidden {
		t, err := rd.planSheet(s)
		if err == nil && t.layout != Counts || err != nil && mayHoldJudgments(s.WithInvalidCellHandler(sheet.SkipInvalidCell), err) {
			judged = append(judged, s.Tab)
		} else {
			skipped = append(skipped, s.Tab)
		}
	}
	if len(judged) > 0 {
		tabs := listTabs(visible)
		err := ErrHiddenSheet.Errorf("hidden sheets hold judgments: %s", words.List(judged))
		return &input.Error{File: name, Err: err.Suggest(strings.Join(slices.Concat(tabs, judged), ","), strings.Join(tabs, ","))}
	}
	if len(skipped) > 0 {
		rd.b.Warn(diag.Excluded, "Hidden sheets of %s without judgments were skipped: %s.", name, words.List(skipped))
	}
	return nil
}

func listTabs(tables []*table) (tabs []string) {
	for _, t := range tables {
		tabs = append(tabs, t.sheet.Tab)
	}
	return tabs
}

var getSummaryTabPattern = compileLazily(`(?i)\b(summary|statistics|stats|pivot|totals|means|averages)\b`)

// checkSheetScales fails if some sheets may hold statistics of the others: by their name, or
// since their numbers are not on the scale of the sheet with the most grades.
func checkSheetScales(tables []*table) error {
	if len(tables) < 2 {
		return nil
	}
	profiles := map[*table]*profile{}
	for _, t := range tables {
		profiles[t] = newProfile(t.sample, append(slices.Clone(t.gradeColumns), t.Index[Grade])...)
	}
	grades := profiles[slices.MaxFunc(tables, func(a, b *table) int { return profiles[a].filled - profiles[b].filled })]
	var judged, doubtful []*table
	for _, t := range tables {
		p := profiles[t]
		isOffScale := p.isNumeric() && (!grades.isNumeric() || 2*p.fractionCount > p.filled && grades.fractionCount == 0 || !p.isInRangeOf(grades))
		if p != grades && (isOffScale || getSummaryTabPattern().MatchString(t.sheet.Tab)) && t.layout != Counts {
			doubtful = append(doubtful, t)
		} else {
			judged = append(judged, t)
		}
	}
	if doubtful == nil {
		return nil
	}
	err := ErrSummarySheet.Errorf("the sheet may hold statistics of the other sheets, and not judgments")
	return &input.Error{File: doubtful[0].sheet.Name, Err: err.Suggest(strings.Join(listTabs(tables), ","), strings.Join(listTabs(judged), ","))}
}

// mayHoldJudgments reports whether a sheet that failed with planErr has a column of grades.
func mayHoldJudgments(s *sheet.Sheet, planErr error) bool {
	if !errors.Is(planErr, ErrNoJudgments) || errors.Is(planErr, errOnlyStatistics) {
		return !errors.Is(planErr, ErrNoJudgments)
	}
	rows, _ := s.Head(sampleRows)
	for column := range usualWidth(rows) {
		if p := newProfile(rows, column); p.filled >= 3 && p.gradeCount == p.filled && !p.isUnique() {
			return true
		}
	}
	return false
}

var topicTab = lazyregexp.New(`(?i)^((topic|query)\b.*|(topic|query|q|t)?[ _-]?\d+)$`)

// readSheets settles what the sheets stand for. They are topics if they are called
// so. Else those that name no assessor are assessors if they have items in common, and
// parts of one person's work if not.
func (rd *reader) readSheets(name string, tables []*table) error {
	several := len(tables) > 1
	areTopics := several && !slices.ContainsFunc(tables, func(t *table) bool { return t.Has(Topic) || t.layout == "" || !topicTab.MatchString(t.sheet.Tab) })
	isNameless := func(t *table) bool { return !t.Has(Assessor) && (t.layout == Long || t.layout == "") }
	areAssessors := !areTopics && !rd.owner.Override && shareItems(slices.DeleteFunc(slices.Clone(tables), func(t *table) bool { return !isNameless(t) }))
	if areTopics {
		rd.b.Warn(diag.Assumed, "Each sheet of %s was read as a topic.", name)
	} else if areAssessors {
		rd.b.Warn(WarnSheetsAsAssessors, "Each sheet of %s that names no assessor was read as one.", name)
	}
	for _, t := range tables {
		owner := rd.owner.Name
		switch {
		case areTopics:
			t.topic = t.sheet.Tab
		case areAssessors && isNameless(t):
			owner = t.sheet.Tab
		case several:
			t.rowPrefix = t.sheet.Tab + "#"
		}
		if err := t.readSheet(owner); err != nil {
			return err
		}
	}
	return nil
}

func shareItems(tables []*table) bool {
	sheetOf := map[[3]string]*table{}
	for _, t := range tables {
		for row := range t.sheet.Rows {
			key := [3]string{row.Cell(t.Index[Topic]), row.Cell(t.Index[Document]), row.Cell(t.Index[Path])}
			if t.layout == "" {
				key = [3]string{row.Cell(0), row.Cell(2)}
			}
			if row.Line < t.first {
				continue
			} else if other := sheetOf[key]; other != nil && other != t {
				return true
			}
			sheetOf[key] = t
		}
	}
	return false
}

// pickSheets returns the sheets that the options name, with those on which they continue;
// or else all but those that xrel generated beside the judgments.
func (rd *reader) pickSheets(name string, book *sheet.Workbook) ([]*sheet.Sheet, error) {
	tab := rd.opts.Sheet
	if tab == "" {
		sheets := excludeGeneratedSheets(book)
		if len(sheets) == 0 {
			return nil, input.Errorf(name, 0, "%w: %w", ErrNoJudgments, ErrReport)
		}
		return sheets, nil
	}
	all := &sheet.Workbook{Sheets: slices.Concat(book.Sheets, book.HiddenSheets)}
	tabs := []string{tab}
	if findSheet(all, tab) == nil {
		tabs = strings.Split(tab, ",")
	}
	var picked []*sheet.Sheet
	for _, tab := range tabs {
		if tab = strings.TrimSpace(tab); findSheet(all, tab) == nil {
			var known []string
			for _, s := range all.Sheets {
				known = append(known, s.Tab)
			}
			return nil, input.Errorf(name, 0, "no sheet is called %s: the sheets are %s", words.Quote(tab), words.List(known))
		}
		picked = group.AppendNew(picked, findSheet(all, tab))
		for part := 2; tab == judgmentsTab && findSheet(all, sheet.Continuation(tab, part)) != nil; part++ {
			picked = group.AppendNew(picked, findSheet(all, sheet.Continuation(tab, part)))
		}
	}
	return picked, nil
}

// findSheet returns the visible sheet with the name tab in any letter case, or nil.
func findSheet(book *sheet.Workbook, tab string) *sheet.Sheet {
	for _, s := range book.Sheets {
		if strings.EqualFold(strings.TrimSpace(s.Tab), strings.TrimSpace(tab)) {
			return s
		}
	}
	return nil
}

// poolTab is the sheet of a pool or a sample, which holds judgments once it has a column of grades.
const poolTab = "pool"

// excludeGeneratedSheets returns the sheets of book without the summary and result tables
// of a report, and without the instructions of a judging workbook. Sheets that the user
// added or renamed remain.
func excludeGeneratedSheets(book *sheet.Workbook) []*sheet.Sheet {
	summary, guide, texts := findSheet(book, "summary"), findSheet(book, "guide"), findSheet(book, "texts")
	hasJudgments, reportTabs := findSheet(book, judgmentsTab) != nil, listReportTabs(summary)
	return slices.DeleteFunc(slices.Clone(book.Sheets), func(s *sheet.Sheet) bool {
		switch {
		case strings.EqualFold(s.Tab, judgmentsTab), strings.HasPrefix(s.Tab, judgmentsTab+" ("):
			return false
		case s.Tab == poolTab && hasLongHeader(s):
			return false
		case s == summary:
			return book.IsOwn || hasJudgments || reportTabs != nil
		case s == guide, s == texts:
			return book.IsOwn || hasJudgments && guide != nil && texts != nil
		case reportTabs != nil:
			return slices.Contains(reportTabs, s.Tab)
		}
		// Without the list, only its header tells judgments from a table of results.
		return book.IsOwn && guide == nil && !hasLongHeader(s)
	})
}

// listReportTabs returns the names in the table of contents of a report's summary sheet, or
// nil if summary is nil or has no such table.
func listReportTabs(summary *sheet.Sheet) (tabs []string) {
	if summary == nil {
		return nil
	}
	inContents, previousLine := false, 0
	for row := range summary.WithInvalidCellHandler(sheet.SkipInvalidCell).Rows {
		if inContents && row.Line != previousLine+1 {
			break
		}
		if inContents {
			tabs = append(tabs, row.Cell(0))
		}
		inContents, previousLine = inContents || row.Cell(0) == "Sheet" && row.Cell(1) == "What it shows", row.Line
	}
	return tabs
}

// hasLongHeader reports whether one of the first rows of s names an item and a grade.
func hasLongHeader(s *sheet.Sheet) bool {
	rows, _ := s.WithInvalidCellHandler(sheet.SkipInvalidCell).Head(maxTitleRows)
	return slices.ContainsFunc(rows, func(row sheet.Row) bool {
		b := bind(row.Cells, 0, nil)
		return b.isLong()
	})
}
