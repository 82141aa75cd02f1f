"""The options that describe a training workload to a script, and its text in pieces."""

import argparse
from pathlib import Path

from sentencepiece import SentencePieceProcessor


def workload_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--vocabulary", type=SentencePieceProcessor, required=True)
    for name, kind in {"source": Path, "target": Path, "layers": int, "width": int, "steps": int,
                       "threads": int}.items():
        parser.add_argument(f"--{name}", type=kind, required=True)
    return parser


def piece_numbers(vocabulary: SentencePieceProcessor, text: Path) -> list[list[int]]:
    return list(vocabulary.encode(text.read_text(encoding="utf-8").removesuffix("\n").split("\n")))
