package schedule

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"anuvad/experiments/run"
)

// slurmJobs holds the ids of the jobs that are waiting or running, by job name.
type slurmJobs map[string]string

// jobName ties a job to a run folder. Slurm itself is thus the record of what was submitted: a crash while submitting
// loses nothing, and a copy of the folder does not take the original's jobs for its own.
func jobName(r run.Run) string {
	dir := r.Dir
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	readable := strings.Map(func(c rune) rune {
		if c <= ' ' || c > '~' {
			return '_'
		}
		return c
	}, r.Name)
	sum := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("%.100s#%x", readable, sum[:6])
}

func listJobs(ctx context.Context) (slurmJobs, error) {
	listing, err := slurm(ctx, "squeue", "--all", "--noheader", "--format=%i %T %j")
	return parseJobs(listing), err
}

// parseJobs reads lines of an id, a state and a name. Others, such as a cluster's heading, are not anuvad's jobs.
func parseJobs(listing string) slurmJobs {
	jobs := slurmJobs{}
	for line := range strings.Lines(listing) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[1] != "COMPLETING" {
			jobs[fields[2]] = fields[0]
		}
	}
	return jobs
}

// parseJobID reads the answer of sbatch --parsable: ID or ID;CLUSTER, after any banner that a site prints.
func parseJobID(answer string) (string, error) {
	lines := strings.Split(strings.TrimSpace(answer), "\n")
	id, _, _ := strings.Cut(lines[len(lines)-1], ";")
	if _, err := strconv.ParseUint(id, 10, 64); err != nil {
		return "", fmt.Errorf("sbatch gave no job id, but %q", answer)
	}
	return id, nil
}

// slurm runs one of Slurm's commands, without the variables by which users filter what squeue and scancel see, or
// make sbatch wait for a job that cannot start until sbatch has returned.
func slurm(ctx context.Context, command string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command, args...)
	cmd.Stderr = &stderr
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "SQUEUE_") || strings.HasPrefix(variable, "SCANCEL_") || strings.HasPrefix(variable, "SBATCH_WAIT=")
	})
	output, err := cmd.Output()
	if said := strings.TrimSpace(stderr.String()); err != nil && said != "" {
		return "", fmt.Errorf("%s failed: %s", command, said)
	} else if err != nil {
		return "", fmt.Errorf("%s failed: %w", command, err)
	}
	return string(output), nil
}

func inSlurm(runs []run.Entry) []run.Entry {
	return slices.DeleteFunc(slices.Clone(runs), func(e run.Entry) bool {
		return e.Status.State != run.Queued || e.Status.SlurmJob == ""
	})
}

// cancelPending cancels the runs' jobs that have not started. Those that have obey the stop file, with no limit on
// the time that their checkpoint takes.
func cancelPending(ctx context.Context, runs []run.Entry) error {
	if runs = inSlurm(runs); len(runs) == 0 {
		return nil
	}
	jobs, err := listJobs(ctx)
	var ids []string
	for _, entry := range runs {
		if id, ok := jobs[jobName(entry.Run)]; ok {
			ids = append(ids, id)
		}
	}
	if len(ids) > 0 {
		_, err = slurm(ctx, "scancel", append([]string{"--quiet", "--state=PENDING"}, ids...)...)
	}
	return err
}

// noticeLostJobs marks as stopped the runs that wait for a job that Slurm no longer has.
func noticeLostJobs(ctx context.Context, group run.Group) error {
	waiting := inSlurm(Refresh(group).Runs)
	if len(waiting) == 0 {
		return nil
	}
	jobs, err := listJobs(ctx)
	if err != nil {
		return fmt.Errorf("%s waits in Slurm, which cannot be asked about it; to take it back, stop it first: %w", waiting[0].Name, err)
	}
	for _, entry := range waiting {
		id := entry.Status.SlurmJob
		if jobs[jobName(entry.Run)] == "" && entry.Run.Status().SlurmJob == id {
			if err := withdraw(entry.Run, "Slurm job "+id+" ended without starting it"); err != nil {
				return err
			}
		}
	}
	return nil
}
