package store

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/scales"
)

// Settings returns the study's settings.
func (tx *Tx) Settings() (settings record.Settings) {
	var spec string
	tx.row("SELECT scale, highlights FROM settings").into(&spec, &settings.Highlights)
	if spec != "" {
		settings.Scale, tx.err = scales.Parse(spec)
	}
	return settings
}

// SetSettings replaces the study's settings.
func (tx *Tx) SetSettings(settings record.Settings) error {
	spec, err := encodeScale(settings.Scale)
	if err != nil {
		return err
	}
	tx.exec("UPDATE settings SET scale = ?, highlights = ?", spec, settings.Highlights)
	return nil
}

// HasJudgments reports whether any judgment is stored.
func (tx *Tx) HasJudgments() bool { return tx.row("SELECT 1 FROM judgments").into(new(int)) }

// encodeScale returns the text from which [scales.Parse] restores scale.
func encodeScale(scale *scales.Scale) (string, error) {
	if scale.Level() == scales.Interval {
		return scales.Continuous.String(), nil
	}
	list := strings.Join(scale.Labels(), ",")
	for _, spec := range []string{scale.String(), list, "nominal:" + list} {
		parsed, err := scales.Parse(spec)
		if err == nil && parsed.Level() == scale.Level() && slices.Equal(parsed.Labels(), scale.Labels()) {
			return spec, nil
		}
	}
	return "", ErrUnsupportedScale.Errorf("a study cannot store %s", assess.Describe(scale))
}
