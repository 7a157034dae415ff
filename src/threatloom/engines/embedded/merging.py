"""The embedded engine's judgement of possible merges: cautious rules, and name embeddings."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, Levenshtein

from threatloom.catalog import Catalog, name_key
from threatloom.consolidate.forms import (
    CODE_NAMED,
    PROGRAMS,
    Form,
    analyse,
    as_acronym,
    fold,
)
from threatloom.consolidate.judge import DOUBTFUL, Candidate, Judgement, Party
from threatloom.consolidate.likeness import SHORTEST_MISSPELT, unleet
from threatloom.consolidate.names import stems
from threatloom.consolidate.wording import INSTITUTIONS, vendors

SAME, LIKELY, DIFFERENT = 0.9, 0.75, 0.1
_CLOSE_COSINE = 0.85
_BACKING_OVERLAP = 0.2
_LONG_NAME = 10
_SOUND_ALIKE = ("aeiouy", "ckq", "sz")


class EmbeddedMergeJudge:
    def __init__(
        self, catalog: Catalog, embed: Callable[[Sequence[str]], NDArray[np.float32]]
    ) -> None:
        self._catalog = catalog
        # One name at a time: a quantised model's output depends a little on its batch.
        self._vector = lru_cache(maxsize=4096)(lambda name: embed([name])[0])

    def name_similarities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [float(self._vector(a) @ self._vector(b)) for a, b in pairs]

    def judge_merges(self, candidates: Sequence[Candidate]) -> list[Judgement]:
        return [self._judge(candidate) for candidate in candidates]

    def _judge(self, candidate: Candidate) -> Judgement:
        """A party fits if it matches another. All are one if some party matches every other."""
        parties = candidate.parties
        sure = np.eye(len(parties))
        for (i, a), (j, b) in combinations(enumerate(parties), 2):
            sure[i, j] = sure[j, i] = self._parties(candidate, a, b)
        fits = (sure - np.eye(len(parties))).max(axis=1)
        return Judgement(tuple(map(float, fits)), float(sure.min(axis=1).max()))

    def _parties(self, candidate: Candidate, a: Party, b: Party) -> float:
        together = not set(a.reports).isdisjoint(b.reports)
        if candidate.signal == "neighbourhood":
            # Techniques settle a doubtful spelling of a program's name, and nothing else.
            backed = candidate.also == "character" and candidate.score >= _BACKING_OVERLAP
            return LIKELY if backed and candidate.type in PROGRAMS and not together else DOUBTFUL
        forms = [[analyse(candidate.type, n, self._catalog) for n in p.names] for p in (a, b)]
        is_close = candidate.signal == "character" or (
            candidate.signal == "embedding" and candidate.score >= _CLOSE_COSINE
        )
        return max(
            DOUBTFUL if is_close else DIFFERENT,
            *(
                max(_spelling(x, y), _wording(x, y), _acronym(x, y, together))
                for p in forms[0]
                for q in forms[1]
                for x, y in ((p, q), (q, p))
            ),
        )


def _spelling(x: Form, y: Form) -> float:
    a, b = unleet(x.base), unleet(y.base)
    if a == b or (a == b + "s" and len(b) >= SHORTEST_MISSPELT - 1 and x.type != "location"):
        return SAME
    if min(len(a), len(b)) < SHORTEST_MISSPELT or OSA.distance(a, b) > 1:
        return DIFFERENT
    # Code names are told apart by their ends ("PteroA", "XWorm"), and bodies by any letter.
    edit, *more = Levenshtein.editops(a, b)
    if a[0] != b[0] or a[-1] != b[-1] or (x.type not in CODE_NAMED and len(a) < _LONG_NAME):
        return DIFFERENT
    if more or edit.tag != "replace":
        return LIKELY
    letters = {a[edit.src_pos], b[edit.dest_pos]}
    sounds_same = any(letters <= set(group) for group in _SOUND_ALIKE)
    return LIKELY if sounds_same and len(a) >= _LONG_NAME else DIFFERENT


def _wording(x: Form, y: Form) -> float:
    """The same words in another order or number: "Justice Department"."""
    is_same = x.words and sorted(stems(x.words)) == sorted(stems(y.words))
    return LIKELY if is_same and x.type not in CODE_NAMED else DIFFERENT


def _acronym(short: Form, long: Form, together: bool) -> float:
    letters = as_acronym(short.words)
    if not letters or letters not in long.initials:
        return DIFFERENT
    if len(letters) < 3:
        return DOUBTFUL if together else DIFFERENT
    maker = vendors().get(name_key(short.name))
    if together or (maker and long.key.startswith(maker)):
        return SAME
    is_company = maker or (short.type == "organization" and not short.key.endswith(letters))
    if short.type in CODE_NAMED or is_company:
        return DOUBTFUL
    is_institution = not INSTITUTIONS.isdisjoint(map(fold, long.words))
    return LIKELY if len(letters) > 3 or is_institution or short.type == "software" else DOUBTFUL
