"""Analysts' decisions. Each call answers with a decision, whose id undoes it."""

from typing import Literal

from fastapi import APIRouter
from pydantic import Field, JsonValue

from threatloom.model.decision import Decision
from threatloom.model.facts import AnyFact
from threatloom.model.merged import Link, MergedNode
from threatloom.model.report import Frozen
from threatloom.web.parameters import Body, Limit, Store

router = APIRouter()


class Noted(Body):
    note: str | None = Field(None, description="Why, for the log.")


class Judgement(Noted):
    action: Literal["accept", "reject", "detach"]
    fact: str = Field(description="A node's id, or an edge as `subject:relation:object`.")


class Correction(Noted):
    fact: str
    fields: dict[str, JsonValue] = Field(description='Such as `{"type": "tool"}`.')


class Addition(Noted):
    fact: AnyFact = Field(description='A new node has the id "", and needs no evidence if spelt.')


class Restoration(Noted):
    record: int = Field(description="An index into the report's `rejected`.")


class Pair(Noted):
    first: str
    second: str


class Names(Noted):
    names: list[str] = Field(min_length=1)


class WaitingPair(Frozen):
    link: Link
    sides: tuple[MergedNode, MergedNode]


@router.post("/reports/{report}/judgements")
def judge_fact(loom: Store, report: str, body: Judgement) -> Decision:
    """Accept a fact, reject it, or detach a name from what other reports mean by it."""
    decide = {"accept": loom.accept, "reject": loom.reject, "detach": loom.detach}[body.action]
    return decide(report, body.fact, body.note)


@router.post("/reports/{report}/corrections")
def correct_fact(loom: Store, report: str, body: Correction) -> Decision:
    """Change a fact's fields. A node keeps its edges."""
    return loom.correct(report, body.fact, body.fields, body.note)


@router.post("/reports/{report}/facts")
def add_fact(loom: Store, report: str, body: Addition) -> Decision:
    """Add a fact that extraction missed."""
    return loom.add_fact(report, body.fact, body.note)


@router.post("/reports/{report}/restorations")
def restore_fact(loom: Store, report: str, body: Restoration) -> Decision:
    """Bring back what a rule or an analyst rejected."""
    return loom.restore(report, body.record, body.note)


@router.get("/queue")
def read_queue(loom: Store, limit: Limit = 20) -> list[WaitingPair]:
    """Pairs that may be one thing, actors and malware first, with both sides' evidence."""
    return [WaitingPair(link=link, sides=sides) for link, sides in loom.doubts(limit)]


@router.post("/merge")
def merge_entities(loom: Store, body: Pair) -> Decision:
    """Make two entities one. Each is a name or an id."""
    return loom.merge(body.first, body.second, body.note)


@router.post("/keep-apart")
def keep_entities_apart(loom: Store, body: Pair) -> Decision:
    """Record that two entities differ, so that no later report joins them."""
    return loom.keep_apart(body.first, body.second, body.note)


@router.post("/split")
def split_names(loom: Store, body: Names) -> Decision:
    """Take these names, together, out of the entity that they were merged into."""
    return loom.split(body.names, body.note)


@router.get("/decisions")
def list_decisions(loom: Store, report: str | None = None) -> list[Decision]:
    """The decisions in force, oldest first."""
    return loom.decisions(report)


@router.delete("/decisions/{decision}")
def undo_decision(loom: Store, decision: int) -> Decision:
    """Withdraw a decision."""
    return loom.undo(decision)
