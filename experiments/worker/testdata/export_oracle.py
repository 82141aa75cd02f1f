"""export_oracle.py TASK FOLDER, with lines as JSON on standard input: makes a small mBART-50, or uses one."""

import json
import shutil
import sys
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, MBartConfig, MBartForConditionalGeneration

CODES_AND_SPECIALS = 54


def make(folder: Path, lines: list[str] | None) -> None:
    """Saves it in PyTorch's format, with pieces learnt from the lines, or else XLM-R's."""
    pieces = folder / "sentencepiece.bpe.model"
    if lines:
        with pieces.open("wb") as file:
            options = {"vocab_size": 400, "hard_vocab_limit": False, "character_coverage": 1.0, "minloglevel": 2}
            SentencePieceTrainer.train(sentence_iterator=iter(lines), model_writer=file, **options)
    else:
        shutil.copyfile(hf_hub_download("FacebookAI/xlm-roberta-base", pieces.name), pieces)
    torch.manual_seed(1)
    sizes = {"layers": 2, "attention_heads": 4, "ffn_dim": 128}
    settings = {f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()}
    vocabulary = len(SentencePieceProcessor(str(pieces))) + CODES_AND_SPECIALS
    config = MBartConfig.from_dict({"vocab_size": vocabulary, "d_model": 64, "init_std": 0.1, **settings})
    config.save_pretrained(folder)
    torch.save(MBartForConditionalGeneration(config).state_dict(), folder / "pytorch_model.bin")


def answer(task: str, folder: Path, lines: list[str]) -> object:
    if task == "make":
        make(folder, lines)
        return None
    tokenizer = AutoTokenizer.from_pretrained(folder)
    if task == "encode":
        return tokenizer(lines)["input_ids"]
    batch = tokenizer(lines, padding=True, return_tensors="pt")
    outputs = AutoModelForSeq2SeqLM.from_pretrained(folder).generate(**batch)
    return tokenizer.batch_decode(outputs, skip_special_tokens=True)


json.dump(answer(sys.argv[1], Path(sys.argv[2]), json.load(sys.stdin)), sys.stdout)
