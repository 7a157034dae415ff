"""The loss of a batch, masked wherever a data set does not label a class."""

import torch
from torch import Tensor
from torch.nn import functional

from threatloom.engines.embedded.labels import (
    MENTION_CLASSES,
    PARTY_WIDTH,
    RELATION_LABELS,
    ROLE_LABELS,
    TAGS,
    parent,
)
from threatloom.engines.embedded.tokens import Tokens, pad
from threatloom.model.ontology import DOERS, ROLE_BEARERS
from training.examples import SOURCES, Example, Mix
from training.network import ABSENT, Network

IGNORED = -100
TECHNIQUE_BIAS = -7.0
# Where the processor has no bfloat16 of its own, emulating it is far slower than 32 bits.
HAS_BFLOAT16 = torch.cpu.get_capabilities().get("avx512_bf16", False)
_STANDS_FOR = {"tool": "malware", "infrastructure": "indicator"}


def mention_class(entity_type: str, kind: str) -> int:
    if kind == "reference":
        entity_type = _STANDS_FOR.get(entity_type, entity_type)
    return (
        MENTION_CLASSES.index((kind, entity_type)) if (kind, entity_type) in MENTION_CLASSES else 0
    )


class TechniqueTargets:
    def __init__(self, mix: Mix) -> None:
        techniques = mix.attack.techniques
        self.column = {technique: n for n, technique in enumerate(techniques)}
        self.parents = torch.tensor([self.column[parent(t)] for t in techniques])
        self.domain = {t: facts["domain"] for t, facts in techniques.items()}
        self.in_domain = {
            domain: self.row({t for t in techniques if self.domain[t] == domain})
            for domain in set(self.domain.values())
        }
        self.in_tram = self.row({t for e in mix.human if e.source == "tram2" for t in e.techniques})

    def row(self, techniques: set[str]) -> Tensor:
        row = torch.zeros(len(self.column), dtype=torch.bool)
        row[[self.column[t] for t in techniques]] = True
        return row

    def __call__(self, example: Example) -> tuple[Tensor, Tensor]:
        """Which techniques are known to be present, and which to be absent."""
        present = self.row(example.techniques | set(map(parent, example.techniques)))
        if example.source == "tram2":
            judged = self.in_tram
        elif example.source == "products":
            judged = present
        elif example.techniques:
            judged = self.in_domain[self.domain[min(example.techniques)]]
        else:
            judged = torch.ones_like(present)
        return present, judged & ~present


def ranking_loss(scores: Tensor, present: Tensor, absent: Tensor) -> Tensor:
    """Present above zero and absent below; unlike a sum of sigmoids it suits 900 sparse labels."""
    sides = (scores.masked_fill(~absent, ABSENT), (-scores).masked_fill(~present, ABSENT))
    return sum(functional.softplus(side.logsumexp(1)) for side in sides)


def token_targets(examples: list[Example], tokens: list[Tokens]) -> tuple[Tensor, ...]:
    tags, roles, mentions, pairs = [], [], [], []
    for row, (example, own) in enumerate(zip(examples, tokens, strict=True)):
        complete = example.source == "graph"
        tag = [0 if complete else IGNORED] * len(own.ids)
        role, placed = [IGNORED] * len(tag), {}
        for number, (start, end, entity_type, its_role, kind) in enumerate(example.mentions):
            if not (covered := own.covering(start, end)):
                continue
            (first, last), label = covered, mention_class(entity_type, kind)
            tag[first : last + 1] = [2 * label + 1] + [2 * label + 2] * (last - first)
            if complete:
                placed[number] = len(mentions)
                mentions.append((row, first, last, label))
                if entity_type in ROLE_BEARERS and kind == "name":
                    role[first] = ROLE_LABELS.index(its_role)
        stated = {(a, b): RELATION_LABELS.index(name) for a, name, b, _ in example.relations}
        pairs += [
            (placed[a], placed[b], stated.get((a, b), 0))
            for a in placed
            for b in placed
            if a != b and example.mentions[a][4] != "phrase"
        ]
        tags.append(tag), roles.append(role)
    padded = (torch.from_numpy(pad(rows, IGNORED)) for rows in (tags, roles))
    return *padded, torch.tensor(mentions), torch.tensor(pairs)


