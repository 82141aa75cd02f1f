"""training_oracle.py FOLDER: PyTorch's logits, loss, gradients and Adam steps for the case in FOLDER."""

import json
import sys
from pathlib import Path

import torch
from reference_model import END, Pair, Reference
from safetensors.torch import load_file, save_file


def main(folder: Path) -> None:
    case = json.loads((folder / "case.json").read_text())
    weights = {name: value.requires_grad_() for name, value in load_file(folder / "start.safetensors").items()}
    model = Reference(weights, case["Heads"], case["Tags"]["Source"], case["Tags"]["Target"], case["PreNorm"])
    pairs = [Pair(p["Source"], p["Target"], p["From"], p["To"]) for p in case["Pairs"]]
    wanted = torch.tensor([piece for p in pairs for piece in [*p.target, END]])
    adam = torch.optim.AdamW(weights.values(), case["Rate"], (0.9, case["Beta2"]), weight_decay=case["Decay"])
    for step in range(case["Steps"]):
        adam.zero_grad()
        logits = model.logits(pairs)
        loss = torch.nn.functional.cross_entropy(logits, wanted)
        torch.nn.functional.cross_entropy(logits, wanted, label_smoothing=case["Smoothing"]).backward()
        if step == 0:
            save_file({name: value.grad for name, value in weights.items()}, folder / "gradient.safetensors")
            print(json.dumps({"Logits": logits.flatten().tolist(), "Loss": loss.item()}))
        torch.nn.utils.clip_grad_norm_(weights.values(), case["Clip"])
        adam.step()
    save_file(weights, folder / "end.safetensors")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
