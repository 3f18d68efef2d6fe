package text

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// ErrUnknownStemmer is the code of the error for a stemmer that is neither built in nor a file.
const ErrUnknownStemmer diag.Code = "text-unknown-stemmer"

// AnalysisOptions name a stemmer and a stop list. An empty value keeps the default.
type AnalysisOptions struct {
	// Stemmer is one of [Stemmers] in any letter case, or the path of a file for [ReadClasses].
	Stemmer string
	// Stopwords is "english", "none", or the path of a file for [ReadStopwords]. The
	// default is "none" if Stemmer names a language other than English.
	Stopwords string
}

// Resolve returns defaults with the stemmer and the stop list that o names. encoding is that of their files.
func (o AnalysisOptions) Resolve(ctx context.Context, defaults Analysis, encoding string) (analysis Analysis, err error) {
	if err := ctx.Err(); err != nil {
		return Analysis{}, err
	}
	analysis = defaults
	if o.Stemmer != "" {
		if analysis.Stemmer, analysis.Classes, err = resolveStemmer(o.Stemmer, encoding); err != nil {
			return Analysis{}, err
		}
		if !slices.Contains([]string{Porter, NoStemming, "english"}, analysis.Stemmer) {
			analysis.Stopwords = nil
		}
	}
	switch o.Stopwords {
	case "":
	case "english":
		analysis.Stopwords = EnglishStopwords()
	case "none":
		analysis.Stopwords = nil
	default:
		analysis.Stopwords, err = ReadStopwords(o.Stopwords, encoding)
	}
	return analysis, err
}

func resolveStemmer(nameOrPath, encoding string) (stemmer string, classes map[string]string, err error) {
	if name := strings.ToLower(nameOrPath); slices.Contains(Stemmers(), name) {
		return name, nil, nil
	}
	if _, err := os.Stat(nameOrPath); err != nil {
		return "", nil, ErrUnknownStemmer.Errorf("the stemmer %s is neither a file nor one of %s", words.Quote(nameOrPath), strings.Join(Stemmers(), ", "))
	}
	classes, err = ReadClasses(nameOrPath, encoding)
	return NoStemming, classes, err
}
