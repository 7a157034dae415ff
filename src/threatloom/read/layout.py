"""Words on pages to headings, paragraphs, lists, tables and code.

Words make lines, lines that sit under each other make stacks, and stacks side by side make a
table's row. The order is the one in which the file draws its text.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from threatloom.model.report import BlockKind
from threatloom.read import shapes
from threatloom.read.document import Document, Part, gather_listings, item, listing, table_row
from threatloom.read.wrapping import Joiner, continues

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
    is_diagonal: bool


class Page(NamedTuple):
    number: int
    bottom: float
    top: float
    words: list[Word]
    is_scan: bool


class _Line:
    """Words on one baseline, with no gap between them as wide as a table's."""

    def __init__(self, words: list[Word]) -> None:
        main = max(words, key=lambda word: len(word.text))
        self.text = " ".join(word.text for word in words)
        self.left, self.right = words[0].left, words[-1].right
        self.baseline, self.size = main.baseline, round(main.size, 1)
        self.first_word_width = words[0].right - words[0].left
        self.is_monospaced = all(word.is_monospaced for word in words)
        self.is_bold = all(word.is_bold for word in words)
        self.is_item = bool(shapes.BULLET.match(self.text) or shapes.NUMBER.match(self.text))


_Stack = list[_Line]


@dataclass(slots=True)
class _Run:
    kind: BlockKind
    lines: list[str]
    page: int
    size: float


def lay_out(pages: list[Page]) -> Document:
    margins = [" ".join(w.text for w in page.words if w.is_diagonal) for page in pages]
    lines = [list(_lines([w for w in page.words if not w.is_diagonal])) for page in pages]
    margins += _drop_running_lines(pages, lines)
    every = [line for page in lines for line in page]
    if not every:
        return Document([])
    sizes: Counter[float] = Counter()
    for line in every:
        sizes[line.size] += len(line.text) if shapes.is_prose(line.text) else 1
    body_size = sizes.most_common(1)[0][0]
    joiner = Joiner("\n".join(line.text for line in every))
    pitch = _widest_pitch(every)
    runs: list[_Run] = []
    for page, page_lines in zip(pages, lines, strict=True):
        for row in _rows(_stacks(page_lines, pitch)):
            if len(row) == 1:
                found = list(_runs(row[0], page.number, body_size))
            else:
                text = table_row(joiner.join([line.text for line in cell]) for cell in row)
                found = [_Run("table", [text], page.number, row[0][0].size)]
            runs += found[_resume(runs, found[0]) :]
    parts = [(run, _part(run, joiner)) for run in runs]
    headings = [(r.size, p.text) for r, p in parts if r.page == 1 and p.kind == "heading"]
    titles = [(size, text) for size, text in headings if shapes.count_words(text) > 2]
    return Document(
        list(gather_listings(part for _, part in parts)),
        title=max(titles, key=lambda title: title[0])[1] if titles else None,
        margins=list(dict.fromkeys(margins)),
    )


def _lines(words: list[Word]) -> Iterator[_Line]:
    rows: list[list[Word]] = []
    for word in words:
        last = rows[-1][-1] if rows else None
        level = last and abs(word.baseline - last.baseline) < 0.5 * max(word.size, last.size)
        if last and level and word.left > last.left:
            rows[-1].append(word)
        else:
            rows.append([word])
    for row in rows:
        gaps = [(after.left - word.right) / word.size for word, after in pairwise(row)]
        is_justified = len(gaps) > 2 and max(gaps) < min(2.5, 1.3 * min(gaps))
        start = 0
        for index, gap in enumerate(gaps, start=1):
            is_marker = (
                index - start == 1 and item("paragraph", f"{row[start].text} x").kind != "paragraph"
            )
            widest = 4 if is_marker or is_justified else 2 if row[index].is_monospaced else 0.75
            if gap > widest:
                yield _Line(row[start:index])
                start = index
        yield _Line(row[start:])


def _drop_running_lines(pages: list[Page], lines: list[list[_Line]]) -> list[str]:
    """Remove and return what repeats in the top and bottom margins."""

    def key(page: Page, line: _Line) -> str | None:
        margin = _MARGIN_SHARE * (page.top - page.bottom)
        inside = page.bottom + margin < line.baseline < page.top - margin
        return None if inside or "[.]" in line.text else _LOOSE_NUMBER.sub("#", line.text)

    pairs = list(zip(pages, lines, strict=True))
    seen = Counter(k for page, found in pairs for k in {key(page, line) for line in found} if k)
    often = max(2, min(0.3 * len(pages), 6))
    running = {k for k, count in seen.items() if count >= often or _PAGE_NUMBER.fullmatch(k)}
    dropped = [line.text for page, found in pairs for line in found if key(page, line) in running]
    for page, found in pairs:
        found[:] = [line for line in found if key(page, line) not in running]
    return dropped


