"""A view of a text with defanging undone, and the way back to the text's own offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

_MEANINGS = {"dot": ".", "d": ".", "at": "@", "colon": ":"}
_BRACKETED = re.compile(
    r"""[\[({<](?:
        \[?[ \n]?(?P<mark>\.|dot|@|at|://|:|colon|/)[ \n]?\\?[\])}>](?:(?<=\[\[\.\])\])?
      | (?<=\w\[)(?P<open>\.)(?=[a-z0-9])
      | (?<=\[)(?P<letters>tt|xx|t|https?|hxxps?)\](?=t?p?s?\[?:)
      | (?<=[a-z0-9]\[)(?P<suffix>\.[a-z]{2,12})\]
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_HALF_CLOSED = re.compile(r"\.\](?<=[a-z0-9]\.\])(?=[a-z0-9])")
_ESCAPED_DOT = re.compile(r"\\\.(?<=\w\\\.)(?=[\w-]++(?![\\])(?:\\\.)?|[\w-]++\\\.)")
_SPELT_DOT = re.compile(r" DOT (?<=\w DOT )(?=\w)")
_SPELT_AT = re.compile(r" AT (?<=\w AT )(?=[\w-]++(?: DOT |\[\.\]))")
_TYPOGRAPHIC = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff\u2010\u2011\u2024\uff0e\u00a0]")
_PLAIN = {"\u2010": "-", "\u2011": "-", "\u2024": ".", "\uff0e": ".", "\u00a0": " "}
# A break after a hyphen, where what follows goes on to a dot or a slash and starts nothing new.
_HYPHEN_WRAP = re.compile(
    r"-(?<=[a-z0-9]-)[ \n](?![\w\[\]]{3,7}\[?:|\d{1,3}\[?\.\]?\d{1,3}\[?\.)(?=[\w-]++(?:\[?\.\]?|/)\w)"
)
_LABEL_BEFORE_DASH = re.compile(r"(?:^|\s)(?:[A-Z]\w*|c2|domains?|urls?|servers?|files?|hosts?)$")
_CONTINUES = re.compile(r"[a-z0-9]|[A-Z]{2}")

Edit = tuple[int, int, str, bool]  # start, end, replacement, whether it undoes defanging


class Refanged:
    def __init__(self, original: str) -> None:
        pieces: list[str] = []
        self._starts: list[int] = [0]
        self._ends: list[int] = [0]
        self._sources: list[tuple[int, int]] = [(0, 0)]
        self._fangs: list[int] = []
        cursor = length = 0
        for start, end, plain, was_defanged in sorted(_edits(original)):
            if end <= cursor:
                continue
            start = max(start, cursor)
            pieces += original[cursor:start], plain
            length += start - cursor
            if was_defanged:
                self._fangs.append(length)
            self._starts.append(length)
            length += len(plain)
            self._ends.append(length)
            self._sources.append((start, end))
            cursor = end
        self.text = "".join(pieces) + original[cursor:]

    def defanged(self, start: int, end: int) -> bool:
        return bisect_left(self._fangs, start) < bisect_left(self._fangs, end)

    def origin(self, start: int, end: int) -> tuple[int, int]:
        return self._source(start)[0], self._source(end - 1)[1]

    def _source(self, position: int) -> tuple[int, int]:
        edit = bisect_right(self._starts, position) - 1
        if position < self._ends[edit]:
            return self._sources[edit]
        source = self._sources[edit][1] + position - self._ends[edit]
        return source, source + 1


def _edits(text: str) -> Iterator[Edit]:
    for match in _BRACKETED.finditer(text):
        yield _unbracket(text, match)
    for pattern, plain in (_HALF_CLOSED, "."), (_SPELT_DOT, "."), (_SPELT_AT, "@"):
        for match in pattern.finditer(text):
            yield *match.span(), plain, True
    for match in _ESCAPED_DOT.finditer(text):
        word = text[max(0, match.start() - 80) : match.start()].rsplit(None, 1)[-1]
        if not re.search(r"\\(?!\.)|[%~$]|\b[A-Za-z]:\\", word):  # Else a path to a dot file.
            yield *match.span(), ".", True
    if not text.isascii():
        for match in _TYPOGRAPHIC.finditer(text):
            yield *match.span(), _PLAIN.get(match[0], ""), False
    for match in _HYPHEN_WRAP.finditer(text):
        if not _LABEL_BEFORE_DASH.search(text[max(0, match.start() - 30) : match.start()]):
            yield *match.span(), "-", False


def _unbracket(text: str, match: re.Match[str]) -> Edit:
    start, end = match.span()
    mark = match[match.lastgroup or 0].lower()
    plain = _MEANINGS.get(mark, mark)
    if text[start - 1 : start] == "\\" and "\\" in match[0]:  # Markdown escapes the brackets.
        start -= 1
    if match["mark"]:  # Lines wrap, and authors pad, on either side of the brackets.
        if start and text[start - 1] in " \n":
            start -= 1
        if text[end : end + 1] in (" ", "\n") and _CONTINUES.match(text, end + 1):
            end += 1
    return start, end, plain, True
