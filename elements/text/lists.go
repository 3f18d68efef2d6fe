package text

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/input"
)

// EnglishStopwords returns the built-in stop list: articles, pronouns, prepositions,
// conjunctions, auxiliaries, some adverbs, and what is left of contractions.
func EnglishStopwords() []string {
	return strings.Fields(`
		a an the this that these those such some any each every either neither no all both another other others
		few many much more most several same own
		i me my mine myself we our ours ourselves you your yours yourself yourselves he him his himself
		she her hers herself it its itself they them their theirs themselves
		who whom whose which what whatever whichever whoever when whenever where wherever whereas why how
		anyone anything someone something everyone everything nobody nothing none
		about above across after against along among amongst around as at before behind below beside besides between
		beyond by despite down during except for from in inside into near of off on onto out over per since than
		through throughout to toward towards under until up upon via with within without
		and or but nor so yet if because although though unless whether while
		am is are was were be been being have has had having do does did doing done
		can cannot could may might must shall should will would
		use used uses using
		not only also too very just even ever never always often again already almost quite rather still
		here there then thus hence therefore however otherwise else etc please
		s t d ll m re ve isn aren wasn weren hasn haven hadn don doesn didn couldn shouldn wouldn`)
}

func readLines(path, encoding string) ([]string, error) {
	text, err := input.ReadText(path, encoding, nil)
	return strings.Split(text, "\n"), err
}

// ReadStopwords reads a stop list: words separated by spaces, commas or lines, with
// comments after # or |. A word such as "don't" stops both its parts.
func ReadStopwords(path, encoding string) ([]string, error) {
	lines, err := readLines(path, encoding)
	var stopwords []string
	for _, line := range lines {
		if comment := strings.IndexAny(line, "#|"); comment >= 0 {
			line = line[:comment]
		}
		for entry := range strings.FieldsSeq(strings.NewReplacer(",", " ", ";", " ").Replace(line)) {
			// Stopping the parts of "so-called" or "e.g." would stop real words.
			for start, end := range Words(entry) {
				if !strings.ContainsAny(strings.Trim(entry, `"-.`), "-./") {
					stopwords = append(stopwords, Fold(entry[start:end]))
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(stopwords))), err
}

// ReadClasses reads stem classes, one to a line: "root | variant variant".
func ReadClasses(path, encoding string) (map[string]string, error) {
	lines, err := readLines(path, encoding)
	if err != nil {
		return nil, err
	}
	classes := map[string]string{}
	for i, line := range lines {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		root, variants, ok := strings.Cut(line, "|")
		if root = Fold(strings.TrimSpace(root)); !ok || root == "" {
			return nil, input.Errorf(path, i+1, "a stem class is a root, a bar and its variants, as in: run | runs running")
		}
		for variant := range strings.FieldsSeq(strings.ReplaceAll(variants, ",", " ")) {
			if other, ok := classes[Fold(variant)]; ok && other != root {
				return nil, input.Errorf(path, i+1, "%s is a variant of both %s and %s", variant, other, root)
			}
			classes[Fold(variant)] = root
		}
	}
	return classes, nil
}
