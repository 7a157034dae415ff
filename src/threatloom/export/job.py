"""What a format is given to write."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Protocol

from pydantic import NonNegativeInt, PositiveInt

from threatloom.catalog import Catalog
from threatloom.catalog.entries import Domain
from threatloom.model.merged import Link, MergedEdge, MergedNode, ReportInfo
from threatloom.model.ontology import IndicatorType
from threatloom.model.report import Frozen


class Graph(Protocol):
    """A `MergedGraph`, or a stream with its parts. Formats keep no more of it than they must."""

    @property
    def reports(self) -> Iterable[ReportInfo]: ...
    @property
    def entities(self) -> Iterable[MergedNode]: ...
    @property
    def iocs(self) -> Iterable[MergedNode]: ...
    @property
    def techniques(self) -> Iterable[MergedNode]: ...
    @property
    def attachments(self) -> Iterable[MergedEdge]: ...
    @property
    def relations(self) -> Iterable[MergedEdge]: ...
    @property
    def links(self) -> Iterable[Link]: ...


class Filters(Frozen):
    """`max_age` counts days since an indicator's latest report; `domain` is an ATT&CK matrix."""

    types: tuple[IndicatorType, ...] = ()
    max_age: NonNegativeInt | None = None
    min_sources: PositiveInt | None = None
    domain: Domain | None = None


class Job:
    """A format adds to `warnings` whatever it had to leave out."""

    def __init__(self, graph: Graph, catalog: Catalog, filters: Filters, title: str) -> None:
        self.graph = graph
        self.catalog = catalog
        self.filters = filters
        self.title = title
        self.reports = {report.id: report for report in graph.reports}
        self.warnings: list[str] = []

    def nodes(self) -> Iterator[MergedNode]:
        return chain(self.graph.entities, self.graph.iocs, self.graph.techniques)

    def edges(self) -> Iterator[MergedEdge]:
        return chain(self.graph.relations, self.graph.attachments)

    def stated_links(self) -> Iterator[Link]:
        """Those that a report words, as "overlaps with". Mere likeness is for the review queue."""
        return (link for link in self.graph.links if link.support)
