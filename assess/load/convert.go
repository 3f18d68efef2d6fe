package load

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/highlights"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/scales"
)

// ItemKind is a kind of item that judgments can be converted to. The empty kind keeps them as they are.
type ItemKind string

// The kinds of item.
const (
	// Elements are graded by their highlighted share.
	Elements ItemKind = "elements"
	Passages ItemKind = "passages"
)

// GradeMapping describes a mapping of grades before their scale is known. The zero
// GradeMapping maps nothing.
type GradeMapping struct {
	// Target is what [scales.Scale.To] accepts, or else a Table. Beside a Table or Rules, it is
	// the scale of the mapped grades.
	Target string
	// TargetScale, if set, is the scale of the grades that a Table or Rules map to, in place of Target.
	TargetScale *scales.Scale
	// Table is the path of a file with two columns, or a list such as "0=no,1=no,2=yes".
	Table string
	// Rules are used in place of Table.
	Rules []scales.Rule
	Pick  scales.Pick
}

// IsZero reports whether m maps nothing.
func (m GradeMapping) IsZero() bool { return m.Target == "" && m.Table == "" && m.Rules == nil }

// ListFiles returns those of Table and Target that are paths of existing files.
func (m GradeMapping) ListFiles() (paths []string) {
	for _, path := range []string{m.Table, m.Target} {
		if isFile(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Resolve returns the mapping from a scale. encoding is that of a table's file.
func (m GradeMapping) Resolve(from *scales.Scale, encoding string) (scales.Mapping, error) {
	if m.Table == "" && m.Rules == nil {
		mapping, err := from.To(m.Target, m.Pick)
		if err != nil && (isFile(m.Target) || strings.Count(m.Target, "=") > 1) {
			return GradeMapping{Table: m.Target}.Resolve(from, encoding)
		}
		return mapping, err
	}
	to := m.TargetScale
	if to == nil && m.Target != "" {
		var err error
		if to, err = scales.Parse(m.Target); err != nil {
			return scales.Mapping{}, ErrInvalidTargetScale.Errorf("%w", err)
		}
	}
	if m.Rules != nil {
		return from.Table(m.Rules, to)
	}
	if isFile(m.Table) || !strings.Contains(m.Table, "=") {
		return formats.ReadMapping(m.Table, encoding, from, to)
	}
	var rules []scales.Rule
	for entry := range strings.SplitSeq(m.Table, ",") {
		grade, mapped, _ := strings.Cut(entry, "=")
		rules = append(rules, scales.Rule{From: strings.TrimSpace(grade), To: strings.TrimSpace(mapped)})
	}
	return from.Table(rules, to)
}

// convert applies opts.ToItems and opts.Mapping.
func convert(ctx context.Context, set *assess.Set, opts Options) (_ *assess.Set, err error) {
	switch opts.ToItems {
	case "":
	case Elements:
		set, err = highlights.ToElements(ctx, set, opts.Read.Documents)
	case Passages:
		set, err = highlights.ToPassages(ctx, set, opts.Read.Documents)
	default:
		err = fmt.Errorf("ToItems is %q, expected %q or %q", opts.ToItems, Elements, Passages)
	}
	if err != nil || opts.Mapping.IsZero() {
		return set, err
	}
	mapping, err := opts.Mapping.Resolve(set.Scale(), opts.Read.Encoding)
	if err != nil {
		return nil, err
	}
	if set, err = set.Map(mapping); err != nil {
		return nil, err
	}
	set.Warnings = append(set.Warnings, diag.Method.Warnf("Grades were mapped (%s) to %s.", mapping.Name, assess.Describe(mapping.To)))
	return set, nil
}
