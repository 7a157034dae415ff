"""The part of the graph that is drawn: filtered, cut to a readable size, and laid out.

Opened nodes stand in the middle and their neighbours round an ellipse, one to a line of text on
each side, so that no label ever covers another.
"""

import cmath
import math
from collections import Counter, defaultdict
from datetime import date
from itertools import chain, zip_longest
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field

from threatloom.loom import Loom
from threatloom.model.merged import (
    Assertion,
    MergedEdge,
    MergedNode,
    ReportInfo,
    independent_sources,
)
from threatloom.web.parameters import Blank
from threatloom.web.rendering import FAMILIES, family

MOST_OPEN = 6
WIDTH, LINE = 1100, 36
_REACH = 300  # from the middle to the ellipse's side; labels take the rest


class Selection(BaseModel):
    node: list[str] = Field([], max_length=MOST_OPEN)
    type: list[str] = []
    source: str = ""
    since: Annotated[date | None, Blank] = None
    until: Annotated[date | None, Blank] = None
    confidence: float = Field(0, ge=0, le=1)
    limit: int = Field(36, ge=1, le=400)
    edge: str = ""

    def admits(self, said: Assertion, report: ReportInfo) -> bool:
        day = report.published
        in_time = not (self.since or self.until) or bool(
            day and (self.since or day) <= day <= (self.until or day)
        )
        return in_time and said.confidence >= self.confidence and self.source in ("", report.author)


class Spot(NamedTuple):
    """`side` is where the label goes: -1 to the left, 1 to the right, 0 on an opened node."""

    node: MergedNode
    x: float
    y: float
    side: int
    edges: list[MergedEdge]


