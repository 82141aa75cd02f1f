"""Times `anuvad train vg-paper` and the yardstick in turn, on the same data, model, device and threads.

Prints one JSON object last: the median tokens a second and the peak memory of each. The yardstick is run tuned, and
also in fp32 on a CPU or compiled on a GPU. Without --data, the text is generated in the shape of Visual Genome's.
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

Figures = tuple[float, float]  # tokens a second, peak MB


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


def engine_peak_mb(run: Path) -> float:
    try:
        pid = json.loads((run / "status.json").read_text())["pid"]
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    except (OSError, KeyError, IndexError):  # not started yet, or gone
        return 0


def anuvad(args: argparse.Namespace, run: Path) -> Figures:
    command = [args.bin / "anuvad", "train", "vg-paper", "--data", args.data, "--device", args.device]
    command += ["--runs", run.parent, "--name", run.name, "--set", "train.max_epochs=2"]
    command += ["--set", f"train.threads={args.threads}"]
    peak = 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as job:
        while job.poll() is None:
            peak = max(peak, engine_peak_mb(run))
            time.sleep(0.1)
        if job.returncode or not peak:
            sys.exit(f"anuvad failed, or its memory could not be read: {job.communicate()[1]}")
    events = [json.loads(line) for line in (run / "events.jsonl").read_text(encoding="utf-8").splitlines()]
    # The second epoch, as the yardstick too runs its batches once untimed.
    return [event for event in events if event["event"] == "epoch"][1]["tokens_per_s"], peak


def yardstick(args: argparse.Namespace, speed: str) -> Figures:
    command = [sys.executable, str(Path(__file__).with_name("yardstick.py")), str(args.data), "--speed", speed]
    command += ["--steps", "100", "--device", args.device, "--threads", str(args.threads)]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return report["tokens_per_s"], report["peak_mb"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=min(8, len(os.sched_getaffinity(0))))
    args = parser.parse_args()
    speeds = ["tuned", "tuned-fp32"] if args.device == "cpu" else ["tuned", "compiled"]
    results: dict[str, list[Figures]] = {name: [] for name in ["anuvad", *speeds]}
    with tempfile.TemporaryDirectory() as scratch:
        args.data = args.data or generate(Path(scratch, "data"))
        for number in range(args.rounds):
            results["anuvad"].append(anuvad(args, Path(scratch, "runs", f"round-{number}")))
            for speed in speeds:
                results[speed].append(yardstick(args, speed))
    summary = {}
    for name, rounds in results.items():
        rates, peaks = zip(*rounds, strict=True)
        median, peak = statistics.median(rates), max(peaks)
        summary[name] = {"tokens_per_s": median, "peak_mb": peak}
        print(f"{name}: {median:.0f} tokens/s ({min(rates):.0f} to {max(rates):.0f}), {peak:.0f} MB")
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
