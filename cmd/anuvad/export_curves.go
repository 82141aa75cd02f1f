package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"anuvad/experiments/curvefile"
	"anuvad/experiments/outfile"
	"anuvad/experiments/run"
	"anuvad/themes"
)

func exportCSVCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "csv RUN...",
		Short:   "Write the curves of runs as CSV, a row for each logged step",
		Example: "  anuvad export csv vg-paper > curves.csv\n  anuvad export csv vg-paper vg-two-phase --output curves.csv",
	}
	to := addDestination(cmd, "-", "File to write, or - for standard output")
	onCurves(cmd, func(curves []curvefile.Curve) error {
		for _, notice := range curvefile.Notices(curves) {
			notef(cmd, "%s", notice)
		}
		return to.write(cmd, func(w io.Writer) error { return curvefile.WriteCSV(w, curves) })
	})
	return cmd
}

func exportSVGCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "svg RUN...",
		Short: "Draw the curves of runs as SVG charts",
		Example: `  anuvad export svg vg-paper --output curves.svg
  anuvad export svg vg-tag-setups --chart bleu --direction en-hi --by step > bleu.svg`,
	}
	to := addDestination(cmd, "-", "File to write, or - for standard output")
	var figure curvefile.Figure
	cmd.Flags().StringSliceVar(&figure.Charts, "chart", []string{"perplexity", "bleu"}, "Charts to draw: "+strings.Join(curvefile.Charts(), ", "))
	cmd.Flags().StringVar(&figure.By, "by", curvefile.Axes[0], "What they run along: "+strings.Join(curvefile.Axes, ", "))
	cmd.Flags().StringVar(&figure.Direction, "direction", "", "Direction of BLEU, such as en-hi (default the mean over all)")
	onCurves(cmd, func(curves []curvefile.Curve) error {
		if to.path == "-" && isTerminal(cmd.OutOrStdout()) {
			return errors.New("name a file for the picture, as in --output curves.svg")
		}
		for _, style := range themes.BuiltIn("colour-blind-light").SeriesStyles {
			figure.Colours = append(figure.Colours, style.Fg)
		}
		return to.write(cmd, func(w io.Writer) error { return figure.WriteSVG(w, curves) })
	})
	return cmd
}

func exportTensorBoardCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tensorboard RUN...",
		Short:   "Write the curves of runs as TensorBoard's event files",
		Example: "  anuvad export tensorboard vg-tag-setups\n  anuvad export tensorboard vg-paper vg-two-phase --output logs --force",
	}
	to := addDestination(cmd, "tensorboard", "Folder to write, with a folder in it for each run")
	onCurves(cmd, func(curves []curvefile.Curve) error {
		if to.path == "-" {
			return errors.New("TensorBoard reads a folder: name one with --output")
		}
		file := func(c curvefile.Curve) string { return filepath.Join(to.path, c.Name, curvefile.TensorBoardFile) }
		for _, c := range curves {
			if err := outfile.Check(file(c), to.force); err != nil {
				return adviseForce(err)
			}
		}
		wait := startWait(cmd, "writing")
		defer wait.end()
		for _, c := range curves {
			if err := os.MkdirAll(filepath.Dir(file(c)), 0o777); err != nil {
				return err
			}
			if err := outfile.Write(file(c), to.force, func(w io.Writer) error { return curvefile.WriteTensorBoard(w, c) }); err != nil {
				return err
			}
		}
		wait.end()
		notef(cmd, "Wrote %s. To look: tensorboard --logdir %s", counted(len(curves), "run"), shellWord(to.path))
		return nil
	})
	return cmd
}

// onCurves makes a command read the curves of the runs and experiments that it is given.
func onCurves(cmd *cobra.Command, export func([]curvefile.Curve) error) {
	cmd.Args, cmd.ValidArgsFunction = arguments(1, many, "name one or more runs or experiments"), completeRuns
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		groups, err := namedGroups(runsDir(cmd), names)
		if err != nil {
			return err
		}
		var runs []run.Run
		for _, group := range groups {
			for _, entry := range group.Runs {
				runs = append(runs, entry.Run)
			}
		}
		wait := startWait(cmd, "reading the logs")
		curves, missing, err := curvefile.Read(runs)
		if wait.end(); err != nil {
			return err
		}
		for _, problem := range missing {
			notef(cmd, "An earlier phase is left out: %v", problem)
		}
		if len(curves) == 0 {
			return fmt.Errorf("%s has logged no training step, so there are no curves; anuvad runs says why", strings.Join(names, " or "))
		}
		return export(curves)
	}
}
