package curves

import (
	"maps"
	"slices"

	"anuvad/experiments/run"
	"anuvad/tui/screen"
)

// sliceEvents is about how many events one piece of background work brings in. It bounds both the memory in flight
// and the time for which keys wait while the events are added.
const sliceEvents = 20_000

// library reads logs in the background, a slice at a time. A phase that several runs continue is read once.
type library struct {
	host    *screen.Host
	records map[string]*record // by run folder
	queue   []*record
	reading bool
}

// open returns a run's record, which is empty at first.
func (l *library) open(r run.Run) *record {
	if l.records[r.Dir] == nil {
		l.records[r.Dir] = &record{dir: r.Dir, reader: r.Events()}
	}
	return l.records[r.Dir]
}

// keepOnly frees the records that are not in use.
func (l *library) keepOnly(used map[*record]bool) {
	maps.DeleteFunc(l.records, func(_ string, r *record) bool { return !used[r] })
}

// refresh has whatever is new in these logs read.
func (l *library) refresh(records ...*record) {
	for _, r := range records {
		if !r.queued {
			r.queued = true
			l.queue = append(l.queue, r)
		}
	}
	l.queue = slices.DeleteFunc(l.queue, func(r *record) bool { return l.records[r.dir] != r })
	if l.reading || len(l.queue) == 0 {
		return
	}
	due := l.queue
	l.queue, l.reading = nil, true
	l.host.Go(func() func() {
		slice := readSlice(due)
		return func() { l.take(due, slice) }
	})
}

type reading struct {
	batch run.Batch
	err   error
}

// readSlice reads from the first few logs. It touches only their readers.
func readSlice(due []*record) []reading {
	var slice []reading
	for events := 0; len(slice) < len(due) && events < sliceEvents; {
		batch, err := due[len(slice)].reader.Next()
		slice = append(slice, reading{batch, err})
		events += len(batch.Steps) + len(batch.Epochs)
	}
	return slice
}

// take adds a slice, and puts the logs that go on behind those that have not had their turn.
func (l *library) take(due []*record, slice []reading) {
	l.queue = append(l.queue, due[len(slice):]...)
	for i, read := range slice {
		r := due[i]
		r.add(read.batch)
		r.err, r.queued = read.err, read.batch.More && read.err == nil
		if r.queued {
			l.queue = append(l.queue, r)
		} else {
			r.caughtUp = true
		}
	}
	l.reading = false
	l.refresh()
}
