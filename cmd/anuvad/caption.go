package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
)

func captionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "caption RUN IMAGE",
		Short: "Caption boxes of a picture",
		Long: "Caption boxes of a picture with a run of the caption recipe: a line for each box.\n" +
			"For an experiment, the captioner that is best on dev answers.",
		Example: `  anuvad caption caption street.jpg --box 120,40,200,160
  anuvad caption captioners street.jpg --to ml --box 0,0,80,80 --box 80,0,80,80 --json`,
		Args:              arguments(2, 2, "name a run and a picture"),
		ValidArgsFunction: completeOneRun,
	}
	flags := addModelFlags(cmd)
	boxes := cmd.Flags().StringArray("box", nil, "A box as x,y,width,height in pixels; may be repeated (default the whole picture)")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		regions, err := regionsOf(cmd, args[1], *boxes)
		if err != nil {
			return err
		}
		engine, model, err := flags.open(cmd, args[0])
		if err != nil {
			return err
		}
		defer engine.Close()
		unfinished := 0
		for _, region := range regions {
			captions, err := while(cmd, "captioning", func() ([]messages.Translation, error) {
				return engine.Caption(cmd.Context(), model, []photo.Region{region})
			})
			if err != nil {
				return err
			} else if captions[0].Error != "" {
				return errors.New(captions[0].Error)
			} else if captions[0].Unfinished {
				unfinished++
			}
			if *asJSON {
				box := region.Box
				err = printJSON(cmd, captioned{args[1], [4]int{box.Min.X, box.Min.Y, box.Dx(), box.Dy()}, captions[0]})
			} else {
				err = printLines(cmd, captions[0].Text)
			}
			if err != nil {
				return err
			}
		}
		noteUnfinished(cmd, unfinished, len(regions))
		return nil
	}
	return cmd
}

type captioned struct {
	Image string `json:"image"`
	Box   [4]int `json:"box"`
	messages.Translation
}

// regionsOf checks a picture and its boxes before the engine is started.
func regionsOf(cmd *cobra.Command, path string, boxes []string) ([]photo.Region, error) {
	picture, err := photo.Open(path)
	if err != nil {
		return nil, err
	}
	if len(boxes) == 0 {
		boxes = []string{photo.FormatBox(picture.Rect)}
	}
	regions := make([]photo.Region, len(boxes))
	for i, text := range boxes {
		given, err := photo.ParseBox(text)
		if err != nil {
			return nil, fmt.Errorf("--box: %w", err)
		}
		box, err := photo.Clamp(given, picture.Rect)
		if err != nil {
			return nil, fmt.Errorf("--box %s: %w", text, err)
		} else if box != given {
			notef(cmd, "--box %s is clamped to %s, as the picture is %dx%d.", text, photo.FormatBox(box), picture.Rect.Dx(), picture.Rect.Dy())
		}
		regions[i] = photo.Region{Path: path, Box: box}
	}
	return regions, nil
}
