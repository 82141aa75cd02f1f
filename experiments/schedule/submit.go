package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/client"
	"anuvad/experiments/run"
)

// jobScript is the same for every job. Names and paths travel as its arguments, so no shell ever parses them.
const jobScript = `#!/bin/sh
export ANUVAD_ENGINE="$1"
shift
exec "$@"
`

// submission hands a group's runs to Slurm, one job each.
type submission struct {
	options              Options
	script, self, engine string
	jobs                 slurmJobs
	replaced             map[string]bool // folders of the runs that have a new job
}

func submit(ctx context.Context, group run.Group, options Options) (int, error) {
	lock, err := run.LockQueue(group.Dir)
	if err != nil {
		return 0, err
	}
	defer lock.Close()
	s := submission{options: options, replaced: map[string]bool{}}
	if s.self, err = os.Executable(); err != nil {
		return 0, err
	}
	if s.engine, err = client.FindEngine(); err != nil {
		return 0, err
	}
	if s.jobs, err = listJobs(ctx); err != nil {
		return 0, err
	}
	script, err := os.CreateTemp("", "anuvad-job-*.sh")
	if err != nil {
		return 0, err
	}
	s.script = script.Name()
	defer os.Remove(s.script)
	_, err = script.WriteString(jobScript)
	if err := errors.Join(err, script.Close()); err != nil {
		return 0, err
	}
	for _, entry := range longestChainsFirst(Refresh(group).Runs) {
		// A job that waits for its parent's old job would wait for ever.
		stranded := entry.Status.State == run.Queued && slices.ContainsFunc(entry.Awaited(), func(dir string) bool { return s.replaced[dir] })
		if !entry.NeedsStart() && !stranded {
			continue
		}
		if err := s.add(ctx, entry, group.Experiment); err != nil {
			return len(s.replaced), fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return len(s.replaced), nil
}

// add submits one run. Its job waits for the run's queue lock, and so cannot start before the run is marked.
func (s *submission) add(ctx context.Context, entry run.Entry, lockRun bool) error {
	if lockRun {
		lock, err := run.LockQueue(entry.Dir)
		if err != nil {
			return err
		}
		defer lock.Close()
	}
	args, err := s.arguments(entry)
	if err != nil {
		return err
	}
	name := jobName(entry.Run)
	if old, ok := s.jobs[name]; ok {
		if _, err := slurm(ctx, "scancel", "--quiet", old); err != nil {
			return err
		}
	}
	if err := entry.ClearStop(); err != nil {
		return err
	}
	answer, err := slurm(ctx, "sbatch", args...)
	if err != nil {
		return err
	}
	id, err := parseJobID(answer)
	if err != nil {
		return err
	}
	s.jobs[name], s.replaced[entry.Dir] = id, true
	return unlessBusy(entry.MarkSubmitted(id))
}

// arguments puts the user's options after the defaults, which they override, and before those that anuvad relies on.
func (s *submission) arguments(entry run.Entry) ([]string, error) {
	resolved, err := entry.Recipe()
	if err != nil {
		return nil, err
	}
	args := []string{"--nodes=1", "--ntasks=1", fmt.Sprintf("--cpus-per-task=%d", max(1, resolved.Train.Threads))}
	device := cmp.Or(s.options.Device, "auto")
	if strings.HasPrefix(device, "cuda") && !slices.ContainsFunc(s.options.Sbatch, asksForGPUs) && os.Getenv("SBATCH_GRES")+os.Getenv("SBATCH_GPUS") == "" {
		args = append(args, "--gres=gpu:1")
	}
	args = append(args, s.options.Sbatch...)
	args = append(args, "--parsable", "--job-name="+jobName(entry.Run), "--open-mode=append", "--output="+literalPattern(entry.LogPath()))

	var after []string
	for _, dir := range entry.Awaited() {
		awaited, err := run.Open(dir)
		if err != nil {
			return nil, err
		}
		if awaited.Status().State == run.Finished {
			continue
		}
		id, ok := s.jobs[jobName(awaited)]
		if !ok {
			return nil, fmt.Errorf("the run that it waits for, %s, is not in Slurm: let that finish, or stop it and resume the experiment", filepath.Base(dir))
		}
		after = append(after, id)
	}
	if len(after) > 0 {
		args = append(args, "--dependency=afterok:"+strings.Join(after, ":"), "--kill-on-invalid-dep=yes")
	}
	return append(args, s.script, s.engine, s.self, JobCommand, entry.Dir, "--device", device), nil
}

func asksForGPUs(option string) bool {
	return strings.HasPrefix(option, "--gres=") || strings.HasPrefix(option, "--gpus") || strings.HasPrefix(option, "-G")
}

// literalPattern is the sbatch file name pattern that means path itself. A backslash anywhere turns % off.
func literalPattern(path string) string {
	if strings.Contains(path, `\`) {
		return strings.ReplaceAll(path, `\`, `\\`)
	}
	return strings.ReplaceAll(path, "%", "%%")
}
