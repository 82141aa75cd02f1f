//go:build soak

package endtoend

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"anuvad/experiments/run/runtest"
)

const slurmConf = `ClusterName=soak
SlurmctldHost=%[1]s(127.0.0.1)
SlurmctldPort=%[2]d
SlurmdPort=%[3]d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=%[4]s
SlurmdUser=%[4]s
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket=%[5]s/munge.socket
StateSaveLocation=%[5]s/state
SlurmdSpoolDir=%[5]s/spool
SlurmctldPidFile=%[5]s/slurmctld.pid
SlurmdPidFile=%[5]s/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=node NodeHostname=%[1]s NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=node Default=YES State=UP
PartitionName=closed Nodes=node State=DOWN
`

// startCluster gives the lab a Slurm of one node, with its own key, configuration and loopback ports. Jobs in the
// partition "closed" wait for ever.
func (l *lab) startCluster() {
	host, err := os.Hostname()
	runtest.Check(l, err)
	// Slurm's daemons listen on what the host's name resolves to, or else on every address.
	addresses, _ := net.LookupIP(host)
	if len(addresses) == 0 || slices.ContainsFunc(addresses, func(ip net.IP) bool { return !ip.IsLoopback() && ip.To4() != nil }) {
		l.Skipf("%s resolves to %v, so Slurm could not be kept to loopback", host, addresses)
	}
	me, err := user.Current()
	runtest.Check(l, err)
	dir, err := os.MkdirTemp("", "slurm") // short, for a socket's path, and with no private folder above it, for munged
	runtest.Check(l, err)
	l.Cleanup(func() { os.RemoveAll(dir) })
	runtest.Check(l, os.Chmod(dir, 0o755))
	in := func(name string) string { return filepath.Join(dir, name) }
	host, _, _ = strings.Cut(host, ".")
	controller, node := l.freePorts()
	runtest.Check(l, os.WriteFile(in("slurm.conf"), fmt.Appendf(nil, slurmConf, host, controller, node, me.Username, dir), 0o644))
	runtest.Check(l, os.WriteFile(in("munge.key"), []byte(rand.Text()+rand.Text()), 0o600))
	runtest.Check(l, errors.Join(os.Mkdir(in("state"), 0o700), os.Mkdir(in("spool"), 0o755)))
	l.env = append(l.env, "SLURM_CONF="+in("slurm.conf"))

	l.daemon("munged", "--foreground", "--socket", in("munge.socket"), "--key-file", in("munge.key"), "--pid-file", in("munged.pid"), "--seed-file", in("munged.seed"))
	l.until("munged listens", func() bool { _, err := os.Stat(in("munge.socket")); return err == nil })
	l.daemon("slurmctld", "-D")
	l.daemon("slurmd", "-D", "-N", "node")
	l.until("the node is idle", func() bool {
		state, _ := l.slurmCommand("sinfo", "--noheader", "--partition=main", "--format=%T").Output()
		return string(state) == "idle\n"
	})
	sockets := string(l.read("/proc/net/tcp"))
	for _, port := range []int{controller, node} {
		if !regexp.MustCompile(fmt.Sprintf(`7F:%04X 0+:0000 0A`, port)).MatchString(sockets) {
			l.Fatalf("port %d is not bound to loopback alone", port)
		}
	}
	l.Cleanup(func() {
		l.slurm("scancel", "--user", me.Username)
		l.until("the jobs have ended", func() bool { return len(l.jobs()) == 0 })
		l.stopAll()
	})
}

func (l *lab) freePorts() (int, int) {
	var ports [2]int
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		runtest.Check(l, err)
		defer listener.Close()
		ports[i] = listener.Addr().(*net.TCPAddr).Port
	}
	return ports[0], ports[1]
}

func (l *lab) daemon(name string, args ...string) {
	path, err := exec.LookPath(name)
	if err != nil {
		path, err = exec.LookPath("/usr/sbin/" + name)
	}
	if err != nil {
		l.Skipf("needs %s: install slurm-wlm and munge", name)
	}
	var log bytes.Buffer
	cmd := l.slurmCommand(path, args...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &log, &log, time.Second
	runtest.Check(l, cmd.Start())
	l.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		if _ = cmd.Wait(); l.Failed() {
			l.Logf("%s said:\n%s", name, &log)
		}
	})
}

func (l *lab) slurmCommand(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), l.env...)
	return cmd
}

func (l *lab) slurm(name string, args ...string) string {
	l.Helper()
	output, err := l.slurmCommand(name, args...).CombinedOutput()
	if err != nil {
		l.Fatalf("%s %q: %v\n%s", name, args, err, output)
	}
	return string(output)
}

// jobs lists the ids of the jobs that have not ended.
func (l *lab) jobs() []string {
	return strings.Fields(l.slurm("squeue", "--all", "--noheader", "--sort=i", "--format=%i"))
}
