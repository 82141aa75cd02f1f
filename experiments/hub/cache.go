package hub

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

const mainBranch = "main"

// Only what matches these becomes part of a path, whether a server or a file in the cache gave it.
var (
	commitHash  = regexp.MustCompile(`^[0-9a-f]{40}$`)
	contentHash = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

// cache is one model's part of huggingface_hub's cache:
//
//	models--OWNER--NAME/blobs/HASH              a file's content
//	models--OWNER--NAME/snapshots/COMMIT/FILE   a link to its blob
//	models--OWNER--NAME/refs/main               the commit that the branch was last at
//	.locks/models--OWNER--NAME/HASH.lock
type cache struct{ root, folder string }

func cacheOf(model string) (cache, error) {
	root, err := inHome("hub", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE")
	return cache{root, "models--" + strings.ReplaceAll(model, "/", "--")}, err
}

func (c cache) blob(hash string) string { return filepath.Join(c.root, c.folder, "blobs", hash) }
func (c cache) lock(hash string) string {
	return filepath.Join(c.root, ".locks", c.folder, hash+".lock")
}
func (c cache) ref() string { return filepath.Join(c.root, c.folder, "refs", mainBranch) }

func (c cache) snapshot(revision string) string {
	return filepath.Join(c.root, c.folder, "snapshots", revision)
}

// find returns the main branch's snapshot if it has the files. Those that were put in by hand have no commit, and lie
// under the branch's own name.
func (c cache) find(files []string) (folder string, ok bool) {
	ref, _ := os.ReadFile(c.ref())
	if commit := strings.TrimSpace(string(ref)); commitHash.MatchString(commit) && len(missing(c.snapshot(commit), files)) == 0 {
		return c.snapshot(commit), true
	}
	return c.snapshot(mainBranch), len(missing(c.snapshot(mainBranch), files)) == 0
}

// link is relative, so that the cache can be copied to another machine.
func (c cache) link(file remoteFile) error {
	path := filepath.Join(c.snapshot(file.commit), file.name)
	target, err := filepath.Rel(filepath.Dir(path), c.blob(file.hash))
	if err != nil {
		return err
	}
	if err := makeParent(path); err != nil {
		return err
	}
	return renameio.Symlink(target, path)
}

func (c cache) setRef(commit string) error {
	if err := makeParent(c.ref()); err != nil {
		return err
	}
	// Python takes every file in refs for a branch, so the temporary one lies outside it.
	return renameio.WriteFile(c.ref(), []byte(commit), 0o666, renameio.WithTempDir(filepath.Dir(c.blob(commit))))
}

func makeParent(path string) error { return os.MkdirAll(filepath.Dir(path), 0o777) }

func missing(folder string, files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return isFile(filepath.Join(folder, file)) })
}

func isFile(path string) bool { return sizeOf(path) >= 0 }

// sizeOf follows links, and is -1 for anything but a plain file.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return -1
	}
	return info.Size()
}
