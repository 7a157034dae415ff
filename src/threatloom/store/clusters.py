"""Entities' clusters as a scope sees them: a hidden report gives no name and no merge."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from threatloom.model.merged import Link, Support, connected
from threatloom.model.ontology import EntityType
from threatloom.model.report import Tlp, strictest
from threatloom.store.schema import links, mentions, names, reports, statements
from threatloom.store.scope import EVERYTHING, Scope
from threatloom.store.sql import AnyRow, among, digest

MAIN_NAME, PLAIN_NAME, DECORATED_NAME = range(3)
"""Ranks: a catalogue's own name for the thing, any bare name, one with a descriptor or version."""
LISTED_BY_US = frozenset({"location", "sector"})
"""Types whose main name is shown however rarely it is used: China, not Chinese."""
STATED_SIGNALS = ("stated", "implied", "extracted", "overlap")


class Label(NamedTuple):
    """What a merged node is called."""

    id: str
    type: Any
    name: str
    aliases: tuple[str, ...] = ()


@dataclass
class Cluster:
    id: str
    type: EntityType
    name: str
    aliases: tuple[str, ...]
    name_ids: list[str]
    tlp: Tlp | None


def label_of(spellings: Iterable[AnyRow], mentioned: Mapping[str, int]) -> Label:
    def preference(row: AnyRow) -> tuple[Any, ...]:
        count = mentioned[row.id]
        fitness = row.rank if row.type in LISTED_BY_US else row.rank == DECORATED_NAME
        return not count, fitness, -count, row.rank, -len(row.name), row.name

    rows = sorted(spellings, key=preference)
    name, *aliases = dict.fromkeys(row.name for row in rows)
    return Label(min((row.rank, row.id) for row in rows)[1], rows[0].type, name, tuple(aliases))


class Clusters:
    """The clusters of some names, or of all. `of` maps a name id; `links` run between clusters."""

    def __init__(self, db: Connection, name_ids: Iterable[str] | None, scope: Scope = EVERYTHING):
        self._db, self._scope = db, scope
        stored = None
        if name_ids is not None:
            stored = {
                row.cluster for row in among(db, select(names.c.cluster), names.c.id, name_ids)
            }
        query = select(*names.c["id", "type", "name", "rank"])
        self._names = {row.id: row for row in among(db, query, names.c.cluster, stored)}
        self._wanted = None if name_ids is None else set(self._names)
        self._reports: Counter[str] = Counter()
        self._markings: dict[str, set[Tlp | None]] = defaultdict(set)
        self._stated: dict[tuple[str, str, str], list[tuple[str, str]]] = defaultdict(list)
        self._read_mentions()
        self._read_statements()

        visible = self._markings.keys() & self._names.keys()
        rows = sorted(
            row
            for row in among(
                db, select(links).where(links.c.status != "refused"), links.c.a, self._wanted
            )
            if row.a in visible and row.b in visible
            if row.signal not in STATED_SIGNALS or (row.a, row.b, row.signal) in self._stated
        )
        rows = self._without_hidden_grounds(rows)
        groups = connected(visible, ((row.a, row.b) for row in rows if row.status == "merged"))
        mentioned = (group for group in groups if any(self._reports[name] for name in group))
        self.of = {name: c for c in map(self._cluster, mentioned) for name in c.name_ids}
        self._between: list[AnyRow] = []
        self._within: dict[str, list[AnyRow]] = defaultdict(list)
        for row in rows:
            if row.a not in self.of or row.b not in self.of:
                continue
            if self.of[row.a] is not self.of[row.b]:
                self._between.append(row)
            elif row.status == "merged":
                self._within[self.of[row.a].id].append(row)

    @cached_property
    def links(self) -> list[Link]:
        return list(map(self._link, self._between))

    def merges(self, node: str) -> tuple[Link, ...]:
        """Why its names are one."""
        return tuple(map(self._link, self._within.get(node, ())))

    def _read_mentions(self) -> None:
        name = mentions.c.name_id
        query = (
            select(name, reports.c.tlp, func.count()).join(reports).group_by(name, reports.c.tlp)
        )
        query = self._scope.restrict(query.where(mentions.c.mergeable), mentions.c.report_id)
        for name_id, tlp, count in among(self._db, query, name, self._wanted):
            self._reports[name_id] += count
            self._markings[name_id].add(tlp)

    def _read_statements(self) -> None:
        query = select(statements, reports.c.tlp).join(reports)
        query = self._scope.restrict(query, statements.c.report_id)
        rows = {
            tuple(row)
            for end in ("a", "b")
            for row in among(self._db, query, statements.c[end], self._wanted)
        }
        for a, b, signal, report_id, support, tlp in rows:
            self._stated[a, b, signal].append((report_id, support))
            self._markings[a].add(tlp)
            self._markings[b].add(tlp)

    def _without_hidden_grounds(self, rows: list[AnyRow]) -> list[AnyRow]:
        """Leave out links that rest on techniques which a report outside the scope gave."""
        resting = [
            row
            for row in rows
            if self._scope != EVERYTHING
            if row.signal == "neighbourhood" or (row.status == "merged" and row.objection)
        ]
        ends = (name for row in resting for name in (row.a, row.b))
        samples = among(self._db, select(names.c.id, names.c.sample), names.c.id, ends)
        grounds = {row.id: set(json.loads(row.sample)["reports"]) for row in samples}
        shown = self._scope.restrict(select(reports.c.id), reports.c.id)
        seen = {
            row.id for row in among(self._db, shown, reports.c.id, set().union(*grounds.values()))
        }
        hidden = {row for row in resting if not grounds[row.a] | grounds[row.b] <= seen}
        return [row for row in rows if row not in hidden]

    def _cluster(self, name_ids: list[str]) -> Cluster:
        rows = [self._names[name_id] for name_id in name_ids]
        tlp = strictest(marking for name_id in name_ids for marking in self._markings[name_id])
        return Cluster(*label_of(rows, self._reports), name_ids, tlp)

    def _link(self, row: AnyRow) -> Link:
        stated = self._stated.get((row.a, row.b, row.signal), [])
        a, b = self.of[row.a], self.of[row.b]
        return Link(
            id=digest(row.a, row.b, row.signal),
            nodes=(a.id, b.id),
            names=(self._names[row.a].name, self._names[row.b].name),
            signal=row.signal,
            status=row.status,
            score=row.score,
            reason="; ".join(filter(None, (row.reason, row.objection))),
            support=tuple(Support.model_validate_json(support) for _, support in sorted(stated)),
            tlp=strictest((a.tlp, b.tlp)),
        )
