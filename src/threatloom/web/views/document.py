"""A report's text cut into blocks, sentences and marked words."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from threatloom.extract.indicators import locate_indicators
from threatloom.model.assessment import Point, Verdict
from threatloom.model.graph import Node, ReportGraph, Technique
from threatloom.model.report import Block, BlockKind, Report, Span
from threatloom.read.sentences import split_sentences
from threatloom.web.rendering import prose, visible

CELL_DIVIDER = " | "
_LINE = re.compile(r".+")
_PARAGRAPH = re.compile(r".+(?:\n.+)*")


class Run(NamedTuple):
    text: str
    node: Node | None = None


class Sentence(NamedTuple):
    """`gap` is the white space before it, which code keeps."""

    span: Span
    gap: str
    runs: list[Run]
    techniques: list[Technique]
    point: int | None = None
    verdict: Verdict | None = None

    def cells(self) -> list[list[Run]]:
        cells: list[list[Run]] = [[]]
        for run in self.runs:
            first, *others = [run.text] if run.node else run.text.split(CELL_DIVIDER)
            cells[-1].append(run._replace(text=first))
            cells += [[Run(text)] for text in others]
        return cells


class Paragraph(NamedTuple):
    kind: BlockKind
    sentences: list[Sentence]


class Mark(NamedTuple):
    """Without a node, it is an address that is no indicator, but is defanged like one."""

    start: int
    end: int
    node: Node | None


def lay_out(graph: ReportGraph, points: Sequence[Point] = ()) -> list[Paragraph]:
    """A point that is part of a sentence cuts it, and is known by its index."""
    text, marks = graph.report.text, _marks(graph)
    blocks = _blocks(graph.report)
    cuts = sorted({end for point in points for end in (point.start, point.end)})
    pieces = [(n, *piece) for n, block in enumerate(blocks) for piece in _pieces(text, block, cuts)]
    starts, ends = [start for _, start, _ in pieces], [end for *_, end in pieces]
    shown: dict[int, dict[str, Technique]] = defaultdict(dict)
    for technique in graph.techniques:
        for span in technique.evidence:
            shown[bisect_left(ends, span.end)][technique.id] = technique
    judged: dict[int, tuple[int | None, Verdict | None]] = defaultdict(lambda: (None, None))
    for n, point in sorted(enumerate(points), key=lambda each: each[1].verdict == "refuted"):
        for index in range(bisect_right(ends, point.start), bisect_left(starts, point.end)):
            judged[index] = n, point.verdict
    paragraphs = []
    for n, group in groupby(enumerate(pieces), key=lambda piece: piece[1][0]):
        sentences, done = [], blocks[n].start
        for index, (_, start, end) in group:
            span, runs = Span(start=start, end=end), list(_runs(text, start, end, marks))
            techniques = list(shown[index].values())
            sentences.append(Sentence(span, text[done:start], runs, techniques, *judged[index]))
            done = end
        paragraphs.append(Paragraph(blocks[n].kind, sentences))
    return paragraphs


def _blocks(report: Report) -> Sequence[Block]:
    """An imported graph may bring no blocks, or ones that leave some of the text out."""
    if "\n\n".join(map(report.quote, report.blocks)) == report.text:
        return report.blocks
    return [Block(start=m.start(), end=m.end()) for m in _PARAGRAPH.finditer(report.text)]


def _pieces(text: str, block: Block, cuts: list[int]) -> Iterator[tuple[int, int]]:
    """A table's rows, or any other block's sentences."""
    if block.kind == "table":
        yield from (row.span() for row in _LINE.finditer(text, block.start, block.end))
        return
    for first, last in split_sentences(text[block.start : block.end]):
        start, end = block.start + first, block.start + last
        yield from pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])


def _marks(graph: ReportGraph) -> list[Mark]:
    """In order and apart. A name inside an address gives way, so that all of it is defanged."""
    nodes: tuple[Node, ...] = (*graph.iocs, *graph.entities)
    found = [
        Mark(span.start, span.end, node)
        for node in nodes
        if node.type != "other"
        for span in node.evidence
        if span.end - span.start <= 2 * len(node.name) + 20  # not a whole sentence
    ]
    found += [Mark(span.start, span.end, None) for span, *_ in locate_indicators(graph.report.text)]
    marks: list[Mark] = []
    for mark in sorted(found, key=lambda mark: (mark.start, -mark.end)):
        if not marks or mark.start >= marks[-1].end:
            marks.append(mark)
        elif mark.end > marks[-1].end and not mark.node:
            marks[-1] = marks[-1]._replace(end=mark.end)
    return marks


def _runs(text: str, start: int, end: int, marks: list[Mark]) -> Iterator[Run]:
    index = bisect_left(marks, start + 1, key=lambda mark: mark.end)
    while index < len(marks) and (mark := marks[index]).start < end:
        if mark.start > start:
            yield Run(visible(text[start : mark.start]))
        first, start = max(start, mark.start), min(end, mark.end)
        yield Run(prose(text[first:start]), mark.node)
        index += 1
    if start < end:
        yield Run(visible(text[start:end]))
