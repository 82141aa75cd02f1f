// Package resnet is the bottleneck network of He et al. (2016), frozen. The captioner and both detectors share it.
package resnet

import (
	"anuvad/engine/layers"
	"anuvad/engine/tensor"
)

// Family is how one library names and builds the layers. Each function gives a convolution's name and its norm's.
type Family struct {
	Stem, StemNorm string
	Layer          func(stage, block, layer int) (convolution, norm string) // all counted from 0
	Shortcut       func(stage, block int) (convolution, norm string)
	StrideFirst    bool // a block halves in its first layer, as in the paper, and not in its second
}

// Network is the stem and some stages.
type Network struct {
	Channels int // of the last map
	Stride   int // pixels to a cell of the last map
	stem     tensor.Convolution
	stages   []Stage
}

// Stage is blocks with one size of map. The file says how many.
type Stage struct {
	Channels int
	shortcut tensor.Convolution
	blocks   [][3]tensor.Convolution
}

// Declare declares the stem and the first stages, of four.
func Declare(p *layers.Pretrained, family Family, stages int) Network {
	n := Network{Channels: p.Outputs(family.Stem), Stride: 2 << stages, stem: p.Convolution(family.Stem, family.StemNorm, 3, 7, 2)}
	for stage := range stages {
		n.stages = append(n.stages, DeclareStage(p, family, stage, n.Channels))
		n.Channels = n.stages[stage].Channels
	}
	return n
}

// DeclareStage declares one stage. All but stage 0 halve the map.
func DeclareStage(p *layers.Pretrained, family Family, stage, inputs int) Stage {
	stride := min(stage+1, 2)
	name, norm := family.Shortcut(stage, 0)
	s := Stage{Channels: p.Outputs(name), shortcut: p.Convolution(name, norm, inputs, 1, stride)}
	for block, more := 0, true; more; block++ {
		strides := [3]int{1, stride, 1}
		if family.StrideFirst {
			strides = [3]int{stride, 1, 1}
		}
		var convolutions [3]tensor.Convolution
		for layer, side := range [3]int{1, 3, 1} {
			name, norm := family.Layer(stage, block, layer)
			convolutions[layer], inputs = p.Convolution(name, norm, inputs, side, strides[layer]), p.Outputs(name)
		}
		next, _ := family.Layer(stage, block+1, 0)
		s.blocks, stride, more = append(s.blocks, convolutions), 1, p.Has(next)
	}
	return s
}

// Apply maps images to the last stage's maps.
func (n Network) Apply(s *tensor.Scope, images tensor.Tensor) tensor.Tensor {
	return s.Only(func() tensor.Tensor {
		if len(n.stages) == 0 {
			return images.ConvolveRelu(n.stem).MaxPool()
		}
		last, before := n.stages[len(n.stages)-1], Network{stem: n.stem, stages: n.stages[:len(n.stages)-1]}
		return last.Apply(s, before.Apply(s, images)) // so each map is freed once the next is made
	})
}

// Apply maps the maps of the stage before to this one's.
func (st Stage) Apply(s *tensor.Scope, x tensor.Tensor) tensor.Tensor {
	sum := x.Convolve(st.shortcut)
	for _, block := range st.blocks {
		s.Within(func() { x.ConvolveRelu(block[0]).ConvolveRelu(block[1]).ConvolveOnto(block[2], sum) })
		x = sum
	}
	return sum
}
