//go:build soak

package scenarios

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/run/runtest"
)

func TestSoakOverSSH(t *testing.T) {
	ssh := startSSHD(t)
	t.Run("Plain", func(t *testing.T) { playAll(t, func(*testing.T) link { return ssh }) })
	t.Run("Tmux", func(t *testing.T) { playAll(t, func(t *testing.T) link { return inTmux(t, ssh) }) })
}

func find(t *testing.T, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatalf("this needs %s: install openssh-server, openssh-client and tmux", names[0])
	return ""
}

// startSSHD starts an OpenSSH server on loopback that lets in only a key made for this test.
func startSSHD(t *testing.T) link {
	dir := t.TempDir()
	file := func(name string) string { return filepath.Join(dir, name) }
	for _, key := range []string{"host", "user"} {
		runtest.Check(t, exec.Command(find(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", file(key)).Run())
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	runtest.Check(t, err)
	port := free.Addr().(*net.TCPAddr).Port
	runtest.Check(t, free.Close())
	hostKey, err := os.ReadFile(file("host.pub"))
	runtest.Check(t, err)

	for name, content := range map[string]string{
		"known_hosts": fmt.Sprintf("[127.0.0.1]:%d %s", port, hostKey),
		"sshd_config": fmt.Sprintf("ListenAddress 127.0.0.1:%d\nHostKey %q\nAuthorizedKeysFile %q\n", port, file("host"), file("user.pub")) +
			"AuthenticationMethods publickey\nStrictModes no\nUsePAM no\nPidFile none\nDisableForwarding yes\nPermitUserRC no\n",
		"ssh_config": fmt.Sprintf("Port %d\nIdentityFile %q\nUserKnownHostsFile %q\n", port, file("user"), file("known_hosts")) +
			"IdentitiesOnly yes\nIdentityAgent none\nStrictHostKeyChecking yes\nBatchMode yes\nEscapeChar none\nLogLevel ERROR\n",
	} {
		runtest.Check(t, os.WriteFile(file(name), []byte(content), 0o600))
	}
	if os.Geteuid() == 0 { // for root, sshd wants the empty folder that its service would make
		runtest.Check(t, os.MkdirAll("/run/sshd", 0o755))
	}
	server := exec.Command(find(t, "sshd", "/usr/sbin/sshd"), "-D", "-f", file("sshd_config"), "-E", file("log"))
	runtest.Check(t, server.Start())
	t.Cleanup(func() { _ = server.Process.Kill(); _ = server.Wait() })
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		log, _ := os.ReadFile(file("log"))
		if strings.Contains(string(log), "Server listening") {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("sshd did not start:\n%s", log)
		}
	}

	client := find(t, "ssh")
	return func(env, argv []string) *exec.Cmd {
		words := slices.Concat([]string{"env", "LANG=C.UTF-8", "PATH=" + os.Getenv("PATH")}, env, argv)
		for i, word := range words {
			words[i] = quote(word)
		}
		return direct(nil, []string{client, "-F", file("ssh_config"), "-tt", "127.0.0.1", "exec " + strings.Join(words, " ")})
	}
}

// inTmux runs the program in a tmux server of the test's own. If the last one is still there, it attaches to that.
func inTmux(t *testing.T, outer link) link {
	dir, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	runtest.Check(t, err)
	tmux := []string{find(t, "tmux"), "-S", filepath.Join(dir, "socket"), "-f", os.DevNull}
	t.Cleanup(func() {
		_ = direct(nil, append(tmux, "kill-server")).Run()
		runtest.Check(t, os.RemoveAll(dir))
	})
	return func(env, argv []string) *exec.Cmd {
		return outer(env, slices.Concat(tmux, []string{"new-session", "-A", "-s", "work", "env"}, argv))
	}
}
