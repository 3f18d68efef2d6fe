package clicks

import "github.com/xrel/xrel/internal/diag"

// Adaptation is weights, with what is known of how they were learned.
type Adaptation struct {
	Weights *Weights
	// Logs is nil for weights that were loaded.
	Logs []LogFile
	// Agreement is nil unless the clicks were compared with labels.
	Agreement []Agreement
	Warnings  []diag.Warning
}

// LogFile is a log that was read.
type LogFile struct {
	Name        string
	SearchCount int
}
