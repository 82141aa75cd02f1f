package table

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"anuvad/experiments/run"
)

// Measures are cached in the user's folder, not the run's: only its job writes a run, and a
// colleague's runs may be read-only. The cache is only ever a saving, so its failures are ignored.

// cacheFormat rises with any change to what is measured, for builds that carry no version.
const cacheFormat = 2

// cachePath names the program's version too, since another may score differently.
func cachePath(key string) (string, error) {
	dir, err := os.UserCacheDir()
	name := sha256.Sum256(fmt.Appendln(nil, cacheFormat, run.ProgramVersion(), key))
	return filepath.Join(dir, "anuvad", "scores", fmt.Sprintf("%x", name[:16])), err
}

// readCached trusts a file only if its checksum holds, so a torn or shared write costs a rescoring.
func readCached(key string) (*measures, bool) {
	path, err := cachePath(key)
	if err != nil {
		return nil, false
	}
	content, err := os.ReadFile(path)
	found := new(measures)
	size := binary.Size(found)
	if err != nil || len(content) != size+crc32.Size || binary.LittleEndian.Uint32(content[size:]) != crc32.ChecksumIEEE(content[:size]) {
		return nil, false
	}
	_, err = binary.Decode(content, binary.LittleEndian, found)
	return found, err == nil
}

func writeCached(key string, m *measures) {
	path, err := cachePath(key)
	if err != nil || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	if content, err := binary.Append(nil, binary.LittleEndian, m); err == nil {
		_ = os.WriteFile(path, binary.LittleEndian.AppendUint32(content, crc32.ChecksumIEEE(content)), 0o600)
	}
}
