//go:build bench

package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/cpuid/v2"

	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/client"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// threads is what the engine takes by itself, and what every peer is given.
var threads = min(8, runtime.GOMAXPROCS(0))

// sized gives the second size under `go test -short`, which only shows that every side runs.
func sized(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

func machine() string {
	return fmt.Sprintf("%d threads of %s (family %d)", threads, cpuid.CPU.BrandName, cpuid.CPU.Family)
}

// cpuHasBF16 says whether the yardstick's tuned speed differs from its fp32 one.
func cpuHasBF16(t *testing.T) bool {
	info, err := os.ReadFile("/proc/cpuinfo")
	runtest.Check(t, err)
	return strings.Contains(string(info), "bf16")
}

// useBuiltEngine points the client at the engine under test, and hides any GPU from it.
func useBuiltEngine(t *testing.T) {
	t.Setenv("ANUVAD_ENGINE", filepath.Join(os.Getenv("ANUVAD_BIN"), "anuvad-engine"))
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
}

// enginePrecision is what the engine chooses on this CPU.
func enginePrecision(t *testing.T) string {
	useBuiltEngine(t)
	devices, err := client.Devices(t.Context())
	runtest.Check(t, err)
	return devices.Precision
}

func flag(name string, value any) string { return fmt.Sprintf("--%s=%v", name, value) }

func python(script string, arguments ...string) *exec.Cmd {
	return exec.Command(os.Getenv("ANUVAD_PYTHON"), append([]string{script}, arguments...)...)
}

// peerPython installs a peer, which is named up to any hyphen.
func peerPython(t *testing.T, name string) string {
	peer, _, _ := strings.Cut(name, "-")
	path, _ := measured(t, exec.Command("./peer-env", peer))
	return strings.TrimSpace(string(path))
}

func linesFile(t *testing.T, lines []string) string {
	return analysistest.File(t, t.TempDir(), "lines.txt", lines...)
}

func cachePath(t *testing.T, name string) string {
	users, err := os.UserCacheDir()
	runtest.Check(t, err)
	return filepath.Join(cmp.Or(os.Getenv("ANUVAD_CACHE"), filepath.Join(users, "anuvad")), "bench", name)
}

// cachedRun trains vg-paper with some changes, unless the cache has a finished run of that name.
func cachedRun(t *testing.T, name, data string, sets ...string) run.Run {
	dir := filepath.Join(cachePath(t, "runs"), name)
	if r, err := run.Open(dir); err == nil && r.Status().State == run.Finished {
		return r
	} else if err == nil && r.Status().State.Active() {
		t.Fatalf("%s is still training", dir)
	}
	runtest.Check(t, os.RemoveAll(dir))
	train := anuvadCommand("train", "vg-paper", "--data", data, "--runs", filepath.Dir(dir), "--name", name)
	for _, set := range sets {
		train.Args = append(train.Args, flag("set", set))
	}
	measured(t, train)
	r, err := run.Open(dir)
	runtest.Check(t, err)
	return r
}
