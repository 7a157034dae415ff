"""Techniques under their ATT&CK tactics, for one subject or two."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from threatloom.loom import Loom, Scope
from threatloom.model.facts import ATTACHED
from threatloom.model.merged import shown_name
from threatloom.model.report import Frozen

ENTERPRISE_TACTICS = (
    "reconnaissance resource-development initial-access execution persistence "
    "privilege-escalation defense-evasion credential-access discovery lateral-movement "
    "collection command-and-control exfiltration impact"
).split()
_FIRST_MEANING = ("threat_actor", "campaign", "malware", "tool")


class Use(Frozen):
    """`count` is an entity's independent sources, a report's sentences or the store's reports."""

    count: int
    hedge: str | None = None
    edge: str | None = None


class Subject(Frozen):
    kind: Literal["entity", "report", "store"]
    id: str
    name: str
    techniques: dict[str, Use]


class Cell(Frozen):
    """`uses` has one entry for each subject."""

    id: str
    name: str
    uses: tuple[Use | None, ...]


class Column(Frozen):
    tactic: str
    cells: tuple[Cell, ...]


class Matrix(Frozen):
    subjects: tuple[Subject, ...]
    columns: tuple[Column, ...]


def matrix(loom: Loom, entities: Sequence[str], reports: Sequence[str], scope: Scope) -> Matrix:
    """Of these entities and reports side by side or, given none, of the whole store."""
    names: dict[str, str] = {}
    subjects = [_report(loom, report, scope, names) for report in reports if report]
    subjects += [_entity(loom, entity, scope, names) for entity in entities if entity]
    subjects = subjects or [_store(loom, scope, names)]
    columns: dict[str, list[Cell]] = defaultdict(list, {t: [] for t in ENTERPRISE_TACTICS})
    for technique in {technique for subject in subjects for technique in subject.techniques}:
        uses = tuple(subject.techniques.get(technique) for subject in subjects)
        info = loom.catalog.technique(technique) or loom.catalog.technique(technique[:5])
        for tactic in (info and info.tactics) or ["other"]:
            columns[tactic].append(Cell(id=technique, name=names[technique], uses=uses))
    return Matrix(
        subjects=tuple(subjects),
        columns=tuple(
            Column(tactic=tactic, cells=tuple(sorted(cells, key=_prominence)))
            for tactic, cells in columns.items()
        ),
    )


def _prominence(cell: Cell) -> tuple[object, ...]:
    return (
        [use is None for use in cell.uses],
        -sum(use.count for use in cell.uses if use),
        cell.id,
    )


def _entity(loom: Loom, name: str, scope: Scope, names: dict[str, str]) -> Subject:
    meant = loom.labels(loom.require(name, scope), scope).values()
    node = min(meant, key=lambda node: [node.type != kind for kind in _FIRST_MEANING])
    ties = [
        t for t in loom.ties(node.id, scope) if t.far_type == "technique" and t.subject == node.id
    ]
    uses = {
        tie.object: Use(count=tie.sources, hedge=tie.hedge, edge=tie.id)
        for relation in ("uses", ATTACHED)
        for tie in ties
        if tie.relation == relation
    }
    names |= {technique: label.name for technique, label in loom.labels(uses, scope).items()}
    return Subject(
        kind="entity", id=node.id, name=shown_name(node.id, node.type, node.name), techniques=uses
    )


def _report(loom: Loom, report: str, scope: Scope, names: dict[str, str]) -> Subject:
    info, techniques = loom.report(report, scope), loom.report_graph(report, scope).techniques
    names |= {technique.id: technique.name for technique in techniques}
    uses = {technique.id: Use(count=len(technique.evidence)) for technique in techniques}
    return Subject(kind="report", id=info.id, name=info.label, techniques=uses)


def _store(loom: Loom, scope: Scope, names: dict[str, str]) -> Subject:
    techniques = loom.nodes(scope, types=["technique"])
    names |= {technique.id: technique.name for technique in techniques}
    uses = {technique.id: Use(count=technique.reports) for technique in techniques}
    return Subject(kind="store", id="", name="All reports", techniques=uses)
