package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"anuvad/experiments/client"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/experiments/schedule"
)

func trainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train RECIPE|FILE.toml",
		Short: "Train a recipe's run, or its whole experiment",
		Long: "Train a recipe's run, or its whole experiment, and follow it until its scores.\n" +
			"Ctrl-C saves a checkpoint and stops it. Closing the terminal leaves it running.\n" +
			"Built-in recipes: " + strings.Join(recipe.Names(), ", ") + ".",
		Example: `  anuvad train vg-paper --data hindi-visual-genome
  anuvad train vg-paper --data hindi-visual-genome --set "seed=[1,2,3]" --name seeds --detach
  anuvad train tag-setups --data wat2021 --dry-run
  anuvad train tag-setups --data wat2021 --device cuda --slurm --sbatch=--time=12:00:00`,
		Args:              oneArgument("name a recipe file, or one of " + strings.Join(recipe.Names(), ", ")),
		ValidArgsFunction: completeRecipe,
	}
	var request recipe.Request
	cmd.Flags().StringVar(&request.Data, "data", "", "Folder or file of data (default the recipe's, else the built-in scenes)")
	name := cmd.Flags().String("name", "", "Name of the run (default the recipe's, numbered if that is taken)")
	dryRun := cmd.Flags().Bool("dry-run", false, "List the runs with their sizes, and start nothing")
	watch := cmd.Flags().Bool("watch", false, "Open the workbench on the live curves; rejoins a run of the very same recipe")
	job := addJobFlags(cmd)
	workbenchFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("watch", "json")
	cmd.MarkFlagsMutuallyExclusive("watch", "detach")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request.Recipe, request.Sets = args[0], job.sets
		if _, err := client.ParseDevice(job.options.Device); err != nil {
			return err
		}
		plan, err := expand(cmd, request)
		switch {
		case err != nil:
			return err
		case *dryRun && *job.asJSON:
			return printJSON(cmd, plan)
		case *dryRun:
			return printPlan(cmd, plan)
		}
		wait := startWait(cmd, "finding the pretrained models")
		err = client.FetchForPlan(cmd.Context(), plan, wait.downloads())
		if wait.end(); err != nil {
			return err
		}
		if *watch {
			return trainAndWatch(cmd, *name, plan, job)
		}
		return job.start(cmd, "Training", *name, plan)
	}
	return cmd
}

func expand(cmd *cobra.Command, request recipe.Request) (recipe.Plan, error) {
	defer startWait(cmd, "reading the data").end()
	return recipe.Expand(request)
}

// start creates the plan's runs, says what it is doing with them, and attends to them.
func (job *jobFlags) start(cmd *cobra.Command, doing, name string, plan recipe.Plan) error {
	interrupts := catchInterrupts()
	group, err := job.launch(cmd, name, plan)
	if err != nil {
		return err
	}
	notef(cmd, "%s %s in %s", doing, describeGroup(group), group.Dir)
	return job.attend(cmd, newProgress(cmd, group), group, interrupts)
}

// trainAndWatch may be repeated freely: it rejoins the run that it made before, and resumes that if need be.
func trainAndWatch(cmd *cobra.Command, name string, plan recipe.Plan, job *jobFlags) error {
	err := workbenchOptions(cmd).Check()
	if err != nil {
		return err
	}
	group, exists := schedule.Existing(runsDir(cmd), name, plan)
	if exists {
		_, err = job.resume(cmd, group, nil)
	} else {
		group, err = job.launch(cmd, name, plan)
	}
	if err != nil {
		return err
	}
	if !isTerminal(cmd.OutOrStdout()) || !isTerminal(cmd.InOrStdin()) {
		notef(cmd, "There is no terminal for the workbench, so following %s here.", group.Name)
		return job.attend(cmd, newProgress(cmd, group), group, catchInterrupts())
	}
	if err := watchCurves(cmd, group); err != nil {
		return err
	}
	if schedule.Refresh(group).Summary().State.Active() {
		notef(cmd, "%s", goesOn(group))
	}
	return nil
}

func describeGroup(group run.Group) string {
	if group.Experiment {
		return fmt.Sprintf("%s, %s,", group.Name, counted(len(group.Runs), "run"))
	}
	return group.Name
}
