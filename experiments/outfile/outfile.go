// Package outfile writes the files that a user asks for: whole or not at all, and over another only with leave.
package outfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Check refuses a path that Write would. The error is fs.ErrExist where replace would help.
func Check(path string, replace bool) error {
	switch info, err := os.Lstat(path); {
	case err != nil:
		return nil // writing says what is wrong, if anything is
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file: name another", path)
	case !replace:
		return fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	return nil
}

// Write leaves path as it was unless all of the content is written.
func Write(path string, replace bool, content func(io.Writer) error) error {
	if err := Check(path, replace); err != nil {
		return err
	}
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

// WriteText is Write for content that is at hand.
func WriteText(path string, replace bool, text string) error {
	return Write(path, replace, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
