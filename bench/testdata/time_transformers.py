"""Tags photos, or pools their regions' features, with transformers on every core, and prints how long that took.

The question is JSON on standard input. Start-up, loading and a first photo are not timed.
"""

import json
import sys
import time
from typing import Any

import torch
from PIL import Image
from torchvision.ops import roi_pool
from transformers import AutoImageProcessor, DetrForObjectDetection, ResNetModel, logging

SIDE, GRID, BATCH = 448, 2, 4

logging.set_verbosity_error()
logging.disable_progress_bar()
question = json.load(sys.stdin)
tagging = "detr" in question["Model"]
processor = AutoImageProcessor.from_pretrained(question["Model"])
model = (DetrForObjectDetection if tagging else ResNetModel).from_pretrained(question["Model"])


def tag(paths: list[str]) -> list[Any]:
    """A photo at a time: padding a batch would change the tags."""
    answers = []
    for path in paths:
        photo = Image.open(path).convert("RGB")
        outputs = model(**processor(photo, return_tensors="pt"))
        found = processor.post_process_object_detection(outputs, question["Threshold"], [photo.size[::-1]])[0]
        rows = sorted(zip(found["scores"].tolist(), found["labels"].tolist(), strict=True), reverse=True)
        answers.append([{"Class": model.config.id2label[label], "Score": score} for score, label in rows])
    return answers


def pool(paths: list[str]) -> list[Any]:
    boxes = torch.tensor([[3.0, 3.0, 8.0, 8.0], [0.0, 0.0, 13.0, 13.0]])  # a typical region, and the whole
    for first in range(0, len(paths), BATCH):
        photos = [Image.open(path).convert("RGB") for path in paths[first : first + BATCH]]
        # Asked for a side of 384 or more, this processor makes a square and does not crop.
        pixels = processor(photos, size={"shortest_edge": SIDE}, return_tensors="pt")
        with torch.autocast("cpu", enabled=question["BF16"]):
            maps = model(**pixels).last_hidden_state
        roi_pool(maps.float(), [boxes] * len(photos), GRID)
    return []


with torch.inference_mode():
    work = tag if tagging else pool
    work(question["Photos"][:1])
    start = time.perf_counter()
    objects = work(question["Photos"])
    json.dump({"Seconds": time.perf_counter() - start, "Objects": objects}, sys.stdout)
