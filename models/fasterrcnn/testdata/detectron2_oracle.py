"""Saves a seeded Faster R-CNN C4 in Detectron2's formats, and prints what Detectron2 makes of some pictures with it.

Usage: detectron2_oracle.py FOLDER DEPTH WIDTH THRESHOLD PICTURE...
WIDTH is that of the stem, 64 in the real model. The checkpoints go to FOLDER/checkpoints.
"""

import json
import pickle
import sys
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from detectron2 import model_zoo
from detectron2.checkpoint import DetectionCheckpointer
from detectron2.data.detection_utils import read_image
from detectron2.engine import DefaultPredictor
from detectron2.layers import FrozenBatchNorm2d
from detectron2.solver import build_lr_scheduler, build_optimizer

CALIBRATING_PROPOSALS = 50


def configure(depth: int, width: int, threshold: float) -> Any:
    config = model_zoo.get_config(f"COCO-Detection/faster_rcnn_R_{depth}_C4_3x.yaml")
    config.MODEL.DEVICE, config.MODEL.WEIGHTS = "cpu", ""
    config.MODEL.ROI_HEADS.SCORE_THRESH_TEST = threshold
    resnet = config.MODEL.RESNETS
    resnet.STEM_OUT_CHANNELS, resnet.WIDTH_PER_GROUP, resnet.RES2_OUT_CHANNELS = width, width, 4 * width
    return config


def calibrate_norm(norm: Any, inputs: tuple[Any]) -> None:
    norm.running_mean.copy_(inputs[0].mean((0, 2, 3)))
    norm.running_var.copy_(inputs[0].var((0, 2, 3)))


def calibrate_output(spread: float) -> Any:
    """Returns a hook that rescales a layer, so that each of its outputs varies by about spread around zero."""

    def hook(layer: Any, inputs: tuple[Any]) -> None:
        outputs = layer.forward(inputs[0]).transpose(0, 1).flatten(1)
        layer.bias.sub_(outputs.mean(1))
        scale = spread / (outputs - outputs.mean(1, keepdim=True)).std()
        layer.bias.mul_(scale)
        layer.weight.mul_(scale)

    return hook


def seed(predictor: Any, picture: Any) -> None:
    """Scales the random weights on one picture as training would: as drawn, they overflow and detect nothing."""
    model, hooks = predictor.model, []
    for name, module in model.named_modules():
        if isinstance(module, FrozenBatchNorm2d):
            # Small branches and mostly open ReLUs keep a deep random network from magnifying every rounding.
            strength = 0.2 if "conv3" in name else 1
            module.weight.uniform_(0.5 * strength, 1.5 * strength)
            module.bias.normal_(0 if "conv3" in name else 0.7, 0.2 * strength)
            hooks.append(module.register_forward_pre_hook(calibrate_norm))
    proposer, judge = model.proposal_generator, model.roi_heads.box_predictor
    proposer.rpn_head.conv.bias.normal_(0, 0.1)
    for layer, spread in (
        (proposer.rpn_head.objectness_logits, 2),
        (proposer.rpn_head.anchor_deltas, 0.3),
        (judge.cls_score, 2),
        (judge.bbox_pred, 1),
    ):
        hooks.append(layer.register_forward_pre_hook(calibrate_output(spread)))
    proposer.post_nms_topk[False] = CALIBRATING_PROPOSALS
    predictor(picture)
    for hook in hooks:
        hook.remove()


def save(config: Any, model: Any, folder: Path) -> None:
    folder.mkdir()
    arrays = OrderedDict((name, value.numpy()) for name, value in model.state_dict().items())
    for protocol in range(2, 6):
        with open(folder / f"protocol{protocol}.pkl", "wb") as file:
            pickle.dump({"model": arrays, "__author__": "a seed"}, file, protocol)
    optimizer = build_optimizer(config, model)
    scheduler = build_lr_scheduler(config, optimizer)
    for parameter in model.parameters():
        parameter.grad = torch.zeros_like(parameter)
    for group in optimizer.param_groups:
        group["lr"] = 0.0
    optimizer.step()  # so that there is momentum to save
    DetectionCheckpointer(model, str(folder), optimizer=optimizer, scheduler=scheduler).save("trained", iteration=1)


def observe(predictor: Any, pictures: list[Any]) -> list[dict[str, Any]]:
    """Returns each picture's objects, and each stage's results on the way."""
    model, seen, answers = predictor.model, {}, []
    for part in (model.backbone, model.proposal_generator, model.roi_heads.box_predictor):
        part.register_forward_hook(lambda part, _, output: seen.update({part: output}))
    for picture in pictures:
        found = predictor(picture)["instances"]
        proposals = seen[model.proposal_generator][0][0]
        logits, shifts = seen[model.roi_heads.box_predictor]
        objects = zip(found.pred_classes.tolist(), found.scores.tolist(), found.pred_boxes.tensor.tolist(), strict=True)
        answers.append(
            {
                "Size": dict(zip("YX", proposals.image_size, strict=True)),
                "Features": seen[model.backbone]["res4"].permute(0, 2, 3, 1).flatten().tolist(),
                "Proposals": proposals.proposal_boxes.tensor.tolist(),
                "Logits": logits.flatten().tolist(),
                "Shifts": shifts.flatten().tolist(),
                "Objects": [
                    {"Class": predictor.metadata.thing_classes[index], "Score": score, "Box": box}
                    for index, score, box in objects
                ],
            }
        )
    return answers


def main(folder: str, depth: str, width: str, threshold: str, *paths: str) -> None:
    torch.manual_seed(1)
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    config, checkpoints = configure(int(depth), int(width), float(threshold)), Path(folder, "checkpoints")
    pictures = [np.ascontiguousarray(read_image(path, "BGR")) for path in paths]
    seeded = DefaultPredictor(config)
    seed(seeded, pictures[0])
    save(config, seeded.model, checkpoints)
    config.MODEL.WEIGHTS = str(checkpoints / "protocol4.pkl")
    predictor = DefaultPredictor(config)
    print(json.dumps({"Classes": predictor.metadata.thing_classes, "Pictures": observe(predictor, pictures)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