def party_losses(
    examples: list[Example],
    tokens: list[Tokens],
    targets: TechniqueTargets,
    takes_part: Tensor,
    parties: Tensor,
    peaks: Tensor,
) -> dict[str, Tensor]:
    """A technique stands at the token that shows it best; its parties are scored from there."""
    as_party, as_act, doers = parties.split([PARTY_WIDTH, PARTY_WIDTH, len(DOERS)], -1)
    edges, done = [], []
    for row, (example, own) in enumerate(zip(examples, tokens, strict=True)):
        for act in example.acts:
            peak = int(peaks[row, targets.column[act.technique]])
            if any(kinds := [not act.doers.isdisjoint(types) for types in DOERS]):
                done.append((row, peak, *kinds))
            edges += [
                (row, covered[0], peak, number in act.parties)
                for number, (start, end, *_, kind) in enumerate(example.mentions)
                if act.is_exact and kind != "phrase" and (covered := own.covering(start, end))
            ]
    found, loss = {}, functional.binary_cross_entropy_with_logits
    if edges:
        row, first, peak, wanted = torch.tensor(edges).unbind(1)
        scores = takes_part[row, first] + (as_party[row, first] * as_act[row, peak]).mean(-1)
        found["parts"] = 0.5 * loss(scores, wanted.float(), reduction="sum")
    if done:
        table = torch.tensor(done)
        scores = doers[table[:, 0], table[:, 1]]
        found["doers"] = 0.2 * loss(scores, table[:, 2:].float(), reduction="sum")
    return found


def losses(
    network: Network,
    examples: list[Example],
    tokens: list[Tokens],
    targets: TechniqueTargets,
    teacher: dict[str, Tensor],
) -> dict[str, Tensor]:
    """Sums, not means: batches hold equal numbers of tokens, not of sentences."""
    ids = torch.from_numpy(pad([t.ids for t in tokens]))
    shapes = torch.from_numpy(pad([t.shapes for t in tokens]))
    tags, roles, mentions, pairs = token_targets(examples, tokens)
    with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
        outputs = network.encoder(ids, shapes, network.techniques())
    states, per_token, parties, shown, peaks, adversary, embeddings = (
        output.float() if output.is_floating_point() else output for output in outputs
    )

    def cross_entropy(scores: Tensor, wanted: Tensor) -> Tensor:
        return functional.cross_entropy(scores.flatten(0, -2), wanted.flatten(), reduction="sum")

    def binary(scores: Tensor, wanted: Tensor) -> Tensor:
        known = wanted != IGNORED
        return functional.binary_cross_entropy_with_logits(
            scores[known], wanted[known].float(), reduction="sum"
        )

    present, absent = map(torch.stack, zip(*map(targets, examples), strict=True))
    sources = torch.tensor(
        [SOURCES.index(e.source) if e.source in SOURCES else 0 for e in examples]
    )
    shown = shown + network.techniques.habits[sources] + TECHNIQUE_BIAS
    describes = torch.tensor([IGNORED if e.adversary is None else e.adversary for e in examples])
    found = {
        "tags": 0.5 * cross_entropy(per_token[..., :TAGS], tags),
        "roles": 0.3 * cross_entropy(per_token[..., TAGS:-1], roles),
        "techniques": ranking_loss(shown, present, absent).sum(),
        "adversary": 0.5 * binary(adversary, describes),
    }
    found |= party_losses(examples, tokens, targets, per_token[..., -1], parties, peaks)
    if len(pairs):
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            scores = network.pairs(states, ids, mentions, pairs[:, :2])
        found["relations"] = 0.8 * cross_entropy(scores.float(), pairs[:, 2])
    if taught := [n for n, e in enumerate(examples) if e.text in teacher]:
        wanted = torch.stack([teacher[examples[n].text] for n in taught])
        found["embedding"] = 8 * (1 - (embeddings[taught] * wanted).sum(1)).sum()
    return found
