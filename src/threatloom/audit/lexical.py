"""CTIForge's tests of whether two triples say the same, faults included.

Each returns the reason for a match, or None.
"""

import re
from functools import lru_cache

from threatloom.audit.corpus import Triple
from threatloom.audit.vocabulary import relation_of

_ARTICLE = re.compile(r"^(?:the|an?|this|these|those) ")
_AGENTS = {
    "attacker": "attack", "attacking": "attack", "hacker": "hack", "hacking": "hack",
    "researcher": "research", "operator": "operate",
}  # fmt: skip
_COMPATIBLE = {
    frozenset({relation, other})
    for relation, others in {
        "uses": "targets drops delivers communicates_with associated_with related_to",
        "drops": "delivers attributed_to",
        "associated_with": "attributed_to exploits variant_of related_to",
        "exploits": "targets mitigated_by variant_of",
        "related_to": "targets variant_of attributed_to mitigated_by",
    }.items()
    for other in others.split()
}


def exact(a: Triple, b: Triple) -> str | None:
    same = all(normalise(x) == normalise(y) for x, y in zip(a[:3], b[:3], strict=True))
    return "the same words" if same else None


def exact_names(a: Triple, b: Triple) -> str | None:
    same = (normalise(a.subject), normalise(a.object)) == (
        normalise(b.subject),
        normalise(b.object),
    )
    return f"the same names; both {relation_of(a)}" if same and _agree(a, b) else None


def soft(a: Triple, b: Triple) -> str | None:
    if _agree(a, b) and soft_name(a.subject, b.subject) and soft_name(a.object, b.object):
        return f"similar names; both {relation_of(a)}"
    return None


def compatible(a: Triple, b: Triple) -> str | None:
    first, second = relation_of(a), relation_of(b)
    if (first == second or frozenset({first, second}) in _COMPATIBLE) and (names := pair(a, b)):
        return f"{names}; {first} counts as {second}"
    return None


def pair(a: Triple, b: Triple) -> str | None:
    if soft_name(a.subject, b.subject) and soft_name(a.object, b.object):
        return "similar names"
    if soft_name(a.subject, b.object) and soft_name(a.object, b.subject):
        return "similar names, reversed"
    return None


def soft_name(first: str, second: str) -> bool:
    a, b = normalise(first), normalise(second)
    if not (a and b):
        return False
    x, y = _stems(a), _stems(b)
    return a in b or b in a or 2 * len(x & y) >= min(len(x), len(y))


@lru_cache(maxsize=2**16)
def normalise(name: str) -> str:
    return _ARTICLE.sub("", " ".join(name.lower().split()))


def stem(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith(("ses", "xes", "zes")):
        word = word[:-2]
    elif word.endswith("s") and len(word) > 3 and not word.endswith("ss"):
        word = word[:-1]
    return _AGENTS.get(word, word)


@lru_cache(maxsize=2**16)
def _stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, name.split()))


def _agree(a: Triple, b: Triple) -> bool:
    return relation_of(a) == relation_of(b)
