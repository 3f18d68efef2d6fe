package study

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/scales"
)

// This file decodes the keys that say how judgments are read and mapped.

func (d *decoder) decodeJudgments(e entry) error {
	paths, err := d.expandPaths(e)
	d.config.Judgments = append(d.config.Judgments, paths...)
	return err
}

func (d *decoder) decodeAssessors(e entry) error {
	if !e.isTable() {
		return newTableRequiredError(e)
	}
	for _, child := range e.listChildren() {
		paths, err := d.expandPaths(child)
		if err != nil {
			return err
		}
		for _, path := range paths {
			d.config.Judgments = append(d.config.Judgments, child.name+"="+path)
		}
	}
	return nil
}

func (d *decoder) decodeRoles(e entry) error {
	var roles []Selection
	if err := decodeSelections(&roles)(e); err != nil {
		return err
	}
	var rules []assess.RoleRule
	for _, role := range roles {
		for _, pattern := range role.Patterns {
			rules = append(rules, assess.RoleRule{Role: role.Name, Pattern: pattern})
		}
	}
	d.config.Load.Build.Roles = rules
	return nil
}

// addSplitReading records how a list is read if the commas inside its elements separate
// further elements; see Config.splitReadings.
func (d *decoder) addSplitReading(apply func(*load.Options)) {
	d.config.splitReadings = append(slices.Clip(d.config.splitReadings), apply)
}

// decodeNames decodes a list of names from the judgments into the field that getField returns.
func (d *decoder) decodeNames(getField func(*load.Options) *[]string) decodeFunc {
	return func(e entry) error {
		names, err := e.getElements()
		*getField(&d.config.Load) = names
		if slices.ContainsFunc(names, hasComma) {
			d.addSplitReading(func(opts *load.Options) { *getField(opts) = splitElements(names) })
		}
		return err
	}
}

func (d *decoder) decodeUnjudged(e entry) error {
	elements, err := e.getElements()
	var codes []string
	for _, element := range elements {
		// Reading "-1,-2" as one code would give no error: the numbers would become grades.
		parts := splitElements([]string{element})
		if slices.ContainsFunc(parts, isNotNumber) {
			parts = []string{element}
		}
		codes = append(codes, parts...)
	}
	d.config.Load.Build.Unjudged = codes
	if slices.ContainsFunc(codes, hasComma) {
		d.addSplitReading(func(opts *load.Options) { opts.Build.Unjudged = splitElements(codes) })
	}
	return err
}

func isNotNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err != nil
}

// hasLabelWithComma reports whether texts is a list of grades that a comma-separated scale
// cannot express.
func hasLabelWithComma(texts []string) bool {
	return len(texts) > 1 && slices.ContainsFunc(texts, hasComma)
}

// newScale returns the scale with the labels. It is nominal if the first starts with "nominal:".
func newScale(labels []string) (*scales.Scale, error) {
	labels = trimElements(labels)
	if len(labels) < 2 {
		return nil, errors.New("a scale has at least two grades")
	}
	first, isNominal := strings.CutPrefix(labels[0], "nominal:")
	labels[0] = strings.TrimSpace(first)
	if isNominal {
		return scales.NewNominal(labels...)
	}
	return scales.NewOrdered(labels...)
}

func (d *decoder) decodeScale(e entry) error {
	labels, err := e.getTexts()
	if err != nil || !hasLabelWithComma(labels) {
		return decodeScalar(&d.config.Load.Build.Scale, scales.Parse)(e)
	}
	text := strings.Join(labels, ",")
	if splitScale, err := scales.Parse(text); err == nil {
		d.addSplitReading(func(opts *load.Options) { opts.Build.Scale = splitScale })
	}
	d.config.Load.Build.Scale, err = newScale(labels)
	return e.wrapError(text, err)
}

func (d *decoder) decodeTargetScale(e entry) error {
	labels, err := e.getTexts()
	if err != nil {
		return err
	}
	mapping := &d.config.Load.Mapping
	mapping.Target, mapping.TargetScale = d.resolveIfFile(strings.Join(labels, ",")), nil
	if !hasLabelWithComma(labels) {
		return nil
	}
	d.addSplitReading(func(opts *load.Options) { opts.Mapping.TargetScale = nil })
	mapping.TargetScale, err = newScale(labels)
	return e.wrapError(mapping.Target, err)
}

// decodeMap decodes a table of grades, the path of a file, or rules of the form FROM=TO.
func (d *decoder) decodeMap(e entry) error {
	mapping := &d.config.Load.Mapping
	mapping.Table, mapping.Rules = "", nil
	if !e.isTable() {
		texts, err := e.getTexts()
		if err != nil {
			return err
		}
		path := d.resolveIfFile(texts[0])
		if len(texts) == 1 && (!e.isList() || input.CanReopen(path) || !strings.Contains(path, "=")) {
			mapping.Table = path
			return nil
		}
	}
	pairs, err := getPairs(e)
	mapping.Rules = newRules(pairs)
	if split := splitPairs(pairs); len(split) > len(pairs) {
		d.addSplitReading(func(opts *load.Options) { opts.Mapping.Rules = newRules(split) })
	}
	return err
}

func newRules(pairs []pair) (rules []scales.Rule) {
	for _, pair := range pairs {
		rules = append(rules, scales.Rule{From: pair.name, To: pair.value})
	}
	return rules
}

func (d *decoder) decodeColumns(e entry) error {
	pairs, err := getPairs(e)
	if err != nil {
		return err
	}
	split := splitPairs(pairs)
	if columns, err := newColumns(split); err == nil && len(split) > len(pairs) {
		d.addSplitReading(func(opts *load.Options) { opts.Read.Columns = columns })
	}
	d.config.Load.Read.Columns, err = newColumns(pairs)
	return err
}

func newColumns(pairs []pair) (columns []formats.Column, err error) {
	for _, pair := range pairs {
		column, err := formats.NewColumn(pair.name, pair.value)
		if err != nil {
			return nil, pair.source.wrapError(pair.value, err)
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// pair is a name and a value, with the entry that has them.
type pair struct {
	name, value string
	source      entry
}

// getPairs returns the pairs of a table, or of texts of the form NAME=VALUE. A text has several
// pairs if each of its comma-separated parts has an equals sign.
func getPairs(e entry) (pairs []pair, err error) {
	for _, child := range e.listChildren() {
		values, err := child.getTexts()
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			pairs = append(pairs, pair{strings.TrimSpace(child.name), strings.TrimSpace(value), child})
		}
	}
	if e.isTable() {
		return pairs, nil
	}
	texts, err := e.getTexts()
	for _, text := range texts {
		parts := splitElements([]string{text})
		if slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(part, "=") }) {
			parts = []string{text}
		}
		for _, part := range parts {
			name, value, _ := strings.Cut(part, "=")
			pairs = append(pairs, pair{strings.TrimSpace(name), strings.TrimSpace(value), e})
		}
	}
	return pairs, err
}

// splitPairs reads each comma in a value as the start of another NAME=VALUE.
func splitPairs(pairs []pair) (split []pair) {
	for _, p := range pairs {
		parts := strings.Split(p.value, ",")
		split = append(split, pair{p.name, strings.TrimSpace(parts[0]), p.source})
		for _, part := range parts[1:] {
			name, value, _ := strings.Cut(part, "=")
			split = append(split, pair{strings.TrimSpace(name), strings.TrimSpace(value), p.source})
		}
	}
	return split
}
