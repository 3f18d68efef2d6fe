package tuning

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// MaxSettings is the upper limit of the number of settings in a grid.
const MaxSettings = 10_000

// DocumentWeightStage is the name of the one stage whose value is a number.
const DocumentWeightStage = "document_weight"

const documentWeightKey = "document-weight"

// Setting is the options of one search.
type Setting struct{ pipeline.Options }

// Stage is an option of a search that a grid can vary.
type Stage struct {
	// Name is that of the stage's column in tables.
	Name string
	// Format returns the stage's value as a grid spells it, or "" if it is off.
	Format func(Setting) string

	methods []string
	set     func(s *Setting, text string) error
}

// ListStages returns the stages, the weighting model first.
func ListStages() []Stage {
	return []Stage{
		{"model", func(s Setting) string { return s.Model.String() }, search.Models(), func(s *Setting, text string) (err error) {
			s.Model, err = search.ParseModel(text)
			return err
		}},
		{"proximity", func(s Setting) string { return s.Proximity.String() }, []string{"sdm"}, func(s *Setting, text string) (err error) {
			s.Proximity, err = search.ParseProximity(text)
			return err
		}},
		{"expand", formatExpansion, []string{string(feedback.RM3), string(feedback.Bo1)}, func(s *Setting, text string) (err error) {
			s.Expansion, err = feedback.ParseOptions(text)
			return err
		}},
		{DocumentWeightStage, formatDocumentWeight, []string{documentWeightKey}, setDocumentWeight},
	}
}

func formatExpansion(s Setting) string {
	if s.Expansion.Method == "" || s.Expansion.Method == feedback.None {
		return ""
	}
	return s.Expansion.String()
}

func formatDocumentWeight(s Setting) string {
	if s.DocumentWeight == 0 {
		return ""
	}
	return formatNumber(s.DocumentWeight)
}

func setDocumentWeight(s *Setting, text string) (err error) {
	if s.DocumentWeight, err = strconv.ParseFloat(text, 64); err != nil {
		return ErrInvalidGrid.Errorf("the document weight %s is not a number", words.Quote(text))
	}
	return s.Validate()
}

// ExpandGrid returns each combination of the grid's values, as a copy of base.
//
// An entry of the grid is a model, an expansion or a proximity with lists of values, such as
// "bm25(k1=0.9,1.2,b=0.3:0.9:0.2)" or "rm3(terms=10,20)"; or "document-weight=VALUES". A range is
// FROM:TO:STEP. An entry without a name varies the model of base. A parameter that an entry omits
// has its value from base, if base has the same method. Entries are combined, except that
// those for one stage are alternatives if they differ in method or repeat a parameter.
func ExpandGrid(grid []string, base pipeline.Options) ([]Setting, error) {
	stages := ListStages()
	textsByStage := make([][]string, len(stages))
	entries, err := parseGrid(grid, base.Model.Name())
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		stageIndex, texts, err := expandEntry(entry, stages, Setting{base})
		if err != nil {
			return nil, err
		}
		for _, text := range texts {
			textsByStage[stageIndex] = group.AppendNew(textsByStage[stageIndex], text)
		}
		if len(textsByStage[stageIndex]) > MaxSettings {
			return nil, newGridSizeError()
		}
	}
	settings := []Setting{{base}}
	for stageIndex, texts := range textsByStage {
		if len(texts) == 0 {
			continue
		}
		if settings, err = combineSettings(settings, stages[stageIndex], texts); err != nil {
			return nil, err
		}
	}
	if len(settings) < 2 {
		return nil, ErrInvalidGrid.Errorf("the grid has one setting, so there is nothing to choose")
	}
	return settings, nil
}

// combineSettings returns a copy of each setting for each of a stage's values.
func combineSettings(settings []Setting, stage Stage, texts []string) (combined []Setting, err error) {
	if len(settings)*len(texts) > MaxSettings {
		return nil, newGridSizeError()
	}
	for _, setting := range settings {
		for _, text := range texts {
			if err := stage.set(&setting, text); err != nil {
				return nil, ErrInvalidGrid.Errorf("the grid's value %s is invalid: %v", text, err)
			}
			combined = append(combined, setting)
		}
	}
	return combined, nil
}

// gridEntry is a method with the values of its parameters.
type gridEntry struct {
	name       string
	parameters []parameter
}

// parseGrid joins the entries that give different parameters of one method.
func parseGrid(grid []string, defaultName string) (entries []gridEntry, err error) {
	if len(grid) == 0 {
		return nil, ErrInvalidGrid.Errorf("there are no values to try")
	}
	for _, text := range grid {
		name, parameters, err := parseGridText(text)
		if err != nil {
			return nil, err
		}
		if name == "" && len(parameters) == 1 && words.Key(parameters[0].key) == words.Key(documentWeightKey) {
			name = documentWeightKey
		}
		name = cmp.Or(name, defaultName)
		joinIndex := slices.IndexFunc(entries, func(e gridEntry) bool {
			sharesParameter := slices.ContainsFunc(parameters, func(p parameter) bool { return hasParameter(e.parameters, p.key) })
			return e.name == name && len(e.parameters) > 0 && len(parameters) > 0 && !sharesParameter
		})
		if joinIndex < 0 {
			entries = append(entries, gridEntry{name, parameters})
			continue
		}
		entries[joinIndex].parameters = append(entries[joinIndex].parameters, parameters...)
	}
	return entries, nil
}

// expandEntry returns the index of an entry's stage, and each value that it gives that stage.
func expandEntry(entry gridEntry, stages []Stage, base Setting) (stageIndex int, texts []string, err error) {
	name, parameters := entry.name, entry.parameters
	stageIndex = slices.IndexFunc(stages, func(s Stage) bool { return slices.Contains(s.methods, name) })
	if stageIndex < 0 {
		var methods []string
		for _, stage := range stages {
			methods = append(methods, stage.methods...)
		}
		return 0, nil, ErrInvalidGrid.Errorf("the grid names %s, which is not one of %s", words.Quote(name), strings.Join(methods, ", "))
	}
	if name == documentWeightKey && len(parameters) != 1 {
		return 0, nil, ErrInvalidGrid.Errorf("the document weight is spelled %s=VALUES", documentWeightKey)
	}
	if name == documentWeightKey {
		return stageIndex, parameters[0].values, nil
	}
	texts, err = formatCombinations(name, append(parameters, listInherited(stages[stageIndex].Format(base), name, parameters)...))
	return stageIndex, texts, err
}

// listInherited returns the parameters of baseText that are not among given, if its method is name.
func listInherited(baseText, name string, given []parameter) (inherited []parameter) {
	base, err := spec.Parse(baseText)
	if err != nil || !strings.EqualFold(base.Name, name) {
		return nil
	}
	for _, key := range base.Keys() {
		if !hasParameter(given, key) {
			inherited = append(inherited, parameter{key, []string{base.Text(key)}})
		}
	}
	return inherited
}

// formatCombinations returns NAME(KEY=VALUE,…) for each combination. The last parameter varies fastest.
func formatCombinations(name string, parameters []parameter) ([]string, error) {
	if len(parameters) == 0 {
		return []string{name}, nil
	}
	prefixes := []string{name + "("}
	for i, p := range parameters {
		if len(prefixes)*len(p.values) > MaxSettings {
			return nil, newGridSizeError()
		}
		terminator := ","
		if i == len(parameters)-1 {
			terminator = ")"
		}
		var extended []string
		for _, prefix := range prefixes {
			for _, value := range p.values {
				extended = append(extended, prefix+p.key+"="+value+terminator)
			}
		}
		prefixes = extended
	}
	return prefixes, nil
}
