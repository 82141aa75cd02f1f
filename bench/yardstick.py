"""The PyTorch yardstick: the 2021 paper's Transformer, for speed and for BLEU.

    yardstick.py hvg                               # to early stopping, then BLEU
    yardstick.py hvg --speed plain --steps 100     # speed alone
    yardstick.py wat2021/train/mkb/en-hi --vocab 32000 --pieces bpe --steps 100
    yardstick.py hvg --layers 6 --width 512 --steps 30

The folder is a Visual Genome, or holds train.en and train.xx (speed alone).
--speed plain is shuffled batches in fp32; tuned adds length buckets, fused Adam and, where the hardware has it, bf16;
tuned-fp32 leaves out bf16, which some CPUs are slower in; compiled is tuned with torch.compile, and CUDA graphs
on a GPU. The one to beat is the fastest.
tokens_per_s counts target pieces with end-of-sentence and without padding, over training steps only.
With --steps, the same batches are run once untimed first. Decoding here is for BLEU, and is no speed baseline.
Needs torch, sentencepiece and sacrebleu.
"""

import argparse
import copy
import io
import json
import math
import random
import resource
import time
from pathlib import Path
from typing import Any

import sacrebleu
import sentencepiece as spm
import torch
import torch.nn.functional as F
from torch import nn

PAD, UNK, BOS, EOS = 0, 1, 2, 3
LONGEST = 256
SPLITS = {"train": "*train.txt", "dev": "*dev.txt", "test": "*genome-test.txt", "challenge": "*-ch*test*.txt"}

Pair = tuple[list[int], list[int]]
Batch = tuple[torch.Tensor, torch.Tensor, int]


def lines(path: Path) -> list[str]:
    with open(path, encoding="utf-8", newline="\n") as file:
        return [line.rstrip("\r\n") for line in file]


def read(folder: Path) -> dict[str, list[Any]]:
    if (folder / "train.en").exists():
        other = next(path for path in folder.glob("train.*") if path.suffix != ".en")
        return {"train": list(zip(lines(folder / "train.en"), lines(other), strict=True))}
    return {name: [line.split("\t")[5:7] for line in lines(next(folder.glob(pattern)))]
            for name, pattern in SPLITS.items()}


