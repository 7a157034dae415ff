"""Analysts' decisions: records laid over the immutable report graphs."""

from datetime import datetime
from typing import Literal

from threatloom.model.facts import AnyFact
from threatloom.model.report import Frozen

FactAction = Literal["accept", "reject", "correct", "add", "restore", "detach"]
NameAction = Literal["merge", "split"]


class Snapshot(Frozen):
    """A fact with all that is needed to find it in another extraction of the same report.

    `ends` are an edge's two nodes, and `quotes` the text of each evidence span.
    """

    fact: AnyFact
    quotes: tuple[str, ...] = ()
    ends: tuple["Snapshot", ...] = ()


class Decision(Frozen):
    """About a fact of `report` (`before`, `after`), or about two `sides`, of name ids."""

    id: int = 0
    action: FactAction | NameAction
    summary: str
    made: datetime
    note: str | None = None
    report: str | None = None
    before: Snapshot | None = None
    after: Snapshot | None = None
    sides: tuple[tuple[str, ...], tuple[str, ...]] | None = None
