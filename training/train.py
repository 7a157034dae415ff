"""Train the extraction network. It saves after each epoch, and goes on from there if rerun."""

import time
from collections import Counter
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download

from threatloom.engines.embedded.definitions import describe
from threatloom.engines.embedded.tokens import SentenceTokenizer, batches
from training.examples import Example, Mix
from training.losses import TechniqueTargets, losses
from training.network import Network
from training.restore import restore
from training.teacher import teach

BASE = "intfloat/e5-small-v2"
EPOCHS = 10
TOKENS_PER_BATCH = 768
ENCODER_RATE, HEAD_RATE, PARTY_RATE = 1.6e-4, 1e-3, 8e-3


class Run:
    def __init__(self, data: Path, work: Path, base: str, seed: int = 0) -> None:
        work.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(seed)
        self.mix = Mix(data, seed)
        self.targets = TechniqueTargets(self.mix)
        self.tokenizer_file = Path(hf_hub_download(base, "tokenizer.json"))
        self.tokenize = SentenceTokenizer(self.tokenizer_file)
        techniques = self.mix.attack.techniques.values()
        definitions = [describe(t["name"], t["definition"]) for t in techniques]
        sentences = [e.text for e in self.mix.graphs + self.mix.definitions]
        self.teacher = teach(definitions + sentences, work.parent / "teacher.pt")
        vectors = torch.stack([self.teacher[text] for text in definitions])
        self.network = Network(base, vectors, self.targets.parents)

    def batched(self, examples: list[Example]) -> list[tuple[list, list]]:
        self.mix.chance.shuffle(examples)
        tokens = self.tokenize([e.text for e in examples])
        groups = list(batches([len(t.ids) for t in tokens], TOKENS_PER_BATCH))
        self.mix.chance.shuffle(groups)
        return [([examples[n] for n in group], [tokens[n] for n in group]) for group in groups]

    def optimizer(self) -> torch.optim.Optimizer:
        groups = []
        depth = len(self.network.encoder.bert.encoder.layer)
        for name, parameter in self.network.named_parameters():
            rate = PARTY_RATE if ".parties." in name else HEAD_RATE
            if ".bert." in name:
                layer = int(name.split(".")[4]) + 1 if ".layer." in name else 0
                rate = ENCODER_RATE * (0.4 + 0.6 * layer / depth)
            if parameter.requires_grad:
                groups.append((rate, parameter))
        rates = sorted({rate for rate, _ in groups})
        return torch.optim.AdamW(
            [{"params": [p for r, p in groups if r == rate], "peak": rate} for rate in rates],
            betas=(0.9, 0.98),
            weight_decay=0.05,
            fused=True,
        )

    def epoch(self, optimizer: torch.optim.Optimizer, number: int, epochs: int) -> None:
        self.mix.chance.seed(number)
        work = self.batched(self.mix.epoch())
        self.network.train()
        totals, started = Counter(), time.monotonic()
        for step, batch in enumerate(work, 1):
            progress = (number + step / len(work)) / epochs
            warmth = min(1, (number * len(work) + step) / 100)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * warmth * min(1, 0.01 + (1 - progress) / 0.7)
            found = losses(self.network, *batch, self.targets, self.teacher)
            (sum(found.values()) / 24).backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 5.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            totals.update({name: loss.item() for name, loss in found.items()})
            if step % 100 == 0:
                seconds = time.monotonic() - started
                report(f"epoch {number + 1} step {step}/{len(work)} {seconds:.0f}s", totals, 100)
                totals.clear()

    @torch.no_grad()
    def validate(self) -> None:
        self.network.eval()
        totals, examples = Counter(), self.mix.development[::3]
        for batch in self.batched(examples):
            found = losses(self.network, *batch, self.targets, self.teacher)
            totals.update({name: loss.item() for name, loss in found.items()})
        report("development", totals, len(examples))


def report(title: str, totals: Counter, count: int) -> None:
    print(title, *(f"{name}={total / count:.3f}" for name, total in totals.items()), flush=True)


def train(data: Path, work: Path, base: str, epochs: int, start: Path | None = None) -> Run:
    run, checkpoint, done = Run(data, work, base), work / "checkpoint.pt", 0
    if start:
        restore(run.network, start)
    optimizer = run.optimizer()
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        run.network.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    for number in range(done, epochs):
        run.epoch(optimizer, number, epochs)
        torch.save((number + 1, run.network.state_dict(), optimizer.state_dict()), work / "new.pt")
        (work / "new.pt").replace(checkpoint)
        run.validate()
    return run
