package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const progressInterval = 100 * time.Millisecond

var errChecksum = errors.New("what came does not match its checksum, and was deleted; try again")

// downloadSnapshot takes every file from one commit, and names that commit as the branch's only once it has them all.
func downloadSnapshot(ctx context.Context, origin remote, cached cache, names []string, progress func(string, int64, int64)) (string, error) {
	files, revision := make([]remoteFile, len(names)), mainBranch
	for i, name := range names { // before any download, so that a model that lacks one costs nothing
		file, err := origin.describe(ctx, revision, name)
		if err != nil {
			return "", err
		}
		if i == 0 {
			revision = file.commit
		}
		file.commit = revision
		files[i] = file
	}
	for _, file := range files {
		d := download{remoteFile: file, origin: origin, blob: cached.blob(file.hash), progress: progress}
		if err := d.underLock(ctx, cached.lock(file.hash)); err != nil {
			return "", err
		}
		if err := cached.link(file); err != nil {
			return "", err
		}
	}
	return cached.snapshot(revision), cached.setRef(revision)
}

// download brings one file into its blob.
type download struct {
	remoteFile
	origin   remote
	blob     string
	progress func(file string, done, all int64)
}

func (d download) partial() string { return d.blob + ".incomplete" }

func (d download) report(done int64) {
	if d.progress != nil {
		d.progress(d.origin.model+"/"+d.name, done, d.size)
	}
}

// underLock waits for any other process that is fetching the same content, and meanwhile shows that one's progress.
func (d download) underLock(ctx context.Context, lockPath string) error {
	if err := errors.Join(makeParent(lockPath), makeParent(d.blob)); err != nil {
		return err
	}
	lock := flock.New(lockPath, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	defer lock.Close()
	for {
		held, err := lock.TryLock()
		switch {
		case err != nil:
			return fmt.Errorf("locking %s: %w", lockPath, err)
		case sizeOf(d.blob) == d.size:
			return nil
		case held:
			return d.complete(ctx)
		}
		d.report(max(0, min(sizeOf(d.partial()), d.size-1)))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(progressInterval):
		}
	}
}

func (d download) complete(ctx context.Context) error {
	resumed := sizeOf(d.partial()) > 0
	err := d.fill(ctx)
	if resumed && errors.Is(err, errChecksum) { // the fault may lie in what an earlier process left
		err = d.fill(ctx)
	}
	if err != nil {
		return err
	}
	d.report(d.size)
	return os.Rename(d.partial(), d.blob)
}

// fill leaves the partial file whole and verified. It reconnects for as long as each connection brings it further.
func (d download) fill(ctx context.Context) error {
	file, err := os.OpenFile(d.partial(), os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	for have := sizeOf(d.partial()); have < d.size; {
		d.report(have)
		before := have
		err := d.receive(ctx, file, have)
		if have = sizeOf(d.partial()); err != nil && (have <= before || ctx.Err() != nil || !errors.Is(err, errTransfer)) {
			return err
		}
	}
	if err := d.verify(); err != nil {
		return err
	}
	return file.Sync()
}

func (d download) verify() error {
	file, err := os.Open(d.partial())
	if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	if len(d.hash) == hex.EncodedLen(sha1.Size) {
		sum = sha1.New()
		fmt.Fprintf(sum, "blob %d\x00", d.size)
	}
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != d.hash {
		return errors.Join(d.origin.failed(d.name, errChecksum), os.Remove(d.partial()))
	}
	return nil
}
