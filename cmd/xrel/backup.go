package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
)

func (a *app) backupCommand() *cobra.Command {
	var study studyFlags
	var options store.BackupOptions
	cmd := &cobra.Command{
		Use:   "backup --db FILE COPY",
		Short: "Copy a study into one verified file",
		Long: `Copy a consistent snapshot of a study, and verify the copy. The server may be running.
To restore the copy, pass it as --db. To show links, the copy needs the study's key
file, FILE.key, which is not copied.`,
		Example: `  xrel backup --db study.db backups/monday.db
  xrel backup --db study.db backups/latest.db --overwrite`,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := study.require(); err != nil {
				return err
			}
			if len(args) != 1 || args[0] == "" || args[0] == "-" {
				return cli.UsageErrorf("name one file for the copy")
			}
			judgmentCount, err := store.Backup(a.ctx, study.path, args[0], options)
			if err != nil {
				return err
			}
			fmt.Fprintf(a.stderr, "wrote %s, with %s\n", reports.Printable(args[0]), words.Count(judgmentCount, "judgment"))
			return nil
		},
	}
	cli.AddSection(cmd, "Study", func(f *pflag.FlagSet) {
		study.add(f, " (required)")
		f.BoolVar(&options.Overwrite, "overwrite", false, "replace COPY if it is a study that is not in use")
		f.BoolVar(&options.ResetChecksums, "reset-checksums", false, "copy a damaged study that has no backup, and accept its values as they are; some may be wrong")
	})
	return cmd
}
