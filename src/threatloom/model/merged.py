"""The graph across reports: what `show`, the exports and the workbench render."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

from threatloom.model.decision import FactAction
from threatloom.model.defang import defang
from threatloom.model.ontology import NodeType, RelationType, Role
from threatloom.model.report import Frozen, Span, Tlp

Signal = Literal[
    "analyst", "name", "descriptor", "stated", "catalog", "implied", "extracted", "overlap",
    "namesake", "character", "acronym", "embedding", "neighbourhood",
]  # fmt: skip
LinkStatus = Literal["merged", "doubtful", "related", "refused"]


class ReportInfo(Frozen):
    """`origin` is the normalised publisher; `copies` are the reports with nearly its text."""

    id: str
    source: str
    title: str | None = None
    publisher: str | None = None
    published: date | None = None
    tlp: Tlp | None = None
    origin: str | None = None
    copies: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.title or self.source

    @property
    def author(self) -> str:
        return self.publisher or self.label


class Quote(Span):
    text: str


class Support(Frozen):
    """What one report says for a merged fact. Its evidence is whole sentences."""

    report: str
    source: str
    evidence: tuple[Quote, ...] = ()
    confidence: float = 1.0
    decision: FactAction | None = None


class Member(Support):
    """A node of one report's graph, under the name that the report gives it."""

    id: str
    name: str
    role: Role | None = None
    cited: bool = False
    catalog_id: str | None = None
    title: str | None = None


class Assertion(Support):
    """An edge of one report's graph; `id` is its `fact_id` there."""

    id: str
    phrase: str | None = None
    hedge: str | None = None
    time: str | None = None


class Link(Frozen):
    """Why two names are, might be, or are related but not, one thing. `nodes` are merged ids."""

    id: str
    nodes: tuple[str, str]
    names: tuple[str, str]
    signal: Signal
    status: LinkStatus
    score: float
    reason: str
    support: tuple[Support, ...] = ()
    tlp: Tlp | None = None


class MergedFact(Frozen):
    """`sources` counts independent sources; `tlp` is the strictest marking of what it shows."""

    id: str
    sources: int
    confidence: float
    tlp: Tlp | None = None
    first_reported: date | None = None
    last_reported: date | None = None


class MergedNode(MergedFact):
    """An indicator's `name` is its value. A technique's `id` is its ATT&CK id."""

    type: NodeType
    name: str
    aliases: tuple[str, ...] = ()
    catalog_id: str | None = None
    title: str | None = None
    members: tuple[Member, ...] = ()
    merges: tuple[Link, ...] = ()

    @property
    def label(self) -> str:
        return shown_name(self.id, self.type, self.name)

    def reasons(self) -> list[Link]:
        """One merge for each name: a catalogue links every two of its names, which is too many."""
        reached, chosen = {self.name}, []
        waiting = sorted(
            self.merges, key=lambda link: (link.signal != "analyst", not link.support, -link.score)
        )
        while link := next((x for x in waiting if len(reached.intersection(x.names)) == 1), None):
            reached.update(link.names)
            chosen.append(link)
        return chosen + [link for link in waiting if link.names[0] == link.names[1]]


class MergedEdge(MergedFact):
    """`hedge` is set when no report states the edge without one."""

    subject: str
    relation: RelationType | Literal["takes_part_in"]
    object: str
    hedge: str | None = None
    support: tuple[Assertion, ...] = ()

    def rank(self) -> tuple[float, ...]:
        """Sorts the best attested first."""
        return -self.sources, bool(self.hedge), -len(self.support), -self.confidence


class MergedGraph(Frozen):
    """`attachments` end at techniques. `links` join nodes that are related but not merged."""

    reports: tuple[ReportInfo, ...] = ()
    entities: tuple[MergedNode, ...] = ()
    iocs: tuple[MergedNode, ...] = ()
    techniques: tuple[MergedNode, ...] = ()
    attachments: tuple[MergedEdge, ...] = ()
    relations: tuple[MergedEdge, ...] = ()
    links: tuple[Link, ...] = ()

    def nodes(self) -> dict[str, MergedNode]:
        return {node.id: node for node in (*self.entities, *self.iocs, *self.techniques)}


class Profile(Frozen):
    """A node and its surroundings. Neighbours list only the members that its edges touch."""

    node: MergedNode
    graph: MergedGraph

    def own_reports(self) -> list[ReportInfo]:
        """Those that name the node, oldest first."""
        own = {member.report for member in self.node.members}
        return [report for report in self.graph.reports if report.id in own]


class NodeSummary(Frozen):
    id: str
    type: NodeType
    name: str
    reports: int


class Passage(Quote):
    report: ReportInfo
    page: int | None = None
    score: float = 0.0


def shown_name(node: str, kind: NodeType, name: str) -> str:
    """For people: an indicator defanged, a technique with its id."""
    return f"{node} {name}" if kind == "technique" else defang(kind, name)


def connected(items: Iterable[str], pairs: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The sorted connected components of `items`. Pairs that lead outside them are ignored."""
    groups = {item: [item] for item in items}
    for a, b in pairs:
        if a in groups and b in groups and groups[a] is not groups[b]:
            small, large = sorted((groups[a], groups[b]), key=len)
            large.extend(small)
            groups.update(dict.fromkeys(small, large))
    return sorted(sorted(group) for item, group in groups.items() if group[0] == item)


def independent_sources(reports: Iterable[ReportInfo]) -> list[list[str]]:
    """Report ids, grouped so that one publisher's reports, or copies of a text, count once."""
    by_id = {report.id: report for report in reports}
    first = {report.origin: report.id for report in by_id.values()}
    pairs = [(report.id, first[report.origin]) for report in by_id.values() if report.origin]
    pairs += [(report.id, copy) for report in by_id.values() for copy in report.copies]
    return connected(by_id, pairs)
