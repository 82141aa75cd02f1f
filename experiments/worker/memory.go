package worker

import (
	"cmp"
	"fmt"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"anuvad/engine/tensor"
	"anuvad/engine/train"
	"anuvad/experiments/recipe"
)

// askedPart is the pieces to work on at once if memory allows.
func (s *system) askedPart() int {
	if s.recipe.Model.Wide() {
		return s.recipe.Train.WidePart()
	}
	return cmp.Or(s.recipe.Train.PartPieces, train.UsualPart(s.backend))
}

// choosePart returns the pieces that there is room for and, for a wide model, a note of the memory that this takes. A GPU
// says when it has run out, and the loop then splits the batch. Linux rather kills the process, so on a CPU the part is
// fitted beforehand, to the machine's memory or the job's share of it.
func (s *system) choosePart() (pieces int, note string, err error) {
	settings := s.recipe.Settings
	if !settings.Model.Wide() || s.recipe.IsEnsemble() {
		return s.askedPart(), "", nil
	}
	room := int64(1 << 62)
	if s.backend.Device == tensor.CPU {
		machine, _ := memlimit.FromSystem() // either is 0 where there is no limit to be read
		share, _ := memlimit.FromCgroup()
		room = int64(min(cmp.Or(machine, uint64(room)), cmp.Or(share, uint64(room))))
	}
	return fitPart(settings, s.vocabulary.Size(), room)
}

func fitPart(settings recipe.Settings, vocabulary int, room int64) (pieces int, note string, err error) {
	const leastPart = 80
	pieces = settings.Train.WidePart()
	for pieces > leastPart && settings.Memory(vocabulary, pieces) > room {
		pieces /= 2
	}
	needed := settings.Memory(vocabulary, pieces)
	if needed > room {
		return 0, "", fmt.Errorf("this run needs about %.1f GB of memory, and there are %.1f: %s", float64(needed)/1e9, float64(room)/1e9, lessMemory)
	}
	return pieces, fmt.Sprintf("this run needs about %.1f GB of memory, working on %d pieces at once", float64(needed)/1e9, pieces), nil
}

const lessMemory = "an mBART takes less with model.tune = lora, vocabulary.trim = true or train.recompute = true"
