"""Mend the edges of the tagger's spans."""

import re

from threatloom.model.references import is_pronoun
from threatloom.model.report import Span

_TRIMMED = re.compile(r"(?:[Tt]he (?=[a-z])|[\W_])*(.*?)(?:['’]s\b|[^\w+#$)])*", re.DOTALL)
_INITIALS = re.compile(r"(?:\b[A-Z]\.)+[A-Z]$")
_CAPITALISED = re.compile(r"\S*[A-Z\d](?:.*[A-Z\d])?\S*")
_PREFIX = re.compile(r"\b(?:[A-Z]{1,2}-|(?:North|South|East|West)(?:east|west)?(?:ern)? )\Z")
_PHRASE_ENDS = re.compile(
    r"$|[^\w -]| (?:[^a-z]|\w+(?:ed|ing)\b|(?:a|an|and|are|as|at|but|by|for|from|in|into|is|of|on"
    r"|or|over|such|that|the|through|to|via|was|were|when|which|while|with|within)\b)"
)
_JOINERS = "a|an|and|as|at|by|for|from|in|its|of|on|or|the|their|to|via|with"
_LOOSE_ENDS = re.compile(rf"(?:(?:{_JOINERS}) )*(.*?)(?:,? (?:{_JOINERS}))*", re.DOTALL)
_HYPHENATED = re.compile(r"(?:\w+-)*\Z")
_VAGUE = frozenset(
    "tool tools code user users name names information file system systems framework campaign "
    "attack attacks issue activity group software application vulnerability vulnerabilities flaw "
    "bug organizations victim victims target targets control access".split()
)


def trim(text: str, start: int, end: int) -> Span:
    """A mention without the punctuation, possessive or half bracket at its edges."""
    match = _TRIMMED.fullmatch(text, start, end)
    start, end = match.span(1) if match else (start, end)
    words = text[start:end]
    if words.count("(") != words.count(")"):
        end = start + len(re.split(r"\s*[()]", words)[0])
    if text[end : end + 1] == "." and _INITIALS.search(words):
        end += 1
    return Span(start=start, end=end)


def capitalised_part(text: str, span: Span) -> Span:
    """A name without lower-case words at its edges, and with an "E-" or "South" before it."""
    match = _CAPITALISED.search(text, span.start, span.end)
    start, end = match.span() if match else (span.start, span.end)
    prefix = _PREFIX.search(text, max(start - 14, 0), start)
    return Span(start=prefix.start() if prefix else start, end=end)


def phrase_part(text: str, span: Span) -> Span:
    """A phrase with all of a hyphenated first word, and without an "and" or "of" at its edges."""
    match = _LOOSE_ENDS.fullmatch(text, span.start, span.end)
    start, end = match.span(1) if match else (span.start, span.end)
    prefix = _HYPHENATED.search(text, max(start - 20, 0), start)
    return Span(start=prefix.start() if prefix else start, end=end)


def is_whole_phrase(text: str, span: Span) -> bool:
    """Not half a compound, an adjective cut from its noun, or a word that says nothing alone."""
    words = text[span.start : span.end]
    if len(words) < 3 or is_pronoun(words) or words.lower() in _VAGUE:
        return False
    if " " in words or not words.islower():
        return True
    return bool(_PHRASE_ENDS.match(text, span.end))
