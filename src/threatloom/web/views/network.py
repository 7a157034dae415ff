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

from threatloom.loom import Loom, Scope
from threatloom.store.clusters import Label
from threatloom.store.ties import Sieve, Tie
from threatloom.web.parameters import Blank
from threatloom.web.rendering import FAMILIES, family
from threatloom.web.views.testimony import testimonies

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


class Spot(NamedTuple):
    """`side` is where the label goes: -1 to the left, 1 to the right, 0 on an opened node."""

    node: Label
    x: float
    y: float
    side: int
    edges: list[Tie]


class Network:
    def __init__(self, loom: Loom, selection: Selection) -> None:
        opened = [node for name in selection.node if name for node in loom.require(name)]
        self.opened = list(dict.fromkeys(opened))[:MOST_OPEN]
        self.sources = loom.authors(self.opened)
        sieve = Sieve(
            None, selection.source, selection.since, selection.until, selection.confidence
        )
        every = {tie[:3]: tie for node in self.opened for tie in loom.ties(node, sieve=sieve)}
        self._ties: dict[str, list[Tie]] = defaultdict(list)
        for edge in sorted(every.values(), key=Tie.rank):
            self._ties[edge.object if edge.subject in self.opened else edge.subject].append(edge)
        neighbours = [node for node in self._ties if node not in self.opened]
        self.families = Counter(map(self._family, neighbours))
        wanted = [n for n in neighbours if not selection.type or self._family(n) in selection.type]
        shown = self._best(wanted, selection.limit)
        self.shown, self.hidden = len(shown), len(wanted) - len(shown)
        self.edges = [edge for node in (*self.opened, *shown) for edge in self._ties[node]]
        chosen = [edge for edge in every.values() if selection.edge and edge.id == selection.edge]
        self.chosen = next(iter(chosen), None)
        stating = Scope(frozenset(report for edge in chosen for report in edge.reports))
        self.reports = {report.id: report for report in loom.reports(stating)}
        self.testimonies = testimonies(loom, [(edge, None) for edge in chosen], self.reports)
        ends = (end for edge in chosen for end in (edge.subject, edge.object))
        self.nodes = loom.labels((*self.opened, *shown, *ends))
        self.height = max(math.ceil(len(shown) / 2) * LINE + 40, 560)
        self.spots = self._lay_out(shown)

    def path(self, edge: Tie) -> str:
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

    def bridges(self) -> list[Tie]:
        """The best attested edge between each two opened nodes."""
        inner = sorted((e for n in self.opened for e in self._ties[n]), key=lambda e: e.sources)
        return list({frozenset((edge.subject, edge.object)): edge for edge in inner}.values())

    def _family(self, node: str) -> str:
        return family(self._ties[node][0].far_type)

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
        return sorted(in_turn, key=lambda node: self._ties[node][0].far_type == "other")[:limit]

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
