"""Prints the folder of an mBART-50 of the full size, with seeded weights and XLM-R's pieces. It is made once."""

import shutil
from pathlib import Path

import torch
from huggingface_hub import constants, hf_hub_download
from transformers import MBartConfig, MBartForConditionalGeneration

END = 2


def seeded() -> MBartForConditionalGeneration:
    torch.manual_seed(1)
    sizes = {
        "vocab_size": 250054,
        "activation_function": "relu",
        "scale_embedding": True,
        "decoder_start_token_id": END,
    }
    model = MBartForConditionalGeneration(MBartConfig(**sizes))
    with torch.no_grad():
        # As transformers starts them, biases are zero, and the model only repeats its last piece.
        for name, parameter in model.named_parameters():
            if parameter.dim() == 1:
                parameter.add_(0.1 * torch.randn_like(parameter))
            elif "layers" in name or "positions" in name:
                parameter.mul_(2.5)
        model.get_buffer("final_logits_bias").normal_(0, 0.1)[0, END] = 2.5
    return model


def main() -> None:
    folder = Path(constants.HF_HOME) / "anuvad-seeded-mbart"
    pieces = folder / "sentencepiece.bpe.model"
    if not pieces.exists():
        seeded().save_pretrained(folder)
        shutil.copyfile(hf_hub_download("FacebookAI/xlm-roberta-base", pieces.name), pieces)
    print(folder)


main()
