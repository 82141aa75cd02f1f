package table

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// digests identifies files by their contents. It reads one again whenever it may have changed.
type digests struct {
	seen sync.Map // path to digestAt
}

type digestAt struct {
	stamp  stamp
	digest string
}

// stamp has the inode's time of change, which unlike the file's cannot be set back by a copy.
type stamp struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

// settled is how old a file must be before its time of change can vouch for it: a second write
// within one tick of the file system's clock leaves that time as it was.
const settled = 3 * time.Second

func (d *digests) ofAll(paths []string) (all []string, err error) {
	all = make([]string, len(paths))
	for i, path := range paths {
		if all[i], err = d.of(path); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (d *digests) of(path string) (string, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	now := stamp{stat.Ino, stat.Size, stat.Ctim}
	if was, ok := d.seen.Load(path); ok && was.(digestAt).stamp == now {
		return was.(digestAt).digest, nil
	}
	trusted := time.Since(time.Unix(stat.Ctim.Unix())).Abs() > settled
	digest, err := digestOf(path)
	if err == nil && trusted {
		d.seen.Store(path, digestAt{now, digest})
	}
	return digest, err
}

// digestOf is a file's length and two different CRCs. A large table has some 200 MB of text, which
// processors check far faster this way than by any cryptographic hash.
func digestOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	ieee, castagnoli := crc32.NewIEEE(), crc32.New(crc32.MakeTable(crc32.Castagnoli))
	size, err := io.Copy(io.MultiWriter(ieee, castagnoli), file)
	return fmt.Sprintf("%d-%08x%08x", size, ieee.Sum32(), castagnoli.Sum32()), err
}
