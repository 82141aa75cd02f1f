package schedule

import (
	"context"
	"fmt"
	"os/exec"
	"syscall"

	"anuvad/experiments/client"
	"anuvad/experiments/run"
)

// supervise runs the engine on a run until it exits, passing ctx's end on as SIGTERM. An engine writes its own last
// status; supervise writes one for an engine that could not.
func supervise(ctx context.Context, r run.Run, on lease) error {
	before := r.Status()
	reason := runEngine(ctx, r, on)
	after := r.Status()
	neverClaimed := after.State != run.Running && after.State != run.Finished && after.Updated.Equal(before.Updated)
	switch {
	case after.State != run.Dead && !neverClaimed:
		return nil
	case ctx.Err() != nil:
		return unlessBusy(r.Mark(run.Stopped, "its job was told to end"))
	}
	return unlessBusy(r.Mark(run.Failed, reason))
}

// runEngine says how the engine ended.
func runEngine(ctx context.Context, r run.Run, on lease) string {
	defer on.release()
	engine, err := client.FindEngine()
	if err != nil {
		return err.Error()
	}
	log, err := openLog(r.LogPath())
	if err != nil {
		return err.Error()
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, engine, "train", r.Dir, "--device", on.device)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	// The engine inherits the locks, so its device stays taken even if the queue is killed.
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = log.File, log.File, on.locks
	if err := cmd.Run(); cmd.ProcessState == nil {
		return fmt.Sprintf("the engine did not start: %v", err)
	}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() && status.Signal() == syscall.SIGKILL {
		return "the engine was killed, by someone or for want of memory"
	}
	return log.explain(fmt.Sprintf("the engine ended without a result (%v)", cmd.ProcessState))
}
