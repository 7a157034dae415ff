"""Lines on pages to headings, paragraphs, lists, tables and code.

Lines that sit under each other make a stack, and stacks side by side make a table's row. The
order is the one in which the file draws its text.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from threatloom.model.report import BlockKind
from threatloom.read import shapes
from threatloom.read.document import Document, Part, gather_listings, item, listing, table_row
from threatloom.read.lines import Line, Page, drop_running_lines
from threatloom.read.metadata import names_subject
from threatloom.read.wrapping import Joiner, continues

# Distances between baselines, in font sizes.
_USUAL_PITCH, _PITCH_IN_CELL = 1.5, 2.6

_Stack = list[Line]


@dataclass(slots=True)
class _Run:
    kind: BlockKind
    lines: list[str]
    page: int
    size: float


def lay_out(pages: list[Page]) -> Document:
    margins = [page.watermark for page in pages] + drop_running_lines(pages)
    every = [line for page in pages for line in page.lines]
    if not every:
        return Document([])
    sizes: Counter[float] = Counter()
    for line in every:
        sizes[line.size] += len(line.text) if shapes.is_prose(line.text) else 1
    body_size = sizes.most_common(1)[0][0]
    joiner = Joiner("\n".join(line.text for line in every))
    pitches = _widest_pitches(every)
    runs: list[_Run] = []
    for page in pages:
        for row in _rows(_stacks(page.lines, pitches)):
            if len(row) == 1:
                found = list(_runs(row[0], page.number, body_size))
            else:
                text = table_row(joiner.join([line.text for line in cell]) for cell in row)
                found = [_Run("table", [text], page.number, row[0][0].size)]
            runs += found[_resume(runs, found[0]) :]
    parts = [(run, _part(run, joiner)) for run in runs]
    headings = [(r.size, p.text) for r, p in parts if r.page == 1 and p.kind == "heading"]
    titles = [
        (size, text) for size, text in headings if len(text.split()) > 2 and names_subject(text)
    ]
    return Document(
        list(gather_listings(part for _, part in parts)),
        title=max(titles, key=lambda title: title[0])[1] if titles else None,
        margins=list(dict.fromkeys(margins)),
    )


def _widest_pitches(lines: list[Line]) -> dict[float, float]:
    """For each font size, how far apart two lines of one paragraph may be."""
    seen: defaultdict[float, Counter[float]] = defaultdict(Counter)
    for line, below in pairwise(lines):
        if _is_under(line, below, 3) and shapes.breaks_mid_sentence(line.text, below.text):
            seen[line.size][round((line.baseline - below.baseline) / line.size, 1)] += 1
    return {size: max(1.4, 1.15 * found.most_common(1)[0][0]) for size, found in seen.items()}


def _stacks(lines: list[Line], pitches: dict[float, float]) -> list[_Stack]:
    stacks: list[_Stack] = []
    in_cell = False
    for line, after in zip(lines, [*lines[1:], None], strict=False):
        above = stacks[-1][-1] if stacks else None
        pitch = pitches.get(line.size, _USUAL_PITCH)
        if in_cell and line.left > stacks[-2][0].right:
            pitch = max(pitch, _PITCH_IN_CELL)
        # The first cell of a row is no part of the wide paragraph over the table.
        starts_row = above and after and _is_beside(line, after) and above.right > after.left
        if above and not starts_row and _is_under(above, line, pitch):
            stacks[-1].append(line)
        else:
            in_cell = (
                bool(stacks) and _is_beside(stacks[-1][0], line) and not _is_column(stacks[-1])
            )
            stacks.append([line])
    return stacks


def _is_beside(line: Line, after: Line) -> bool:
    return abs(line.baseline - after.baseline) < line.size and after.left > line.right


def _is_under(above: Line, line: Line, pitch: float) -> bool:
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
    return is_right and is_level and not (_is_column(cell) and _is_column(stack))


def _is_column(stack: _Stack) -> bool:
    """Two of these side by side are the columns of a page, not the cells of a table."""
    return sum(shapes.is_prose(line.text) for line in stack[:20]) > 4


def _runs(stack: _Stack, page: int, body_size: float) -> Iterator[_Run]:
    def kind_of(line: Line) -> BlockKind:
        is_large = line.size > 1.15 * body_size
        return "heading" if is_large and not shapes.BULLET.match(line.text) else "paragraph"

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
            is_wrap = is_wrap and not shapes.is_item(below.text) and not _is_run_in(line, below)
            if line.size == below.size if kind == "heading" else is_wrap:
                run.lines.append(below.text)
            else:
                yield _named(run, line)
                run = _Run(kind, [below.text], page, below.size)
        yield _named(run, lines[-1])


def _reads_as_prose(stack: _Stack) -> bool:
    cuts = sum(shapes.breaks_mid_sentence(a.text, b.text) for a, b in pairwise(stack))
    return 2 * cuts >= len(stack) and not any(shapes.is_code(line.text) for line in stack)


def _is_run_in(line: Line, below: Line) -> bool:
    return (
        line.is_bold and not below.is_bold and not shapes.breaks_mid_sentence(line.text, below.text)
    )


def _named(run: _Run, last: Line) -> _Run:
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
