"""Fine-tunes an mBART, or translates with it, in transformers on every core, and prints how long that took.

The question is JSON on standard input. Start-up, loading and a first epoch or sentence are not timed.
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, logging

logging.set_verbosity_error()
logging.disable_progress_bar()
question = json.load(sys.stdin)
tokenizer = AutoTokenizer.from_pretrained(question["Model"])
tuning = "Targets" in question
# Training keeps its weights in fp32, as anuvad does. Translating need not.
dtype = torch.bfloat16 if question["BF16"] and not tuning else torch.float32
model = AutoModelForSeq2SeqLM.from_pretrained(question["Model"], dtype=dtype)


def tuner() -> Callable[[Sequence[int]], int]:
    optimiser = torch.optim.Adam(model.train().parameters(), 1e-5, fused=True)

    def step(rows: Sequence[int]) -> int:
        sources, targets = ([question[side][row] for row in rows] for side in ("Sources", "Targets"))
        batch = tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")
        batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
        with torch.autocast("cpu", enabled=question["BF16"]):
            loss = model(**batch).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        return int((batch["labels"] >= 0).sum())

    return step


def translate(rows: Sequence[int]) -> int:
    with torch.inference_mode():
        found = model.generate(
            **tokenizer([question["Sources"][row] for row in rows], padding=True, return_tensors="pt")
        )
    return len(tokenizer.batch_decode(found, skip_special_tokens=True))


# Batches of one length have the least padding.
lengths = [len(pieces) for pieces in tokenizer(question["Targets" if tuning else "Sources"])["input_ids"]]
order = sorted(range(len(lengths)), key=lengths.__getitem__)
batches = [order[first : first + question["Batch"]] for first in range(0, len(order), question["Batch"])]
work: Any = tuner() if tuning else translate
for rows in batches if tuning else [order[:1]]:
    work(rows)
start = time.perf_counter()
done = sum(work(batch) for batch in batches)
json.dump({"Speed": done / (time.perf_counter() - start)}, sys.stdout)
