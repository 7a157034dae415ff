"""Reading the store: reports, profiles, passages and the merged graph."""

import re
from collections.abc import Collection, Iterable

from sqlalchemy import Connection

from threatloom.consolidate.revision import revise
from threatloom.extract.indicators import parse_indicator
from threatloom.loom.wiring import Wiring
from threatloom.model.decision import FactAction
from threatloom.model.errors import NotFoundError
from threatloom.model.graph import ReportGraph
from threatloom.model.merged import MergedGraph, NodeSummary, Passage, Profile, ReportInfo
from threatloom.model.ontology import ENTITY_TYPES, INDICATOR_TYPES
from threatloom.model.report import Tlp
from threatloom.store import census, decisions, facts, finding, reports, search, view
from threatloom.store.labels import labels, nodes_of
from threatloom.store.scope import EVERYTHING, Scope


class Lookup(Wiring):
    """A `report` is named by id, source, file name or title. A `scope` hides other reports."""

    def scope(self, only: Iterable[str] = (), max_tlp: Tlp | None = None) -> Scope:
        """These reports (or all) that are marked no stricter than `max_tlp`."""
        with self.store.read() as db:
            return Scope(frozenset(reports.find(db, report) for report in only) or None, max_tlp)

    def reports(self, scope: Scope = EVERYTHING) -> list[ReportInfo]:
        with self.store.read() as db:
            return list(reports.infos(db, None, scope).values())

    def report(self, report: str, scope: Scope = EVERYTHING) -> ReportInfo:
        with self.store.read() as db:
            report_id = reports.find(db, report, scope)
            return reports.infos(db, [report_id], scope)[report_id]

    def report_graph(self, report: str, scope: Scope = EVERYTHING) -> ReportGraph:
        """One report's text and graph, with analysts' decisions applied."""
        with self.store.read() as db:
            return self._revised(db, reports.find(db, report, scope))[0]

    def graph(self, scope: Scope = EVERYTHING, *, around: Iterable[str] = ()) -> MergedGraph:
        """The merged graph: all of it, or the named nodes with their edges and neighbours."""
        with self.store.read() as db:
            ids = [node for name in around for node in self._require(db, name, scope)]
            return view.around(db, ids, scope) if ids else view.whole(db, scope)

    def find(self, name: str, scope: Scope = EVERYTHING) -> list[str]:
        """The ids of the nodes that a name, alias, indicator, ATT&CK id or node id means."""
        with self.store.read() as db:
            return self._find(db, name, scope)

    def require(self, name: str, scope: Scope = EVERYTHING) -> list[str]:
        """Like `find`, but a name that the store does not know is an error."""
        with self.store.read() as db:
            return self._require(db, name, scope)

    def merged_id(self, report: str, node: str) -> str | None:
        """The id in the merged graph of a node of `report_graph(report)`."""
        with self.store.read() as db:
            return finding.merged_id(db, reports.find(db, report), node)

    def show(self, name: str, scope: Scope = EVERYTHING) -> list[Profile]:
        """A profile of each node of this name: none, one, or a gang and its ransomware."""
        with self.store.read() as db:
            return self._profiles(db, self._find(db, name, scope), scope)

    def show_each(
        self, texts: Iterable[str], scope: Scope = EVERYTHING
    ) -> dict[str, list[Profile]]:
        """Profiles for what pasted lists hold: a name a line, or indicators in any rows."""
        queries: list[str] = []
        for line in (line.strip() for text in texts for line in text.splitlines()):
            cells = [cell.strip("\"'") for cell in re.split(r"[\s,;|]+", line)]
            listed = list(filter(self.is_indicator, cells))
            is_one = not listed or (len(listed) == 1 and self.find(line, scope))
            queries += [line] if is_one else listed
        return {query: self.show(query, scope) for query in dict.fromkeys(queries) if query}

    @staticmethod
    def is_indicator(text: str) -> bool:
        return parse_indicator(text) is not None

    def nodes(
        self,
        scope: Scope = EVERYTHING,
        *,
        types: Collection[str] = (),
        containing: str = "",
        limit: int | None = None,
    ) -> list[NodeSummary]:
        """Merged nodes, the most reported first. `containing` matches part of any alias."""
        with self.store.read() as db:
            return census.summaries(db, scope, types=types, containing=containing, limit=limit)

    def suggest(self, name: str, scope: Scope = EVERYTHING) -> list[str]:
        """Stored names that a mistyped or partial one may have meant."""
        with self.store.read() as db:
            return census.names_like(db, name, scope)

    def counts(self, scope: Scope = EVERYTHING) -> dict[str, int]:
        with self.store.read() as db:
            return census.counts(db, scope)

    def search(self, text: str, scope: Scope = EVERYTHING, *, limit: int = 10) -> list[Passage]:
        """Passages that hold every word of `text`, or another name for the entity that it is."""
        with self.store.read() as db:
            named = self.consolidator.find(db, text)[0]
            of = nodes_of(db, named, scope)
            meant = labels(db, (of[name] for name in named if name in of), scope)
            aliases = {name for label in meant.values() for name in (label.name, *label.aliases)}
            return search.search(db, text, scope, aliases=aliases, limit=limit)

    def _profiles(
        self, db: Connection, ids: Iterable[str], scope: Scope, *, edges: bool = True
    ) -> list[Profile]:
        graphs = {node: view.around(db, [node], scope, with_edges=edges) for node in ids}
        return [Profile(node=graph.nodes()[node], graph=graph) for node, graph in graphs.items()]

    def _revised(self, db: Connection, report_id: str) -> tuple[ReportGraph, dict[str, FactAction]]:
        return revise(reports.extracted_graph(db, report_id), decisions.on_report(db, report_id))

    def _find(self, db: Connection, text: str, scope: Scope) -> list[str]:
        text = text.strip()
        technique = self.catalog.technique(text.upper()) or self.catalog.technique_named(text)
        literal = [text, text.upper(), *(facts.name_id(kind, text) for kind in INDICATOR_TYPES)]
        if indicator := parse_indicator(text):
            literal.append(facts.name_id(*indicator))
        if technique and re.search(r"\d{4}", text):
            literal.append(technique.id)
        if indicator:
            found = finding.present(db, literal, scope)
            found += (
                finding.paths_to(db, indicator[1], scope) if indicator[0] == "file_name" else []
            )
            if found:
                return found
        spelt, *looser = self.consolidator.find(db, text)
        spelt += finding.spelt_out(db, text, {*ENTITY_TYPES, *INDICATOR_TYPES} - {"other"}, scope)
        for ids in ([*literal, *spelt], *looser, [technique.id] if technique else []):
            if found := finding.present(db, ids, scope):
                return found
        return finding.spelt_out(db, text, {"other"}, scope)

    def _require(self, db: Connection, text: str, scope: Scope) -> list[str]:
        if found := self._find(db, text, scope):
            return found
        near = " or ".join(census.names_like(db, text, scope))
        hint = f"; did you mean {near}?" if near else ""
        raise NotFoundError(f"the store knows nothing called {text}{hint}")
