package store

import (
	"crypto/rand"
	_ "embed"
	"fmt"
)

var (
	//go:embed schema.sql
	schema string
	//go:embed schema2.sql
	schema2 string
	//go:embed schema3.sql
	schema3 string
	//go:embed schema4.sql
	schema4 string
)

const (
	version = 4
	// checksumVersion is the first version that has checksums and commit ids.
	checksumVersion = 3
	// linkVersion is the first version that holds no plaintext token.
	linkVersion = 4
	// stagingVersion is the first version that can hold a staged import.
	stagingVersion = 4
)

// writerFunction is an SQL function that only this package's connections have. A trigger on
// each table names it, so a program that would not update the checksums cannot write.
const writerFunction = "only_a_current_xrel_may_write_this_study"

func (tx *Tx) version() int {
	if tx.cachedVersion == 0 {
		tx.row("PRAGMA user_version").into(&tx.cachedVersion)
	}
	return tx.cachedVersion
}

// migrate brings a study up to date. It runs as a part of a change, so that a study which
// is only read stays as it is, and one whose change fails keeps its old version.
func (tx *Tx) migrate(isVerified bool) {
	if tx.version() >= version {
		return
	}
	// Checksums of damaged rows would hide the damage.
	if !isVerified {
		tx.verifyLegacyStudy()
	}
	tx.upgradeSchema()
}

func (tx *Tx) upgradeSchema() {
	oldVersion := tx.version()
	if oldVersion < 2 {
		tx.execScript(schema2)
	}
	if oldVersion < checksumVersion {
		tx.execScript(schema3)
		tx.exec("INSERT INTO commit_ids VALUES (?, ?)", rand.Text(), rand.Text())
	}
	tx.execScript(fmt.Sprintf("%s; PRAGMA user_version = %d", schema4, version))
	tx.cachedVersion = version
	tx.migrateLinks()
	for _, c := range checksummedColumns {
		for _, operation := range []string{"INSERT", "UPDATE", "DELETE"} {
			tx.execScript(fmt.Sprintf("CREATE TRIGGER IF NOT EXISTS guard_%s_%s BEFORE %[2]s ON %[1]s WHEN 0 BEGIN SELECT %[3]s(); END", c.table, operation, writerFunction))
		}
	}
	// Stored checksums are kept, so the migration hides no damage.
	tx.resetChecksums(checksummedColumns[len(listChecksummedColumns(oldVersion)):])
}

// rowSince is [Tx.row] for a query on tables that were added in minVersion. In an older study,
// which is read as it is, the query has no rows.
func (tx *Tx) rowSince(minVersion int, text string, args ...any) query {
	if tx.version() < minVersion {
		return tx.row("SELECT 1 WHERE 0")
	}
	return tx.row(text, args...)
}
