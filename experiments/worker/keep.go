package worker

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"anuvad/experiments/run"
)

// keep returns the file at path, which it first writes from produce if there is none.
func keep(path string, produce func() ([]byte, error)) ([]byte, error) {
	content, err := os.ReadFile(path)
	if !os.IsNotExist(err) {
		return content, err
	}
	if content, err = produce(); err != nil {
		return nil, err
	}
	return content, renameio.WriteFile(path, content, 0o666, renameio.WithTempDir(filepath.Dir(path)))
}

// pin records the checksum of something that a run learns from and does not hold. Once the run has a checkpoint, it
// refuses another.
func pin(r run.Run, name, sum, refusal string) error {
	path := pinPath(r, name)
	if !exists(r.LatestPath()) && !r.HasModel() {
		_ = os.Remove(path) // if it stays, it is checked
	}
	kept, err := keep(path, func() ([]byte, error) { return []byte(sum + "\n"), nil })
	if err == nil && string(kept) != sum+"\n" {
		return errors.New(refusal)
	}
	return err
}

func pinPath(r run.Run, name string) string { return filepath.Join(r.Dir, name+".sha256") }

func fileSum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