class Translator(nn.Module):
    def __init__(self, vocab: int, width: int, layers: int) -> None:
        super().__init__()
        self.scale, self.drop = math.sqrt(width), nn.Dropout(0.1)
        self.source, self.target = nn.Embedding(vocab, width), nn.Embedding(vocab, width)
        self.position = nn.Embedding(LONGEST, width)
        self.body = nn.Transformer(width, 8, layers, layers, 4 * width, 0.1, batch_first=True)
        self.out = nn.Linear(width, vocab)
        for parameter in self.parameters():
            if parameter.dim() > 1:
                nn.init.xavier_uniform_(parameter)

    def embed(self, table: nn.Embedding, ids: torch.Tensor) -> torch.Tensor:
        return self.drop(table(ids) * self.scale + self.position.weight[: ids.size(1)])

    def encode(self, source: torch.Tensor) -> torch.Tensor:
        return self.body.encoder(self.embed(self.source, source), src_key_padding_mask=source == PAD)

    def decode(self, target: torch.Tensor, memory: torch.Tensor, source: torch.Tensor) -> torch.Tensor:
        mask = nn.Transformer.generate_square_subsequent_mask(target.size(1), device=target.device)
        return self.body.decoder(self.embed(self.target, target), memory, tgt_mask=mask,
                                 tgt_is_causal=True, memory_key_padding_mask=source == PAD)

    def forward(self, source: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
        logits = self.out(self.decode(target[:, :-1], self.encode(source), source))
        return F.cross_entropy(logits.flatten(0, 1).float(), target[:, 1:].flatten(), ignore_index=PAD)


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--speed", choices=["plain", "tuned", "tuned-fp32", "compiled"], default="tuned")
    parser.add_argument("--pieces", choices=["unigram", "bpe"], default="unigram")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    for name, default in {"epochs": 100, "steps": 0, "layers": 3, "width": 128, "vocab": 8000, "batch": 128,
                          "seed": 1, "threads": torch.get_num_threads()}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    return parser.parse_args()


def main() -> None:
    args, began = options(), time.perf_counter()
    device, tuned = torch.device(args.device), args.speed != "plain"
    gpu = device.type == "cuda"
    has_bf16 = torch.cuda.is_bf16_supported() if gpu else "bf16" in Path("/proc/cpuinfo").read_text()
    bf16 = has_bf16 and args.speed in ("tuned", "compiled")
    torch.set_num_threads(args.threads)
    torch.manual_seed(args.seed)
    random.seed(args.seed)
    torch.backends.mha.set_fastpath_enabled(False)

    text, proto = read(args.folder), io.BytesIO()
    spm.SentencePieceTrainer.train(
        sentence_iterator=(side for pair in text["train"] for side in pair), model_writer=proto,
        model_type=args.pieces, vocab_size=args.vocab, hard_vocab_limit=False, character_coverage=1.0,
        normalization_rule_name="identity", pad_id=PAD, unk_id=UNK, bos_id=BOS, eos_id=EOS, minloglevel=2)
    pieces = spm.SentencePieceProcessor(model_proto=proto.getvalue())
    ids = {name: [(pieces.encode(s)[:200] + [EOS], [BOS] + pieces.encode(t)[:200] + [EOS]) for s, t in pairs]
           for name, pairs in text.items()}

    def pad(rows: list[list[int]]) -> torch.Tensor:
        longest = max(map(len, rows))
        if gpu and args.speed == "compiled":  # few shapes, so few graphs
            longest = -(-longest // 8) * 8
        return torch.tensor([row + [PAD] * (longest - len(row)) for row in rows], device=device)

    def batches(pairs: list[Pair]) -> list[Batch]:
        pairs = random.sample(pairs, len(pairs))
        if tuned:
            pairs.sort(key=lambda pair: (len(pair[1]), len(pair[0])))
        cut = [pairs[i : i + args.batch] for i in range(0, len(pairs), args.batch)]
        return [(pad([s for s, _ in b]), pad([t for _, t in b]), sum(len(t) - 1 for _, t in b))
                for b in random.sample(cut, len(cut))]

    model = Translator(pieces.vocab_size(), args.width, args.layers).to(device)
    adam = torch.optim.Adam(model.parameters(), 5e-4, fused=tuned)
    forward = model
    if args.speed == "compiled":
        forward = torch.compile(model, dynamic=True, mode="reduce-overhead" if gpu else None)

    def train(work: list[Batch]) -> int:
        model.train()
        start = time.perf_counter()
        for source, target, _ in work:
            adam.zero_grad()
            with torch.autocast(device.type, torch.bfloat16, enabled=bf16):
                loss = forward(source, target)
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            adam.step()
        loss.item()  # waits for the device
        return round(sum(count for _, _, count in work) / (time.perf_counter() - start))

    @torch.no_grad()
    def dev_loss() -> Any:
        model.eval()
        work = batches(ids["dev"])
        return sum(model(s, t).item() * count for s, t, count in work) / sum(count for _, _, count in work)

    @torch.no_grad()
    def bleu(name: str) -> Any:
        output = []
        for i in range(0, len(ids[name]), args.batch):
            source = pad([s for s, _ in ids[name][i : i + args.batch]])
            memory, target = model.encode(source), torch.full((len(source), 1), BOS, device=device)
            while target.size(1) <= 100 and not (target == EOS).any(1).all():
                step = model.out(model.decode(target, memory, source)[:, -1]).argmax(-1, keepdim=True)
                target = torch.cat([target, step], 1)
            output += [pieces.decode(row[1 : (row + [EOS]).index(EOS)]) for row in target.tolist()]
        return round(sacrebleu.corpus_bleu(output, [[t for _, t in text[name]]], force=True).score, 2)

    def report(**figures: Any) -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(json.dumps(figures | {"seconds": round(time.perf_counter() - began, 1), "peak_mb": peak}), flush=True)

    if args.steps or "dev" not in ids:
        work = batches(ids["train"])[: args.steps or None]
        train(work)
        return report(tokens_per_s=train(work), steps=len(work), vocab=pieces.vocab_size(), bf16=bf16)

    best, best_epoch, weights = math.inf, 0, None
    for epoch in range(1, args.epochs + 1):
        speed, dev = train(batches(ids["train"])), dev_loss()
        report(epoch=epoch, tokens_per_s=speed, dev_perplexity=round(math.exp(dev), 2))
        if dev < best:
            best, best_epoch, weights = dev, epoch, copy.deepcopy(model.state_dict())
        elif epoch - best_epoch >= 5:
            break
    model.load_state_dict(weights)
    report(best_epoch=best_epoch, **{name: bleu(name) for name in ("dev", "test", "challenge")})


if __name__ == "__main__":
    main()
