"""Answers with transformers' beam-5 outputs for a case on standard input, and saves its logits and gradients."""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, GenerationConfig

PAD, END, IGNORED = 1, 2, -100


def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)


def main() -> None:
    case, folder = json.load(sys.stdin), Path(sys.argv[2])
    model = AutoModelForSeq2SeqLM.from_pretrained(sys.argv[1]).eval()
    sources = padded([[pair["From"], *pair["Source"], END] for pair in case["Pairs"]], PAD)
    labels = padded([[pair["To"], *pair["Target"], END] for pair in case["Pairs"]], IGNORED)
    result = model(input_ids=sources, attention_mask=sources != PAD, labels=labels)
    logits = result.logits[labels != IGNORED]
    torch.nn.functional.cross_entropy(logits, labels[labels != IGNORED], label_smoothing=case["Smoothing"]).backward()
    gradients = {name: parameter.grad for name, parameter in model.named_parameters()}
    save_file(gradients, folder / "gradient.safetensors")
    save_file({"logits": logits.detach()}, folder / "logits.safetensors")

    model.generation_config = GenerationConfig(
        num_beams=5, early_stopping=True, max_length=case["MaxPieces"] + 3, decoder_start_token_id=END,
        eos_token_id=END, pad_token_id=PAD, forced_bos_token_id=case["Pairs"][0]["To"], forced_eos_token_id=END,
        num_return_sequences=5,
    )  # fmt: skip
    rows = [row[2:] for row in model.generate(input_ids=sources, attention_mask=sources != PAD).tolist()]
    json.dump({"Loss": result.loss.item(), "Outputs": [row[: row.index(END)] for row in rows]}, sys.stdout)


main()
