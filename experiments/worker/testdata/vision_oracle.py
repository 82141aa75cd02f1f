"""Answers for photos with transformers and torchvision. The question is JSON on standard input."""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from torchvision.ops import roi_pool
from torchvision.transforms.v2.functional import pil_to_tensor, resize
from transformers import AutoImageProcessor, DetrForObjectDetection, ResNetModel, logging


def read(path: str, question: dict[str, Any]) -> Any:
    """Also keeps a lossless copy, since JPEG decoders round differently."""
    photo = Image.open(path).convert("RGB")
    photo.save(Path(question["Copies"], Path(path).name + ".png"), compress_level=0)
    return photo


def detect(question: dict[str, Any]) -> list[Any]:
    processor = AutoImageProcessor.from_pretrained(question["Model"])
    model = DetrForObjectDetection.from_pretrained(question["Model"])
    answers = []
    for path in question["Photos"]:
        photo = read(path, question)
        outputs = model(**processor(photo, return_tensors="pt"))
        found = processor.post_process_object_detection(outputs, question["Threshold"], [photo.size[::-1]])[0]
        rows = zip(found["labels"].tolist(), found["scores"].tolist(), found["boxes"].tolist(), strict=True)
        objects = [{"Class": model.config.id2label[label], "Score": score, "Box": box} for label, score, box in rows]
        answers.append(objects)
    return answers


def encode(question: dict[str, Any]) -> list[Any]:
    processor = AutoImageProcessor.from_pretrained(question["Model"])
    model = ResNetModel.from_pretrained(question["Model"])
    side, answers = question["Side"], []
    for path, (left, top, right, bottom) in zip(question["Photos"], question["Boxes"], strict=True):
        photo = read(path, question)
        square = resize(pil_to_tensor(photo), [side, side])
        last = model(**processor(square, do_resize=False, return_tensors="pt")).last_hidden_state
        cells, (width, height) = last.shape[-1], photo.size
        # The cells that the box's first and last pixels lie in.
        corners = [left * cells // width, top * cells // height]
        corners += [(right - 1) * cells // width, (bottom - 1) * cells // height]
        pooled = roi_pool(last, [torch.tensor([corners], dtype=torch.float32)], question["Grid"])
        last, pooled = (x.permute(0, 2, 3, 1).flatten().tolist() for x in (last, pooled))
        answers.append({"Map": last, "Pooled": pooled})
    return answers


if __name__ == "__main__":
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    with torch.inference_mode():
        json.dump({"detect": detect, "encode": encode}[sys.argv[1]](json.load(sys.stdin)), sys.stdout)
