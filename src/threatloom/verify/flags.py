"""What KGV leaves to future work: doubts about a report's indicators and its attack chain."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from sqlalchemy import select

from threatloom.model.assessment import Citation, Flag
from threatloom.model.graph import Indicator, ReportGraph
from threatloom.model.merged import Member
from threatloom.model.ontology import HASH_TYPES
from threatloom.store.facts import name_id
from threatloom.store.schema import mentions
from threatloom.store.sql import among
from threatloom.verify.document import Document
from threatloom.verify.library import Library
from threatloom.verify.names import Name

LIFETIMES = {
    "ipv4": timedelta(180), "ipv6": timedelta(180), "url": timedelta(180),
    "domain": timedelta(365), "email": timedelta(365),
}  # fmt: skip
"""Addresses change hands. A hash means the same file for ever, so it is never stale."""
OWNED = frozenset({*LIFETIMES, *HASH_TYPES.values()})
MOST_SIGHTINGS = 5
Sighting = tuple[Document, int]


def flags(pending: ReportGraph, subjects: Sequence[Name], library: Library) -> list[Flag]:
    actors = [
        library.name(entity.name) or Name(entity.name, entity.type)
        for entity in pending.entities
        if entity.type == "threat_actor" and not entity.name.islower()
    ]
    today, found = pending.report.published or date.today(), list[Flag]()
    for indicator, sightings in _sightings(pending.iocs, library):
        found += _of_another_actor(indicator, sightings, actors, library)
        found += _stale(indicator, sightings, today)
    return [*found, *_unreported_steps(pending, subjects, library)]


def _sightings(
    indicators: Sequence[Indicator], library: Library
) -> Iterator[tuple[Indicator, list[Sighting]]]:
    """The latest sentences that mention each indicator which the store knows."""
    by_id = {name_id(i.type, i.value): i for i in indicators if i.type in OWNED}
    query = library.scope.restrict(
        select(mentions.c.name_id, mentions.c.member), mentions.c.report_id
    )
    members = defaultdict(list)
    for key, stored in among(library.db, query, mentions.c.name_id, by_id):
        if (member := Member.model_validate_json(stored)).report not in library.hidden:
            members[key].append(member)
    for key in filter(members.__contains__, by_id):
        by_report = {member.report: member for member in members[key]}
        sightings = [
            (document, number)
            for document in map(library.document, library.latest(by_report, MOST_SIGHTINGS))
            for number in document.numbers(by_report[document.info.id].evidence)[:1]
        ]
        yield by_id[key], sightings


def _of_another_actor(
    indicator: Indicator, sightings: Sequence[Sighting], actors: Sequence[Name], library: Library
) -> Iterator[Flag]:
    owners = {
        owner: document.citation(number)
        for document, number in sightings
        if (owner := document.owner(indicator.value, number))
    }
    names = [library.name(owner) or Name(owner, "threat_actor") for owner in owners]
    is_own = any(a.ids & b.ids or a.is_in(b.text) for a in actors for b in names)
    if actors and owners and not is_own:
        message = f"the store ties it to {' and '.join(owners)}, not {actors[0].text}"
        yield _flag("other_actor", indicator, message, list(owners.values()))


def _stale(indicator: Indicator, sightings: Sequence[Sighting], today: date) -> Iterator[Flag]:
    days = [document.info.published for document, _ in sightings]
    if days and all(days) and indicator.type in LIFETIMES:
        last = max(filter(None, days))
        if today - last > LIFETIMES[indicator.type]:
            message = f"last reported on {last}, {(today - last).days:,} days earlier"
            document, number = sightings[days.index(last)]
            yield _flag("stale_indicator", indicator, message, [document.citation(number)])


def _flag(kind: str, indicator: Indicator, message: str, evidence: Sequence[Citation]) -> Flag:
    fields = {"subject": indicator.value, "spans": indicator.evidence, "evidence": evidence}
    return Flag.model_validate({"kind": kind, "message": message, **fields})


def _unreported_steps(
    pending: ReportGraph, subjects: Sequence[Name], library: Library
) -> Iterator[Flag]:
    """A sub-technique counts as reported if its parent or a sibling is."""
    others = frozenset().union(*map(library.reports_on, subjects))
    query = select(mentions.c.name_id).where(mentions.c.type == "technique").distinct()
    reported = {row[0][:5] for row in among(library.db, query, mentions.c.report_id, others)}
    # One flag for each step: the most specific technique stands for its parent.
    steps = {
        t.id[:5]: t for t in sorted(pending.techniques, key=lambda t: (len(t.id), t.confidence))
    }
    for parent, technique in sorted(steps.items()) if reported else ():
        if parent not in reported:
            known = library.catalog.technique(technique.id)
            step = f" ({known.tactics[0].replace('-', ' ')})" if known and known.tactics else ""
            names = " or ".join(name.text for name in subjects)
            message = f"no other report on {names} describes {technique.name}{step}"
            yield Flag(
                kind="unreported_step",
                subject=technique.id,
                message=message,
                spans=technique.evidence,
            )
