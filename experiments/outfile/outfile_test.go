package outfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAnEarlierFileOutlivesEveryFailure(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "table.csv"), filepath.Join(dir, "link.csv")
	if err := errors.Join(WriteText(path, false, "first"), WriteText(path, true, "second"), os.Symlink(path, link)); err != nil {
		t.Fatal(err)
	}
	if err := WriteText(path, false, "third"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("without leave: %v", err)
	}
	if err := WriteText(link, true, "third"); err == nil || errors.Is(err, fs.ErrExist) {
		t.Errorf("over a link: %v", err)
	}
	err := Write(path, true, func(w io.Writer) error {
		_, _ = io.WriteString(w, "thi")
		return syscall.ENOSPC
	})
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); !errors.Is(err, syscall.ENOSPC) || string(content) != "second" || len(files) != 2 {
		t.Errorf("a full disk gave %v, and left %q among %v", err, content, files)
	}
}
