package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"anuvad/experiments/run"
)

// longWait is a count of updates, and comes to several seconds.
const longWait = 30

// progress tells of a followed job: a single run's events, or an experiment's runs as they start and end.
type progress struct {
	statusLine
	events *run.Reader
	states map[string]run.State
	idle   int // updates in a row in which every run has waited
}

// newProgress tells of what happens after the group's statuses were read.
func newProgress(cmd *cobra.Command, group run.Group) *progress {
	p := &progress{cmd: cmd, events: group.Runs[0].Events(), states: map[string]run.State{}}
	for _, entry := range group.Runs {
		p.states[entry.Name] = entry.Status.State
	}
	if !group.Experiment && group.Runs[0].Status.Step > 0 {
		p.newEvents()
	}
	return p
}

func (p *progress) update(group run.Group) {
	summary := group.Summary()
	if group.Experiment {
		for _, entry := range group.Runs {
			if state := entry.Status.State; state != p.states[entry.Name] && state != run.Queued {
				p.say(describeChange(entry))
			}
			p.states[entry.Name] = entry.Status.State
		}
		if p.idle++; summary.State != run.Queued {
			p.idle = 0
		} else if p.idle == longWait {
			p.say("Waiting for a device that other runs hold.")
		}
		p.show(fmt.Sprintf("%s finished; %s", summary.Position, summary.Reason))
		return
	}
	for _, event := range p.newEvents() {
		if event.Kind != run.EndEvent || event.State == run.Finished { // the others are told with the exit status
			p.say(event.String())
		}
	}
	p.show(describeActivity(group.Runs[0].Status))
}

func (p *progress) newEvents() []run.Event {
	var events []run.Event
	for more := true; more; {
		batch, err := p.events.Next()
		events = slices.Concat(events, batch.Marks, batch.Epochs)
		more = batch.More && err == nil // a log that cannot be read now is tried again at the next update
	}
	// A batch keeps validations apart from other events, and times are in whole seconds.
	rank := map[run.Kind]int{run.StartEvent: -2, run.ResumeEvent: -2, run.NoteEvent: -1, run.NaNEvent: 1, run.EndEvent: 1}
	slices.SortStableFunc(events, func(a, b run.Event) int {
		if order := a.Time.Compare(b.Time); order != 0 {
			return order
		}
		return rank[a.Kind] - rank[b.Kind]
	})
	return events
}

func describeChange(entry run.Entry) string {
	summary := entry.Status.Summary()
	line := entry.Name + " " + string(summary.State)
	if summary.State == run.Finished && summary.BLEU != "" {
		line += " at dev BLEU " + summary.BLEU
	}
	if summary.Reason != "" {
		line += ": " + summary.Reason
	}
	return line
}

func describeActivity(status run.Status) string {
	summary := status.Summary()
	switch {
	case status.State != run.Running || summary.Reason != "":
		return summary.Reason
	case status.Step == 0:
		return "preparing the vocabulary and the data"
	}
	parts := []string{summary.Position, fmt.Sprintf("step %d", status.Step), fmt.Sprintf("%.0f tokens/s", status.TokensPerS)}
	if summary.Left != "" {
		parts = append(parts, summary.Left+" left")
	}
	return strings.Join(parts, ", ")
}
