package tui

import (
	"reflect"
	"slices"

	"anuvad/tui/screen"
)

// tab is a screen with its name and an example of the request that opens it, if one does.
type tab struct {
	name    string
	screen  screen.Screen
	request screen.Event
}

func (a *app) open(request screen.Event) {
	i := slices.IndexFunc(a.tabs, func(t tab) bool { return reflect.TypeOf(t.request) == reflect.TypeOf(request) })
	if i >= 0 {
		a.tabs[i].screen.Update(request)
		a.show(i)
	}
}

func (a *app) show(i int) {
	if i != a.front {
		a.trail = append(slices.DeleteFunc(a.trail, func(t int) bool { return t == i || t == a.front }), a.front)
	}
	a.bringToFront(i)
}

// back goes to the screen before this one, and in the end to the first.
func (a *app) back() {
	if last := len(a.trail) - 1; last >= 0 {
		previous := a.trail[last]
		a.trail = a.trail[:last]
		a.bringToFront(previous)
	} else if a.front != 0 {
		a.bringToFront(0)
	}
}

func (a *app) bringToFront(i int) {
	if i == 0 {
		a.trail = nil
	}
	a.front, a.help, a.host.Dialog = i, nil, nil
	a.screen().Update(screen.Shown{})
}
