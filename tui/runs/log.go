package runs

import (
	"cmp"
	"time"

	"anuvad/experiments/run"
	"anuvad/themes"
	"anuvad/tui/screen"
)

// logPage follows a run's events and then what its engine printed.
type logPage struct {
	host    *screen.Host
	run     run.Run
	reader  *run.Reader
	events  []run.Event
	printed []string
	loading bool
	list    screen.List
}

func (m *Model) showLog() {
	at := m.at()
	if at.Experiment {
		m.host.Say("Each run has its own log: move to one.")
		return
	}
	page := &logPage{host: m.host, run: at.Runs[0].Run, reader: at.Runs[0].Events()}
	m.page = page
	page.load()
}

func (p *logPage) load() {
	if p.loading {
		return
	}
	p.loading = true
	p.host.Go(func() func() {
		batch, readErr := p.reader.Next()
		printed, printedErr := p.run.LogTail()
		return func() {
			following := p.list.Cursor >= p.length()-1
			p.loading, p.printed = false, printed
			p.add(batch)
			if p.list.SetLength(p.length()); following {
				p.list.Move(p.length())
			}
			if p.host.Fail(cmp.Or(readErr, printedErr)); batch.More {
				p.load()
			}
		}
	})
}

// add keeps what a resume rewound, since a log tells what happened.
func (p *logPage) add(batch run.Batch) {
	if step, ok := batch.Rewind(); ok && step < 0 {
		p.events = nil
	}
	p.events = append(p.events, batch.All...)
}

func (p *logPage) length() int { return len(p.events) + len(p.printed) }

func (p *logPage) keys() []screen.Key { return p.list.Keys() }

func (p *logPage) line(theme *themes.Theme, i int) (label, text string, style themes.Style) {
	if i >= len(p.events) {
		return "engine", p.printed[i-len(p.events)], style
	}
	e := p.events[i]
	if e.Kind == run.NaNEvent || e.State == run.Failed {
		style = theme.Bad
	} else if e.Kind != run.EpochEvent {
		style = theme.Accent
	}
	return e.Time.Local().Format(time.Stamp), e.String(), style
}

func (p *logPage) draw(c *screen.Canvas) {
	c.Rule(0, "Log of "+p.run.Name)
	if p.length() == 0 && !p.loading {
		c.Below(1).Notice("Nothing logged yet", "Lines appear here once the run starts.")
	}
	c = c.Sub(1, 1, c.W-2, c.H-1)
	sentence := func(i int) screen.Sentence {
		label, text, style := p.line(c.Theme, i)
		return screen.Sentence{Label: screen.Plain(c.Theme.Muted, label), LabelWidth: len(time.Stamp) + 1, Spans: screen.Plain(style, text), MaxLines: 8}
	}
	p.list.DrawTall(c, p.length(), func(i int) int { return c.SentenceHeight(sentence(i)) }, func(item *screen.Canvas, i int) { item.Sentence(0, sentence(i)) })
}
