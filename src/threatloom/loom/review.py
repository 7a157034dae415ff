"""Analysts' decisions on names, and the log that undoes any decision."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from threatloom.catalog import name_key
from threatloom.loom.corrections import Corrections, now
from threatloom.model.decision import Decision, NameAction
from threatloom.model.errors import NotFoundError, ThreatloomError
from threatloom.model.merged import Link, MergedNode
from threatloom.store import decisions, queue, reports, view
from threatloom.store.clusters import Cluster, Clusters
from threatloom.store.scope import EVERYTHING


class Doubt(NamedTuple):
    """A pair that waits for an analyst, with both sides in full, in the order of `link.nodes`."""

    link: Link
    sides: tuple[MergedNode, MergedNode]


class Review(Corrections):
    def doubts(self, limit: int | None = 20, offset: int = 0) -> list[Doubt]:
        """Pairs that may be one thing, the most pressing first, for `merge` or `keep_apart`."""
        with self.store.read() as db:
            pairs = queue.waiting(db)[offset:][:limit]
            names = [name for pair in pairs for name in pair]
            graph, of = (
                view.around(db, names, with_edges=False, with_links=False),
                Clusters(db, names).of,
            )
        nodes, best = graph.nodes(), dict[frozenset[str], Link]()
        for link in sorted(graph.links, key=lambda link: (-link.score, link.id)):
            if link.status == "doubtful":
                best.setdefault(frozenset(link.nodes), link)
        asked = (best.get(frozenset(of[name].id for name in pair)) for pair in pairs)
        return [Doubt(link, (nodes[link.nodes[0]], nodes[link.nodes[1]])) for link in asked if link]

    def doubt(self, link_id: str) -> Link:
        """The waiting pair whose link has this id, or this start of one."""
        with self.store.read() as db:
            waiting = Clusters(db, (name for pair in queue.waiting(db) for name in pair)).links
        found = [link for link in waiting if link.id.startswith(link_id)]
        if len(found) != 1:
            raise NotFoundError(
                f"{link_id} is not the id of one waiting pair; see `threatloom review`"
            )
        return found[0]

    def merge(self, first: str, second: str, note: str | None = None) -> Decision:
        """Make two entities one, whatever the rules say. Each is a name or an id."""
        return self._decide_on_two("merge", first, second, note)

    def keep_apart(self, first: str, second: str, note: str | None = None) -> Decision:
        """Record that two separate entities differ, so that no later report joins them."""
        return self._decide_on_two("split", first, second, note)

    def split(self, names: Sequence[str] | str, note: str | None = None) -> Decision:
        """Take these names, together, out of the entity that they were merged into."""
        names = [names] if isinstance(names, str) else names
        with self.store.write() as db:
            spelt = [self.consolidator.find(db, name)[0] or [name] for name in names]
            of = Clusters(db, (name for ids in spelt for name in ids)).of
            holders = [{of[name].id for name in ids if name in of} for ids in spelt]
            leaving = {name for ids in spelt for name in ids}
            merged = [
                of[node] for node in set.intersection(*holders) if set(of[node].name_ids) - leaving
            ]
            if len(merged) != 1:
                amount = "more than one" if merged else "no"
                raise NotFoundError(f"{amount} entity has {' and '.join(names)} among other names")
            inside = set(merged[0].name_ids)
            sides = tuple(sorted(inside & leaving)), tuple(sorted(inside - leaving))
            gone = set(map(name_key, names))
            staying = [n for n in (merged[0].name, *merged[0].aliases) if name_key(n) not in gone]
            summary = f"split {', '.join(names)} from {next(iter(staying), merged[0].name)}"
            return self._decide(db, "split", sides, summary, note)

    def decisions(self, report: str | None = None) -> list[Decision]:
        """The decisions in force, oldest first: all, or those on one report's facts."""
        with self.store.read() as db:
            return (
                decisions.on_report(db, reports.find(db, report))
                if report
                else decisions.in_force(db)
            )

    def remerge(self) -> None:
        """Work out every merge anew, as after a catalogue update or a change of engine."""
        with self.store.write() as db:
            self.consolidator.forget(db)
            for report_id in reports.infos(db):
                self.consolidator.weave(db, report_id)

    def _decide_on_two(
        self, action: NameAction, first: str, second: str, note: str | None
    ) -> Decision:
        with self.store.write() as db:
            a, b = self._two_entities(db, first, second)
            if a.id == b.id:
                hint = "" if action == "merge" else "; split one name off instead"
                raise ThreatloomError(f"{first} and {second} are already one entity{hint}")
            summary = (
                f"merged {a.name} with {b.name}"
                if action == "merge"
                else f"kept {a.name} apart from {b.name}"
            )
            left, right = (tuple(dict.fromkeys((c.id, *c.name_ids))) for c in (a, b))
            return self._decide(db, action, (left, right), summary, note)

    def _two_entities(self, db: Connection, first: str, second: str) -> tuple[Cluster, Cluster]:
        """Where a name has several types, the pair of one type is meant."""
        found = [self._require(db, name, EVERYTHING) for name in (first, second)]
        of = Clusters(db, (node for nodes in found for node in nodes)).of
        pairs = [(of[a], of[b]) for a in found[0] for b in found[1] if a in of and b in of]
        if not pairs:
            raise ThreatloomError("only named entities can be merged or kept apart")
        alike = [(a, b) for a, b in pairs if a.type == b.type] or pairs
        if len(alike) > 1:
            choices = dict.fromkeys(f"{c.id} ({c.type} {c.name})" for pair in alike for c in pair)
            raise NotFoundError(f"use ids, as these names are ambiguous: {', '.join(choices)}")
        return alike[0]

    def _decide(
        self,
        db: Connection,
        action: NameAction,
        sides: tuple[tuple[str, ...], tuple[str, ...]],
        summary: str,
        note: str | None,
    ) -> Decision:
        decision = Decision(action=action, sides=sides, summary=summary, note=note, made=now())
        return self._enact(db, decisions.add(db, decision))
