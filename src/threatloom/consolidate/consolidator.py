"""Keeping clusters current as reports and decisions come and go, touching only what they affect."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from sqlalchemy import Connection

from threatloom.catalog import Catalog
from threatloom.consolidate import ledger
from threatloom.consolidate.channels import Channels
from threatloom.consolidate.forms import Form, analyse
from threatloom.consolidate.identity import Standing, standing
from threatloom.consolidate.judge import CHANNELS, Channel, MergeJudge, Party
from threatloom.consolidate.names import Name, Outcome, Pair
from threatloom.consolidate.resolution import Resolution
from threatloom.consolidate.revision import revise
from threatloom.consolidate.statements import MEANINGS, find_statements
from threatloom.consolidate.unmergeable import is_unmergeable
from threatloom.model.decision import Decision
from threatloom.model.merged import connected
from threatloom.model.ontology import ENTITY_TYPES, EntityType
from threatloom.store import decisions, facts, reports, tallies
from threatloom.store.clusters import STATED_SIGNALS
from threatloom.store.schema import names
from threatloom.store.sql import AnyRow, insert

Spellings = Mapping[str, tuple[EntityType, str]]


class Consolidator:
    def __init__(
        self, catalog: Catalog, judge: MergeJudge, channels: frozenset[Channel] = CHANNELS
    ) -> None:
        self._catalog, self._judge = catalog, judge
        self._channels = Channels(catalog, judge, channels)
        self._analyse = lru_cache(maxsize=20_000)(self._analysed)

    def weave(self, db: Connection, report_id: str) -> None:
        """Take in a stored report, or a change to it or to the decisions on it."""
        extracted = reports.extracted_graph(db, report_id)
        graph, decided = revise(extracted, decisions.on_report(db, report_id))
        mentioned, stated = ledger.footprint(db, report_id)
        private = {
            node.id
            for node in graph.nodes().values()
            if decided.get(node.id) == "detach" or is_unmergeable(node, self._catalog)
        }
        with tallies.following(db, report_id):
            facts.write(db, graph, decided, private)
        entities = [entity for entity in graph.entities if entity.id not in private]
        named = [(entity.type, entity.name) for entity in entities]
        said = []
        if "stated" in self._channels.enabled:
            # A name that an analyst rejected or detached must not come back as a bare alias.
            barred = {entity.name.casefold() for entity in (*extracted.entities, *graph.entities)}
            barred -= {entity.name.casefold() for entity in entities}
            said = [
                s
                for s in find_statements(graph, entities)
                if barred.isdisjoint(map(str.casefold, s.names))
            ]
        named += [(statement.type, name) for statement in said for name in statement.names]
        spellings = {facts.name_id(*name): name for name in named}
        stated |= ledger.replace_statements(db, graph.report, said)
        self._refresh(db, mentioned | spellings.keys(), stated, spellings)

    def remove(self, db: Connection, report_id: str) -> None:
        mentioned, stated = ledger.footprint(db, report_id)
        with tallies.following(db, report_id):
            reports.delete(db, report_id)
        self._refresh(db, mentioned, stated, {})

    def forget(self, db: Connection) -> None:
        """Drop every name and link, so that each report can be woven anew."""
        db.execute(names.delete())
        tallies.recount(db)

    def find(self, db: Connection, text: str) -> list[list[str]]:
        """The ids of stored names that `text` may mean: spelt so, then less and less literally."""
        asked = [self._name("", kind, text, Party(names=(text,))) for kind in ENTITY_TYPES]
        filed = ledger.filed_under(
            db, (key for name in asked for key in self._channels.keys(name)[1])
        )
        stored = self._load(db, set().union(*filed.values())).values()
        by_type = {name.form.type: name for name in asked}
        pairs = [
            (by_type[name.form.type], name) for name in sorted(stored, key=lambda name: name.id)
        ]
        return [
            [b.id for a, b in pairs if a.form.key == b.form.key],
            [b.id for a, b in pairs if a.form.base in (b.form.base, *b.form.others)],
            [b.id for a, b in pairs if a.identity and a.identity == b.identity],
        ]

    def resolve(self, db: Connection, seeds: Iterable[str]) -> None:
        """Cluster anew the components that hold these names."""
        ruled = decisions.on_names(db)
        components, stored = _components(db, seeds, ruled)
        place = {name: number for number, members in enumerate(components) for name in members}
        rows = ledger.name_rows(db, place)
        inner = defaultdict(list)
        wanted: dict[Pair, Outcome] = {}
        for pair in stored:
            if pair.signal != "analyst":
                wanted[pair] = "related" if pair.verdict == "related" else "doubtful", None
                if place.get(pair.a) == place.get(pair.b):
                    inner[place[pair.a]].append(pair)
        moved: dict[str, str] = {}
        for number, members in enumerate(components):
            loaded = {name: self._stored(rows[name]) for name in members if name in rows}
            resolution = Resolution(loaded, inner[number], ruled, self._judge, self._channels)
            wanted |= resolution.outcomes
            for cluster in resolution.clusters:
                head = min((rows[name].rank, name) for name in cluster)[1]
                moved |= {name: head for name in cluster if rows[name].cluster != head}
        ledger.replace_links(
            db,
            [pair for pair in stored if stored[pair] != wanted.get(pair)],
            {pair: outcome for pair, outcome in wanted.items() if outcome != stored.get(pair)},
        )
        ledger.update_names(db, "cluster", moved)
        tallies.recount(db, {*moved.values(), *(rows[name].cluster for name in moved)})

    def _refresh(
        self, db: Connection, touched: set[str], stated: set[ledger.LinkKey], spellings: Spellings
    ) -> None:
        touched = touched | {name for key in stated for name in key[:2]}
        rows = ledger.name_rows(db, touched)
        changed, dead = {}, set()
        for name_id in touched & (rows.keys() | spellings.keys()):
            row = rows.get(name_id)
            kind, spelling = (row.type, row.name) if row else spellings[name_id]
            sample = ledger.sample(db, name_id, spelling)
            if sample is None:
                dead.add(name_id)
            elif not row or row.sample != sample.model_dump_json():
                changed[name_id] = self._name(name_id, kind, spelling, sample)
        old = ledger.links_of(db, dead | changed.keys() | {key[0] for key in stated})
        ledger.delete_names(db, dead)
        samples = {name.id: name.sample.model_dump_json() for name in changed.values()}
        ledger.update_names(db, "sample", {name: samples[name] for name in samples.keys() & rows})
        insert(
            db,
            names,
            (
                {
                    "id": n.id,
                    "type": n.form.type,
                    "name": n.form.name,
                    "rank": n.rank,
                    "cluster": n.id,
                    "sample": samples[n.id],
                }
                for n in changed.values()
                if n.id not in rows
            ),
        )
        before = {
            pair
            for pair in old
            if not dead.isdisjoint(pair[:2])
            or pair[:3] in stated
            or (pair.signal not in (*STATED_SIGNALS, "analyst") and changed.keys() & pair[:2])
        }
        after = set(self._channels.link(self._candidates(db, changed)))
        after |= {_stated_pair(key) for key in stated if ledger.is_stated(db, key)}
        ledger.replace_links(db, before - after, dict.fromkeys(after - before, ("doubtful", None)))
        seeds = {name for pair in before ^ after for name in pair[:2]} | changed.keys() | dead
        if seeds:
            self.resolve(db, seeds)

    def _candidates(self, db: Connection, changed: Mapping[str, Name]) -> list[tuple[Name, Name]]:
        keys = {name.id: self._channels.keys(name) for name in changed.values()}
        ledger.file_under(db, {name: filed for name, (filed, _) in keys.items()})
        filed = ledger.filed_under(db, (key for _, sought in keys.values() for key in sought))
        pairs = {
            (min(name, other), max(name, other))
            for name, (_, sought) in keys.items()
            for key in sought
            for other in filed.get(key, ())
            if other != name
        }
        loaded = self._load(db, {name for pair in pairs for name in pair} - changed.keys()) | dict(
            changed
        )
        return [(loaded[a], loaded[b]) for a, b in sorted(pairs)]

    def _load(self, db: Connection, ids: Collection[str]) -> dict[str, Name]:
        return {row.id: self._stored(row) for row in ledger.name_rows(db, ids).values()}

    def _stored(self, row: AnyRow) -> Name:
        return self._name(row.id, row.type, row.name, Party.model_validate_json(row.sample))

    def _name(self, name_id: str, kind: EntityType, spelling: str, sample: Party) -> Name:
        return Name(name_id, *self._analyse(kind, spelling), sample)

    def _analysed(self, kind: EntityType, spelling: str) -> tuple[Form, Standing]:
        form = analyse(kind, spelling, self._catalog)
        use_catalog = "catalog" in self._channels.enabled
        return form, standing(form, self._catalog) if use_catalog else Standing()


def _components(
    db: Connection, seeds: Iterable[str], ruled: Sequence[Decision]
) -> tuple[list[list[str]], dict[Pair, Outcome]]:
    """The sets of names that links or decisions tie to the seeds, and every link that they have."""
    about = [[name for side in decision.sides or () for name in side] for decision in ruled]
    ties = [(names[0], name) for names in about for name in names]
    reached: set[str] = set()
    stored: dict[Pair, Outcome] = {}
    frontier = set(seeds)
    while frontier:
        reached |= frontier
        found = ledger.links_of(db, frontier)
        stored |= found
        ties += [pair[:2] for pair in found if pair.binds and pair.signal != "analyst"]
        frontier = {name for tie in ties if not frontier.isdisjoint(tie) for name in tie} - reached
    return connected(reached, ties), stored


def _stated_pair(key: ledger.LinkKey) -> Pair:
    signal = next(signal for signal in MEANINGS if signal == key[2])
    return Pair(key[0], key[1], signal, *MEANINGS[signal])
