package runs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/themes"
	"anuvad/tui/screen"
)

// The form's fields.
const (
	recipeField = iota
	dataField
	setsField
	nameField
	deviceField
	fieldCount
)

// typingPause is how long the form waits before it plans what has been typed.
const typingPause = 400 * time.Millisecond

var fieldLabels = [fieldCount]string{"Recipe", "Data", "Changes", "Name", "Device"}

var fieldHelp = [fieldCount]string{
	"A built-in recipe (ctrl+n goes through them), or a TOML file.",
	"A folder: Visual Genome, WAT2021, or parallel files.",
	"key=value, parted by spaces. A list runs each value: seed=1,2,3",
	"The folder's name among the runs.",
	"auto, cpu, cuda or cuda:N; or slurm, to submit it.",
}

// form starts a run, and shows the plan or its fault while it is filled in.
type form struct {
	*Model
	title  string
	inputs [fieldCount]screen.Input
	field  int

	edits    int // counts changes, so that a plan for old text is dropped
	plan     *recipe.Plan
	fault    error
	planning bool
	starting bool
	download screen.Download
}

func (m *Model) newRun() {
	m.openForm("New run", recipe.Request{Recipe: "scenes"}, recipeField) // it needs no data
}

func (m *Model) clone() {
	group := m.at().Group
	screen.Load(m.host, group.Request, func(request recipe.Request, err error) {
		if m.host.Fail(err); err == nil {
			m.openForm("Clone of "+group.Name, request, setsField)
		}
	})
}

func (m *Model) openForm(title string, request recipe.Request, field int) {
	f := &form{Model: m, title: title, field: field}
	f.inputs[recipeField].SetText(request.Recipe)
	f.inputs[dataField].SetText(request.Data)
	f.inputs[setsField].SetText(recipe.JoinSets(request.Sets))
	f.inputs[dataField].Placeholder = "the recipe's own, or else the built-in scenes"
	f.inputs[setsField].Placeholder = "none"
	f.inputs[nameField].Placeholder = "after the recipe"
	f.inputs[deviceField].Placeholder = "auto"
	for i := range nameField {
		f.inputs[i].OnChange = func(string) { f.changed() }
	}
	m.form = f
	f.replan()
}

func (f *form) input() *screen.Input { return &f.inputs[f.field] }

func (f *form) text(field int) string { return strings.TrimSpace(f.inputs[field].Text()) }

func (f *form) keys() []screen.Key {
	return []screen.Key{
		screen.Hint("start", f.start, "enter"),
		screen.Hint("next field", func() { f.field = (f.field + 1) % fieldCount }, "tab", "down"),
		screen.Bind("previous field", func() { f.field = (f.field + fieldCount - 1) % fieldCount }, "shift+tab", "up"),
		screen.Hint("next recipe", f.nextRecipe, "ctrl+n"),
		screen.Hint("cancel", func() { f.form = nil }, "esc"),
	}
}

func (f *form) nextRecipe() {
	names := recipe.Names()
	f.inputs[recipeField].SetText(names[(slices.Index(names, f.text(recipeField))+1)%len(names)])
	f.changed()
}

func (f *form) request() recipe.Request {
	return recipe.Request{Recipe: f.text(recipeField), Data: f.text(dataField), Sets: recipe.SplitSets(f.text(setsField))}
}

func (f *form) changed() {
	f.edits++
	f.plan, f.fault = nil, nil
	edits := f.edits
	f.host.After(typingPause, func() {
		if edits == f.edits && f.form == f {
			f.replan()
		}
	})
}

// replan keeps to one plan at a time, since each reads the data.
func (f *form) replan() {
	if f.planning {
		return
	}
	f.planning = true
	request, edits := f.request(), f.edits
	screen.Load(f.host, func() (recipe.Plan, error) { return recipe.Expand(request) }, func(plan recipe.Plan, err error) {
		switch f.planning = false; {
		case edits != f.edits:
			f.replan()
		case err != nil:
			f.fault = err
		default:
			f.plan = &plan
		}
	})
}

// start plans once more, since files may have changed while the form was open.
func (f *form) start() {
	if f.starting {
		return
	}
	f.starting, f.fault = true, nil
	request, name, device, dir, jobs := f.request(), f.text(nameField), cmp.Or(f.text(deviceField), "auto"), f.host.RunsDir, f.jobs
	screen.Load(f.host, func() (run.Group, error) { return jobs.start(dir, name, device, request, f.download.Options()) }, func(group run.Group, err error) {
		f.starting, f.fault = false, err
		f.download.Say("")
		if group.Dir == "" {
			return
		}
		if f.form == f {
			f.form = nil
		}
		f.query, f.wanted = "", group.Dir
		f.report(err, "Started "+group.Name+". It goes on if you close the terminal.")
	})
}

func (f *form) draw(c *screen.Canvas) {
	c.Rule(0, f.title)
	c = c.Sub(2, 1, c.W-4, c.H-1)
	const labelWidth = 10
	for i := range f.inputs {
		row, style := c.Row(i+1), c.Theme.Muted
		if i == f.field {
			style = c.Theme.Accent
		}
		row.Text(0, 0, style, fieldLabels[i])
		f.inputs[i].Draw(row.Sub(labelWidth, 0, row.W-labelWidth, 1), i == f.field)
		row.OnClick(func(int, int) { f.field = i })
	}
	c.Text(0, fieldCount+2, c.Theme.Muted, fieldHelp[f.field])
	c.Rule(fieldCount+4, "")
	c = c.Below(fieldCount + 5)
	switch {
	case f.starting:
		c.Text(0, 0, c.Theme.Accent, cmp.Or(f.download.String(), "Starting…"))
	case f.fault != nil:
		c.Paragraph(0, c.Theme.Bad, f.fault.Error())
	case f.plan == nil:
		c.Text(0, 0, c.Theme.Muted, "Reading the data…")
	default:
		drawPlan(c, *f.plan)
	}
}

func drawPlan(c *screen.Canvas, plan recipe.Plan) {
	c.Text(0, 0, c.Theme.Heading, cmp.Or(recipe.Describe(plan.Request.Recipe), filepath.Base(plan.Name)))
	y := 1
	if notice := plan.Notice(); notice != "" {
		y += c.Paragraph(y, c.Theme.Warning, notice)
	}
	if len(plan.Runs) > 1 {
		c.Text(0, y, themes.Style{}, fmt.Sprintf("%d runs, for %d scores", len(plan.Runs), plan.Cells()))
		y++
	}
	for _, planned := range plan.Runs[:max(0, min(len(plan.Runs), c.H-y))] {
		directions := strings.Trim(fmt.Sprint(planned.Directions), "[]")
		if n := len(planned.Directions); n > 3 {
			directions = fmt.Sprintf("%d directions", n)
		}
		c.Spans(0, y, screen.Span{Text: cmp.Or(planned.Name, "One run")},
			screen.Span{Text: fmt.Sprintf(" · %s · %d training pairs", directions, planned.TrainPairs), Style: c.Theme.Muted})
		y++
	}
}
