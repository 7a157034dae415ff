"""One encoder and the heads that it feeds."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from threatloom.engines.embedded.labels import (
    MENTION_CLASSES,
    PARTY_WIDTH,
    RELATION_LABELS,
    ROLE_LABELS,
    TAGS,
)
from threatloom.engines.embedded.tokens import SHAPES
from threatloom.model.ontology import DOERS
from training.examples import SOURCES

WIDTH, NARROW, FARTHEST = 384, 192, 48
ABSENT = -1e4
MASK_TOKEN, HIDDEN_SHARE = 103, 0.05


class Encoder(nn.Module):
    """Everything that is computed once per sentence."""

    def __init__(self, base: str) -> None:
        super().__init__()
        self.bert = AutoModel.from_pretrained(base, add_pooling_layer=False)
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        self.shapes = nn.Embedding(SHAPES, WIDTH)
        nn.init.zeros_(self.shapes.weight)
        self.shared = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.LayerNorm(WIDTH))
        self.per_token = nn.Linear(WIDTH, TAGS + len(ROLE_LABELS) + 1)
        # A token as a party to a behaviour, as the behaviour's key word, and who does that.
        self.parties = nn.Linear(WIDTH, 2 * PARTY_WIDTH + len(DOERS))
        self.behaviour = nn.Linear(WIDTH, NARROW)
        self.adversary = nn.Linear(WIDTH, 1)
        self.embedding = nn.Linear(WIDTH, WIDTH)
        nn.init.eye_(self.embedding.weight)

    def layer(self, block: nn.Module, states: Tensor, padding: Tensor) -> Tensor:
        """A BERT layer spelt out: on short sentences it trains faster than fused attention."""
        own = block.attention.self
        query, key, value = (
            linear(states).unflatten(-1, (12, WIDTH // 12)).transpose(1, 2)
            for linear in (own.query, own.key, own.value)
        )
        scores = query @ key.transpose(2, 3) * (WIDTH // 12) ** -0.5 + padding
        attended = scores.softmax(-1) @ value
        states = block.attention.output(attended.transpose(1, 2).flatten(2), states)
        return block.output(block.intermediate(states), states)

    def forward(self, ids: Tensor, shapes: Tensor, techniques: Tensor) -> tuple[Tensor, ...]:
        present = (ids > 0).float()
        padding = (1 - present) * ABSENT
        if self.training:  # Hiding a few tokens keeps it from learning its sentences by heart.
            ids = ids.masked_fill(torch.rand(ids.shape) < HIDDEN_SHARE, MASK_TOKEN)
        table = self.bert.embeddings
        positions = table.position_embeddings.weight[: ids.shape[1]]
        states = table.word_embeddings(ids) + self.shapes(shapes) + positions
        states = table.LayerNorm(states + table.token_type_embeddings.weight[0])
        layers = []
        for block in self.bert.encoder.layer:
            states = self.layer(block, states, padding[:, None, None])
            layers.append(states)
        # A sentence encoder's last layer blurs its tokens together; a middle one keeps syntax.
        tokens = self.shared(torch.cat([states, layers[len(layers) * 2 // 3 - 1]], -1))
        share = present[..., None] / present.sum(1)[:, None, None]
        shown, peaks = (self.behaviour(tokens) @ techniques + padding[..., None]).max(1)
        return (
            tokens,
            self.per_token(tokens),
            self.parties(tokens),
            shown,
            peaks,
            self.adversary((tokens * share).sum(1))[:, 0],
            functional.normalize(self.embedding((states * share).sum(1)), dim=-1),
        )


class TechniqueVectors(nn.Module):
    """A technique is its definition's embedding, plus what its and its family's examples add."""

    def __init__(self, definitions: Tensor, parents: Tensor) -> None:
        super().__init__()
        self.register_buffer("definitions", definitions)
        self.register_buffer("parents", parents)
        self.from_definition = nn.Linear(WIDTH, NARROW, bias=False)
        self.own = nn.Parameter(torch.zeros(len(parents), NARROW))
        self.family = nn.Parameter(torch.zeros(len(parents), NARROW))
        # Each data set's labellers have their own habits; this keeps them out of the vectors.
        self.habits = nn.Parameter(torch.zeros(len(SOURCES), len(parents)))

    def forward(self) -> Tensor:
        own = self.own
        if self.training:  # A rare technique must also lean on its definition and its family.
            own = own * (torch.rand(len(own), 1) > 0.1)
        return (self.from_definition(self.definitions) + own + self.family[self.parents]).T


class PairScorer(nn.Module):
    """The relation from one mention to another, read from both and from the words around."""

    def __init__(self) -> None:
        super().__init__()
        self.classes = nn.Embedding(len(MENTION_CLASSES), 32)
        self.subject = nn.Linear(2 * WIDTH + 32, NARROW)
        self.target = nn.Linear(2 * WIDTH + 32, NARROW)
        self.distance = nn.Embedding(2 * FARTHEST + 1, 32)
        self.query = nn.Linear(2 * NARROW + 32, 64)
        self.keys = nn.Linear(WIDTH, 64)
        self.values = nn.Linear(WIDTH, 64)
        self.inside = nn.Parameter(torch.tensor(2.0))
        self.decide = nn.Sequential(
            nn.Linear(3 * NARROW + 32 + 128, WIDTH),
            nn.GELU(),
            nn.Dropout(0.1),
            nn.Linear(WIDTH, len(RELATION_LABELS)),
        )

    def forward(self, tokens: Tensor, ids: Tensor, mentions: Tensor, pairs: Tensor) -> Tensor:
        """`mentions` rows are (sentence, first token, last token, class); `pairs` index them."""
        row, first, last, kind = mentions.unbind(1)
        described = torch.cat([tokens[row, first], tokens[row, last], self.classes(kind)], -1)
        a, b = pairs.unbind(1)
        subject, target = self.subject(described)[a], self.target(described)[b]
        gap = (first[b] - first[a]).clamp(-FARTHEST, FARTHEST)
        both = torch.cat([subject, target, self.distance(gap + FARTHEST)], -1)
        place = torch.arange(ids.shape[1])[None]
        left, right = torch.minimum(last[a], last[b]), torch.maximum(first[a], first[b])
        between = ((place > left[:, None]) & (place < right[:, None])).float()
        values = self.values(tokens)[row[a]]
        scores = (self.keys(tokens)[row[a]] * self.query(both)[:, None]).sum(-1) / 8
        scores = scores + self.inside * between + (ids[row[a]] == 0).float() * ABSENT
        context = (scores.softmax(-1)[..., None] * values).sum(1)
        spanned = (values.relu() * between[..., None]).amax(1)
        return self.decide(torch.cat([both, subject * target, context, spanned], -1))


class Network(nn.Module):
    def __init__(self, base: str, definitions: Tensor, parents: Tensor) -> None:
        super().__init__()
        self.encoder = Encoder(base)
        self.techniques = TechniqueVectors(definitions, parents)
        self.pairs = PairScorer()
