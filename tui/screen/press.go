package screen

import (
	"fmt"
	"slices"
	"unicode/utf8"
)

// Focus returns the key table and the text input, if any, that keys go to: the dialog's, or else the screen's.
func (h *Host) Focus(s Screen) ([]Key, *Input) {
	if h.Dialog != nil {
		return h.Dialog.keys, h.Dialog.input
	}
	if typist, ok := s.(Typist); ok {
		return s.Keys(), typist.Focus()
	}
	return s.Keys(), nil
}

// Press gives a key to the dialog or the screen, and reports whether it was used. text is what the key types.
func (h *Host) Press(s Screen, key, text string) bool {
	table, input := h.Focus(s)
	if input == nil {
		return Dispatch(table, key)
	}
	if text != "" && (key != "space" || h.Dialog == nil || h.Dialog.chosen == nil) {
		h.Paste(s, text)
		return true
	}
	return Dispatch(table, key) || Dispatch(input.Keys(), key)
}

// Paste gives text to the input in focus, if there is one.
func (h *Host) Paste(s Screen, text string) {
	if _, input := h.Focus(s); input != nil && !input.Insert(text) {
		h.Fail(fmt.Errorf("that is more than the %d kB that a line can hold", MaxInput>>10))
	}
}

// WhileTyping leaves out of a table the keys that would type a character.
func WhileTyping(table []Key) []Key {
	var usable []Key
	for _, row := range table {
		row.Keys = slices.DeleteFunc(slices.Clone(row.Keys), func(key string) bool { return utf8.RuneCountInString(key) == 1 })
		if len(row.Keys) > 0 {
			usable = append(usable, row)
		}
	}
	return usable
}
