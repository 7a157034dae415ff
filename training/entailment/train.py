"""Fine-tune the upper layers on one CPU core, saving after each epoch."""

import time
from collections import Counter
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch.nn import functional

from threatloom.engines.embedded.tokens import batches, pad
from training.entailment.network import Network
from training.entailment.pairs import Pair, Sampler, read_sheets

FROZEN_LAYERS = 4
LEARNING_RATE = 6e-5
TOKENS_PER_STEP = 1400
Batch = tuple[torch.Tensor, torch.Tensor]


def batched(pairs: list[Pair], tokenizer: Tokenizer) -> list[Batch]:
    rows = [row.ids for row in tokenizer.encode_batch([pair[:2] for pair in pairs])]
    return [
        (torch.from_numpy(pad([rows[n] for n in own])), torch.tensor([pairs[n][2] for n in own]))
        for own in batches(list(map(len, rows)), TOKENS_PER_STEP)
    ]


@torch.no_grad()
def confusion(network: Network, held_out: list[Batch]) -> str:
    seen: Counter[tuple[int, int]] = Counter()
    for ids, labels in held_out:
        with torch.autocast("cpu", torch.bfloat16):
            seen.update(zip(labels.tolist(), network(ids).argmax(-1).tolist(), strict=True))
    accuracy = sum(seen[n, n] for n in range(3)) / seen.total()
    return (
        f"accuracy {accuracy:.3f} {[[seen[gold, said] for said in range(3)] for gold in range(3)]}"
    )


def train(
    network: Network, tokenizer: Tokenizer, data: Path, epochs: int, seed: int, saved: Path
) -> None:
    sheets, sampler = read_sheets(data), Sampler(data, seed)
    held_out = batched(sampler.epoch([s for s in sheets if s.is_development]), tokenizer)
    sheets = [sheet for sheet in sheets if not sheet.is_development]
    for frozen in (network.norm, network.layers[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    learning = [weights for weights in network.parameters() if weights.requires_grad]
    optimizer = torch.optim.AdamW(learning, weight_decay=0.0, fused=True)
    print("untuned", confusion(network, held_out), flush=True)
    for epoch in range(epochs):
        steps = batched(sampler.epoch(sheets), tokenizer)
        sampler.random.shuffle(steps)
        for step, (ids, labels) in enumerate(steps):
            done = (epoch + (step + 1) / len(steps)) / epochs
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(done / 0.04, 1.02 - done)
            with torch.autocast("cpu", torch.bfloat16):
                logits = network(ids)
            functional.cross_entropy(logits.float(), labels, label_smoothing=0.03).backward()
            torch.nn.utils.clip_grad_norm_(learning, 1.0)
            optimizer.step()
            optimizer.zero_grad()
        torch.save(network.state_dict(), saved)
        spent = f"{len(steps)} steps, {time.process_time():.0f} CPU s"
        print(f"epoch {epoch + 1}: {spent},", confusion(network, held_out), flush=True)
