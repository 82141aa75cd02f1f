//go:build soak

package endtoend

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"anuvad/experiments/indic"
	"anuvad/experiments/run/runtest"
)

// stranger is a user who is not root, with an empty home, and nothing of the build in their environment.
type stranger struct {
	*testing.T
	home, bin string
}

func (s stranger) shell(script string) string {
	s.Helper()
	const nobody = 65534
	command := exec.Command("sh", "-ec", script)
	command.Dir = s.home
	command.Env = []string{"HOME=" + s.home, "PATH=" + s.bin + ":/usr/bin:/bin", "ANUVAD_LOCKS=" + s.home, "CUDA_VISIBLE_DEVICES="}
	if os.Getuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return outputOf(s.T, command)
}

func (s stranger) sees(script string, wanted ...string) {
	s.Helper()
	said := s.shell(script)
	for _, want := range wanted {
		if !strings.Contains(said, want) {
			s.Errorf("%s did not say %q:\n%s", script, want, said)
		}
	}
}

func outputOf(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return string(output)
}

// openFolder is unlike t.TempDir in that any user may enter it and write.
func openFolder(t *testing.T) string {
	folder, err := os.MkdirTemp("", "anuvad स्थापना ")
	runtest.Check(t, err)
	t.Cleanup(func() { runtest.Check(t, os.RemoveAll(folder)) })
	runtest.Check(t, os.Chmod(folder, 0o777))
	return folder
}

// TestSoakInstalling clones the last commit, so it does not see what is uncommitted.
func TestSoakInstalling(t *testing.T) {
	clone, folder := t.TempDir(), openFolder(t)
	root, err := filepath.Abs("../../..")
	runtest.Check(t, err)
	build := exec.Command("sh", "-ec", `
		umask 077
		git clone --quiet "file://$1" .
		make install dist PREFIX="$2/before"
		make install PREFIX="$2/before"
		umask 022
		GOBIN="$2/go" go install ./cmd/anuvad
		tar -C "$2" -xf dist/anuvad-*.tar.gz
		mv "$2/before" "$2/installed"`, "sh", root, folder)
	build.Dir = clone
	build.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "CGO_") || strings.HasPrefix(variable, "GOEXPERIMENT=") || strings.HasPrefix(variable, "MAKE")
	})
	build.Env = append(build.Env, "GOFLAGS=-buildvcs=auto") // Go's default, which gives --version its commit
	outputOf(t, build)
	runtest.Check(t, os.RemoveAll(clone))

	home := openFolder(t)
	for name, prefix := range map[string]string{"install": "installed", "archive": "anuvad"} {
		t.Run(name, func(t *testing.T) {
			prefix := filepath.Join(folder, prefix)
			s := stranger{t, home, filepath.Join(prefix, "bin")}
			s.sees("anuvad doctor", prefix+"/lib/anuvad/anuvad-engine", prefix+"/lib/anuvad/fonts")
			s.sees("anuvad train scenes --set data.languages=hi --set train.max_epochs=3 --name "+name, "BLEU")
			if hindi := s.shell("echo a small red house | anuvad translate " + name); indic.MainScript(hindi) != indic.Devanagari {
				t.Errorf("it translates to %q", hindi)
			}
			// Where the user can read the build's cache, a library that was left there would go unnoticed.
			loaded := s.shell("echo a cup | LD_DEBUG=files LD_DEBUG_OUTPUT=loader anuvad translate " + name + "; grep -h 'calling init' loader.*; rm loader.*")
			outside := regexp.MustCompile(`(?m)^.*`+regexp.QuoteMeta(prefix)+`/lib/anuvad/lib/.*\n`).ReplaceAllString(loaded, "")
			if outside == loaded || regexp.MustCompile(`torch|mkl|sentencepiece|omp\.so|stdc\+\+`).MatchString(outside) {
				t.Errorf("only the C library should come from outside %s:\n%s", prefix, outside)
			}
			s.sees(`cd "$(dirname "$(command -v anuvad)")/../share"; cat bash-completion/*/anuvad zsh/*/_anuvad fish/*/anuvad.fish man/man1/anuvad.1`,
				"bash completion", "#compdef anuvad", "fish completion", ".TH ANUVAD")
		})
	}
	t.Run("go install", func(t *testing.T) {
		s := stranger{t, home, filepath.Join(folder, "go")}
		s.sees("anuvad --version", "anuvad version v")
		s.sees("anuvad runs", "install", "archive", "finished")
		s.sees("anuvad compare install archive", "chrF")
		s.sees("echo a small red house > text; anuvad score text text", "100.0")
		s.sees("if anuvad train scenes; then exit 1; fi", "make install")
	})
}
