"""What a model's rewording may neither add nor lose: names, numbers, dates and addresses."""

import re

from threatloom.store.search import terms

_WORD = re.compile(r"[\w\[\].@/\\-]*\w")
_SPECIFIC = re.compile(r"[A-Z\d]|\w\[?\.\]?\w\w")
_SENTENCE_END = re.compile(r"[.!?:][”\"']?\s+")


def specifics(text: str) -> set[str]:
    """As search terms. The capital that opens a sentence marks no name."""
    words = [
        word
        for sentence in _SENTENCE_END.split(text)
        for word in _WORD.findall(sentence[:1].lower() + sentence[1:])
    ]
    return set(terms(" ".join(filter(_SPECIFIC.search, words))))


def holds(source: str, text: str) -> bool:
    """Whether every specific of `text` is in `source`."""
    return specifics(text).issubset(terms(source))
