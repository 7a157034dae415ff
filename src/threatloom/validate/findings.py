"""The rules' names, and what a check may decide about a fact."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from threatloom.model.graph import Fact, Severity
from threatloom.validate.context import Context

# CTIForge's fourteen categories, then two of our own.
RULES: Mapping[str, Severity] = {
    "empty_field": "critical",
    "repaired_identifier": "low",
    "malformed_identifier": "high",
    "type_misassignment": "high",
    "impossible_type_pair": "critical",
    "self_loop": "critical",
    "missing_evidence": "medium",
    "generic_placeholder": "medium",
    "hallucinated_entity": "high",
    "confidence_lowered": "low",
    "repaired_alias": "low",
    "duplicate_entity": "low",
    "over_extraction": "low",
    "hallucinated_relation": "high",
    "grounded": "low",
    "dangling_edge": "medium",
}
CANONICALISING_RULES = frozenset({"repaired_alias", "duplicate_entity", "grounded"})


class Finding(NamedTuple):
    """`after` is the fact to go on with, where it differs."""

    action: Literal["reject", "repair", "flag"]
    reason: str
    after: Fact | None = None


class Check(NamedTuple):
    """One that `judges` only flags an import, whose author has already made that call."""

    rule: str
    kinds: tuple[type[Fact], ...]
    run: Callable[[Any, Context], Finding | None]
    judges: bool = False


def reject(reason: str) -> Finding:
    return Finding("reject", reason)


def repair(fact: Fact, reason: str, **changes: object) -> Finding | None:
    """None if the fact is that way already."""
    if all(getattr(fact, field) == value for field, value in changes.items()):
        return None
    return Finding("repair", reason, fact.model_copy(update=changes))


def doubt(fact: Fact, reason: str, penalty: float) -> Finding:
    lowered = max(min(fact.confidence, 0.1), round(fact.confidence - penalty, 4))
    return Finding("flag", reason, fact.model_copy(update={"confidence": lowered}))
