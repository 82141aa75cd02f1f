"""With `make FOLDER`, saves a small mBART-50 in PyTorch's format. Otherwise uses a folder as its user would."""

import json
import shutil
import sys
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, MBartConfig, MBartForConditionalGeneration

task, folder = sys.argv[1], Path(sys.argv[2])
if task == "make":
    torch.manual_seed(1)
    sizes = {"layers": 2, "attention_heads": 4, "ffn_dim": 128}
    settings = {f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()}
    config = MBartConfig.from_dict({"vocab_size": 250054, "d_model": 64, "init_std": 0.12, **settings})
    config.save_pretrained(folder)
    torch.save(MBartForConditionalGeneration(config).state_dict(), folder / "pytorch_model.bin")
    pieces = "sentencepiece.bpe.model"
    shutil.copyfile(hf_hub_download("FacebookAI/xlm-roberta-base", pieces), folder / pieces)
    print("null")
    sys.exit()

lines = json.load(sys.stdin)
tokenizer = AutoTokenizer.from_pretrained(folder)
if task == "encode":
    json.dump(tokenizer(lines)["input_ids"], sys.stdout)
else:
    outputs = AutoModelForSeq2SeqLM.from_pretrained(folder).generate(**tokenizer(lines, padding=True, return_tensors="pt"))
    json.dump(tokenizer.batch_decode(outputs, skip_special_tokens=True), sys.stdout)
