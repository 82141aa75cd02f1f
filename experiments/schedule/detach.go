package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"anuvad/experiments/run"
)

// QueueCommand and JobCommand are the hidden commands by which the program must call RunQueue and RunJob:
// PROGRAM COMMAND DIR --device DEVICE.
const (
	QueueCommand = "queue"
	JobCommand   = "job"
)

// enqueue marks runs as queued and sees that a queue is there to take them.
func enqueue(group run.Group, runs []run.Entry, device string) (int, error) {
	var err error
	marked := 0
	for _, entry := range runs {
		if err = entry.ClearStop(); err == nil {
			err = unlessBusy(entry.Mark(run.Queued, "waiting to start")) // another resume may have started it
		}
		if err != nil {
			break
		}
		marked++
	}
	if err == nil {
		err = detachQueue(group, device)
	}
	if err != nil {
		for _, entry := range runs[:marked] {
			_ = withdraw(entry.Run, "its queue did not start") // at worst it shows as dead
		}
		return 0, err
	}
	return marked, nil
}

// detachQueue starts a queue in a session of its own, which no hang-up or Ctrl-C reaches, and waits until it is ready.
func detachQueue(group run.Group, device string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	logPath := group.Runs[0].LogPath()
	if group.Experiment {
		logPath = filepath.Join(group.Dir, "queue.txt")
	}
	log, err := openLog(logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(self, QueueCommand, group.Dir, "--device", cmp.Or(device, "auto"))
	cmd.Stderr, cmd.SysProcAttr = log.File, &syscall.SysProcAttr{Setsid: true}
	ready, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if _, err := io.ReadFull(ready, make([]byte, 1)); err != nil {
		_ = cmd.Wait()
		return errors.New(log.explain(fmt.Sprintf("the queue did not start (%v)", cmd.ProcessState)))
	}
	go func() { _ = cmd.Wait() }() // a workbench that stays open must leave no zombie
	return nil
}
