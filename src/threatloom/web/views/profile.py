"""A node's facts in the sections of its page, its names by vendor, and its timeline."""

from collections import Counter, defaultdict
from typing import NamedTuple

from threatloom.catalog import name_key
from threatloom.loom import Loom, Scope
from threatloom.model.merged import (
    Assertion,
    MergedEdge,
    MergedGraph,
    MergedNode,
    NodeSummary,
    Profile,
    ReportInfo,
)
from threatloom.model.ontology import GENERIC_RELATIONS, INDICATOR_TYPES
from threatloom.web.rendering import FAMILIES, family

_SECTIONS = {
    "actor": FAMILIES["actor"],
    "malware": FAMILIES["malware"],
    "targets": "Targets",
    "flaw": FAMILIES["flaw"],
    "technique": FAMILIES["technique"],
    "indicator": FAMILIES["indicator"],
    "indirect": "Indicators of its malware",
    "other": "Other facts",
}
_MOST_BARS = 48
_MOST_MALWARE = 6


class Row(NamedTuple):
    """`near` is the page's own node or, for an indicator of its malware, that malware."""

    edge: MergedEdge
    near: MergedNode
    other: MergedNode

    @property
    def outgoing(self) -> bool:
        return self.edge.subject == self.near.id


class Event(NamedTuple):
    """A report with the neighbours that it was the first to name, or a fact that a report dates."""

    when: str
    report: ReportInfo
    news: list[Row]
    dated: Assertion | None = None


class Dossier:
    def __init__(self, loom: Loom, profile: Profile) -> None:
        self.node, graph = profile.node, profile.graph
        self._loom, self.links = loom, graph.links
        self.nodes = graph.nodes()
        self.reports = {report.id: report for report in graph.reports}
        own = {member.report for member in self.node.members}
        self.own = [report for report in graph.reports if report.id in own]
        self.rows = _rows(graph, {self.node.id})
        self._indirect = self._malware_indicators() if family(self.node.type) == "actor" else []

    def _malware_indicators(self) -> list[Row]:
        """Only from the reports that tie the two: others may use the same malware elsewhere."""
        ties = [
            row
            for row in self.rows
            if row.other.type == "malware"
            and row.edge.relation not in GENERIC_RELATIONS
            and not row.edge.hedge
        ]
        rows = []
        for tie in ties[:_MOST_MALWARE]:
            reports = frozenset(said.report for said in tie.edge.support if not said.hedge)
            names = {member.name for member in tie.other.members if member.report in reports}
            graph = self._loom.graph(Scope(reports), around=names)
            own = {n.id for n in graph.entities if names.intersection((n.name, *n.aliases))}
            self.nodes = graph.nodes() | self.nodes
            rows += [row for row in _rows(graph, own) if family(row.other.type) == "indicator"]
        return list({row.edge.id: row for row in rows}.values())

    def untied(self, limit: int) -> list[NodeSummary]:
        """Its reports' other indicators: an appendix seldom says whose they are."""
        if family(self.node.type) not in ("actor", "malware"):
            return []
        tied = {row.other.id for row in (*self.rows, *self._indirect)}
        scope = Scope(frozenset(report.id for report in self.own))
        types = [kind for kind in INDICATOR_TYPES if family(kind) == "indicator"]
        listed = self._loom.nodes(scope, types=types, limit=limit + len(tied))
        return [node for node in listed if node.id not in tied][:limit]

    def sections(self) -> list[tuple[str, str, list[Row]]]:
        """Each one's key, title and rows, the best attested first."""
        rows = defaultdict(list, {"indirect": self._indirect})
        for row in self.rows:
            kind = family(row.other.type)
            if row.outgoing and row.edge.relation == "targets":
                kind = "targets"
            rows[kind if kind in _SECTIONS else "other"].append(row)
        return [(key, title, rows[key]) for key, title in _SECTIONS.items() if rows[key]]

    def vendors(self) -> dict[str, list[str]]:
        """Who uses each name, however they capitalise or space it."""
        names = (self.node.name, *self.node.aliases)
        spelling = {name_key(name): name for name in reversed(names)}
        users: dict[str, dict[str, None]] = {spelling[name_key(name)]: {} for name in names}
        for member in self.node.members:
            name = spelling.get(name_key(member.name), member.name)
            users.setdefault(name, {})[self.reports[member.report].author] = None
        return {name: list(authors) for name, authors in users.items()}

    def timeline(self) -> list[Event]:
        """The latest first, then undated reports."""
        news, met = defaultdict(list), set()
        place = {report: n for n, report in enumerate(self.reports)}
        for row in sorted(self.rows, key=lambda row: place[row.edge.support[0].report]):
            if row.other.id not in met and row.other.type != "other":
                met.add(row.other.id)
                news[row.edge.support[0].report].append(row)
        dated: dict[tuple[str, str], Event] = {}
        for row in self.rows:
            for said in row.edge.support:
                if said.time:
                    event = Event(said.time, self.reports[said.report], [row], said)
                    dated.setdefault((said.time, row.edge.id), event)
        published = [Event(str(r.published or ""), r, news[r.id]) for r in self.own]
        return sorted([*published, *dated.values()], key=lambda event: event.when, reverse=True)

    def activity(self) -> dict[str, int]:
        """Reports by month or, over a long time, by year."""
        days = [report.published for report in self.own if report.published]
        months = Counter(day.year * 12 + day.month - 1 for day in days)
        if len(months) < 2:
            return {}
        if max(months) - min(months) < _MOST_BARS:
            every = range(min(months), max(months) + 1)
            return {f"{month // 12}-{month % 12 + 1:02}": months[month] for month in every}
        years = Counter(day.year for day in days)
        return {str(year): years[year] for year in range(min(years), max(years) + 1)}


def _rows(graph: MergedGraph, centre: set[str]) -> list[Row]:
    nodes = graph.nodes()
    edges = sorted((*graph.relations, *graph.attachments), key=MergedEdge.rank)
    ends = ((e.subject, e.object) if e.subject in centre else (e.object, e.subject) for e in edges)
    return [Row(edge, nodes[a], nodes[b]) for edge, (a, b) in zip(edges, ends, strict=True)]
