package corpus

import (
	"fmt"
	"regexp"
	"strings"
)

// Direction is a pair of language codes, written like en-hi.
type Direction struct{ From, To string }

// A code has no hyphen, so that a direction splits in one way; hin_Deva and pt_BR are fine.
var languageCode = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

// ParseDirection reads a direction such as en-hi. Any two different codes will do.
func ParseDirection(text string) (Direction, error) {
	from, to, _ := strings.Cut(text, "-")
	if !languageCode.MatchString(from) || !languageCode.MatchString(to) || strings.EqualFold(from, to) {
		return Direction{}, fmt.Errorf("%q is not a direction; write two different language codes, like en-hi", text)
	}
	return Direction{from, to}, nil
}

func (d Direction) String() string { return d.From + "-" + d.To }

// Reverse is the opposite direction.
func (d Direction) Reverse() Direction { return Direction{d.To, d.From} }

// MarshalText writes the direction like en-hi, and the zero Direction as nothing.
func (d Direction) MarshalText() ([]byte, error) {
	if d == (Direction{}) {
		return []byte{}, nil
	}
	return []byte(d.String()), nil
}

// UnmarshalText reads what MarshalText writes.
func (d *Direction) UnmarshalText(text []byte) (err error) {
	if *d = (Direction{}); len(text) > 0 {
		*d, err = ParseDirection(string(text))
	}
	return err
}
