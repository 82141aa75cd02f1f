package main

import (
	"bufio"

	"github.com/spf13/cobra"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/printable"
)

func translateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "translate RUN",
		Short: "Translate standard input, a line out for each line in",
		Long: "Translate standard input with a run's best checkpoint: a line out for each line in, in order, blanks kept.\n" +
			"For an experiment, the run that is best on dev in the direction answers.",
		Example: `  anuvad translate vg-paper
  anuvad translate vg-tag-setups --from en --to ml --beam 5 < test.en > test.ml
  anuvad translate vg-tags --tags person,dog`,
		Args:              oneArgument("name a run or an experiment, and give the text on standard input"),
		ValidArgsFunction: completeOneRun,
	}
	flags := addSentenceFlags(cmd)
	tags := cmd.Flags().String("tags", "", "Object tags for every line, between commas, for a run that reads them")
	tagged := cmd.Flags().Bool("tagged", false, "Each line is sentence##tag,tag, as in Silo NLP's files")
	cmd.MarkFlagsMutuallyExclusive("tags", "tagged")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		engine, model, err := flags.open(cmd, args[0])
		if err != nil {
			return err
		}
		defer engine.Close()
		if model.Tags.Inline = *tagged; cmd.Flags().Changed("tags") {
			model.Tags.Fixed = append([]string{}, corpus.SplitTags(*tags)...)
		}
		if !model.Tags.Given() && model.Run.Status().ReadsTags {
			notef(cmd, "%s reads object tags, and is given none: add --tags person,dog, or --tagged for sentence##tags lines.", model.Run.Name)
		}
		typed, shown := isTerminal(cmd.InOrStdin()), isTerminal(cmd.OutOrStdout())
		if typed {
			notef(cmd, "Type a line for %s to translate %s. Ctrl-D ends.", model.Run.Name, model.Direction)
		}
		out, wait := bufio.NewWriter(cmd.OutOrStdout()), startWait(cmd, "translating")
		if typed {
			wait.end()
		}
		done, unfinished := 0, 0
		err = engine.Stream(cmd.Context(), model, cmd.InOrStdin(), "standard input", func(sources []string, translations []messages.Translation) error {
			if shown { // it would be drawn among the lines
				wait.end()
			}
			for i, translation := range translations {
				if translation.Unfinished {
					unfinished++
				}
				if *asJSON {
					if err := printJSON(cmd, translatedLine{sources[i], translation}); err != nil {
						return err
					}
					continue
				}
				if shown {
					translation.Text = printable.Line(translation.Text)
				}
				_, _ = out.WriteString(translation.Text + "\n") // Flush reports it
			}
			done += len(translations)
			wait.now("translating: " + counted(done, "line") + " done")
			return out.Flush()
		})
		wait.end()
		noteUnfinished(cmd, unfinished, done)
		return err
	}
	return cmd
}

type translatedLine struct {
	Source string `json:"source"`
	messages.Translation
}
