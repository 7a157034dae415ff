"""Sentence boundaries, as offsets into a report's text."""

import re
from collections.abc import Iterator

LONGEST_SENTENCE = 900

_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof inc ltd co corp vs no fig ver approx est dept gen lt col st sr jr al cf "
    "jan feb mar apr jun jul aug sep sept oct nov dec aka".split()
)
_LINE = re.compile(r"[^\n]+")
# A PDF gives a footnote's raised number as plain digits after the full stop.
_FOOTNOTES = r"(?:(?:\[\d{1,3}\]){1,9}|(?<=[a-z]{4}\.)\d{1,2}(?:,\d{1,2}){0,4}(?= +[A-Z][a-z]))?"
_ENDING = re.compile(rf"[.!?][\"'”’)\]]{{0,3}}{_FOOTNOTES}(?= +[\"'“‘(\[*]{{0,3}}(\w+))")
_LAST_WORD = re.compile(r"[\w.]*$")
_INITIALS = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]")
_OPENERS = frozenset("The This These That It They In We He She However As".split())


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Start and end of each sentence. A line break always ends one: readers rejoin wraps."""
    spans: list[tuple[int, int]] = []
    for line in _LINE.finditer(text):
        start = line.start()
        for ending in _ENDING.finditer(text, start, line.end()):
            if _ends_sentence(text[max(start, ending.start() - 12) : ending.start()], ending):
                spans.extend(_bounded(text, start, ending.end()))
                start = ending.end()
        spans.extend(_bounded(text, start, line.end()))
    return spans


def _ends_sentence(before: str, ending: re.Match[str]) -> bool:
    following = ending[1]
    if following.islower() and not any(map(str.isdigit, following)):
        return False
    if not ending[0].startswith("."):
        return True
    word = _LAST_WORD.findall(before)[0]
    if word.lower() in _ABBREVIATIONS or _INITIALS.fullmatch(word):
        return following in _OPENERS
    is_list_number = before.strip().isdigit() and len(before.strip()) <= 2
    is_initial = len(word) == 1 and word.isupper() and following not in _OPENERS
    is_language = before.endswith((" in C", " to C", " than C"))
    return is_language or not (is_list_number or is_initial)


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Trim a span, and cut a run-on one at spaces so that no consumer meets an endless one."""
    while start < end:
        stop = end
        if end - start > LONGEST_SENTENCE:
            limit = start + LONGEST_SENTENCE
            space = text.rfind(" ", start + LONGEST_SENTENCE // 2, limit)
            stop = space if space > 0 else limit
        piece = text[start:stop]
        if trimmed := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield first, first + len(trimmed)
        start = stop
