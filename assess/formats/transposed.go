package formats

import (
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/xrel/xrel/internal/words"
)

// personHeaders are the [words.Key]s, beside respondentHeaders, of a column that may name people.
const personHeaders = "names firstname lastname surname initials person participant participantid student expert reviewer evaluator panelist"

// mayBeTransposed reports whether a table without a header for items may have a row for each
// assessor. The evidence is the header of its first column, its shape, and whether the grades
// agree more within a column than within a row.
func (t *table) mayBeTransposed() bool {
	if t.header == nil || t.hasItem() || len(t.sample) >= sampleRows {
		return false
	}
	columns, names := t.listAllGradeColumns(), t.getProfile(0)
	if len(columns) < 3 || columns[0] == 0 || !names.isUnique() || names.isTimestamp() || names.isProse() {
		return false
	}
	if match, ok := judgmentSchema.MatchHeader(getHeaderStem(t.getHeader(columns[0]))); ok && match.Field == Assessor {
		return false
	}
	hasPersonHeader := strings.Contains(" "+respondentHeaders+" "+personHeaders+" ", " "+words.Key(t.header[0])+" ")
	hasFewerRows := len(t.sample) < len(columns)
	var maxRatio float64
	switch {
	case hasPersonHeader && hasFewerRows:
		maxRatio = 1.5
	case hasPersonHeader:
		maxRatio = 0.6
	case hasFewerRows && len(columns) >= 5 && !names.isNumeric():
		maxRatio = 0.5
	default:
		return false
	}
	isNumeric := t.getProfile(columns[0]).isNumeric()
	var rowProfiles, columnProfiles []*profile
	for i := range t.sample {
		rowProfiles = append(rowProfiles, newProfile(t.sample[i:i+1], columns...))
	}
	for _, column := range columns {
		columnProfiles = append(columnProfiles, t.getProfile(column))
	}
	return computeMeanDispersion(columnProfiles, isNumeric) < maxRatio*computeMeanDispersion(rowProfiles, isNumeric)
}

// computeMeanDispersion returns the mean variance of profiles or, unless isNumeric, their mean
// proportion of unequal pairs. It is NaN if no profile has two values.
func computeMeanDispersion(profiles []*profile, isNumeric bool) float64 {
	var dispersions []float64
	for _, p := range profiles {
		if isNumeric && len(p.numbers) > 1 {
			dispersions = append(dispersions, stat.Variance(p.numbers, nil))
		} else if !isNumeric && p.filled > 1 {
			equalPairCount := 0
			for _, count := range p.counts {
				equalPairCount += count * (count - 1)
			}
			dispersions = append(dispersions, 1-float64(equalPairCount)/float64(p.filled*(p.filled-1)))
		}
	}
	return stat.Mean(dispersions, nil)
}
