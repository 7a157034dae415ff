"""Positioned words to lines, without the running headers and footers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from threatloom.read import shapes

_MARGIN_SHARE = 0.12
_LOOSE_NUMBER = re.compile(r"(?<![\w.\]-])\d{1,4}(?![\w.\[-])")
_PAGE_NUMBER = re.compile(r"(?:page )?#(?: ?(?:/|of) ?#)?", re.I)


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_monospaced: bool
    is_bold: bool


class Line:
    """Words on one baseline, with no gap between them as wide as a table's."""

    def __init__(self, words: list[Word]) -> None:
        main = max(words, key=lambda word: len(word.text))
        self.text = " ".join(word.text for word in words)
        self.left, self.right = words[0].left, words[-1].right
        self.baseline, self.size = main.baseline, round(main.size, 1)
        self.first_word_width = words[0].right - words[0].left
        self.is_monospaced = all(word.is_monospaced for word in words)
        self.is_bold = all(word.is_bold for word in words)


class Page(NamedTuple):
    number: int
    bottom: float
    top: float
    lines: list[Line]
    watermark: str
    is_scan: bool


def form_lines(words: list[Word]) -> Iterator[Line]:
    for row in _with_strays_in_place(_rows(words)):
        gaps = [(after.left - word.right) / word.size for word, after in pairwise(row)]
        is_justified = len(gaps) > 2 and max(gaps) < min(2.5, 1.3 * min(gaps))
        start = 0
        for index, gap in enumerate(gaps, start=1):
            is_marker = index - start == 1 and shapes.is_item(f"{row[start].text} A")
            widest = 4 if is_marker or is_justified else 2 if row[index].is_monospaced else 0.75
            if gap > widest:
                yield Line(row[start:index])
                start = index
        yield Line(row[start:])


def _rows(words: list[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in words:
        last = rows[-1][-1] if rows else None
        level = last and abs(word.baseline - last.baseline) < 0.5 * max(word.size, last.size)
        if last and level and word.left > last.left:
            rows[-1].append(word)
        else:
            rows.append([word])
    return rows


def _with_strays_in_place(rows: list[list[Word]]) -> list[list[Word]]:
    """Some programs draw links and other styled words apart from the line that they belong to."""
    levels: defaultdict[int, list[list[Word]]] = defaultdict(list)
    for row in rows:
        level = levels[round(row[0].baseline)]
        for other in level[-4:]:
            host, stray = (row, other) if len(row) > len(other) else (other, row)
            if 0 < len(stray) < len(host) < 100 and _fits(stray, host):
                host[:] = sorted(host + stray, key=lambda word: word.left)
                stray.clear()
        level.append(row)
    return [row for row in rows if row]


def _fits(stray: list[Word], host: list[Word]) -> bool:
    left, right, size = stray[0].left, stray[-1].right, stray[0].size
    nearest = min(max(left - word.right, word.left - right) for word in host)
    is_in_gap = host[0].left < left < host[-1].left
    return -0.2 * size < nearest < (0.7 if is_in_gap else 0.4) * size


def drop_running_lines(pages: list[Page]) -> list[str]:
    """Remove and return what repeats in the top and bottom margins."""

    def key(page: Page, line: Line) -> str | None:
        margin = _MARGIN_SHARE * (page.top - page.bottom)
        inside = page.bottom + margin < line.baseline < page.top - margin
        # A list of indicators may well start two pages with the same one.
        may_be_content = inside or (shapes.is_listed(line.text) and len(pages) < 4)
        return None if may_be_content or "[.]" in line.text else _LOOSE_NUMBER.sub("#", line.text)

    seen = Counter(k for page in pages for k in {key(page, line) for line in page.lines} if k)
    often = max(2, min(0.4 * len(pages), 6))
    running = {k for k, count in seen.items() if count >= often or _PAGE_NUMBER.fullmatch(k)}
    dropped = [line.text for page in pages for line in page.lines if key(page, line) in running]
    for page in pages:
        page.lines[:] = [line for line in page.lines if key(page, line) not in running]
    return dropped
