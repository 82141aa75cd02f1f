package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"anuvad/experiments/client"
	"anuvad/experiments/messages"
	"anuvad/experiments/tagging"
)

// shownMissing is few, because working with only some of a corpus's photos is usual.
const shownMissing = 5

// tagJob is one use of anuvad tag, from the first photo to the summary.
type tagJob struct {
	statusLine
	flags   tagFlags
	request messages.Detect
	photos  []tagging.Photo
	result  tagResult
}

type tagResult struct {
	Out     string            `json:"out"`
	Tagged  int               `json:"tagged"`
	Earlier int               `json:"earlier"` // photos that the file already had
	Missing []tagging.Failure `json:"missing"`
	Broken  []tagging.Failure `json:"broken"`
}

func (j *tagJob) run() error {
	keep := j.print
	if j.flags.out != "" {
		file, err := j.openTagFile()
		if err != nil {
			return err
		}
		defer file.Close()
		keep = file.Add
	}
	j.noteMissing()
	if err := j.detect(keep); err != nil {
		return err
	}
	return j.finish()
}

// openTagFile leaves the job only what the file lacks.
func (j *tagJob) openTagFile() (*tagging.File, error) {
	settings, err := tagging.SettingsOf(j.flags.detector, j.request)
	if err != nil {
		return nil, err
	}
	file, err := tagging.Open(j.flags.out, settings)
	if err != nil {
		return nil, err
	}
	all := len(j.photos) + len(j.result.Missing)
	if j.photos, err = file.Lacking(j.photos); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	j.result.Missing = slices.DeleteFunc(j.result.Missing, func(f tagging.Failure) bool { return file.Has(f.ID) })
	j.result.Earlier = all - len(j.photos) - len(j.result.Missing)
	if len(j.photos) > 0 {
		j.say(fmt.Sprintf("Tagging %s into %s, which has %d already.", counted(len(j.photos), "photo"), j.flags.out, j.result.Earlier))
	}
	return file, nil
}

func (j *tagJob) noteMissing() {
	for i, failure := range j.result.Missing {
		if i == shownMissing && j.flags.data != "" {
			j.say(fmt.Sprintf("and %d more are missing; --images names further folders, and --out with --json lists them all", len(j.result.Missing)-i))
			return
		}
		j.say(failure.String())
	}
}

func (j *tagJob) detect(keep func([]tagging.Tagged) error) error {
	ctx, stop := signal.NotifyContext(j.cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	engine, start := client.New(j.flags.device), time.Now()
	defer engine.Close()
	defer j.show("")
	j.show("loading the detector")
	err := tagging.Detect(ctx, engine, j.request, j.photos, func(tagged []tagging.Tagged, broken []tagging.Failure) error {
		j.show("")
		for _, failure := range broken {
			j.say(failure.String())
		}
		if err := keep(tagged); err != nil {
			return err
		}
		j.result.Tagged, j.result.Broken = j.result.Tagged+len(tagged), append(j.result.Broken, broken...)
		done := j.result.Tagged + len(j.result.Broken)
		left := time.Since(start) / time.Duration(done) * time.Duration(len(j.photos)-done)
		j.show(fmt.Sprintf("%s  %d of %d, %v left", progressBar(int64(done), int64(len(j.photos))), done, len(j.photos), left.Round(time.Second)))
		return nil
	})
	switch {
	case err == nil || ctx.Err() == nil:
		return err
	case j.flags.out == "":
		return exitError{code: exitInterrupted}
	}
	return exitError{exitInterrupted, fmt.Errorf("stopped after %s: the same command goes on from there", counted(j.result.Tagged, "photo"))}
}

func (j *tagJob) print(tagged []tagging.Tagged) error {
	for _, photo := range tagged {
		var err error
		if *j.flags.asJSON {
			err = printJSON(j.cmd, photo)
		} else {
			err = errors.Join(printLines(j.cmd, photo.Path), printColumns(j.cmd, objectRows(photo.Objects, j.request.Threshold)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func objectRows(objects []messages.Object, threshold float64) (rows [][]string) {
	if len(objects) == 0 {
		return [][]string{{"", fmt.Sprint("no objects above ", threshold)}}
	}
	for _, o := range objects {
		rows = append(rows, []string{"", o.Class, fmt.Sprintf("%.3f", o.Score), fmt.Sprintf("%.0f,%.0f,%.0f,%.0f", o.Box[0], o.Box[1], o.Box[2], o.Box[3])})
	}
	return rows
}

// finish fails for any photo that was named and has no tags. A corpus may lack some, but not all.
func (j *tagJob) finish() (err error) {
	r := j.result
	summary := fmt.Sprintf("%s tagged, %d missing, %d broken", counted(r.Tagged, "photo"), len(r.Missing), len(r.Broken))
	incomplete := len(r.Missing)+len(r.Broken) > 0
	switch {
	case r.Out != "" && *j.flags.asJSON:
		err = printJSON(j.cmd, r)
	case r.Out != "":
		err = printLines(j.cmd, fmt.Sprintf("%s: %s, %d there before", r.Out, summary, r.Earlier))
	case incomplete:
		j.say(summary)
	}
	if err == nil && incomplete && (j.flags.data == "" || r.Tagged+r.Earlier == 0) {
		return exitError{code: exitFailed}
	}
	return err
}
