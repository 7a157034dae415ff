"""A view of a text with defanging undone, and the way back to the text's own offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from threatloom.extract.indicators.mention import before

_MEANINGS = {"dot": ".", "at": "@", "colon": ":"}
_MARK = r"[ \n]?(?:\.|dot|@|at|://|:|colon|/)[ \n]?"
_BRACKETED = re.compile(
    rf"""[\[({{<](?i:
        (?<=\[)(?:\[{_MARK}\]|{_MARK}\\?)\] | (?<=\(){_MARK}\) | (?<=\{{){_MARK}\}}
      | (?<=<)(?:\.|dot|at)>
      | (?<=\w\[)(?P<unclosed>\.)(?=\w++(?!\]))
      | (?<=\[)(?P<letters>tt|xx|t|https?|hxxps?)\](?=t?p?s?\[?:)
      | (?<=\w\[)(?P<ending>\.[a-z]{{2,12}})\]
    )""",
    re.VERBOSE,
)
_HALF_CLOSED = re.compile(r"\.\](?<=[a-z0-9]\.\])(?=[a-z0-9])")
_ESCAPED = re.compile(
    r"\\(?<=\w\\)(?:_|\."
    r"(?=(?:[\w-]{1,63}+\\\.){0,8}(?:com|net|org|info|biz|ru|xyz|top|\d{1,3})\b))"
)
_IN_A_PATH = re.compile(r"\\(?![._])|%[A-Za-z]{3,}%|[$~]|\b[A-Za-z]:\\")
_SPELT_DOT = re.compile(r" DOT (?<=\w DOT )(?=\w)")
_SPELT_AT = re.compile(r" AT (?<=\w AT )(?=[\w-]++(?: DOT |\[\.\]))")
_TYPOGRAPHIC = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff\u2010\u2011\u2024\uff0e\u00a0]")
_PLAIN = {"\u2010": "-", "\u2011": "-", "\u2024": ".", "\uff0e": ".", "\u00a0": " "}
# A break after a hyphen, where what follows goes on to a dot or a slash and starts nothing new.
_HYPHEN_WRAP = re.compile(
    r"-(?<=[a-z0-9]-)[ \n](?![\w\[\]]{3,7}\[?:|\d{1,3}\[?\.\]?\d{1,3}\[?\.|and/or)"
    r"(?=[\w-]++(?:\[?\.\]?|/)\w)"
)
_LABEL_BEFORE_DASH = re.compile(r"(?:^|\s)(?:[A-Z]\w*|c2|domains?|urls?|servers?|files?|hosts?)$")
_CONTINUES = re.compile(r"[ \n](?:[a-z0-9]|[A-Z]{2})")
_WHOLE_NAME_FOLLOWS = re.compile(r"[\w-]{1,63}\[?\.\]?\w")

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
    for match in _ESCAPED.finditer(text):  # `evil\.com` is defanged; `HKEY\_USERS` is Markdown.
        if not _IN_A_PATH.search(before(text, match.start(), 80).split()[-1]):
            yield *match.span(), match[0][1], match[0][1] == "."
    if not text.isascii():
        for match in _TYPOGRAPHIC.finditer(text):
            yield *match.span(), _PLAIN.get(match[0], ""), False
    for match in _HYPHEN_WRAP.finditer(text):
        if not _LABEL_BEFORE_DASH.search(before(text, match.start(), 30)):
            yield *match.span(), "-", False


def _unbracket(text: str, match: re.Match[str]) -> Edit:
    start, end = match.span()
    if match.lastgroup:
        return start, end, match[match.lastgroup], True
    mark = match[0].strip("[](){}<>\\ \n").lower()
    lead = before(text, start, 40)
    if lead.endswith("\\") and "\\" in match[0]:  # Markdown escapes the brackets.
        start -= 1
    # Lines wrap, and authors pad, on either side of the brackets; but in `blocks [.]evil[.]com`
    # the dot stands for any subdomain.
    if lead.endswith((" ", "\n")):
        is_mid_name = "." in lead[:-1].rpartition(" ")[2] or mark != "."
        start -= is_mid_name or not _WHOLE_NAME_FOLLOWS.match(text, end)
    end += bool(_CONTINUES.match(text, end))
    return start, end, _MEANINGS.get(mark, mark), True
