"""A linear model over words and word pairs: a second opinion on each technique."""

import gzip
import itertools
import json
import math
import re
from pathlib import Path

from threatloom.engines.embedded.labels import parent

BIAS = ""
_WORD = re.compile(r"\w\w+")


def terms(sentence: str) -> dict[str, float]:
    words = _WORD.findall(sentence.lower())
    present = dict.fromkeys([*words, *map(" ".join, itertools.pairwise(words))])
    return dict.fromkeys(present, 1 / math.sqrt(len(present) + 1))


class Lexicon:
    def __init__(self, folder: Path) -> None:
        self._weights: dict[str, dict[str, float]] = json.loads(
            gzip.decompress((folder / "lexicon.json.gz").read_bytes())
        )

    def margin(self, technique: str, sentences: list[str]) -> float | None:
        """The best sentence's score, or None for a technique with too few examples."""
        if (weights := self._weights.get(parent(technique))) is None:
            return None
        return weights[BIAS] + max(
            sum(weights.get(term, 0.0) * value for term, value in terms(sentence).items())
            for sentence in sentences
        )
