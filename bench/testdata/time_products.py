"""Prints the target tokens a second of a trainer that did only its linear layers' products, at this CPU's peak.

The peak is the best that PyTorch reaches on a large square product, through its default library or oneDNN.
"""

import json
import resource
import time
from collections.abc import Callable
from functools import partial

import torch
from workload import piece_numbers, workload_parser

SIDES, SECONDS_EACH = (1024, 2048), 0.4

parser = workload_parser(__doc__)
parser.add_argument("--precision", choices=["bf16", "fp32"], required=True)
args = parser.parse_args()
torch.set_num_threads(args.threads)


def flops_per_target_token() -> float:
    sources, targets = (sum(len(line) + 1 for line in piece_numbers(args.vocabulary, text))
                        for text in (args.source, args.target))
    square = args.width**2
    # A layer's self-attention has four such matrices and its feed-forward eight. Of cross-attention's four, two read
    # the source and two the target.
    per_token = args.layers * (4 + 8 + 2) * square
    multiply_adds = per_token * (sources + targets) / targets + args.width * len(args.vocabulary)
    return float(2 * 3 * multiply_adds)  # forward, and the gradients of the input and of the weights


def shortest_seconds(work: Callable[[], object]) -> float:
    work()
    times: list[float] = []
    while sum(times) < SECONDS_EACH:
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def peak_flops(side: int) -> float:
    left, right = torch.randn(2, side, side, dtype=torch.bfloat16 if args.precision == "bf16" else torch.float32)
    ways = [partial(torch.mm, left, right), partial(torch.nn.functional.linear, left.to_mkldnn(), right.to_mkldnn())]
    return 2 * side**3 / min(map(shortest_seconds, ways))


peak, needed = max(map(peak_flops, SIDES)), flops_per_target_token()
print(json.dumps({"rate": peak / needed, "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
                  "note": f"{peak / 1e9:.0f} GFLOP/s in {args.precision}, over {needed / 1e6:.1f} MFLOP a token"}))
