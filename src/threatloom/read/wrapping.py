"""Undoing line wraps: which lines continue each other, and what belongs at the seam."""

import re
from collections.abc import Sequence
from itertools import pairwise

from threatloom.model.ontology import HASH_TYPES
from threatloom.read import shapes
from threatloom.read.shapes import first_token, is_value, last_token

_HEX = re.compile(r"[0-9a-fA-F]+")
_HEX_PIECES = re.compile(r"\b[0-9a-fA-F]{8,}+(?:\n[0-9a-fA-F]++\b)+")
_NEW_VALUE = re.compile(r"\W?(?:\w{2,6}(?:\[?:\]?//|\[://)|[A-Za-z]:\\|HK[A-Z]|%\w+%|www\W)")
_NEXT_FOLDER = re.compile(r"\\\w")
_ADDRESS = re.compile(r":\]?//|\]\w+/|\w\.[a-z]{2,}/")
_URL_TAIL = re.compile(r"[\w%.~-]*[/=&?_%]|[\w-]+\.[a-z]{2,5}\W*$|\w+-\w+-")
_HALVES = re.compile(r"(?:(?<![^\s(“\"])|(?<=\d/))([A-Za-z]++)-\n([A-Za-z]++)(?![\w\[]|[./]\w)")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)?")


def continues(line: str, following: str, *, full: bool, mid_sentence: bool = False) -> bool:
    """`full`: the next word would not have fitted. `mid_sentence`: `line` is itself a wrap."""
    if shapes.is_code(line) or shapes.is_code(following):
        return False
    if shapes.LABEL.match(line) and shapes.LABEL.match(following):
        return False
    is_sentence = mid_sentence or shapes.is_prose(line)
    if is_sentence and shapes.leads_on(line):
        return True
    if line[-1] in "-?=&" and is_value(last_token(line)) and not _seam(line, following):
        return line[-1] == "-" or "=" in first_token(following) or not is_value(following)
    if shapes.is_finished(line):
        starts_listing = shapes.is_listed(following) and shapes.count_words(following) < 7
        return full and is_sentence and (not starts_listing or following.endswith("."))
    if not mid_sentence and is_value(first_token(line)) and is_value(first_token(following)):
        return False
    reads_on = is_sentence and shapes.starts_in_lower_case(following.partition(" ")[2])
    if reads_on and _seam(line, following) != " ":
        return True
    if is_value(last_token(line)) and is_value(first_token(following)):
        return full and is_sentence and (reads_on or _seam(line, following) != " ")
    return full and (is_sentence or shapes.starts_in_lower_case(following))


class Joiner:
    """Joins wrapped lines. A hyphen at a line's end is judged by the document's own spelling."""

    def __init__(self, text: str) -> None:
        halves = _HALVES.findall(text)
        self._words = frozenset(_WORD.findall(_HALVES.sub("", text).lower()) if halves else ())
        self._words |= {part for word in self._words for part in word.split("-")}
        split = sum((head + tail).lower() in self._words for head, tail in halves)
        self._hyphenates = split >= 3 and 3 * split > len(halves)

    def join(self, lines: Sequence[str]) -> str:
        pieces = []
        for line, following in pairwise(lines):
            if self._splits_word(line, following):
                pieces.append(line[:-1])
            else:
                pieces += [line, _seam(line, following)]
        return _HEX_PIECES.sub(_mend_hash, "".join([*pieces, lines[-1]]))

    def _splits_word(self, line: str, following: str) -> bool:
        if not line.endswith("-"):
            return False
        halves = _HALVES.search(f"{last_token(line)}\n{first_token(following)}")
        if not halves or halves[1][-1].isupper() != halves[2][0].isupper():
            return False
        head, tail = halves[1].lower(), halves[2].lower()
        if f"{head}-{tail}" in self._words:
            return False
        is_compound = min(len(head), len(tail)) > 2 and {head, tail} <= self._words
        return head + tail in self._words or (self._hyphenates and not is_compound)


def _seam(line: str, following: str) -> str:
    """Nothing inside a value, a space between words, and the line break where it may be either."""
    end, start = last_token(line), first_token(following)
    if _NEW_VALUE.match(start):
        return " "
    if len(end) > 1 and end.endswith(("-", "—", "–")) and end[-2] not in "-–":
        return " " if start in ("and", "or") and "-" not in end[:-1] else ""
    if end.endswith(("[.]", "[.", "[@]", "://")) or start.startswith(("[.]", ".]", "[@]")):
        return ""
    if len(end) >= 8 and _HEX.fullmatch(end) and _HEX.fullmatch(start.rstrip(".,;)")):
        return "\n" if not end.isdigit() and not start.isalpha() else " "
    if (end.endswith("\\") and is_value(start)) or (is_value(end) and _NEXT_FOLDER.match(start)):
        return ""
    if _ADDRESS.search(end) and _URL_TAIL.match(start) and "[.]" not in start:
        return "" if end[-1] in "/_=?&%" else " " if end[-1] in ",;)" else "\n"
    return " "


def _mend_hash(match: re.Match[str]) -> str:
    pieces = match[0].split("\n")
    are_whole = all(len(piece) in HASH_TYPES for piece in pieces)
    return "".join(pieces) if not are_whole and sum(map(len, pieces)) in HASH_TYPES else match[0]
