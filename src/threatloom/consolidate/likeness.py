"""BEACON's character channel: four measures, weighted for each type of entity."""

import math
import re
from collections import Counter
from typing import NamedTuple

from rapidfuzz.distance import OSA, JaroWinkler, Levenshtein

from threatloom.model.ontology import EntityType

_LEET = str.maketrans("013457", "oieast")
_LEET_DIGIT = re.compile(r"(?<!\d)[013457](?=[a-z])|(?<=[a-z])00(?=[a-z])")
SHORTEST_MISSPELT = 7


class _Recipe(NamedTuple):
    jaro_winkler: float
    levenshtein: float
    cosine: float
    jaccard: float
    threshold: float
    short: int = 0
    short_threshold: float = 1.0


_RECIPES: dict[EntityType, _Recipe] = {
    "threat_actor": _Recipe(0.5, 0.5, 0, 0, 0.90, 6, 0.95),
    "campaign": _Recipe(0.25, 0.25, 0.5, 0, 0.90, 4, 0.95),
    "malware": _Recipe(0.55, 0.35, 0, 0.1, 0.90, 6, 0.95),
    "tool": _Recipe(0.5, 0.35, 0, 0.15, 0.93, 4, 0.98),
    "vulnerability": _Recipe(0.5, 0.35, 0, 0.15, 0.93, 4, 0.98),
    "organization": _Recipe(0.15, 0.3, 0.55, 0, 0.90),
    "software": _Recipe(0.45, 0.3, 0.25, 0, 0.92),
    "location": _Recipe(1, 0, 0, 0, 0.93, 4),
}
SPELT_ALIKE = frozenset(_RECIPES)


def unleet(key: str) -> str:
    """ "cl0p" as "clop". A number at the end, or of several digits, stays a number."""
    return _LEET_DIGIT.sub(lambda digit: digit[0].translate(_LEET), key)


def same_numbers(a: str, b: str) -> bool:
    return re.findall(r"\d+", unleet(a)) == re.findall(r"\d+", unleet(b))


def spelling_score(entity_type: EntityType, a: str, b: str) -> float | None:
    """The score of two keys, if it makes them a candidate. So does one slip in a long name."""
    a, b, recipe = unleet(a), unleet(b), _RECIPES[entity_type]
    x, y = _trigrams(a), _trigrams(b)
    cosine = (
        sum(x[gram] * y[gram] for gram in x) / math.hypot(*x.values()) / math.hypot(*y.values())
    )
    score = (
        recipe.jaro_winkler * JaroWinkler.similarity(a, b)
        + recipe.levenshtein * Levenshtein.normalized_similarity(a, b)
        + recipe.cosine * cosine
        + recipe.jaccard * len(x.keys() & y.keys()) / len(x.keys() | y.keys())
    )
    shorter = min(len(a), len(b))
    threshold = recipe.short_threshold if shorter <= recipe.short else recipe.threshold
    is_slip = shorter >= SHORTEST_MISSPELT and OSA.distance(a, b) == 1
    return round(score, 3) if a == b or is_slip or score >= threshold else None


def _trigrams(key: str) -> Counter[str]:
    padded = f" {key} "
    return Counter(padded[start : start + 3] for start in range(max(len(key), 1)))
