"""Sentences as the encoder's input. Training uses this too, so the two cannot drift apart."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

MOST_TOKENS = 224
SHAPES = 12

_PLAIN_MARKS = str.maketrans("‘’“”‑–`*", "''\"\"--  ")
# An address or a hash is dozens of tokens that say nothing but "an address" or "a hash".
_OPAQUE = re.compile(
    r"(?<![\w.-])(?:(?P<url>h[tx]{2}ps?\[?:\]?//\S*[\w/])"
    r"|(?P<address>\d{1,3}(?:\[?\.\]?\d{1,3}){3})"
    r"|(?P<domain>[\w.-]{3,99}\[\.\](?:[\w./-]|\[\.\])*\w)"
    r"|(?P<hash>(?=[a-zA-Z]{0,20}\d)[a-zA-Z0-9+=]{32,}))"
)


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: list[int]
    shapes: list[int]
    offsets: list[tuple[int, int]]
    words: list[int | None]

    def covering(self, start: int, end: int) -> tuple[int, int] | None:
        """First and last token that overlap a run of characters."""
        inside = [n for n, (a, b) in enumerate(self.offsets) if a < end and start < b]
        return (inside[0], inside[-1]) if inside else None


def simplify(sentence: str) -> str:
    """The sentence as the encoder reads it, with every offset unchanged."""
    return _OPAQUE.sub(
        lambda match: str(match.lastgroup).ljust(len(match[0])), sentence.translate(_PLAIN_MARKS)
    )


@lru_cache(maxsize=1 << 16)
def _shape(piece_with_previous: str) -> int:
    """Case and spacing, which an uncased vocabulary loses and which mark a name."""
    piece = piece_with_previous[1:]
    if piece.islower():
        case = 0
    elif piece.isupper():
        case = 1
    elif piece.istitle():
        case = 2
    else:
        case = 3 if piece.isdigit() else 4 if piece.isalnum() else 5
    return case if piece_with_previous[0].isspace() else case + SHAPES // 2


class SentenceTokenizer:
    def __init__(self, file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(file))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        # "[SEP]" in a report is text like any other.
        self._tokenizer.encode_special_tokens = True

    def __call__(self, sentences: Sequence[str]) -> list[Tokens]:
        texts = [simplify(sentence) for sentence in sentences]
        tokenized = []
        for text, encoding in zip(texts, self._tokenizer.encode_batch(texts), strict=True):
            padded, offsets = f" {text}", encoding.offsets
            shapes = [_shape(padded[start : end + 1]) for start, end in offsets]
            tokenized.append(Tokens(encoding.ids, shapes, offsets, encoding.word_ids))
        return tokenized


def batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices grouped by length, so that little of each batch's token budget is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def pad(rows: Sequence[Sequence[int]], filler: int = 0) -> NDArray[np.int64]:
    padded = np.full((len(rows), max(map(len, rows))), filler, dtype=np.int64)
    for number, row in enumerate(rows):
        padded[number, : len(row)] = row
    return padded
