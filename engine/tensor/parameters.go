package tensor

import "math/rand/v2"

// alignment starts each parameter on a cache line, and makes every buffer a whole number of vectors.
const alignment = 16

// Parameters holds a model's weights in one buffer, so that an update is one pass. Declare them all, then Allocate.
type Parameters struct {
	All     []*Parameter
	size    int
	weights *Buffer
	version int // changes with the weights
}

// Parameter is one named part of the weights.
type Parameter struct {
	Name   string
	Shape  []int
	Fixed  bool // it gets no gradient or weight decay, and so may be of another set than the one that is trained
	set    *Parameters
	offset int
	start  Start
	packed packing
}

// Start is a parameter's first values: uniform within Spread of Centre.
type Start struct{ Centre, Spread float64 }

// Declare adds a parameter.
func (set *Parameters) Declare(name string, start Start, shape ...int) *Parameter {
	p := &Parameter{Name: name, Shape: shape, set: set, offset: set.size, start: start}
	set.All = append(set.All, p)
	set.size += (elements(shape) + alignment - 1) / alignment * alignment
	return p
}

// Count is the number of weights.
func (set *Parameters) Count() (count int) {
	for _, p := range set.All {
		count += elements(p.Shape)
	}
	return count
}

// Allocate makes room for the weights, as zeros. The caller must Close the set.
func (set *Parameters) Allocate(b Backend) (err error) {
	set.size = max(set.size, alignment) // libtorch gives an empty tensor no address
	set.weights, err = b.NewBuffer(set.size)
	return err
}

// Close frees the weights, if there are any.
func (set *Parameters) Close() {
	if set.weights == nil {
		return
	}
	for _, p := range set.All {
		p.packed.free()
	}
	set.weights.Close()
	set.weights = nil
}

// Backend is where the weights are.
func (set *Parameters) Backend() Backend { return set.weights.backend }

// NewBuffer makes a buffer laid out like the weights.
func (set *Parameters) NewBuffer() (*Buffer, error) { return set.Backend().NewBuffer(set.size) }

// Values returns all weights, to be read before they next change.
func (set *Parameters) Values() ([]float32, error) { return set.weights.Values() }

// Edit lets change rewrite the weights. No scope may be using them.
func (set *Parameters) Edit(change func(values []float32) error) error {
	set.version++
	return set.weights.Edit(change)
}

// Initialise draws first values, the same on every device.
func (set *Parameters) Initialise(seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 0))
	return set.Edit(func(values []float32) error {
		for _, p := range set.All {
			for i, part := 0, p.Of(values); i < len(part); i++ {
				part[i] = float32(p.start.Centre + p.start.Spread*(2*random.Float64()-1))
			}
		}
		return nil
	})
}

// Of returns this parameter's part of values laid out like the weights.
func (p *Parameter) Of(values []float32) []float32 { return values[p.offset:][:elements(p.Shape)] }

func (s *Scope) view(p *Parameter, of *Buffer) Tensor {
	return of.in(s).Rows(p.offset, elements(p.Shape)).reshape(p.Shape...)
}

// Frozen returns a parameter as a tensor that gets no gradient.
func (s *Scope) Frozen(p *Parameter) Tensor { return s.view(p, p.set.weights) }
