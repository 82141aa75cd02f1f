"""rdrop_oracle.py FILE ALPHA SMOOTHING WEIGHT: replaces the test rig's weights in FILE by their R-Drop gradients."""

import sys

import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional


def main(path: str, alpha: float, smoothing: float, weight: float) -> None:
    w = {name: value.clone().requires_grad_() for name, value in load_file(path).items()}
    x = w["input"]
    first = functional.linear(x, w["layer"], w["layer bias"])
    second = functional.layer_norm(x, x.shape[1:], w["gain"], w["shift"])
    p, q = (functional.linear(states, w["output"], w["output bias"]).log_softmax(-1) for states in (first, second))
    targets = torch.arange(len(x)) * 7 % p.size(1)
    likelihood = sum(functional.cross_entropy(r, targets, reduction="sum", label_smoothing=smoothing) for r in (p, q))
    divergence = sum(functional.kl_div(a, b, reduction="sum", log_target=True) for a, b in ((p, q), (q, p)))
    papers_loss: torch.Tensor = likelihood + alpha / 2 * divergence
    (weight * papers_loss / 2).backward()
    save_file({name: torch.zeros_like(v) if v.grad is None else v.grad for name, v in w.items()}, path)


if __name__ == "__main__":
    main(sys.argv[1], *map(float, sys.argv[2:]))
