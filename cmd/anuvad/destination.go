package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"
)

// destination is where --output and --force send an export.
type destination struct {
	path  string
	force bool
}

func addDestination(cmd *cobra.Command, byDefault, help string) *destination {
	var d destination
	cmd.Flags().StringVarP(&d.path, "output", "o", byDefault, help)
	cmd.Flags().BoolVar(&d.force, "force", false, "Replace an earlier export")
	return &d
}

func (d *destination) write(cmd *cobra.Command, content func(io.Writer) error) error {
	if d.path == "-" {
		return content(cmd.OutOrStdout())
	}
	if err := d.mayWrite(d.path); err != nil {
		return err
	}
	wait := startWait(cmd, "writing")
	err := writeWhole(d.path, content)
	if wait.end(); err == nil {
		notef(cmd, "Wrote %s", d.path)
	}
	return err
}

func (d *destination) mayWrite(path string) error {
	switch info, err := os.Lstat(path); {
	case err != nil:
		return nil // writing says what is wrong, if anything is
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file: name another with --output", path)
	case !d.force:
		return fmt.Errorf("%s already exists: --force replaces it", path)
	}
	return nil
}

// writeWhole leaves path as it was unless all of the content is written.
func writeWhole(path string, content func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", path, err)
	}
	defer file.Cleanup() //nolint:errcheck // it only tidies up after another error
	if err := content(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
