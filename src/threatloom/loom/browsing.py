"""Look-ups for pages: each reads no more than is shown."""

from collections.abc import Collection, Iterable

from threatloom.loom.lookup import Lookup
from threatloom.model.merged import Assertion, Link, MergedNode, NodeSummary, Profile, ReportInfo
from threatloom.store import queue, reports, ties, view
from threatloom.store.clusters import Label
from threatloom.store.labels import labels
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.ties import EVERY_STATEMENT, Sieve, Tie


class Browsing(Lookup):
    def profiles(
        self, name: str, scope: Scope = EVERYTHING, *, edges: bool = True
    ) -> list[Profile]:
        """Like `show`, but a name that the store does not know is an error."""
        with self.store.read() as db:
            return self._profiles(db, self._require(db, name, scope), scope, edges=edges)

    def named(self, name: str, scope: Scope = EVERYTHING) -> list[MergedNode]:
        """The nodes that `show` would profile, without their edges."""
        with self.store.read() as db:
            ids = self._find(db, name, scope)
            nodes = view.around(db, ids, scope, with_edges=False, with_links=False).nodes()
        return [nodes[node] for node in ids]

    def latest(
        self, containing: str = "", offset: int = 0, limit: int = 50
    ) -> tuple[list[ReportInfo], int]:
        """A page of the reports with these words in title, publisher or source, and their total."""
        with self.store.read() as db:
            return reports.latest(db, containing, offset, limit)

    def source_count(self) -> int:
        with self.store.read() as db:
            return reports.source_count(db)

    def labels(self, nodes: Iterable[str], scope: Scope = EVERYTHING) -> dict[str, Label]:
        with self.store.read() as db:
            return labels(db, nodes, scope)

    def ties(
        self, node: str, scope: Scope = EVERYTHING, sieve: Sieve = EVERY_STATEMENT
    ) -> list[Tie]:
        """The edges of the node with this id, the best attested first, without their quotes."""
        with self.store.read() as db:
            return ties.of(db, node, scope, sieve)

    def beside(self, node: str, types: Collection[str], limit: int) -> list[NodeSummary]:
        """The indicators of these types that most of a node's reports hold."""
        with self.store.read() as db:
            return ties.beside(db, node, types, limit)

    def assertions(self, places: Iterable[str]) -> dict[str, Assertion]:
        """What is said at some of a tie's places."""
        with self.store.read() as db:
            return ties.assertions(db, places)

    def authors(self, nodes: Collection[str]) -> list[str]:
        with self.store.read() as db:
            return ties.authors(db, nodes)

    def links_between(self, first: str, second: str) -> tuple[Link, ...]:
        """Every reason to think two entities, given by id, related or the same."""
        with self.store.read() as db:
            return view.around(db, (first, second), with_edges=False, with_links=False).links

    def doubt_count(self) -> int:
        with self.store.read() as db:
            return len(queue.waiting(db))
