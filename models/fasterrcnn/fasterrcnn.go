// Package fasterrcnn is the object detector of Ren et al. (2015) on a ResNet's fourth stage, "C4", as Detectron2 saves
// it. Depth and widths come from the file. It holds no settings, so those are faster_rcnn_R_101_C4_3x's.
package fasterrcnn

import (
	"fmt"
	"slices"

	"anuvad/engine/layers"
	"anuvad/engine/tensor"
	"anuvad/engine/weights"
	"anuvad/models/resnet"
)

// Model is a detection.Detector.
type Model struct {
	parameters *tensor.Parameters
	backbone   resnet.Network
	proposer   proposer
	head       resnet.Stage
	classes    tensor.Affine // the last is the background
	shifts     tensor.Affine // of a proposal, for each class
}

const (
	stem            = "backbone.stem.conv1"
	proposerLayers  = "proposal_generator.rpn_head."
	predictorLayers = "roi_heads.box_predictor."
	headStage       = 3
)

var detectron2 = resnet.Family{
	Stem: stem, StemNorm: stem + ".norm", StrideFirst: true,
	Layer: func(stage, block, layer int) (string, string) {
		return named(stage, block, fmt.Sprint("conv", layer+1))
	},
	Shortcut: func(stage, block int) (string, string) { return named(stage, block, "shortcut") },
}

func named(stage, block int, layer string) (convolution, norm string) {
	owner := "backbone"
	if stage == headStage {
		owner = "roi_heads"
	}
	convolution = fmt.Sprintf("%s.res%d.%d.%s", owner, stage+2, block, layer)
	return convolution, convolution + ".norm"
}

// Open loads a checkpoint: a .pkl of Detectron2's model zoo, or a .pth of its trainer. The caller must Close the model.
func Open(path string, backend tensor.Backend) (*Model, error) {
	file, err := weights.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := layers.NewPretrained(file)
	if reason := unsuitable(p); reason != "" {
		return nil, fmt.Errorf("%s %s: use a Faster R-CNN C4 for COCO, such as model_final_298dad.pkl, "+
			"the faster_rcnn_R_101_C4_3x of Detectron2's model zoo", path, reason)
	}
	m := &Model{backbone: resnet.Declare(p, detectron2, headStage)}
	m.proposer = declareProposer(p, m.backbone)
	m.head = resnet.DeclareStage(p, detectron2, headStage, m.backbone.Channels)
	m.classes = p.Linear(predictorLayers+"cls_score", m.head.Channels, len(classNames)+1)
	m.shifts = p.Linear(predictorLayers+"bbox_pred", m.head.Channels, 4*len(classNames))
	if m.parameters, err = p.Load(backend); err != nil {
		return nil, err
	}
	if err := m.parameters.Edit(m.takeRedFirst); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Close frees the weights.
func (m *Model) Close() { m.parameters.Close() }

// unsuitable says what else a file is, if it is one of the kinds that are easily taken for this one.
func unsuitable(p *layers.Pretrained) string {
	switch classes := p.Outputs(predictorLayers+"cls_score") - 1; {
	case p.Has("backbone.bottom_up.stem.conv1"):
		return "is an FPN model"
	case !p.Has(stem):
		return "is not a detector of Detectron2's"
	case p.Has("backbone.res5.0.conv1"):
		return "is a DC5 model"
	case p.Has("backbone.res4.0.conv2_offset") || p.Has("roi_heads.res5.0.conv2_offset"):
		return "has deformable convolutions"
	case classes < 0:
		return "has no classifier of boxes"
	case classes != len(classNames):
		return fmt.Sprintf("has %d classes, and not %d", classes, len(classNames))
	case p.Outputs(proposerLayers+"objectness_logits") != len(anchors) || p.Outputs(proposerLayers+"anchor_deltas") != 4*len(anchors):
		return fmt.Sprintf("does not propose boxes from the usual %d anchors", len(anchors))
	}
	return ""
}

// takeRedFirst turns the stem's filters from blue, green and red to the order of our pictures, once and for all.
func (m *Model) takeRedFirst(values []float32) error {
	for _, parameter := range m.parameters.All {
		if parameter.Name == stem+".weight" {
			for colours := range slices.Chunk(parameter.Of(values), 3) {
				slices.Reverse(colours)
			}
		}
	}
	return nil
}
