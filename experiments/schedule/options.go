package schedule

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"anuvad/experiments/client"
	"anuvad/experiments/run"
)

const optionsFile = "launch.json"

// Options say where runs train. The zero value is this machine's GPUs, or its CPU if it has none.
type Options struct {
	Device string   `json:"device,omitempty"` // auto, cpu, cuda for any GPU, or cuda:N
	Slurm  bool     `json:"slurm,omitempty"`
	Sbatch []string `json:"sbatch,omitempty"` // whole options, such as --time=4:00:00
}

// Check refuses options that cannot work here, and writes nothing.
func (o Options) Check(ctx context.Context) error {
	device, err := client.ParseDevice(o.Device)
	if err != nil {
		return err
	}
	if _, err := client.FindEngine(); err != nil {
		return err
	}
	if !o.Slurm {
		if len(o.Sbatch) > 0 {
			return errors.New("--sbatch needs --slurm")
		}
		if _, err := seatsPerGPU(1); err != nil {
			return err
		}
		return device.Check(ctx)
	}
	if device.Index > 0 {
		return fmt.Errorf("--device %s: Slurm chooses the GPU, so ask for --device cuda", o.Device)
	}
	for _, option := range o.Sbatch {
		if err := checkSbatchOption(option); err != nil {
			return err
		}
	}
	if os.Getenv("SBATCH_CLUSTERS") != "" {
		return errors.New("SBATCH_CLUSTERS would hide the jobs from squeue and scancel: name the cluster in SLURM_CLUSTERS, which all three read")
	}
	if _, err := exec.LookPath("sbatch"); err != nil {
		return fmt.Errorf("--slurm needs a host that can submit jobs: %w", err)
	}
	return nil
}

func checkSbatchOption(option string) error {
	switch name, _, _ := strings.Cut(option, "="); {
	case !strings.HasPrefix(option, "-") || option == "--" || strings.HasPrefix(option, "--wrap"):
		return fmt.Errorf("--sbatch takes one whole option at a time, as in --sbatch=--partition=gpu, and not %q", option)
	case name == "--wait" || name == "-W": // sbatch would wait for the job, and the job for the lock that is held meanwhile
		return fmt.Errorf("--sbatch=%s would never return: leave it out, as anuvad follows its jobs unless given --detach", option)
	case name == "--clusters" || name == "--cluster" || strings.HasPrefix(option, "-M"):
		return fmt.Errorf("--sbatch=%s would hide the jobs from squeue and scancel: name the cluster in SLURM_CLUSTERS, which all three read", option)
	}
	return nil
}

// LastOptions returns how the group, or else its experiment, was last started, so that resuming on a login node does
// not train there.
func LastOptions(group run.Group) (Options, error) {
	dirs := []string{group.Dir}
	if !group.Experiment && group.Runs[0].Experiment != "" {
		dirs = append(dirs, filepath.Dir(group.Dir))
	}
	var options Options
	for _, dir := range dirs {
		path := filepath.Join(dir, optionsFile)
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = json.Unmarshal(text, &options)
		}
		if err != nil {
			return options, fmt.Errorf("%s cannot be read; delete it and give --device or --slurm again: %w", path, err)
		}
		break
	}
	return options, nil
}

func (o Options) save(dir string) error {
	text, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(dir, optionsFile), append(text, '\n'), 0o666, renameio.WithTempDir(dir))
}
