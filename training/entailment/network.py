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


class Network(nn.Module):
    """Word vectors are frozen, and held as int8 with a scale for each, as they are shipped."""

    def __init__(self, kept_tokens: list[int]) -> None:
        super().__init__()
        base = AutoModelForSequenceClassification.from_pretrained(BASE).eval()
        encoder, embeddings = base.deberta.encoder, base.deberta.embeddings
        words = embeddings.word_embeddings.weight.detach()[kept_tokens]
        scales = words.abs().amax(1, keepdim=True) / 127
        distances = torch.arange(MOST_TOKENS, -MOST_TOKENS - 1, -1)
        buckets = make_log_bucket_position(distances, 256, 512).long() + 256
        self.register_buffer("words", (words / scales).round().to(torch.int8))
        self.register_buffer("scales", scales)
        self.register_buffer("positions", encoder.get_rel_embedding().detach()[buckets][None])
        self.norm, self.layers = embeddings.LayerNorm, encoder.layer
        self.pooler, self.classifier = base.pooler.dense, base.classifier

    def forward(self, ids: Tensor) -> Tensor:
        length = ids.shape[1]
        states = self.norm(self.words[ids].float() * self.scales[ids])
        padding = (ids == 0).float()[:, None, None] * -1e4
        falling = self.positions[:, MOST_TOKENS - length + 1 : MOST_TOKENS + length + 1]
        rising = self.positions[:, MOST_TOKENS - length : MOST_TOKENS + length].flip(1)
        for layer in self.layers:
            own = layer.attention.self
            query, key = _heads(own.query_proj(states)), _heads(own.key_proj(states))
            to_position = query @ _heads(own.key_proj(falling)).transpose(2, 3)
            from_position = key @ _heads(own.query_proj(rising)).transpose(2, 3)
            scores = query @ key.transpose(2, 3) + _by_offset(to_position)
            scores = (scores + _by_offset(from_position).transpose(2, 3)) / (3 * HEAD_WIDTH) ** 0.5
            mixed = (scores + padding).softmax(-1) @ _heads(own.value_proj(states))
            states = layer.attention.output(mixed.transpose(1, 2).flatten(2), states)
            states = layer.output(layer.intermediate(states), states)
        return self.classifier(functional.gelu(self.pooler(states[:, 0])))