def _widest_pitch(lines: list[_Line]) -> float:
    """How far apart two lines of one paragraph may be, in font sizes."""
    pitches = Counter(
        round((line.baseline - below.baseline) / line.size, 1)
        for line, below in pairwise(lines)
        if line.baseline > below.baseline and shapes.breaks_mid_sentence(line.text, below.text)
    )
    return max(1.45, 1.15 * pitches.most_common(1)[0][0]) if pitches else 1.5


def _stacks(lines: list[_Line], pitch: float) -> list[_Stack]:
    stacks: list[_Stack] = []
    for line, after in zip(lines, [*lines[1:], None], strict=False):
        above = stacks[-1][-1] if stacks else None
        # The first cell of a row is no part of the wide paragraph over the table.
        starts_row = above and after and _is_beside(line, after) and above.right > after.left
        if above and not starts_row and _is_under(above, line, pitch):
            stacks[-1].append(line)
        else:
            stacks.append([line])
    return stacks


def _is_beside(line: _Line, after: _Line) -> bool:
    return abs(line.baseline - after.baseline) < line.size and after.left > line.right


def _is_under(above: _Line, line: _Line, pitch: float) -> bool:
    size = max(above.size, line.size)
    is_centred = abs(above.left + above.right - line.left - line.right) < size
    return (
        0.5 * size < above.baseline - line.baseline <= pitch * size
        and abs(above.size - line.size) < 0.17 * size
        and (abs(above.left - line.left) < 4 * size or is_centred)
        and line.left < above.right
    )


def _rows(stacks: list[_Stack]) -> list[list[_Stack]]:
    rows: list[list[_Stack]] = []
    for stack in stacks:
        if rows and _is_next_cell(rows[-1][-1], stack):
            rows[-1].append(stack)
        else:
            rows.append([stack])
    return rows


def _is_next_cell(cell: _Stack, stack: _Stack) -> bool:
    slack = 0.6 * cell[0].size
    is_right = min(line.left for line in stack) >= max(line.right for line in cell) - 1
    is_level = (
        stack[0].baseline + slack >= cell[-1].baseline
        and cell[0].baseline + slack >= stack[-1].baseline
    )
    are_page_columns = all(
        sum(shapes.is_prose(line.text) for line in side) > 4 for side in (cell, stack)
    )
    return is_right and is_level and not are_page_columns


def _runs(stack: _Stack, page: int, body_size: float) -> Iterator[_Run]:
    def kind_of(line: _Line) -> BlockKind:
        return "heading" if line.size > 1.15 * body_size and not line.is_item else "paragraph"

    if all(line.is_monospaced for line in stack) and not _reads_as_prose(stack):
        yield _Run("code", [line.text for line in stack], page, stack[0].size)
        return
    edge = max(line.right for line in stack)
    for kind, group in groupby(stack, kind_of):
        lines = list(group)
        run = _Run(kind, [lines[0].text], page, lines[0].size)
        for line, below in pairwise(lines):
            full = line.right + below.first_word_width + line.size > edge
            full = full and edge - line.left > 10 * line.size
            is_wrap = continues(line.text, below.text, full=full, mid_sentence=len(run.lines) > 1)
            if kind == "heading" or (is_wrap and not below.is_item and not _is_run_in(line, below)):
                run.lines.append(below.text)
            else:
                yield _named(run, line)
                run = _Run(kind, [below.text], page, below.size)
        yield _named(run, lines[-1])


def _reads_as_prose(stack: _Stack) -> bool:
    cuts = sum(shapes.breaks_mid_sentence(a.text, b.text) for a, b in pairwise(stack))
    return 2 * cuts >= len(stack) and not any(shapes.is_code(line.text) for line in stack)


def _is_run_in(line: _Line, below: _Line) -> bool:
    return (
        line.is_bold and not below.is_bold and not shapes.breaks_mid_sentence(line.text, below.text)
    )


def _named(run: _Run, last: _Line) -> _Run:
    """A short line in bold is a heading, though it is no larger than the text."""
    is_heading = len(run.lines) == 1 and last.is_bold and shapes.is_heading(last.text)
    return replace(run, kind="heading") if is_heading else run


def _resume(runs: list[_Run], run: _Run) -> bool:
    """Add `run` to the block that a column, a page or a footnote interrupted, if there is one."""
    if runs and runs[-1].kind == run.kind and run.kind in ("table", "code"):
        earlier = runs[-1] if runs[-1].page == run.page else None
    else:
        recent = (r for r in reversed(runs[-8:]) if r.page == run.page or r.size >= run.size - 0.5)
        earlier = next(recent, None)
        is_cut = (
            earlier is not None
            and earlier.kind == item(run.kind, run.lines[0]).kind == "paragraph"
            and abs(earlier.size - run.size) <= 0.5
            and shapes.breaks_mid_sentence(earlier.lines[-1], run.lines[0])
        )
        earlier = earlier if is_cut else None
    if earlier:
        earlier.lines += run.lines
    return earlier is not None


def _part(run: _Run, joiner: Joiner) -> Part:
    if run.kind in ("table", "code"):
        return listing(run.kind, run.lines, run.page)
    return item(run.kind, joiner.join(run.lines), run.page)
