"""DeBERTa-v3 for sentence pairs, computing only the relative positions that a batch needs."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from threatloom.engines.embedded.entailment_text import MOST_TOKENS

BASE = "cross-encoder/nli-deberta-v3-xsmall"
HEADS, HEAD_WIDTH = 6, 64


def _by_offset(scores: Tensor) -> Tensor:
    """From a column for each of 2n distances to a column for each of n tokens, with no gather."""
    length = scores.shape[2]
    flat = scores.flatten(2)[:, :, length - 1 : -1]
    return flat.reshape(-1, HEADS, length, 2 * length - 1)[..., :length]


def _heads(states: Tensor) -> Tensor:
    return states.reshape(-1, states.shape[1], HEADS, HEAD_WIDTH).transpose(1, 2)


def _as_bytes(rows: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(axis, keepdim=True) / 127
    return (rows / scales).round().to(torch.int8), scales


class Network(nn.Module):
    """Word vectors are frozen, and held as int8. The norm that follows makes their scale moot."""

    def __init__(self, kept_tokens: list[int]) -> None:
        super().__init__()
        base = AutoModelForSequenceClassification.from_pretrained(BASE).eval()
        encoder, embeddings = base.deberta.encoder, base.deberta.embeddings
        words = embeddings.word_embeddings.weight.detach()[kept_tokens]
        distances = torch.arange(MOST_TOKENS, -MOST_TOKENS - 1, -1)
        buckets = make_log_bucket_position(distances, 256, 512).long() + 256
        self.register_buffer("words", _as_bytes(words, 1)[0])
        self.register_buffer("positions", encoder.get_rel_embedding().detach()[buckets][None])
        self.norm, self.layers = embeddings.LayerNorm, encoder.layer
        self.pooler, self.classifier = base.pooler.dense, base.classifier
        self._tables: dict[nn.Module, tuple[Tensor, Tensor]] = {}

    def fix_positions(self) -> None:
        """Once training is over, each layer's view of the positions need be computed only once."""
        for own in (layer.attention.self for layer in self.layers):
            for projection in (own.key_proj, own.query_proj):
                self._tables[projection] = _as_bytes(projection(self.positions).detach(), 1)

    def forward(self, ids: Tensor) -> Tensor:
        length = ids.shape[1]
        states = self.norm(self.words[ids].float())
        padding = (ids == 0).float()[:, None, None] * -1e4
        for layer in self.layers:
            own = layer.attention.self
            query, key = _heads(own.query_proj(states)), _heads(own.key_proj(states))
            falling = self._near(own.key_proj, MOST_TOKENS + 1, length)
            rising = self._near(own.query_proj, MOST_TOKENS, length).flip(1)
            to_position = _by_offset(query @ _heads(falling).transpose(2, 3))
            from_position = _by_offset(key @ _heads(rising).transpose(2, 3)).transpose(2, 3)
            scores = query @ key.transpose(2, 3) + to_position + from_position
            shares = (scores / (3 * HEAD_WIDTH) ** 0.5 + padding).softmax(-1)
            mixed = shares @ _heads(own.value_proj(states))
            states = layer.attention.output(mixed.transpose(1, 2).flatten(2), states)
            states = layer.output(layer.intermediate(states), states)
        return self.classifier(functional.gelu(self.pooler(states[:, 0])))

    def _near(self, projection: nn.Module, centre: int, length: int) -> Tensor:
        if projection not in self._tables:
            return projection(self.positions[:, centre - length : centre + length])
        table, scales = self._tables[projection]
        return table[:, centre - length : centre + length].float() * scales
