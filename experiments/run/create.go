package run

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"golang.org/x/sync/errgroup"

	"anuvad/experiments/recipe"
)

const maxNameBytes = 200

var safeName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_.+=,@ \x{200C}\x{200D}-]*$`)

// CheckName refuses a name for a run or a split that could leave its folder, hide, or pass for a flag.
func CheckName(name string) error {
	if len(name) > maxNameBytes || !safeName.MatchString(name) {
		return fmt.Errorf("%q will not do as a name: start with a letter or digit, go on with those, spaces and - _ . + = , @, and keep within %d bytes", name, maxNameBytes)
	}
	return nil
}

// FreeName is name, or the first of name-2, name-3 and so on that runsDir does not have.
func FreeName(runsDir, name string) string {
	free := name
	for n := 2; taken(filepath.Join(runsDir, free)); n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	return free
}

func taken(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Create writes the plan's run, or its experiment if it has several, and starts nothing. A name in use is refused with
// fs.ErrExist; an empty name takes a free one after the recipe. The folder appears whole or not at all.
func Create(runsDir, name string, plan recipe.Plan) (Group, error) {
	chosen := name != ""
	if !chosen {
		name = FreeName(runsDir, plan.Name)
	}
	if err := CheckName(name); err != nil {
		return Group{}, err
	}
	runsDir, err := filepath.Abs(runsDir)
	if err != nil {
		return Group{}, err
	}
	draft := HiddenIn(runsDir)
	defer os.RemoveAll(draft)
	if err := writePlan(draft, plan); err != nil {
		return Group{}, err
	}
	// os.Rename never replaces a folder, nor a file with one.
	for dir := filepath.Join(runsDir, name); ; dir = filepath.Join(runsDir, FreeName(runsDir, plan.Name)) {
		switch err := os.Rename(draft, dir); {
		case err == nil:
			return Find(runsDir, dir)
		case !taken(dir):
			return Group{}, err
		case chosen:
			return Group{}, nameInUse(dir)
		}
	}
}

type nameInUse string

func (dir nameInUse) Error() string {
	return fmt.Sprintf("%s already exists: choose another name, or resume it", string(dir))
}

func (nameInUse) Is(target error) bool { return target == fs.ErrExist }

// HiddenIn names a new folder in dir that listings pass over, to be filled and then renamed.
func HiddenIn(dir string) string { return filepath.Join(dir, ".anuvad-"+rand.Text()) }

func writePlan(dir string, plan recipe.Plan) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if len(plan.Runs) > 1 {
		if err := writeJSON(filepath.Join(dir, experimentFile), plan.Request); err != nil {
			return err
		}
	}
	created := time.Now().Truncate(time.Millisecond)
	var group errgroup.Group
	group.SetLimit(16) // each file waits for the disk
	for _, planned := range plan.Runs {
		r := Run{Dir: dir}
		if len(plan.Runs) > 1 {
			r.Dir = filepath.Join(dir, planned.Name)
		}
		planned.Program, planned.Created = ProgramVersion(), created
		group.Go(func() error { return r.create(planned.Resolved) })
	}
	return group.Wait()
}

func (r Run) create(resolved recipe.Resolved) error {
	if filepath.IsAbs(resolved.Parent) { // a clone's
		var err error
		if resolved.Parent, err = filepath.Rel(r.Dir, resolved.Parent); err != nil {
			return err
		}
	}
	r.relateHelpers(&resolved)
	if err := os.MkdirAll(r.Dir, 0o777); err != nil {
		return err
	}
	return errors.Join(r.writeRecipe(resolved), writeJSON(r.path(statusFile), newStatus(resolved)))
}

func (r Run) writeRecipe(resolved recipe.Resolved) error {
	text, err := resolved.TOML()
	if err != nil {
		return err
	}
	return writeFile(r.RecipePath(), text)
}

// Request is what to ask for, to have the group again: the start of a clone.
func (g Group) Request() (recipe.Request, error) {
	if !g.Experiment {
		return recipe.Request{Recipe: g.Runs[0].RecipePath()}, nil
	}
	var request recipe.Request
	err := readJSON(filepath.Join(g.Dir, experimentFile), &request)
	if request.Members != nil {
		request.Recipe, request.Members = g.Runs[0].RecipePath(), nil
	}
	return request, err
}
