package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"anuvad/experiments/client"
	"anuvad/experiments/messages"
	"anuvad/experiments/tagging"
)

type tagFlags struct {
	data, out, detector, device, precision string
	images                                 *[]string
	threshold                              float64
	most                                   int
	asJSON                                 *bool
}

func tagCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tag IMAGE|FOLDER...",
		Short: "Find the objects in photos, or write a corpus's tag file",
		Long: "Print each photo's objects, best first, with their scores and boxes (x,y,width,height).\n" +
			"With --out, write their classes to a tag file. Run the same command again to do what is missing.",
		Example: `  anuvad tag kitchen.jpg
  anuvad tag photos --threshold 0.9 --json
  anuvad tag --data hindi-visual-genome --images VG_100K --out tags.tsv`,
	}
	flags := tagFlags{images: imagesFlag(cmd), asJSON: jsonFlag(cmd)}
	cmd.Flags().StringVar(&flags.data, "data", "", "Tag the photos that this corpus names")
	cmd.Flags().StringVar(&flags.out, "out", "", "Tag file to write or resume")
	cmd.Flags().StringVar(&flags.detector, "detector", client.DefaultDetector, "A DETR's Hugging Face name or folder, or a Detectron2 checkpoint")
	cmd.Flags().Float64Var(&flags.threshold, "threshold", 0, "Confidence that an object must exceed, from 0 to 1 (default the detector's)")
	cmd.Flags().IntVar(&flags.most, "most", client.MostTags, "Objects to keep for each photo")
	cmd.Flags().StringVar(&flags.precision, "precision", "fp32", "Arithmetic: fp32, or bf16, whose tags may differ near the threshold")
	deviceFlag(cmd, &flags.device)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := flags.check(args); err != nil {
			return err
		}
		wait := startWait(cmd, "finding the photos and the detector")
		defer wait.end()
		photos, missing, err := flags.photos(args)
		if err != nil {
			return err
		}
		request, err := flags.request(cmd, wait)
		if wait.end(); err != nil {
			return err
		}
		job := tagJob{cmd: cmd, flags: flags, request: request, photos: photos}
		job.result = tagResult{Out: flags.out, Missing: append([]tagging.Failure{}, missing...), Broken: []tagging.Failure{}}
		return job.run()
	}
	return cmd
}

func (f tagFlags) check(args []string) error {
	switch {
	case (f.data == "") == (len(args) == 0):
		return errors.New("name either photos or a corpus: anuvad tag IMAGE|FOLDER..., or anuvad tag --data CORPUS --out tags.tsv")
	case f.data == "" && len(*f.images) > 0:
		return errors.New("--images goes with --data; to tag all of a folder, name it: anuvad tag FOLDER")
	case !(f.threshold >= 0 && f.threshold <= 1):
		return fmt.Errorf("--threshold is %v: give a confidence from 0 to 1, like 0.7", f.threshold)
	case f.most < 1:
		return fmt.Errorf("--most is %d: give 1 or more", f.most)
	case f.precision != "fp32" && f.precision != "bf16":
		return fmt.Errorf("--precision is %q: use fp32 or bf16", f.precision)
	}
	return nil
}

func (f tagFlags) photos(args []string) ([]tagging.Photo, []tagging.Failure, error) {
	if f.data != "" {
		return tagging.OfCorpus(f.data, *f.images)
	}
	return tagging.Named(args)
}

// request finds the detector last, so that no mistake waits for a download.
func (f tagFlags) request(cmd *cobra.Command, wait *wait) (request messages.Detect, err error) {
	device, err := client.ParseDevice(f.device)
	if err != nil {
		return request, err
	}
	if _, err := client.FindEngine(); err != nil {
		return request, err
	}
	if err := device.Check(cmd.Context()); err != nil {
		return request, err
	}
	request, err = client.FindDetector(cmd.Context(), f.detector, wait.downloads())
	request.Most, request.BF16 = f.most, f.precision == "bf16"
	if cmd.Flags().Changed("threshold") {
		request.Threshold = f.threshold
	}
	return request, err
}
