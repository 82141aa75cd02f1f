"""Trains the paper's Transformer with Marian or Eole, and prints the target tokens a second and the peak memory.

The toolkit gets text that is already in pieces, and sorts it into batches by length. It makes --steps updates untimed,
and then as many that its own log times.
"""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from workload import piece_numbers, workload_parser

BATCH, HEADS, DROPOUT, LEARNING_RATE, POSITIONS = 128, 8, 0.1, 5e-4, 256

parser = workload_parser(__doc__)
parser.add_argument("toolkit", choices=["marian-sync", "marian-async", "eole-fp32", "eole-bf16"])
parser.add_argument("--python", required=True, help="one that has the toolkit")
args = parser.parse_args()
toolkit, variant = args.toolkit.split("-")


def write_corpus(folder: Path, specials: list[str]) -> None:
    """Pieces are named by number, which no toolkit can misread. Its special ones take the places of ours."""
    for name, text in {"source": args.source, "target": args.target}.items():
        lines = (" ".join(f"p{piece}" for piece in line) for line in piece_numbers(args.vocabulary, text))
        (folder / name).write_text("\n".join(lines) + "\n")
    pieces = [*specials, *(f"p{piece}" for piece in range(len(specials), len(args.vocabulary)))]
    (folder / "pieces.txt").write_text("\n".join(pieces) + "\n")


def train(folder: Path, module: list[str], config: dict[str, Any], threads: int) -> str:
    (folder / "config.yml").write_text(json.dumps(config))
    environment = os.environ | {"OMP_NUM_THREADS": str(threads), "CUDA_VISIBLE_DEVICES": ""}
    job = subprocess.run([args.python, "-m", *module, "config.yml"], cwd=folder, env=environment, text=True,
                         stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if job.returncode:
        sys.exit(job.stdout)
    return job.stdout


def reports(pattern: str, log: str) -> list[list[float]]:
    found = [[float(number.replace(",", "")) for number in numbers] for numbers in re.findall(pattern, log)]
    if len(found) < 2:
        sys.exit(f"the log lacks two reports of progress:\n{log}")
    return found[:2]


def marian(folder: Path) -> tuple[float, float]:
    write_corpus(folder, ["</s>", "<unk>"])
    # Each thread is a worker with a copy of the model. It has no bf16 on a CPU. Only with ce-sum does it count targets.
    log = train(folder, ["pymarian", "train", "--config"], threads=1, config={
        "train-sets": ["source", "target"], "vocabs": ["pieces.txt", "pieces.txt"], "model": "model.npz",
        "type": "transformer", "enc-depth": args.layers, "dec-depth": args.layers, "dim-emb": args.width,
        "transformer-heads": HEADS, "transformer-dim-ffn": 4 * args.width, "transformer-ffn-activation": "relu",
        "transformer-dropout": DROPOUT, "transformer-dropout-attention": DROPOUT, "transformer-dropout-ffn": DROPOUT,
        "max-length": POSITIONS, "mini-batch": BATCH, "maxi-batch": 1000, "shuffle-in-ram": True, "seed": 1,
        "learn-rate": LEARNING_RATE, "clip-norm": 1, "cost-type": "ce-sum", "workspace": 512,
        "cpu-threads": args.threads, "sync-sgd": variant == "sync", "overwrite": True,
        "after": f"{2 * args.steps}u", "disp-freq": f"{args.steps}u"})
    first, second = reports(r"Sen\. ([\d,]+) .* after ([\d,]+) : Time ([\d.]+)s", log)
    return (second[1] - first[1]) / second[2], (second[0] - first[0]) / args.steps


def eole(folder: Path) -> tuple[float, float]:
    write_corpus(folder, ["<unk>", "<blank>", "<s>", "</s>"])
    log = train(folder, ["eole.bin.main", "train", "--config"], threads=args.threads, config={
        "data": {"corpus": {"path_src": "source", "path_tgt": "target"}}, "src_vocab": "pieces.txt",
        "share_vocab": True, "src_vocab_size": len(args.vocabulary), "seed": 1, "report_every": args.steps,
        "model": {
            "architecture": "transformer", "layers": args.layers, "hidden_size": args.width, "heads": HEADS,
            "transformer_ff": 4 * args.width, "add_qkvbias": True, "add_ffnbias": True, "add_final_linear_bias": True,
            "embeddings": {"word_vec_size": args.width, "position_encoding_type": "Learned", "n_positions": POSITIONS}},
        "training": {
            "model_path": "model", "train_steps": 2 * args.steps, "batch_size": BATCH, "batch_type": "sents",
            "bucket_size": 32768, "num_workers": 0, "normalization": "tokens", "compute_dtype": variant,
            "optim": "adam", "learning_rate": LEARNING_RATE, "max_grad_norm": 1, "param_init_method": "xavier_uniform",
            "dropout": [DROPOUT], "attention_dropout": [DROPOUT], "log_attention_entropy": False}})
    _, (sentences, rate) = reports(r"sents: *(\d+);.*/ *(\d+) tok/s", log)
    return rate, sentences / args.steps


with tempfile.TemporaryDirectory() as scratch:
    tokens_per_second, batch = {"marian": marian, "eole": eole}[toolkit](Path(scratch))
print(json.dumps({"rate": tokens_per_second, "peak_mb": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024,
                  "note": f"{batch:.0f} sentences an update"}))
