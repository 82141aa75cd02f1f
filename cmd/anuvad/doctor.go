package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"anuvad/experiments/client"
	"anuvad/experiments/messages"
	"anuvad/experiments/run"
	"anuvad/tui/graphics"
	"anuvad/tui/typeset"
)

// engineTime lets a CUDA libtorch load from a cold network disk.
const engineTime = 2 * time.Minute

type checkup struct {
	Version       string `json:"version"`
	Runs          string `json:"runs"`
	Cores         int    `json:"cores"`
	Sbatch        string `json:"sbatch,omitempty"`
	Engine        string `json:"engine,omitempty"`
	EngineProblem string `json:"engine_problem,omitempty"`
	Fonts         string `json:"fonts,omitempty"`
	FontsProblem  string `json:"fonts_problem,omitempty"`
	*messages.Devices
	Terminal *terminalAbilities `json:"terminal"` // nil when there is none
}

type terminalAbilities struct {
	Name     string            `json:"name,omitempty"`
	Columns  int               `json:"columns"`
	Rows     int               `json:"rows"`
	Colours  string            `json:"colours"`
	Dark     bool              `json:"dark"`
	Tmux     bool              `json:"tmux"`
	Protocol graphics.Protocol `json:"protocol"`
	Pictures string            `json:"pictures"`
}

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Report the device, libtorch and the terminal's abilities",
		Long:    "Report the device, libtorch and the terminal's abilities. It fails if the engine is missing or cannot start.",
		Example: "  anuvad doctor\n  anuvad doctor --json",
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c := checkup{Version: run.ProgramVersion(), Cores: runtime.GOMAXPROCS(0), Terminal: askTerminal()}
		c.Runs, _ = filepath.Abs(runsDir(cmd))
		c.Sbatch, _ = exec.LookPath("sbatch")
		c.Engine, _ = client.FindEngine()
		var err error
		if c.Fonts, err = typeset.FindFonts(); err != nil {
			c.FontsProblem = err.Error()
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), engineTime)
		defer cancel()
		devices, problem := while(cmd, "starting the engine", func() (messages.Devices, error) { return client.Devices(ctx) })
		if problem != nil {
			c.EngineProblem = problem.Error()
		} else {
			c.Devices = &devices
		}
		if *asJSON {
			err = printJSON(cmd, c)
		} else {
			err = printColumns(cmd, c.rows())
		}
		if problem != nil {
			return problem
		}
		return err
	}
	return cmd
}

// askTerminal asks through standard error, which stays the terminal when the report is piped.
func askTerminal() *terminalAbilities {
	can, err := graphics.Detect(os.Stdin, os.Stderr)
	if err != nil {
		return nil
	}
	cells := graphics.Size(os.Stderr).Cells
	return &terminalAbilities{
		Name: can.Name, Columns: cells.Width, Rows: cells.Height, Colours: colorprofile.Detect(os.Stderr, os.Environ()).String(),
		Dark: can.Dark(), Tmux: can.Tmux != nil, Protocol: can.Protocol(), Pictures: can.Pictures(),
	}
}

func (c checkup) rows() [][]string {
	rows := [][]string{{"anuvad", c.Version}, {"Runs", c.Runs}}
	if d := c.Devices; d == nil {
		rows = append(rows, []string{"Engine", "not usable; browsing, scoring and comparing work without it"})
	} else {
		build, gpus := "CPU build", fmt.Sprint(d.GPUs)
		if d.CUDABuild {
			build = "CUDA build"
		}
		if why := client.WhyNoGPU(*d); why != "" {
			gpus = "none; " + why
		} else if d.Slowed != "" {
			gpus += "; " + d.Slowed
		}
		rows = append(rows, [][]string{
			{"Engine", c.Engine}, {"libtorch", d.Libtorch + ", " + build}, {"Device", d.Default + ", in " + d.Precision},
			{"CPU", fmt.Sprintf("%s, %s kernels", counted(c.Cores, "core"), d.Kernels)}, {"GPUs", gpus},
		}...)
	}
	if c.Sbatch != "" {
		rows = append(rows, []string{"Slurm", c.Sbatch})
	}
	rows = append(rows, []string{"Fonts", cmp.Or(c.FontsProblem, c.Fonts)})
	t := c.Terminal
	if t == nil {
		return append(rows, []string{"Terminal", "none: run this in the one that you use, without a pipe"})
	}
	terminal, background := fmt.Sprintf("%s, %dx%d", cmp.Or(t.Name, os.Getenv("TERM")), t.Columns, t.Rows), "light"
	if t.Tmux {
		terminal += ", in tmux"
	}
	if t.Dark {
		background = "dark"
	}
	return append(rows, [][]string{{"Terminal", terminal}, {"Colours", t.Colours + ", on " + background}, {"Pictures", t.Pictures}}...)
}
