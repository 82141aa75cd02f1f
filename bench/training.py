"""Times `anuvad train vg-paper` and the yardstick in turn, on the same data, model, device and threads.

Prints the median tokens a second and the peak memory of each. The yardstick is run tuned, and also in fp32 on a CPU or
compiled on a GPU. Without --data, the text is generated in the shape of Visual Genome's.
With --only, it times that one side once and prints JSON, for `make bench` to set beside other peers.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple


class Figures(NamedTuple):
    rate: float  # target tokens a second or, with --epochs, whole runs an hour
    peak_mb: float
    pieces: int = 0  # in the vocabulary
    note: str = ""


def generate(folder: Path) -> Path:
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=chance.randint(2, 8))) for _ in range(5000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    devanagari = {letter: letter - ord("a") + ord("क") for letter in range(ord("a"), ord("z") + 1)}
    folder.mkdir()
    for split, rows in {"train": 29000, "dev": 1000}.items():
        lines = [" ".join(chance.choices(words, cum_weights=zipf, k=chance.randint(2, 9))) + "\n" for _ in range(rows)]
        (folder / f"{split}.en").write_text("".join(lines), encoding="utf-8")
        (folder / f"{split}.hi").write_text("".join(lines).translate(devanagari), encoding="utf-8")
    return folder


def peak_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def job_peak_mb(command_pid: int, run: Path) -> float:
    """The engine is detached, so the command's own resource usage leaves it out."""
    try:
        return peak_mb(command_pid) + peak_mb(json.loads((run / "status.json").read_text())["pid"])
    except (OSError, KeyError, IndexError):  # not started yet, or gone
        return 0


def json_lines(text: str) -> list[Any]:
    return [json.loads(line) for line in text.splitlines()]


def anuvad(args: argparse.Namespace, run: Path) -> Figures:
    settings = {"train.threads": args.threads, "vocabulary.size": args.vocab, "vocabulary.kind": args.pieces,
                "model.layers": args.layers, "model.width": args.width, "model.feed_forward": 4 * args.width}
    if args.epochs:
        settings["train.max_epochs"] = args.epochs
    else:  # validation is not timed here, so it is kept short
        settings |= {"train.max_steps": 2 * args.steps, "train.validate_every": args.steps, "decode.max_pieces": 1}
    command = [args.bin / "anuvad", "train", "vg-paper", "--data", args.data, "--device", args.device]
    command += ["--runs", run.parent, "--name", run.name, *(f"--set={key}={value}" for key, value in settings.items())]
    cold = os.environ | {"XDG_CACHE_HOME": str(run.parent / f".{run.name}-cache")}  # no round reuses another's pieces
    peak, began = 0.0, time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=cold) as job:
        while job.poll() is None:
            peak = max(peak, job_peak_mb(job.pid, run))
            time.sleep(0.1)
        if job.returncode or not peak:
            sys.exit(f"anuvad failed, or its memory could not be read: {job.communicate()[1]}")
    seconds = time.perf_counter() - began
    events = json_lines((run / "events.jsonl").read_text(encoding="utf-8"))
    start = next(event for event in events if event["event"] == "start")
    validations = [event for event in events if event["event"] == "epoch"]
    if args.epochs:
        note = f"{seconds:.1f} s in {start['precision']}; dev BLEU {validations[-1]['dev_bleu']:.1f}"
        return Figures(3600 / seconds, peak, start["pieces"], note)
    # The second stretch, as the yardstick too runs its batches once untimed.
    return Figures(validations[1]["tokens_per_s"], peak, start["pieces"], start["precision"])


def yardstick(args: argparse.Namespace, speed: str) -> Figures:
    command = [sys.executable, str(Path(__file__).with_name("yardstick.py")), str(args.data), "--speed", speed]
    shared = ["device", "threads", "vocab", "pieces", "layers", "width", "epochs" if args.epochs else "steps"]
    command += [f"--{name}={getattr(args, name)}" for name in shared]
    began = time.perf_counter()
    *epochs, last = json_lines(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)
    seconds = time.perf_counter() - began
    if args.epochs:
        decoding = last["seconds"] - epochs[-1]["seconds"]
        note = f"{seconds:.1f} s, of which {decoding:.1f} in decoding and scoring; dev BLEU {last['dev']:.1f}"
        return Figures(3600 / seconds, last["peak_mb"], note=note)
    return Figures(last["tokens_per_s"], last["peak_mb"], last["vocab"], "bf16" if last["bf16"] else "fp32")


def time_side(args: argparse.Namespace, side: str) -> Figures:
    if side != "anuvad":
        return yardstick(args, side)
    with tempfile.TemporaryDirectory() as runs:
        return anuvad(args, Path(runs, "timed"))


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--only", choices=["anuvad", "tuned", "tuned-fp32", "compiled"])
    parser.add_argument("--epochs", type=int, help="time whole runs of this many epochs, from start to scores")
    parser.add_argument("--pieces", choices=["unigram", "bpe"], default="unigram")
    for name, default in {"rounds": 3, "steps": 100, "layers": 3, "width": 128, "vocab": 8000,
                          "threads": min(8, len(os.sched_getaffinity(0)))}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    return parser.parse_args()


def main() -> None:
    args = options()
    sides = ["anuvad", "tuned", "tuned-fp32" if args.device == "cpu" else "compiled"]
    with tempfile.TemporaryDirectory() as scratch:
        args.data = args.data or generate(Path(scratch, "data"))
        if args.only:
            return print(json.dumps(time_side(args, args.only)._asdict()))
        rounds = [{side: time_side(args, side) for side in sides} for _ in range(args.rounds)]
    unit = "runs an hour" if args.epochs else "tokens/s"
    for side in sides:
        rates, peak = [figures[side].rate for figures in rounds], max(figures[side].peak_mb for figures in rounds)
        print(f"{side}: {statistics.median(rates):.0f} {unit} ({min(rates):.0f} to {max(rates):.0f}), {peak:.0f} MB")


if __name__ == "__main__":
    main()
