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
		l.enqueue(r)
	}
	l.queue = slices.DeleteFunc(l.queue, func(r *record) bool { return l.records[r.dir] != r })
	if l.reading || len(l.queue) == 0 {
		return
	}
	due := l.queue
	l.queue, l.reading = nil, true
	for _, r := range due {
		r.queued = false // so that what is logged during this reading is asked for again
	}
	l.host.Go(func() func() {
		slice := readSlice(due)
		return func() { l.take(due, slice) }
	})
}

func (l *library) enqueue(r *record) {
	if !r.queued {
		r.queued, l.queue = true, append(l.queue, r)
	}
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
	for _, r := range due[len(slice):] {
		l.enqueue(r)
	}
	for i, read := range slice {
		r := due[i]
		r.add(read.batch)
		if r.err = read.err; read.batch.More && r.err == nil {
			l.enqueue(r)
		} else {
			r.caughtUp = true
		}
	}
	l.reading = false
	l.refresh()
}
