package worker

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"anuvad/engine/checkpoint"
	"anuvad/experiments/run"
)

// preparedFormat rises whenever the same data and settings would give another file, for builds that carry no version.
const preparedFormat = 1

// The cache keeps what was used most recently, within these bounds.
const (
	mostPreparedBytes = 20e9
	longestUnused     = 30 * 24 * time.Hour
)

// preparedCache is the folder in the user's cache for vocabularies and encoded corpora. Each file ends in its CRC.
type preparedCache struct {
	waiting func() // another process is making the file
}

// preparedFile is a file's content. No process evicts it until it is closed.
type preparedFile struct {
	*io.SectionReader
	io.Closer
}

// open returns the file that is known by all of key, which is plain data. If none is whole, write makes it first.
func (c preparedCache) open(ctx context.Context, key any, write func(io.Writer) error) (preparedFile, error) {
	users, err := os.UserCacheDir()
	name, keyErr := json.Marshal([]any{preparedFormat, run.ProgramVersion(), key})
	if err = errors.Join(err, keyErr); err != nil {
		return preparedFile{}, err
	}
	dir := filepath.Join(users, "anuvad", "prepared")
	path := filepath.Join(dir, fmt.Sprintf("%x", sha256.Sum256(name)))
	if file, err := openChecked(path); err == nil {
		return file, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return preparedFile{}, err
	}
	c.waiting()
	turn, err := takeTurn(ctx, path)
	if err != nil {
		return preparedFile{}, err
	}
	defer turn.Close()
	if file, err := openChecked(path); err == nil {
		return file, nil
	}
	checkpoint.RemoveUnfinished(path)
	evict(dir, mostPreparedBytes)
	if err := writeChecked(path, write); err != nil {
		return preparedFile{}, err
	}
	return openChecked(path)
}

// takeTurn waits until no other process is making the file at path. The caller must close the lock.
func takeTurn(ctx context.Context, path string) (*flock.Flock, error) {
	lock := lockAt(path + ".lock")
	_, err := lock.TryLockContext(ctx, 50*time.Millisecond)
	return lock, err
}

// lockAt opens its file for writing, as NFS needs.
func lockAt(path string) *flock.Flock {
	return flock.New(path, flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
}

func writeChecked(path string, write func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }() // what is left is removed by the next writer
	sum := crc32.NewIEEE()
	if err := write(io.MultiWriter(file, sum)); err != nil {
		return err
	}
	if err := binary.Write(file, binary.LittleEndian, sum.Sum32()); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

func openChecked(path string) (preparedFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return preparedFile{}, err
	}
	// Neither works in every folder, and both only guide evict.
	_ = unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB)
	_ = os.Chtimes(path, time.Time{}, time.Now())
	const residue = 0x2144df1c // the CRC of any bytes that end in their own
	sum := crc32.NewIEEE()
	size, err := io.CopyBuffer(sum, struct{ io.Reader }{file}, make([]byte, 1<<20))
	if err == nil && (size <= crc32.Size || sum.Sum32() != residue) {
		err = fmt.Errorf("%s is damaged", path)
	}
	if err != nil {
		return preparedFile{}, errors.Join(err, file.Close())
	}
	return preparedFile{io.NewSectionReader(file, 0, size-crc32.Size), file}, nil
}

// evict removes the files that have long been unused, and the oldest beyond room, unless a process holds them.
func evict(dir string, room int64) {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range files {
		if room -= info.Size(); room >= 0 && time.Since(info.ModTime()) < longestUnused {
			continue
		}
		lock := lockAt(filepath.Join(dir, info.Name()))
		if unused, _ := lock.TryLock(); unused {
			_ = os.Remove(lock.Path())
			_ = lock.Close()
		}
	}
}
