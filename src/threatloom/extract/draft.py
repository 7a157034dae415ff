"""A report's graph while it is being built."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from threatloom.extract.locator import Locator
from threatloom.model.graph import Entity, Fact, Indicator, Record, Technique
from threatloom.model.report import Report

F = TypeVar("F", bound=Fact)
Kind = Literal["entity", "ioc", "technique", "attachment", "relation"]


def fold(name: str) -> str:
    """Spellings that are one name within a report."""
    return " ".join(name.replace("’", "'").casefold().split())


@dataclass
class Draft:
    report: Report
    locator: Locator
    entities: list[Entity] = field(default_factory=list)
    indicators: list[Indicator] = field(default_factory=list)
    techniques: list[Technique] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)

    def reject(self, rule: str, kind: Kind, fact: Fact, reason: str) -> None:
        before = fact.model_dump(mode="json")
        self.records.append(Record(rule=rule, kind=kind, reason=reason, before=before))

    def accepted(
        self, rule: str, kind: Kind, facts: Sequence[F], scores: Sequence[float], least: float
    ) -> list[F]:
        """The facts that their judge scored high enough, with that score; the rest are recorded."""
        kept = []
        for fact, score in zip(facts, scores, strict=True):
            judged = fact.model_copy(update={"confidence": round(score, 3)})
            if score >= least:
                kept.append(judged)
            else:
                self.reject(rule, kind, judged, f"judged {score:.2f}, under {least:.2f}")
        return kept

    def by_name(self) -> dict[str, Entity | Indicator]:
        nodes: list[Entity | Indicator] = [*self.entities, *self.indicators]
        written = {fold(self.report.quote(span)): n for n in nodes for span in n.evidence}
        return written | {fold(node.name): node for node in nodes}
