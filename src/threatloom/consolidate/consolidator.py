"""Keeping clusters up to date as reports and decisions come and go, touching only what they affect."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from sqlalchemy import Connection

from threatloom.catalog import Catalog
from threatloom.consolidate import ledger
from threatloom.consolidate.channels import Channels
from threatloom.consolidate.forms import Form, analyse
from threatloom.consolidate.identity import Standing, standing
from threatloom.consolidate.judge import CHANNELS, Channel, MergeJudge, Party
from threatloom.consolidate.names import Name, Pair
from threatloom.consolidate.resolution import Resolution
from threatloom.consolidate.revision import revise
from threatloom.consolidate.statements import REASONS, find_statements
from threatloom.model.merged import Support
from threatloom.model.ontology import ENTITY_TYPES, EntityType
from threatloom.store import decisions, facts, reports
from threatloom.store.clusters import STATED_SIGNALS
from threatloom.store.schema import names, statements
from threatloom.store.sql import insert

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
        graph, decided = revise(
            reports.extracted_graph(db, report_id), decisions.on_report(db, report_id)
        )
        mentioned, stated = ledger.footprint(db, report_id)
        facts.write(db, graph, decided)
        entities = [e for e in graph.entities if not facts.is_private(e, decided)]
        spellings = {facts.name_id(e.type, e.name): (e.type, e.name) for e in entities}
        rows, quote, report = {}, facts.Quoter(graph.report.text), graph.report
        barred = {e.name.casefold() for e in graph.entities if decided.get(e.id) == "detach"}
        barred |= {
            str(r.before.get("name")).casefold()
            for r in graph.rejected
            if r.rule == "analyst" and r.before
        }
        for statement in (
            find_statements(graph, entities) if "stated" in self._channels.enabled else ()
        ):
            ends = {facts.name_id(statement.type, n): (statement.type, n) for n in statement.names}
            if len(ends) == 2 and not any(
                i not in spellings and n.casefold() in barred for i, (_, n) in ends.items()
            ):
                spellings |= ends
                support = Support(
                    report=report_id, source=report.source, evidence=quote(statement.evidence)
                )
                rows.setdefault((min(ends), max(ends), statement.signal), support.model_dump_json())
        db.execute(statements.delete().where(statements.c.report_id == report_id))
        insert(
            db,
            statements,
            (
                {"a": a, "b": b, "signal": s, "report_id": report_id, "support": support}
                for (a, b, s), support in rows.items()
            ),
        )
        self._refresh(db, mentioned | spellings.keys(), stated | rows.keys(), spellings)

    def remove(self, db: Connection, report_id: str) -> None:
        mentioned, stated = ledger.footprint(db, report_id)
        reports.delete(db, report_id)
        self._refresh(db, mentioned, stated, {})

    def forget(self, db: Connection) -> None:
        """Drop every name and link, so that each report can be woven anew."""
        db.execute(names.delete())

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
            [b.id for a, b in pairs if a.traits.get("known", "") == b.traits.get("known")],
        ]

    def resolve(self, db: Connection, seeds: Iterable[str]) -> None:
        """Cluster anew the components that hold these names."""
        ruled = decisions.on_names(db)
        together = defaultdict(set)
        for decision in ruled:
            about = {name for side in decision.sides or () for name in side}
            for name in about:
                together[name] |= about
        reached: set[str] = set()
        stored: dict[Pair, tuple[str, str | None]] = {}
        frontier = set(seeds)
        while frontier:
            reached |= frontier
            found = ledger.links_of(db, frontier)
            stored |= found
            frontier = {n for pair in found if pair.binds for n in pair[:2]}.union(
                *(together[n] for n in frontier)
            ) - reached
        rows = ledger.name_rows(db, reached)
        loaded = self._load(db, rows)
        inner = [p for p in stored if p.a in loaded and p.b in loaded and p.signal != "analyst"]
        resolution = Resolution(loaded, inner, ruled, self._judge, self._channels)
        wanted = {
            p: (p.verdict, None) for p in stored if p.signal != "analyst"
        } | resolution.outcomes
        ledger.replace_links(
            db,
            [pair for pair in stored if stored[pair] != wanted.get(pair)],
            {pair: outcome for pair, outcome in wanted.items() if outcome != stored.get(pair)},
        )
        moved = {}
        for cluster in resolution.clusters:
            head = min((rows[name].rank, name) for name in cluster)[1]
            moved |= {name: head for name in cluster if rows[name].cluster != head}
        ledger.update_names(db, "cluster", moved)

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
        return {
            row.id: self._name(row.id, row.type, row.name, Party.model_validate_json(row.sample))
            for row in ledger.name_rows(db, ids).values()
        }

    def _name(self, name_id: str, kind: EntityType, spelling: str, sample: Party) -> Name:
        return Name(name_id, *self._analyse(kind, spelling), sample)

    def _analysed(self, kind: EntityType, spelling: str) -> tuple[Form, Standing]:
        form = analyse(kind, spelling, self._catalog)
        use_catalog = "catalog" in self._channels.enabled
        return form, standing(form, self._catalog) if use_catalog else Standing()


def _stated_pair(key: ledger.LinkKey) -> Pair:
    signal = next(signal for signal in REASONS if signal == key[2])
    score, reason = REASONS[signal]
    return Pair(*key[:2], signal, score, reason, "related" if signal == "overlap" else "same")
