"""Prints the loss of case.json under start.safetensors with torch.nn.LSTM, and saves its gradients."""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch.func import functional_call
from torch.nn import functional

folder = Path(sys.argv[1])
case = json.loads((folder / "case.json").read_text())
weights = {name: value.requires_grad_() for name, value in load_file(folder / "start.safetensors").items()}
width, alpha, layers = case["Width"], case["Alpha"], case["Layers"]

# The context enters the first layer's gates at every step, as a second half of its input would.
lstm, lstm_weights = torch.nn.LSTM(2 * width, width, layers), {}
for layer in range(layers):
    for ours, theirs in (("input", "ih"), ("recurrent", "hh")):
        for part in ("weight", "bias"):
            lstm_weights[f"{part}_{theirs}_l{layer}"] = weights[f"lstm.{layer}.{ours}.{part}"]
lstm_weights["weight_ih_l0"] = torch.cat([lstm_weights["weight_ih_l0"], weights["context.weight"]], 1)
lstm_weights["bias_ih_l0"] = lstm_weights["bias_ih_l0"] + weights["context.bias"]

loss = torch.zeros(())
for example in case["Examples"]:
    features = torch.tensor(example["Features"], dtype=torch.int16).view(torch.bfloat16).float()
    region, picture = features.view(2, case["Cells"], case["Channels"])
    fused = torch.stack([alpha * region, (1 - alpha) * picture])
    inputs = torch.cat([fused.mean(1, keepdim=True), 0.15 * fused], 1).flatten() + weights["shift"].detach()
    projected = functional.linear(inputs, weights["projection.weight"], weights["projection.bias"])
    gain, bias = weights["projection_norm.weight"], weights["projection_norm.bias"]
    context = functional.layer_norm(projected, [width], gain, bias)
    pieces = weights["pieces.weight"][[case["Start"], *example["Caption"]]] * width**0.5
    outputs, _ = functional_call(lstm, lstm_weights, torch.cat([pieces, context.expand_as(pieces)], 1))
    logits = functional.linear(outputs, weights["output.weight"], weights["output.bias"])
    loss = loss + functional.cross_entropy(logits, torch.tensor([*example["Caption"], case["End"]]), reduction="sum")
gradients = torch.autograd.grad(loss, list(weights.values()), materialize_grads=True)
named = {name: value.clone().contiguous() for name, value in zip(weights, gradients, strict=True)}
save_file(named, folder / "gradient.safetensors")
print(loss.item())
