package run

import (
	"errors"
	"fmt"
	"syscall"
)

// WithRemedy adds what to do about a disk that is full or cannot be written. Other errors, and nil, come back as they are.
func WithRemedy(err error) error {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("%w. Free some space there, and try again: a resume goes on from the last checkpoint", err)
	case errors.Is(err, syscall.EROFS):
		return fmt.Errorf("%w. Work in a folder that can be written: a run's folder may be copied to one", err)
	}
	return err
}