class Network:
    def __init__(self, loom: Loom, selection: Selection) -> None:
        # An unknown name is passed on, for `graph` to refuse.
        opened = [node for name in selection.node if name for node in loom.find(name) or [name]]
        self.opened = list(dict.fromkeys(opened))[:MOST_OPEN]
        graph = loom.graph(around=self.opened)
        self.nodes, self.reports = graph.nodes(), {report.id: report for report in graph.reports}
        self.sources = sorted({report.author for report in graph.reports}, key=str.casefold)

        every = (self._filtered(e, selection) for e in (*graph.relations, *graph.attachments))
        self._ties: dict[str, list[MergedEdge]] = defaultdict(list)
        for edge in sorted(filter(None, every), key=MergedEdge.rank):
            self._ties[edge.object if edge.subject in self.opened else edge.subject].append(edge)
        neighbours = [node for node in self._ties if node not in self.opened]
        self.families = Counter(map(self._family, neighbours))
        wanted = [n for n in neighbours if not selection.type or self._family(n) in selection.type]
        shown = self._best(wanted, selection.limit)
        self.shown, self.hidden = len(shown), len(wanted) - len(shown)
        self.edges = [edge for node in (*self.opened, *shown) for edge in self._ties[node]]
        self.chosen = next((e for e in chain(*self._ties.values()) if e.id == selection.edge), None)
        self.height = max(math.ceil(len(shown) / 2) * LINE + 40, 560)
        self.spots = self._lay_out(shown)

    def path(self, edge: MergedEdge) -> str:
        """A curve, bowed more for each further edge between the same two nodes."""
        a, b = self.spots[edge.subject], self.spots[edge.object]
        inner, outer = (b, a) if a.side or (not b.side and a.node.id > b.node.id) else (a, b)
        ends = {edge.subject, edge.object}
        twins = [e.id for e in (*a.edges, *b.edges) if {e.subject, e.object} == ends]
        start, end = complex(inner.x, inner.y), complex(outer.x, outer.y)
        bend = complex(start.real + (end.real - start.real) * 0.35, end.imag)
        if not outer.side:
            bend = (start + end) / 2
        bend += (end - start) * 0.13j * math.ceil((n := twins.index(edge.id)) / 2) * (-1) ** n
        return f"M{a.x:.0f} {a.y:.0f}Q{bend.real:.0f} {bend.imag:.0f} {b.x:.0f} {b.y:.0f}"

    def bridges(self) -> list[MergedEdge]:
        """The best attested edge between each two opened nodes."""
        inner = sorted((e for n in self.opened for e in self._ties[n]), key=lambda e: e.sources)
        return list({frozenset((edge.subject, edge.object)): edge for edge in inner}.values())

    def _filtered(self, edge: MergedEdge, selection: Selection) -> MergedEdge | None:
        """As the admitted reports alone state it."""
        support = tuple(s for s in edge.support if selection.admits(s, self.reports[s.report]))
        if len(support) in (0, len(edge.support)):
            return edge if support else None
        changes = {
            "support": support,
            "sources": len(independent_sources(self.reports[said.report] for said in support)),
            "confidence": max(said.confidence for said in support),
            "hedge": support[0].hedge if all(said.hedge for said in support) else None,
        }
        return edge.model_copy(update=changes)

    def _family(self, node: str) -> str:
        return family(self.nodes[node].type)

    def _owners(self, node: str) -> tuple[int, ...]:
        ends = {end for edge in self._ties[node] for end in (edge.subject, edge.object)}
        return tuple(n for n, opened in enumerate(self.opened) if opened in ends)

    def _best(self, neighbours: list[str], limit: int) -> list[str]:
        """Each family of each opened node takes turns, so that 200 hashes hide nothing else.

        Mere phrases come last, as they lead nowhere.
        """
        queues = defaultdict(list)
        for node in neighbours:
            queues[self._owners(node), self._family(node)].append(node)
        in_turn = filter(None, chain(*zip_longest(*queues.values())))
        return sorted(in_turn, key=lambda node: self.nodes[node].type == "other")[:limit]

    def _lay_out(self, shown: list[str]) -> dict[str, Spot]:
        middle, count = complex(WIDTH / 2, self.height / 2), len(self.opened)
        bearings = [cmath.rect(1, math.pi + math.tau * n / count) for n in range(count)]
        spots = {}
        for node, bearing in zip(self.opened, bearings, strict=True):
            at = middle + (count > 1) * complex(bearing.real * 125, bearing.imag * self.height / 5)
            spots[node] = Spot(self.nodes[node], at.real, at.imag, 0, self._ties[node])

        def pull(node: str) -> complex:
            # The small upward part places a node that two opposite ones share.
            return sum((bearings[n] for n in self._owners(node)), -0.01j) if count > 1 else -1j

        def order(node: str) -> tuple[float, int]:
            return round(cmath.phase(pull(node)), 3), list(FAMILIES).index(self._family(node))

        ring, slots = sorted(shown, key=order), _slots(len(shown), self.height)
        pulls = [pull(node) for node in ring]

        def agreement(turn: int) -> float:
            turned = slots[turn:] + slots[:turn]
            return sum((s * p.conjugate()).real for s, p in zip(turned, pulls, strict=True))

        turn = max(range(len(ring)), key=agreement, default=0) if count > 1 else 0
        for node, slot in zip(ring, slots[turn:] + slots[:turn], strict=True):
            at, side = middle + slot, 1 if slot.real > 0 else -1
            spots[node] = Spot(self.nodes[node], at.real, at.imag, side, self._ties[node])
        return spots


def _slots(count: int, height: int) -> list[complex]:
    """Clockwise from the top, relative to the middle."""
    slots = []
    for side, lines in ((1, math.ceil(count / 2)), (-1, count // 2)):
        step = min((height - 40) / max(lines, 1), 2.5 * LINE)
        for line in range(lines):
            y = (line - (lines - 1) / 2) * step
            slots.append(side * complex(_REACH * math.sqrt(1 - 0.9 * (2 * y / height) ** 2), y))
    return slots
