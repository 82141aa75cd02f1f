package run

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Summary is a run or an experiment in a few short texts, as `anuvad runs` and the Runs screen both show it. A text
// is empty when there is nothing to say.
type Summary struct {
	State      State
	StateText  string
	Progress   float64
	Position   string // the epoch, or for an experiment how many runs have finished
	Left       string
	BLEU       string
	Perplexity string
	Device     string
	Reason     string
}

// Summary describes a run.
func (s Status) Summary() Summary {
	summary := Summary{State: s.State, StateText: string(s.State), Progress: s.Progress(), Device: s.Device, Reason: s.Reason}
	if s.Stopping {
		summary.StateText = "stopping"
	}
	if s.Step > 0 {
		summary.Position = s.position()
	}
	if left, atLeast := s.TimeLeft(); left > 0 {
		summary.Left = ShortDuration(left)
		if atLeast {
			summary.Left += "+"
		}
	}
	if s.Best != nil {
		summary.BLEU, summary.Perplexity = fmt.Sprintf("%.1f", s.Best.DevBLEU), fmt.Sprintf("%.2f", s.Best.DevPerplexity)
	}
	if s.Device != "" && s.State == Running && !s.Local() {
		summary.Device = s.Host + " " + s.Device
	}
	return summary
}

// Summary describes a run, or an experiment by the state that most needs attention. An experiment has no one score,
// since its runs differ in direction.
func (g Group) Summary() Summary {
	if !g.Experiment {
		return g.Runs[0].Status.Summary()
	}
	var summary Summary
	counts := map[State]int{}
	for _, entry := range g.Runs {
		counts[entry.Status.State]++
		summary.Progress += entry.Status.Progress() / float64(len(g.Runs))
	}
	var parts []string
	for _, state := range States() {
		if counts[state] > 0 && summary.State == "" {
			summary.State, summary.StateText = state, string(state)
		}
		if counts[state] > 0 && state != Finished {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	summary.Position, summary.Reason = fmt.Sprintf("%d/%d runs", counts[Finished], len(g.Runs)), strings.Join(parts, ", ")
	return summary
}

// Trained is the time spent training.
func (p Point) Trained() time.Duration { return time.Duration(p.Elapsed * float64(time.Second)) }

// String is the event as a line of a log.
func (e Event) String() string {
	switch e.Kind {
	case StartEvent:
		if e.TrainPairs == 0 {
			return fmt.Sprintf("started on %s in %s", e.Device, e.Precision)
		}
		return fmt.Sprintf("started on %s in %s: %d parameters, %d training pairs, %d steps an epoch", e.Device, e.Precision, e.Parameters, e.TrainPairs, e.StepsPerEpoch)
	case ResumeEvent:
		return fmt.Sprintf("resumed from step %d", e.Step)
	case EpochEvent:
		line := fmt.Sprintf("%s: perplexity %.2f, dev %.2f, BLEU %.1f", e.position(), e.TrainPerplexity, e.DevPerplexity, e.DevBLEU)
		if e.Step == 0 { // nothing was trained
			line = fmt.Sprintf("dev perplexity %.2f, BLEU %.1f", e.DevPerplexity, e.DevBLEU)
		} else if e.Best {
			line += ", best"
		}
		return line
	case EndEvent:
		return e.State.Because(e.Message)
	}
	return cmp.Or(e.Message, string(e.Kind))
}

func (p Point) position() string {
	return "epoch " + strings.TrimSuffix(fmt.Sprintf("%.1f", p.Epoch), ".0")
}

// Because says the state with its reason, which may already start with it.
func (s State) Because(reason string) string {
	if strings.HasPrefix(reason, string(s)) {
		return reason
	}
	return string(s) + ": " + reason
}

// States lists the states, from the one that most needs watching.
func States() []State { return []State{Running, Queued, Failed, Dead, Stopped, New, Finished} }

// ShortDuration writes a time in its largest unit or two, such as 40s, 12m or 3h05m.
func ShortDuration(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute).Minutes()); {
	case d < time.Minute:
		return fmt.Sprintf("%ds", int(d.Seconds()))
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes < 48*60:
		return fmt.Sprintf("%dh%02dm", minutes/60, minutes%60)
	default:
		return fmt.Sprintf("%dd%dh", minutes/(24*60), minutes/60%24)
	}
}
